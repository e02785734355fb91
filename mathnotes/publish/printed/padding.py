"""Finds every way in which a format such as `{:<12} {:>8}` could have printed some lines.

A format gives each column a width and a side, and puts the same gap between all columns. A cell that is wider than its
column pushes the rest of its line to the right. Trying each format is what tells an empty cell from an overflow.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mathnotes.publish.printed.lines import Line, is_numeric, is_result, width_on_screen

WIDEST = 60  # characters in a column
GAPS = range(5)  # spaces between columns
SIDES = "<>^"
MEASURES: tuple[Callable[[str], int], ...] = (
    len,
    width_on_screen,
)  # Python pads by the first, a terminal by the second.

Division = tuple[int, ...]
"""How many of a line's words each column has."""


class Span(NamedTuple):
    """Where a Word lies. One that `strays` may keep to another side than its column."""

    start: int
    end: int
    opens: bool
    strays: bool


class Column(NamedTuple):
    width: int
    side: str
    gap: int


class Progress(NamedTuple):
    """A line as far as it has been read. Its next column begins at `position`."""

    position: int
    division: Division


Outline = tuple[Span, ...]
State = tuple[frozenset[Progress], ...]  # for each Outline, every way to have got this far under one format


def divisions(lines: Sequence[Line], count: int) -> list[set[Division]]:
    """For each line, how it divides into `count` columns under each format that fits all the lines.

    Python puts text to the left and numbers to the right unless told otherwise. So if no format fits, the first line
    may take other sides than the rest.
    """
    found = _divisions(lines, count, heading_strays=False)
    if all(found):
        return found
    return _divisions(lines, count, heading_strays=True)


def _divisions(lines: Sequence[Line], count: int, *, heading_strays: bool) -> list[set[Division]]:
    layouts = set()
    for measure in MEASURES:
        heading = _outline(lines[0], measure, strays=heading_strays)
        layouts.add((heading, *(_outline(line, measure, strays=False) for line in lines[1:])))

    found: list[set[Division]] = [set() for _ in lines]
    for outlines in layouts:
        distinct = list(dict.fromkeys(outlines))  # A long table has few, which keeps the time linear.
        for state in _final_states(distinct, count):
            ways = dict(zip(distinct, state, strict=True))
            for index, outline in enumerate(outlines):
                found[index].update(way.division for way in ways[outline])
    return found


def cells(line: Line, division: Division) -> list[str]:
    words = iter(line.words)
    return [" ".join(word.text for word in itertools.islice(words, size)) for size in division]


def _outline(line: Line, measure: Callable[[str], int], *, strays: bool) -> Outline:
    spans = []
    for word in line.words:
        start = measure(line.spaced[: word.start])
        end = measure(line.spaced[: word.end])
        stands_for_a_number = is_result(word.text) and not is_numeric(word.text)
        spans.append(Span(start, end, word.opens, strays or stands_for_a_number))
    return tuple(spans)


def _final_states(outlines: Sequence[Outline], count: int) -> Iterator[State]:
    margin = min(outline[0].start for outline in outlines)
    for gap in GAPS:
        states = {tuple(frozenset([Progress(margin, ())]) for _ in outlines)}
        for columns_left in reversed(range(count)):
            states = set(_next_states(states, outlines, gap, columns_left))
        yield from states


def _next_states(
    states: set[State], outlines: Sequence[Outline], gap: int, columns_left: int
) -> Iterator[State]:
    for state in states:
        for width, side in itertools.product(range(1, _widest(state, outlines) + 1), SIDES):
            column = Column(width, side, gap)
            advanced = []
            for outline, ways in zip(outlines, state, strict=True):
                further = _advance(outline, ways, column, columns_left)
                if not further:
                    break
                advanced.append(further)
            else:
                yield tuple(advanced)


def _widest(state: State, outlines: Sequence[Outline]) -> int:
    """The next column cannot reach past the start of any line's next cell but one."""
    widest = WIDEST
    for outline, ways in zip(outlines, state, strict=True):
        limits = []
        for way in ways:
            later = [span.start for span in outline[sum(way.division) + 1 :] if span.opens]
            limits.append(later[0] - way.position if later else WIDEST)
        widest = min(widest, max(limits))
    return widest


def _advance(
    outline: Outline, ways: frozenset[Progress], column: Column, columns_left: int
) -> frozenset[Progress]:
    """Every way to read one more column of a line, such that the columns left can hold the words left."""
    further = set()
    for way in ways:
        done = sum(way.division)
        for size, end in _fillings(outline[done:], way.position, column):
            rest = outline[done + size :]
            position = end + column.gap
            if rest and rest[0].start < position:
                continue
            if rest and 1 + sum(span.opens for span in rest[1:]) > columns_left:
                continue
            further.add(Progress(position if rest else 0, (*way.division, size)))
    return frozenset(further)


def _fillings(words: Outline, start: int, column: Column) -> Iterator[tuple[int, int]]:
    """Each number of words that a column beginning at `start` can hold, and where it then ends."""
    yield 0, start + column.width
    for size, last in enumerate(words, 1):
        if size > 1 and last.opens:
            return
        spare = max(column.width - (last.end - words[0].start), 0)
        indents = {"<": 0, ">": spare, "^": spare // 2}
        indent = words[0].start - start
        if indent == indents[column.side] or (words[0].strays and indent in indents.values()):
            yield size, max(start + column.width, last.end)
