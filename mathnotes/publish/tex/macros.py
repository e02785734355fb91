"""Expands macros: an author's own, and the stand-ins for what KaTeX lacks."""

import re
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from mathnotes.problem import Mistake
from mathnotes.publish.tex.standins import STAND_INS
from mathnotes.publish.tex.tokens import argument, argument_text, optional, skip, tokenize

MAX_TOKENS = 200_000  # that the macros of one formula may produce
COMMAND_NAME = re.compile(r"\\([A-Za-z]+|.)")
PARAMETER = re.compile(r"(?<!\\)#(\d)(?!\w{2})")  # such as #1, but not the start of a colour such as #36A

DEFINING = (
    "\\newcommand",
    "\\renewcommand",
    "\\providecommand",
    "\\DeclareMathOperator",
    "\\def",
    "\\gdef",
    "\\let",
)


class Final(str):
    """A command that `\\let` took before it could be redefined. It is not expanded again."""


class Macro(NamedTuple):
    body: list[str]
    arguments: int = 0
    default: list[str] | None = None  # of the first argument, which is then optional


Macros = dict[str, Macro]


def table(written: Mapping[str, str]) -> Macros:
    """Macros from a mapping such as `{"norm": r"\\lVert #1 \\rVert"}`."""
    macros = {}
    for name, body in written.items():
        command = "\\" + name.removeprefix("\\")
        parameters = [int(digit) for digit in PARAMETER.findall(body)]
        macros[command] = Macro(tokenize(body), arguments=max(parameters, default=0))
    return macros


BUILT_IN = table(STAND_INS)


def expand(tex: str, macros: Macros) -> list[str]:
    """The formula's tokens with every macro replaced. Its own definitions are added to `macros`."""
    stream = deque(tokenize(tex))
    done = []
    produced = 0
    while stream:
        token = stream.popleft()
        if token in DEFINING:
            _define(token, stream, macros)
            continue
        macro = _look_up(token, macros)
        if not macro or isinstance(token, Final):
            done.append(token)
            continue

        replacement = _substitute(macro.body, _take_arguments(macro, stream))
        produced += len(replacement) + 1  # An empty replacement counts too.
        if produced > MAX_TOKENS:
            raise Mistake(f"the macro {token} expands without end")
        stream.extendleft(reversed(replacement))  # It may hold macros itself.
    return done


def _look_up(command: str, macros: Macros) -> Macro | None:
    return macros.get(command) or BUILT_IN.get(command)


def _take_arguments(macro: Macro, stream: deque[str]) -> list[list[str]]:
    arguments = []
    if macro.default is not None:
        first = optional(stream)
        if first is None:
            first = macro.default
        arguments.append(first)
    while len(arguments) < macro.arguments:
        arguments.append(argument(stream))
    return arguments


def _substitute(body: list[str], arguments: list[list[str]]) -> list[str]:
    by_parameter = {f"#{number}": tokens for number, tokens in enumerate(arguments, 1)}
    replacement = []
    for token in body:
        replacement += by_parameter.get(token, [token])
    return replacement


def _define(command: str, stream: deque[str], macros: Macros) -> None:
    """Take the rest of a definition that starts with `command`, and add the macro."""
    has_star = skip(stream, "*")
    name = argument_text(stream).strip()
    if not COMMAND_NAME.fullmatch(name):
        raise Mistake(f"{command} needs a name such as \\E, not {name!r}")

    match command:
        case "\\DeclareMathOperator":
            macros[name] = _read_operator(stream, has_star=has_star)
        case "\\let":
            macros[name] = _read_let(stream, macros)
        case "\\def" | "\\gdef":
            macros[name] = _read_def(stream)
        case "\\providecommand":
            macros.setdefault(name, _read_newcommand(name, stream))
        case _:
            macros[name] = _read_newcommand(name, stream)


def _read_operator(stream: deque[str], *, has_star: bool) -> Macro:
    body = ["\\operatorname"]
    if has_star:
        body.append("*")
    body += ["{", *argument(stream), "}"]
    return Macro(body)


def _read_let(stream: deque[str], macros: Macros) -> Macro:
    """Read `=\\other`, in which the sign may be left out."""
    skip(stream, "=")
    meaning = argument_text(stream)
    return _look_up(meaning, macros) or Macro([Final(meaning)])


def _read_def(stream: deque[str]) -> Macro:
    """Read `#1#2{body}`."""
    count = 0
    while skip(stream, f"#{count + 1}"):
        count += 1
    return Macro(argument(stream), count)


def _read_newcommand(name: str, stream: deque[str]) -> Macro:
    """Read `[count][default]{body}`."""
    count = "".join(optional(stream) or ["0"]).strip()
    default = optional(stream)
    if not re.fullmatch("[0-9]", count):
        raise Mistake(f"{name} must have from 0 to 9 arguments, not {count!r}")
    return Macro(argument(stream), int(count), default)
