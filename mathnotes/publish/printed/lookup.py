"""Finds a printed table by its number or a heading, and a cell by its row and its heading."""

import functools
from collections.abc import Iterator, Sequence

from mathnotes.exhibits.table import Table
from mathnotes.problem import Mistake, suggestion, unknown
from mathnotes.publish.printed import numbers
from mathnotes.publish.printed.lines import is_numeric
from mathnotes.publish.printed.numbers import Number
from mathnotes.report import Report

ERROR = "se"  # the key of the number after a cell's ±


def spoiled_key(number: int | str) -> str:
    """Under this key `Report.omitted` says why a block that looks like a table was not read."""
    return f"table {number}"


def table_number(report: Report, name: str) -> str:
    """The key in `report.tables` of the table with this number, or else of the one with this heading."""
    if name in report.tables:
        return name
    if spoiled_key(name) in report.omitted:
        raise Mistake(f"printed table {name} cannot be read: {report.omitted[spoiled_key(name)]}")

    found = [] if name.isdecimal() else _with_heading(report, name)
    if len(found) == 1:
        return found[0]
    if found:
        raise Mistake(
            f"printed tables {' and '.join(found)} all have {name!r}; use a heading that only one has"
        )

    known = [next(names(report, number), number) for number in report.tables]
    advice = suggestion(name, known) if known else "the script printed none that can be read"
    raise Mistake("; ".join([f"no printed table has {name!r}", advice, *spoiled_tables(report)]))


def spoiled_tables(report: Report) -> list[str]:
    """A sentence on each block that looks like a table and was not read."""
    keys = [key for key in report.omitted if key.startswith(spoiled_key(""))]
    return [f"printed {key} cannot be read: {report.omitted[key]}" for key in keys]


def names(report: Report, number: str) -> Iterator[str]:
    """Each heading that names this table and no other, the likeliest first."""
    table = report.tables[number]
    for name in sorted([*_headings(table), *_other_headings(table)], key=is_numeric):
        can_be_typed = name and not name.isdecimal() and not set(name) & set('{}"\\|')
        if can_be_typed and _with_heading(report, name) == [number]:
            yield name


def cell(table: Table, keys: Sequence[str]) -> Number | str:
    """`keys` are the first cells of a row, as many as tell it from the others, and then a column's heading.

    With a heading alone it is the one value that the whole column has.
    """
    if len(keys) > 1 and keys[-1] == ERROR and ERROR not in table.columns:
        measure = numbers.measure(_text(table, keys[:-1]))
        if not measure or not measure.error:
            raise Mistake(f"the cell at {', '.join(keys[:-1])} has no ±; remove .{ERROR}")
        return measure.error
    text = _text(table, keys)
    measure = numbers.measure(text)
    return measure.number if measure else text


def row_keys(table: Table) -> list[list[str]]:
    """For each row, the fewest first cells that tell it from the others; none if even all of them do not."""
    for size in range(1, len(table.columns)):
        keys = [row[:size] for row in table.rows]
        if len({tuple(map(_key, each)) for each in keys}) == len(keys):
            return keys
    return [[] for _ in table.rows]


def as_values(table: Table) -> dict[str, dict[str, float]]:
    """The numbers by row and heading. Rows that start alike are left out, since neither is the one."""
    values: dict[str, dict[str, float]] = {}
    repeated = set()
    for row in table.rows:
        if row[0] in values:
            repeated.add(row[0])
        values[row[0]] = {}
        for heading, text in zip(table.columns, row, strict=True):
            measure = numbers.measure(text)
            if measure:
                values[row[0]][heading] = measure.number.value
    return {label: row for label, row in values.items() if label not in repeated}


def _text(table: Table, keys: Sequence[str]) -> str:
    if not keys:
        raise Mistake('pick a cell of this table, as in printed["방법"]["UCB"]["후회"]')
    *labels, heading = keys
    column = _column(table, heading)
    wanted = list(map(_key, labels))
    rows = [row for row in table.rows if list(map(_key, row[: len(labels)])) == wanted]
    if not rows:
        raise unknown("row", ", ".join(labels), (", ".join(row[: len(labels)]) for row in table.rows))
    if labels and len(rows) > 1:
        raise Mistake(
            f"{len(rows)} rows start with {', '.join(labels)}; add the next cell of the one you mean"
        )
    if len({row[column] for row in rows}) > 1:
        raise Mistake(f"the rows differ under {heading}; name one before the heading")
    if not rows[0][column]:
        raise Mistake(f"the cell at {', '.join(keys)} is empty")
    text: str = rows[0][column]
    return text


def _column(table: Table, heading: str) -> int:
    found = [index for index, each in enumerate(table.columns) if _key(each) == _key(heading)]
    if len(found) == 1:
        return found[0]
    if found:
        raise Mistake(f"{len(found)} columns are headed {heading}; quote the number by after() instead")
    raise unknown("heading", heading, filter(None, _headings(table)))


@functools.lru_cache(maxsize=100_000)  # Each lookup compares every row.
def _key(text: str) -> str | float:
    """A label that is a number may be written in any way: `1000` finds `1,000`."""
    measure = numbers.measure(text)
    if measure and measure.number.text == text and measure.number.value == measure.number.value:
        return measure.number.value
    return " ".join(text.split())


def _with_heading(report: Report, name: str) -> list[str]:
    """A title or a row's label counts only where no column has this heading."""
    name = " ".join(name.split())
    found = [number for number, table in report.tables.items() if name in _headings(table)]
    return found or [number for number, table in report.tables.items() if name in _other_headings(table)]


def _headings(table: Table) -> list[str]:
    return [heading.strip() for heading in table.columns]


def _other_headings(table: Table) -> list[str]:
    return [table.title, *(row[0] for row in table.rows)]
