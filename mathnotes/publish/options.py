"""The plugin's options in mkdocs.yml, and the line there that a mistake belongs to."""

import collections
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from mathnotes.arguments import MAX_SEED
from mathnotes.problem import Mistake, Problem
from mathnotes.publish.jobs.job import TIME_LIMIT
from mathnotes.publish.read.source import FIELDS, as_list
from mathnotes.publish.tex import macros


def _is_seed(value: object) -> bool:
    return type(value) is int and 0 <= value <= MAX_SEED


RULES = {  # As for front matter, each has a test of the value, and the words for what is wanted.
    "seed": (_is_seed, "a whole number from 0 to 2^64 − 1"),
    "time_limit": FIELDS["time_limit"],
    "macros": FIELDS["macros"],
    "bibliography": FIELDS["bibliography"],
}


@dataclass
class Options:
    """An option that is wrong has its default here, and its Problem among the `problems`."""

    seed: int = 0
    time_limit: float = TIME_LIMIT
    macros: dict[str, str] = field(default_factory=dict)
    bibliography: list[str] = field(default_factory=list)  # paths from mkdocs.yml
    problems: list[Problem] = field(default_factory=list)


def read(given: Mapping[str, Any], config: Path) -> Options:
    right, problems = {}, []
    for name, (is_right, wanted) in RULES.items():
        value = given.get(name)
        if value is not None and is_right(value):
            right[name] = value
        elif value is not None:
            message = f"{name} must be {wanted}, not {value!r}"
            problems.append(problem_at(config, ["plugins", "mathnotes", name], message))
    options = Options(**right, problems=problems)
    for name, tex in list(options.macros.items()):
        try:
            macros.table({name: tex})
        except Mistake as mistake:
            options.macros = {other: text for other, text in options.macros.items() if other != name}
            problems.append(
                problem_at(config, ["plugins", "mathnotes", "macros", name], f"macros: {mistake}")
            )
    options.bibliography = as_list(options.bibliography)
    for name in options.bibliography:
        if not (config.parent / name).is_file():
            options.bibliography = [other for other in options.bibliography if other != name]
            message = f"the bibliography {name} is missing; give its path from {config.name}"
            problems.append(problem_at(config, ["plugins", "mathnotes", "bibliography"], message))
    return options


def problem_at(config: Path, words: Iterable[str], message: str) -> Problem:
    """At the line that the `words` lead to. Each is looked for, as a key or a value, below the one before."""
    line = 1
    try:
        node = yaml.compose(config.read_bytes(), yaml.SafeLoader)
    except (yaml.YAMLError, OSError) as error:
        mark = getattr(error, "problem_mark", None)
        return Problem(config.name, mark.line + 1 if mark else line, message)
    for word in words:
        if found := _find(node, word):
            line, node = found
    return Problem(config.name, line, message)


def complaint_at(config: Path, message: str) -> Problem:
    """MkDocs gives no line for a bad setting, but it quotes the names that lead to it."""
    message = message.replace(str(config.parent) + os.sep, "")
    quoted = re.findall(r"""['"]([^'"\s]+)['"]""", message)
    return problem_at(config, quoted, message)


def _find(top: yaml.Node | None, word: str) -> tuple[int, yaml.Node | None] | None:
    """The line of the nearest key or value that is `word`, and what stands under it."""
    waiting = collections.deque([top])
    while waiting:
        node = waiting.popleft()
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == word:
                    return key.start_mark.line + 1, value
                waiting.append(value)
        elif isinstance(node, yaml.SequenceNode):
            waiting += node.value
        elif node and node.value == word:
            return node.start_mark.line + 1, None
    return None
