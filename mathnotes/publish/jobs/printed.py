"""The tables in what a script printed: cells between tabs, bars or runs of spaces."""

import itertools
import re
from collections.abc import Callable, Iterator

from mathnotes.exhibits.table import NUMBER, Table

Row = list[str]

RULE = re.compile(r"[\s|+:]*[-=─━_]{3,}[-=─━_\s|+:┼]*")
MEASURE = re.compile(
    rf"(?:{NUMBER.pattern}|[-+]?(?:nan|inf))(?: ?(?:±|\+/?-) ?{NUMBER.pattern})?[^\W\d]{{0,2}}", re.I
)
SPLITTERS: list[Callable[[str], Row]] = [
    lambda line: [cell.strip() for cell in line.rstrip().split("\t")],
    lambda line: [cell.strip() for cell in re.split("[|│]", line.strip().strip("|│"))],
    lambda line: re.split(r"(?<![±=\s])\s{2,}(?![±\s])", line.strip()),
    lambda line: re.split(r"(?<![±=\s])\s+(?![±\s])", line.strip()),
]


def tables(output: str, frames: dict[str, Table]) -> Iterator[Table]:
    """Each table, in order. `frames` has the DataFrames that were printed, by their text."""
    pattern = "|".join(map(re.escape, sorted(frames, key=len, reverse=True)))
    for part in re.split(f"({pattern})", output) if frames else [output]:
        if part in frames:
            yield frames[part]
            continue
        lines, at = [line for line in part.split("\n") if not RULE.fullmatch(line)], 0
        while at < len(lines):
            # The longest reading wins: a wide number may leave a single space in a row of aligned columns.
            rows = max((_rows(lines, at, split) for split in SPLITTERS), key=len)
            if rows:
                yield as_table(rows)
            at += len(rows) or 1


def as_table(rows: list[Row]) -> Table:
    """Text cells under the headings in the first row. A repeated heading is told apart by trailing spaces."""
    headings = [heading + " " * rows[0][:i].count(heading) for i, heading in enumerate(rows[0])]
    return Table(dict.fromkeys(headings, ""), list(rows[1:]))


def numbers(table: Table) -> dict[str, dict[str, float]]:
    """The cells that are numbers, by the first cell of their row and their heading."""
    return {
        row[0]: {
            heading: value
            for heading, cell in zip(table.columns, row, strict=True)
            if (value := number(cell)) is not None
        }
        for row in table.rows
    }


def number(text: str) -> float | None:
    if not NUMBER.fullmatch(text):
        return None
    digits = text.replace(",", "").replace("−", "-")
    if digits.endswith("%"):
        return float(digits[:-1]) / 100
    return int(digits) if digits.lstrip("+-").isdecimal() else float(digits)


def _rows(lines: list[str], start: int, split: Callable[[str], Row]) -> list[Row]:
    """The table whose first line is `start`, or nothing."""
    if start + 1 == len(lines) or not lines[start].strip():
        return []
    head, width, marked = split(lines[start]), len(split(lines[start + 1])), split in SPLITTERS[:2]
    if len(head) == width - 1 and lines[start][0] == " ":
        head = ["", *head]  # nothing stands over the row labels
    if len(head) != width or width < 2 or (not marked and lines[start].lstrip()[0] in "[("):
        return []
    following = (split(lines[i]) for i in range(start + 1, len(lines)))
    body = list(itertools.takewhile(lambda row: len(row) == width, following))
    numeric = [i for i, cell in enumerate(body[0]) if MEASURE.fullmatch(cell)]
    # A row with words where the numbers were begins the next table.
    end = next(
        (n for n, row in enumerate(body) if numeric and not any(_is_measured(row[i]) for i in numeric)),
        len(body),
    )
    body = body[:end]
    if not marked:  # spaces also stand between the words of sentences, so more is asked
        titled = any(not MEASURE.fullmatch(head[i]) for i in numeric) or not head[0] or len(numeric) > 1
        repeats = any(row[i] == head[i] for row in body for i in range(width) if i not in numeric)
        signs = [len(numeric) >= width / 2, len(body) > 1]
        if not (numeric and titled) or repeats or not (all if split is SPLITTERS[3] else any)(signs):
            return []
    return [head, *body]


def _is_measured(cell: str) -> bool:
    return bool(MEASURE.fullmatch(cell)) or cell in ("", "-", "—", "None", "N/A")
