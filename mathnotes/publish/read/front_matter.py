"""The fields of YAML at the top of a page, each checked and with its line."""

import difflib
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import yaml

from mathnotes.problem import Mistake

FRONT_MATTER = re.compile(
    r"""
    \A \s*?
    ^ --- [ \t]* \n
    (?P<yaml> .*? )
    ^ (?: --- | \.\.\. ) [ \t]* $
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\ud800-\udfff]")


class Expected(NamedTuple):
    """A test of a field's value, and the words that complete "it must be …" when the test fails."""

    accepts: Callable[[object], bool]
    description: str


def _of_type(*types: type) -> Callable[[object], bool]:
    """The exact type is tested, since to `isinstance` true and false are numbers."""
    return lambda value: type(value) in types


def _is_time_limit(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return 0 < value < 1e8


def _is_seed_count(value: object) -> bool:
    return type(value) is int and 1 <= value <= 1_000


def _is_parser(value: object) -> bool:
    return value in ("mkdocs", "mathnotes")


def _is_macros(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    return all(isinstance(name, str) and isinstance(tex, str) for name, tex in value.items())


def _is_short_names(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    names_are_plain = all(isinstance(name, str) and name.isidentifier() for name in value)
    return names_are_plain and all(type(each) in (str, int, float) for each in value.values())


def _is_words(value: object) -> bool:
    return all(type(each) in (str, int, float) for each in as_list(value))


def _is_arguments(value: object) -> bool:
    try:
        arguments({"arguments": value})
    except ValueError:
        return False
    return _is_words(value)


def arguments(fields: Mapping[str, object]) -> list[str]:
    """Those of the script, which are typed as in a shell or as a list."""
    given = fields.get("arguments", [])
    if isinstance(given, list):
        return list(map(str, given))
    return shlex.split(str(given))


def _is_paths(value: object) -> bool:
    return all(isinstance(each, str) for each in as_list(value))


def as_list(value: object) -> list[Any]:
    """Where a list is wanted, one item may stand alone."""
    return value if isinstance(value, list) else [value]


BOOLEAN = Expected(_of_type(bool), "true or false")
LIST = Expected(_of_type(list), "a list")
NAME_IN_THEME = Expected(_of_type(str), "a name in the theme")
FIELDS = {
    "experiment": Expected(_of_type(str), "a slug"),
    "script": Expected(_of_type(str), "a path from the note"),
    "arguments": Expected(
        _is_arguments, "what follows the script on its command line, with its quotes closed"
    ),
    "values": Expected(_is_short_names, "lines of `name: expression`, each name a single word"),
    "typed": Expected(_is_words, "a list of numbers"),
    "order": Expected(_of_type(int, float), "a number"),
    "before": Expected(_of_type(list), "a list of slugs"),
    "summary": Expected(_of_type(str), "text"),
    "picture": Expected(_of_type(str, int), "a figure's name"),
    "time_limit": Expected(_is_time_limit, "a number of seconds above 0"),
    "freeze": BOOLEAN,
    "seeds": Expected(_is_seed_count, "a whole number from 1 to 1,000"),
    "draft": BOOLEAN,
    "allow_nan": BOOLEAN,
    "macros": Expected(_is_macros, "lines of `name: 'TeX'`"),
    "bibliography": Expected(_is_paths, "the path of a BibTeX file, or a list of them"),
    "parser": Expected(_is_parser, "mkdocs"),
    "hide": LIST,
    "tags": LIST,
    "aliases": LIST,
    "icon": NAME_IN_THEME,
    "template": NAME_IN_THEME,
    "search": Expected(_of_type(dict), "lines of `name: value`"),
}
COMMA_SEPARATED = ("before", "tags", "aliases", "hide")  # These lists may also be typed as one text.
# If a misspelling of one of these were passed over, a draft would be published or a build would run for hours.
COSTLY_TO_MISSPELL = ("draft", "freeze")


class Fault(NamedTuple):
    """What is wrong at a line of the front matter."""

    line: int
    message: str


@dataclass
class FrontMatter:
    """`fields` has the values that are right, and `lines` has the line of every field.

    `wrong` has the faults by the name of their field, or under "" for a fault of the whole.
    """

    fields: dict[str, Any]
    lines: dict[str, int]
    wrong: dict[str, Fault]


def split(text: str) -> tuple[FrontMatter, str]:
    """The front matter, and the text with blank lines in its place."""
    front = FrontMatter({}, {}, {})
    found = FRONT_MATTER.match(text)
    if not found:
        return front, text

    first_line = text.count("\n", 0, found.start("yaml")) + 1
    try:
        _read_fields(found["yaml"], first_line, front)
    except (yaml.YAMLError, RecursionError) as error:
        front.wrong[""] = _yaml_fault(error, first_line)
    blank_lines = "\n" * found[0].count("\n")
    return front, blank_lines + text[found.end() :]


def _yaml_fault(error: Exception, first_line: int) -> Fault:
    line = first_line
    mark = getattr(error, "problem_mark", None)
    if mark:
        line += mark.line
    reason = getattr(error, "problem", None) or "it cannot be read"
    return Fault(line, f"bad front matter ({reason}); put text in quotes")


def _read_fields(text: str, first_line: int, front: FrontMatter) -> None:
    """The YAML is read node by node, since only the nodes know their lines."""
    loader = yaml.SafeLoader(text)
    root = loader.get_single_node()
    if root is None:
        return
    if not isinstance(root, yaml.MappingNode):
        front.wrong[""] = Fault(first_line, "front matter must be lines of `name: value`")
        return

    for key, node in root.value:
        name = str(key.value)
        line = first_line + key.start_mark.line
        front.lines[name] = line
        if isinstance(node, yaml.MappingNode):
            for inner, _ in node.value:
                front.lines[f"{name}.{inner.value}"] = first_line + inner.start_mark.line
        try:
            value = _field_value(name, node, loader)
            _check_field(name, value)
        except Mistake as mistake:
            front.wrong[name] = Fault(line, str(mistake))
            continue
        if value is not None:
            front.fields[name] = value


def _field_value(name: str, node: yaml.Node, loader: yaml.SafeLoader) -> object:
    try:
        value = loader.construct_object(node, deep=True)
    except ValueError as error:
        raise Mistake(
            f"{name} is no real date or number ({error}); correct it, or put it in quotes"
        ) from None
    if name in COMMA_SEPARATED and isinstance(value, str):
        return re.split(r"\s*,\s*", value)
    return value


def _check_field(name: str, value: object) -> None:
    """Raises Mistake if the field cannot have this value."""
    expected = FIELDS.get(name)
    if not expected and value is True:
        meant = difflib.get_close_matches(name.lower(), COSTLY_TO_MISSPELL, n=1, cutoff=0.8)
        if meant:
            raise Mistake(f"unknown field {name!r}; did you mean {meant[0]!r}?")
    if isinstance(value, str) and CONTROL.search(value):
        raise Mistake(f"{name} has a control character; put text with a backslash in 'single quotes'")
    if expected and value is not None and not expected.accepts(value):
        raise Mistake(f"{name} must be {expected.description}, not {value!r}")
