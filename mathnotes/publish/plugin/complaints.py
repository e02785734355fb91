"""What MkDocs has to say of mkdocs.yml during a rebuild, and why one failed as a whole."""

import logging
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from jinja2 import TemplateNotFound
from mkdocs.exceptions import MkDocsException

from mathnotes.problem import Problem
from mathnotes.publish.options import complaint_at, problem_at

PROGRAM = MkDocsException.__module__.partition(".")[0]  # ProperDocs answers to the same imports.


class Heard(NamedTuple):
    problems: list[Problem]
    crashed: bool


class _Listener(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.said: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.said.append(record.getMessage())


def during(build: Callable[[], None], config: Path) -> Heard:
    """Call `build`, and turn what MkDocs logs or raises into Problems of the file `config`."""
    logger = logging.getLogger(PROGRAM)
    listener = _Listener()
    logger.addHandler(listener)
    failure = ""
    try:
        build()
    except MkDocsException as error:
        failure = error.message
    except TemplateNotFound as error:  # as for a language or an icon that the theme lacks
        name = str(error.name)
        words = ["theme", Path(name).stem, name.removeprefix(".icons/").removesuffix(".svg")]
        return Heard([problem_at(config, words, f"the theme has no {name}")], crashed=True)
    except (Exception, SystemExit):
        failure = traceback.format_exc(-3)
    finally:
        logger.removeHandler(listener)
    messages = [said for said in listener.said if said.startswith("Config value")]
    if failure and not messages:
        messages.append("\n".join(["the preview could not be built", *listener.said, failure]))
    return Heard([complaint_at(config, message) for message in messages], crashed=bool(failure))
