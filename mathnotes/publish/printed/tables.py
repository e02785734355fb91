"""The tables in what a script printed, in their order."""

import copy
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mathnotes.exhibits.table import Table
from mathnotes.publish.printed import block
from mathnotes.publish.printed.block import Reading
from mathnotes.publish.printed.lines import Line, is_rule
from mathnotes.publish.printed.rows import Rows

DECORATION = " \t#=*-─━═:[]"  # around a title


class Found(NamedTuple):
    """A block that looks like a table: its `table`, or else why it is `spoiled`.

    `lines` are its indices among the printed lines.
    """

    table: Table | None
    spoiled: str
    lines: range


def find(output: str, frames: Mapping[str, Table]) -> list[Found]:
    """`frames` has the DataFrames that were printed, by their text. Their cells are known, so they are not read."""
    texts = output.split("\n")
    found: list[Found] = []
    done = 0
    for span, table in _frames_in(texts, frames):
        found += _read(texts, range(done, span.start))
        found.append(Found(table, "", span))
        done = span.stop
    found += _read(texts, range(done, len(texts)))

    done = 0
    for each in found:
        if each.table:
            each.table.title = _title(texts[done : each.lines.start])
            each.table.lines = each.lines.start, each.lines.stop
        done = each.lines.stop
    return found


def as_table(rows: Rows) -> Table:
    """Text cells under the headings in the first row. A repeated heading is told apart by trailing spaces."""
    columns: dict[str, str] = {}
    for heading in rows[0]:
        while heading in columns:
            heading += " "
        columns[heading] = ""
    return Table(columns, list(rows[1:]))


def _frames_in(texts: Sequence[str], frames: Mapping[str, Table]) -> Iterator[tuple[range, Table]]:
    """A frame may have other text before its first line and after its last."""
    if not frames:
        return
    output = "\n".join(texts)
    longest_first = sorted(frames, key=len, reverse=True)
    line = 0
    position = 0
    for found in re.finditer("|".join(map(re.escape, longest_first)), output):
        line += output.count("\n", position, found.start())
        position = found.start()
        yield range(line, line + found[0].count("\n") + 1), copy.copy(frames[found[0]])


def _read(texts: Sequence[str], span: range) -> Iterator[Found]:
    lines = _lines(texts, span)
    start = 0
    while start < len(lines):
        reading = block.read(lines, start)
        if reading is None:
            start += 1
            continue
        below = _table_below(lines, start, reading)
        if below:
            start += 1
            reading = below
        if reading.is_table:
            table = as_table(reading.rows) if reading.rows else None
            yield Found(table, reading.spoiled, range(lines[start].number - 1, lines[reading.end - 1].number))
        start = reading.end


def _table_below(lines: Sequence[Line], start: int, reading: Reading) -> Reading | None:
    """A title can pass for the heading of a table whose real heading has numbers in it."""
    title = lines[start]
    is_set_in_columns = title.has_gap or title.has_empty_corner
    if reading.is_table and is_set_in_columns:
        return None
    if reading.rows and not lines[start + 1].has_gap:
        return None
    below = block.read(lines, start + 1)
    return below if below and below.rows else None


def _lines(texts: Sequence[str], span: range) -> list[Line]:
    lines: list[Line] = []
    for index in span:
        if not is_rule(texts[index]):
            lines.append(Line(index + 1, texts[index]))
        elif lines:
            lines[-1].is_underlined = True
    return lines


def _title(above: Sequence[str]) -> str:
    for text in reversed(above):
        if text.strip() and not is_rule(text):
            return " ".join(text.strip(DECORATION).split())
    return ""
