"""What MkDocs has to say when a rebuild fails as a whole, as over a slip in mkdocs.yml."""

import logging
import traceback
from collections.abc import Callable

from mkdocs.exceptions import MkDocsException

from mathnotes.report.problem import Problem


class Crashes(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.said: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.said.append(record.getMessage())

    def during(self, build: Callable[[], None]) -> Problem | None:
        logger, self.said = logging.getLogger("mkdocs"), []
        logger.addHandler(self)
        try:
            build()
        except (Exception, SystemExit) as error:
            last = str(error) if isinstance(error, MkDocsException) else traceback.format_exc(-3)
            message = "\n".join(["the preview could not be built", *self.said, last])
            logger.error(last)
            return Problem("mkdocs.yml", 1, message)
        finally:
            logger.removeHandler(self)
        return None
