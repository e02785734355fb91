"""One printed line, and what it says of itself before its table is known."""

import enum
import functools
import re
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

from mathnotes.publish.printed import numbers

BAR = re.compile(r"(?<!\\)[|│┃║]")
LONE_BAR = re.compile(r"(?<!\S)[|│┃║](?!\S)")
RULE = re.compile(r"[-=_~*+:|\s─-╿]*")  # The last range is that of the box-drawing signs.
RULE_STROKE = re.compile(r"[-=_~*─━═]{3}|\|:?-+:?\|")
# Spaces in these stay inside one cell: a bracket, an error after its ±, and a setting after its =.
GLUED = re.compile(
    r"\([^()]*\)|\[[^\[\]]*\]|(?<=\S) (?:±|\+/?-) (?=\S)|(?<=\d|%) *± *(?=\d)|(?<=[^\s=]) ?= +(?=[-\d])"
)
GLUE = "\0"
STARTS_WITH_A_NUMBER = re.compile(rf"[(\[{{$₩~<>≈*×]*\ *{numbers.NUMBER}", re.VERBOSE)
INSTEAD_OF_A_NUMBER = re.compile(
    r"[-–—?∞✓✗]+|n/?a|none|null|true|false|div(erged?|erges)?|fail(ed)?|timeout|oom|발산|수렴|실패|성공|없음|미수렴|미도달",
    re.IGNORECASE,
)


class Separator(enum.Enum):
    TABS = enum.auto()
    BARS = enum.auto()
    SPACES = enum.auto()


class Word(NamedTuple):
    """`start` and `end` count characters. A word that `opens` a cell cannot share one with the word before."""

    text: str
    start: int
    end: int
    opens: bool


@dataclass
class Line:
    """`number` counts the printed lines from 1. A rule is no Line; the one above it `is_underlined`."""

    number: int
    text: str
    is_underlined: bool = False

    @functools.cached_property
    def spaced(self) -> str:
        """The text with only spaces between its cells."""
        return LONE_BAR.sub(" ", self.text.expandtabs())

    @functools.cached_property
    def words(self) -> list[Word]:
        glued = GLUED.sub(lambda found: found[0].replace(" ", GLUE), self.spaced)
        words: list[Word] = []
        for found in re.finditer(r"\S+", glued):
            text = re.sub(f"{GLUE}+", " ", found[0])
            opens = not words or found.start() - words[-1].end > 1 or _are_two_numbers(words[-1].text, text)
            words.append(Word(text, found.start(), found.end(), opens))
        return words

    @functools.cached_property
    def has_gap(self) -> bool:
        """Whether it has a run of spaces, which a sentence does not. Padding at its end counts."""
        if self.words and self.spaced.endswith("  "):
            return True
        return any(
            word.start - before.end > 1 for before, word in zip(self.words, self.words[1:], strict=False)
        )

    @property
    def has_empty_corner(self) -> bool:
        """Whether it may be a heading with nothing over the labels of the rows."""
        return self.spaced.startswith("   ")

    @property
    def has_colon(self) -> bool:
        return any(word.text.endswith(":") for word in self.words)

    def has(self, separator: Separator) -> bool:
        if separator is Separator.TABS:
            return "\t" in self.text
        if separator is Separator.BARS:
            return bool(BAR.search(self.text))
        return self.has_gap

    def cells(self, separator: Separator) -> list[str]:
        """Between spaces, an empty cell cannot be seen, and two that are one space apart look like one."""
        if separator is Separator.TABS:
            return [" ".join(cell.split()) for cell in self.text.split("\t")]
        if separator is Separator.BARS:
            return [" ".join(cell.split()).replace("\\|", "|") for cell in BAR.split(self.text)]
        cells: list[str] = []
        for word in self.words:
            if word.opens:
                cells.append(word.text)
            else:
                cells[-1] += f" {word.text}"
        return cells

    def filled_cells(self, separator: Separator) -> list[str]:
        return [cell for cell in self.cells(separator) if cell]


class Spoiled(Exception):
    """A block looks like a table, but `line` keeps it from having exactly one reading."""

    def __init__(self, line: Line, reason: str) -> None:
        super().__init__(f"line {line.number} of the output, {line.text.strip()[:80]!r}, {reason}")


def is_rule(text: str) -> bool:
    return bool(RULE.fullmatch(text) and RULE_STROKE.search(text.replace(" ", "")))


def is_numeric(cell: str) -> bool:
    return bool(STARTS_WITH_A_NUMBER.match(cell))


def is_result(cell: str) -> bool:
    """Whether it is a number, or one of the usual words for a run that gave none."""
    return is_numeric(cell) or bool(INSTEAD_OF_A_NUMBER.fullmatch(cell))


def shape(cell: str) -> str:
    """What a format leaves the same from row to row: `-1,234.50배` has the shape `0.00배`."""
    whole_parts_alike = re.sub(r"(?<![\d.])[-+−]?\d[\d,]*", "0", cell)
    return re.sub(r"\d", "0", whole_parts_alike)


def width_on_screen(text: str) -> int:
    """Hangul takes two places."""
    wide = [sign for sign in text if unicodedata.east_asian_width(sign) in "WF"]
    return len(text) + len(wide)


def _are_two_numbers(first: str, second: str) -> bool:
    """`1분 20초` is one cell."""
    left = numbers.measure(first)
    right = numbers.measure(second)
    if not left or not right:
        return False
    return not (left.unit and right.unit and left.unit != right.unit)
