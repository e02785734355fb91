"""The plugin's options in mkdocs.yml, and the line there that a mistake belongs to."""

import collections
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from mathnotes.arguments import MAX_SEED
from mathnotes.problem import Mistake, Problem
from mathnotes.publish.jobs.job import TIME_LIMIT
from mathnotes.publish.read.front_matter import FIELDS, as_list
from mathnotes.publish.tex import macros

SECTION = ("plugins", "mathnotes")  # the keys in mkdocs.yml that lead to the options
QUOTED_WORD = re.compile(r"""['"]([^'"\s]+)['"]""")


def _is_seed(value: object) -> bool:
    return type(value) is int and 0 <= value <= MAX_SEED


def _is_text(value: object) -> bool:
    return isinstance(value, str)


RULES = {  # As for front matter, each has a test of the value, and the words for what is wanted.
    "seed": (_is_seed, "a whole number from 0 to 2^64 − 1"),
    "time_limit": FIELDS["time_limit"],
    "macros": FIELDS["macros"],
    "bibliography": FIELDS["bibliography"],
    "repository": (_is_text, "a git address"),
    "pyodide_packages": (_is_text, "the address of a Pyodide distribution"),
}


@dataclass
class Options:
    """An option that is wrong has its default here, and its Problem among the `problems`."""

    seed: int = 0
    time_limit: float = TIME_LIMIT
    macros: dict[str, str] = field(default_factory=dict)
    bibliography: list[str] = field(default_factory=list)  # paths from mkdocs.yml
    repository: str = ""  # Unlike MkDocs' own `repo_url`, it may be any address that git takes.
    pyodide_packages: str = ""
    problems: list[Problem] = field(default_factory=list)


def read(given: Mapping[str, object], config: Path) -> Options:
    """Check the options that are `given` in the file `config`."""
    accepted: dict[str, Any] = {}  # RULES has checked the type of each.
    problems = []
    for name, (is_right, wanted) in RULES.items():
        value = given.get(name)
        if value is None:
            continue
        if is_right(value):
            accepted[name] = value
        else:
            message = f"{name} must be {wanted}, not {value!r}"
            problems.append(problem_at(config, [*SECTION, name], message))
    options = Options(**accepted, problems=problems)
    _drop_bad_macros(options, config)
    _drop_missing_bibliographies(options, config)
    return options


def _drop_bad_macros(options: Options, config: Path) -> None:
    kept = {}
    for name, tex in options.macros.items():
        try:
            macros.table({name: tex})
        except Mistake as mistake:
            options.problems.append(problem_at(config, [*SECTION, "macros", name], f"macros: {mistake}"))
        else:
            kept[name] = tex
    options.macros = kept


def _drop_missing_bibliographies(options: Options, config: Path) -> None:
    kept = []
    for name in as_list(options.bibliography):
        if (config.parent / name).is_file():
            kept.append(name)
        else:
            message = f"the bibliography {name} is missing; give its path from {config.name}"
            options.problems.append(problem_at(config, [*SECTION, "bibliography"], message))
    options.bibliography = kept


def problem_at(config: Path, words: Iterable[str], message: str) -> Problem:
    """A Problem at the line that the `words` lead to. Each is looked for, as a key or a value, below the last."""
    line = 1
    try:
        node = yaml.compose(config.read_bytes(), yaml.SafeLoader)
    except (yaml.YAMLError, OSError) as error:
        mark = getattr(error, "problem_mark", None)
        if mark:
            line = mark.line + 1
        return Problem(config.name, line, message)
    for word in words:
        found = _find(node, word)
        if found:
            line = found.line
            node = found.below
    return Problem(config.name, line, message)


def complaint_at(config: Path, message: str) -> Problem:
    """MkDocs gives no line for a bad setting, but it quotes the names that lead to it."""
    message = message.replace(str(config.parent) + os.sep, "")
    return problem_at(config, QUOTED_WORD.findall(message), message)


class _Found(NamedTuple):
    """The `line` of a word in a YAML file, and what stands `below` it if it is a key."""

    line: int
    below: yaml.Node | None


def _find(top: yaml.Node | None, word: str) -> _Found | None:
    """A breadth-first search for a key or a value that is `word`."""
    waiting = collections.deque([top])
    while waiting:
        node = waiting.popleft()
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == word:
                    return _Found(key.start_mark.line + 1, value)
                waiting.append(value)
        elif isinstance(node, yaml.SequenceNode):
            waiting += node.value
        elif node and node.value == word:
            return _Found(node.start_mark.line + 1, None)
    return None
