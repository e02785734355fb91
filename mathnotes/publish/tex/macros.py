"""Macros: an author's own, and the stand-ins."""

import re
from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

from mathnotes.problem import Mistake
from mathnotes.publish.tex.standins import STAND_INS
from mathnotes.publish.tex.tokens import argument, optional, tokenize

MAX_TOKENS = 200_000  # that the macros of one formula may produce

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
    """A command that `\\let` took before it could be redefined."""


class Macro(NamedTuple):
    body: list[str]
    arguments: int = 0
    default: list[Any] | None = None  # of the first argument, which is then optional


Macros = dict[str, Macro]


def table(written: Mapping[str, str]) -> Macros:
    """Macros from a mapping such as `{"norm": r"\\lVert #1 \\rVert"}`."""
    counted = (
        (name, body, max(map(int, re.findall(r"(?<!\\)#(\d)(?!\w{2})", body)), default=0))
        for name, body in written.items()
    )
    return {"\\" + name.removeprefix("\\"): Macro(tokenize(body), count) for name, body, count in counted}


BUILT_IN = table(STAND_INS)


def expand(tex: str, macros: Macros) -> list[str]:
    """The formula's tokens with every macro replaced. Its own definitions are added to `macros`."""
    stream, done, room = deque(tokenize(tex)), [], MAX_TOKENS
    while stream:
        token = stream.popleft()
        if token in DEFINING:
            _define(token, stream, macros)
        elif (macro := macros.get(token) or BUILT_IN.get(token)) and not isinstance(token, Final):
            given = (
                [argument(stream) for _ in range(macro.arguments)]
                if macro.default is None
                else _given(macro, stream)
            )
            values = {f"#{number}": value for number, value in enumerate(given, 1)}
            body = [each for part in macro.body for each in values.get(part, [part])]
            if (room := room - len(body) - 1) < 0:
                raise Mistake(f"the macro {token} expands without end")
            stream.extendleft(reversed(body))
        else:
            done.append(token)
    return done


def _given(macro: Macro, stream: deque[str]) -> list[Any]:
    first = optional(stream)
    return [
        macro.default if first is None else first,
        *(argument(stream) for _ in range(macro.arguments - 1)),
    ]


def _define(command: str, stream: deque[str], macros: Macros) -> None:
    star = [] if optional(stream, "*") is None else ["*"]
    if not re.fullmatch(r"\\([A-Za-z]+|.)", name := "".join(argument(stream)).strip()):
        raise Mistake(f"{command} needs a name such as \\E, not {name!r}")
    if command == "\\DeclareMathOperator":
        macros[name] = Macro(["\\operatorname", *star, "{", *argument(stream), "}"])
    elif command == "\\let":
        optional(stream, "=")
        meaning = "".join(argument(stream))
        macros[name] = macros.get(meaning) or BUILT_IN.get(meaning) or Macro([Final(meaning)])
    elif command.endswith("def"):
        count = 0
        while optional(stream, f"#{count + 1}") is not None:
            count += 1
        macros[name] = Macro(argument(stream), count)
    else:
        typed, default = "".join(map(str, optional(stream) or "0")).strip(), optional(stream)
        if not re.fullmatch("[0-9]", typed):
            raise Mistake(f"{name} must have from 0 to 9 arguments, not {typed!r}")
        macro = Macro(argument(stream), int(typed), default)
        macros[name] = macros.get(name, macro) if command == "\\providecommand" else macro
