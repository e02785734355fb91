"""Numbers as a script prints them: `5,032`, `8.48e-12`, `2.5배`, `89.5% ± 1.1%`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_DIGITS = 4_000  # Python refuses to read a longer whole number, so one counts as infinite.
DIGITS = r"""
    (?: (?: \d{1,3} (?:,\d{3})+ (?!\d) | \d+ ) (?:\.\d+)? | \.\d+ ) (?:[eE][-+]?\d+)?
    | (?: nan | NaN | inf ) (?![A-Za-z])
"""
NUMBER = rf"[-+−]? (?:{DIGITS}) (?:\ ?%)?"
UNIT = r"(?: [^\W\d]{1,5} (?:/[^\W\d]{1,3})? | [×°℃] )"
PLUS_MINUS = r"(?: ± | \+/?- )"

IN_A_LINE = re.compile(
    rf"""
    (?:
        (?<![A-Za-z\d_]) (?<!\d\.)          # not in a name such as x0, nor in a version such as 1.2.3
        (?: (?<![A-Za-z\d)%]) [-+−] )?      # The hyphen of top-5 or 3-4 is no sign,
      | (?<=[A-Za-z]) [-+−]? (?=\d+\.\d)    # while x2.5 and loss-0.5 hold whole measures.
    )
    (?:{DIGITS}) (?!\.?\d) (?:\ ?%)?
    """,
    re.VERBOSE,
)
MEASURE = re.compile(
    rf"""
    (?P<number>{NUMBER}) \.? (?: \ ? (?P<unit>{UNIT}) )?
    (?: \ * {PLUS_MINUS} \ * (?P<error>{NUMBER}) (?: \ ? (?P<last_unit>{UNIT}) )? )?
    """,
    re.VERBOSE,
)


class Number(NamedTuple):
    """One printed number. `spec` is the format that shows `value` with the digits of `text`."""

    text: str
    value: float
    spec: str


class Measure(NamedTuple):
    """A cell that is one number, with its unit and with the number after its ±."""

    number: Number
    unit: str
    error: Number | None


class Placed(NamedTuple):
    """A number in a line, which runs from `start` to `end`."""

    number: Number
    start: int
    end: int


def number(text: str) -> Number:
    digits = re.sub(r"[,% ]", "", text).replace("−", "-")
    mantissa, _, exponent = digits.lower().partition("e")
    decimals = len(mantissa.partition(".")[2])
    if text.endswith("%"):
        return Number(text, float(digits) / 100, f".{decimals}%")
    if exponent:
        return Number(text, float(digits), f".{decimals}e")
    if digits.lstrip("+-").isdecimal() and len(digits) <= MAX_DIGITS:
        return Number(text, int(digits), ".0f")
    return Number(text, float(digits), f".{decimals}f")


def measure(cell: str) -> Measure | None:
    found = MEASURE.fullmatch(cell.strip("*"))  # Stars mark the best value, or make it bold.
    if not found:
        return None
    value = found["number"]
    unit = found["unit"] or found["last_unit"] or ""
    if not found["error"]:
        return Measure(number(value), unit, None)
    if found["error"].endswith("%") and not value.endswith("%") and not found["unit"]:
        value += "%"  # as in 89.5 ± 1.1%
    return Measure(number(value), unit, number(found["error"]))


def in_line(line: str) -> Iterator[Placed]:
    for found in IN_A_LINE.finditer(line):
        yield Placed(number(found[0]), found.start(), found.end())
