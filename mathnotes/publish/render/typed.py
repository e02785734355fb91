"""The numbers that were typed into a note, and the computed values that print as they do."""

import bisect
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from markdown_it.token import Token

from mathnotes.estimate import Estimate
from mathnotes.publish.syntax.lines import line_of

NUMBER = re.compile(
    r"(?<![A-Za-z\d._^#])(?P<sign>(?<![\w)}])[-−])?(?P<whole>\d{1,3}(?:,\d{3})+|\d+)(?:\.(?P<decimals>\d+))?(?![\d.]\d)"
    r"(?:(?:[eE]|\s*(?:\\times|×|\\cdot)\s*10\^\{?)(?P<power>[-+−]?\d{1,3})\}?)?(?P<percent>\s?\\?%)?"
)
NO_MEASURE = re.compile(
    r"\\val\{[^{}]*\}|\\(?:tag|label|hspace|(?:eq)?ref|color)\*?\{[^{}]*\}|\b(?:19|20)\d\d(?=[)년])|\d+–\d+|\d+\(\d+\)"
)


class Typed(NamedTuple):
    """`spec` prints a value as it was typed, and any value within `slack` of `value` prints the same."""

    line: int
    text: str
    value: float
    slack: float
    spec: str
    in_formula: bool


def numbers(tokens: Sequence[Token]) -> Iterator[Typed]:
    """A single digit counts things rather than measuring them, and a heading's number counts sections."""
    for before, block in itertools.pairwise(tokens):
        line = line_of(block)
        for token in _outside_citations(block.children or [block]) if before.type != "heading_open" else ():
            line = line_of(token) + (token.type == "softbreak") if token.map else line
            text = (
                NO_MEASURE.sub(" ", token.content.replace("{,}", ","))
                if token.type in ("text", "math")
                else ""
            )
            for found in NUMBER.finditer(text):
                if len(found["whole"]) > 1 or found["decimals"] or found["power"] or found["percent"]:
                    yield _typed(found, line + text.count("\n", 0, found.start()), token.type == "math")
            line += token.markup.count("\n")


def _outside_citations(tokens: Sequence[Token]) -> Iterator[Token]:
    """A number in a citation is a page or a chapter."""
    depth = 0
    for token in tokens:
        if token.type in ("citation_open", "citation_close"):
            depth += token.nesting
        elif not depth:
            yield token


def _typed(found: re.Match[str], line: int, in_formula: bool) -> Typed:
    decimals = found["decimals"] or ""
    digits = len(decimals)
    power = int((found["power"] or "0").replace("−", "-"))
    if found["percent"]:
        power -= 2
        spec = f".{digits}%"
    elif found["power"]:
        spec = f".{digits}e"
    else:
        spec = f".{digits}f"
    value = float(f"{found['whole'].replace(',', '')}.{decimals}e{power}")
    if found["sign"]:
        value = -value
    return Typed(line, found[0], value, float(f"0.5000001e{power - digits}"), spec, in_formula)


class Values:
    def __init__(self, values: dict[str, Any]) -> None:
        self.sorted = sorted(each for name, value in values.items() for each in _leaves(name, value, 1))

    def matches(self, typed: Typed) -> list[str]:
        """The likeliest two. A rounded value, or one item of a long array, may match by chance."""
        low, high = (bisect.bisect(self.sorted, (typed.value + side * typed.slack,)) for side in (-1, 1))
        likely = sorted(
            (crowd, value != typed.value, len(name), name)
            for value, crowd, name in self.sorted[low:high]
            if crowd <= 200
        )
        form = "\\val{{{}:{}}}" if typed.in_formula else "{{{{ {}:{} }}}}"
        return [form.format(name, typed.spec) for *_, name in likely[:2]]


def _leaves(name: str, value: Any, crowd: int) -> Iterator[tuple[float, int, str]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            step = f".{key}" if str(key).isidentifier() and str(key).isascii() else f'["{key}"]'
            step = f"[{key}]" if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d*[1-9])?", str(key)) else step
            yield from _leaves(name + step, item, crowd * len(value) if isinstance(value, list) else crowd)
    elif (
        isinstance(number := value.mean if isinstance(value, Estimate) else value, int | float)
        and abs(number) < math.inf
    ):
        yield number, crowd, name
