"""Divides the lines of one block into cells, in the single way that fits them all. The first line is the heading."""

import itertools
from collections.abc import Sequence

from mathnotes.publish.printed import numbers, padding
from mathnotes.publish.printed.lines import Line, Separator, Spoiled, is_result, shape

Rows = list[list[str]]

SPACES = Separator.SPACES
MAX_COLUMNS = 30  # whose padding is worked out


def between_marks(lines: Sequence[Line], separator: Separator) -> Rows:
    """Cells between tabs or bars."""
    rows = [line.cells(separator) for line in lines]
    if _are_of_one_length(rows):
        return _without_empty_columns(rows)

    filled = [line.filled_cells(separator) for line in lines]
    if separator is Separator.TABS and _are_of_one_length(filled):
        return filled  # Short cells were given two tabs, to line them up.

    heading = rows[0]
    for line, row in zip(lines, rows, strict=True):
        if len(row) > len(heading):
            raise Spoiled(line, "has more cells than the heading")
        if len(row) < len(heading) and separator is Separator.BARS:
            raise Spoiled(line, "has fewer cells than the heading")
        row += [""] * (len(heading) - len(row))  # Stripping a line takes its last tabs with it.
    return _without_empty_columns(rows)


def between_spaces(lines: Sequence[Line]) -> Rows:
    if not any(line.has_gap or line.has_empty_corner for line in lines):
        return _by_words(lines)
    rows = _by_gaps(lines) or _by_padding_of_rows(lines) or by_padding(lines)
    rows = rows or _by_gaps_under_empty_corner(lines) or _by_words(lines)
    return _with_hidden_column(lines, rows) or rows


def _by_gaps(lines: Sequence[Line]) -> Rows | None:
    rows = [line.cells(SPACES) for line in lines]
    if len(rows[0]) > 1 and _are_of_one_length(rows):
        return rows
    return None


def _by_gaps_under_empty_corner(lines: Sequence[Line]) -> Rows | None:
    heading, *body = [line.cells(SPACES) for line in lines]
    rows = [["", *heading], *body]
    if lines[0].has_empty_corner and _are_of_one_length(rows):
        return rows
    return None


def _by_padding_of_rows(lines: Sequence[Line]) -> Rows | None:
    """A heading is often padded by hand, to make up for wide letters, so it is consulted only if the rows need it."""
    heading, *body = lines
    headings = heading.cells(SPACES)
    try:
        rows = by_padding(body, len(headings))
    except Spoiled:
        if by_padding(lines):
            return None
        raise
    if rows is None:
        return None
    return [headings, *rows]


def by_padding(lines: Sequence[Line], count: int = 0) -> Rows | None:
    """None if no format prints these lines. By default there are as many columns as any line shows."""
    count = count or max(len(line.cells(SPACES)) for line in lines)
    if not 1 < count <= MAX_COLUMNS:
        return None
    readings = []  # of each line
    for line, divisions in zip(lines, padding.divisions(lines, count), strict=True):
        if not divisions:
            return None
        readings.append([padding.cells(line, division) for division in divisions])

    formats = {_formats(each[0]) for each in readings if len(each) == 1 and all(each[0])}
    rows = []
    for line, each in zip(lines, readings, strict=True):
        if len(each) > 1:  # A full row with just the formats of another is no coincidence.
            each = [row for row in each if _formats(row) in formats and all(map(is_result, row[1:]))]
        if len(each) != 1:
            raise Spoiled(
                line, "fits the columns in more than one way; widen them, or print tabs between cells"
            )
        rows.append(each[0])
    _refuse_touching_cells(lines, rows)
    return rows


def _refuse_touching_cells(lines: Sequence[Line], rows: Rows) -> None:
    """`{:>6}{:>6}` prints 12 and 123456 as one number, which ends where the second column does."""
    ends = [_ends(line, row) for line, row in zip(lines, rows, strict=True)]
    ends_by_column = [set(column) for column in zip(*ends, strict=True)]
    for line, row, row_ends in zip(lines, rows, ends, strict=True):
        for index, (cell, following) in enumerate(itertools.pairwise(row)):
            if cell[-1:].isdecimal() and not following and row_ends[index] in ends_by_column[index + 1]:
                raise Spoiled(line, "may have two cells that touch; put a space between the columns")


def _ends(line: Line, row: Sequence[str]) -> list[int | None]:
    """Where each cell of the row ends in its line."""
    ends: list[int | None] = []
    words = 0
    for cell in row:
        words += len(Line(0, cell).words)
        ends.append(line.words[words - 1].end if cell else None)
    return ends


def _formats(row: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(shape, row[1:]))


def _by_words(lines: Sequence[Line]) -> Rows:
    """Lines that are not padded: each is a label, and then one word for each further heading."""
    heading, *body = lines
    headings = heading.cells(SPACES)
    if len(headings) < max(2, *(len(line.cells(SPACES)) for line in body)):
        headings = [word.text for word in heading.words]
    rows = [headings]
    for line in body:
        row = line.cells(SPACES)
        if len(row) != len(headings):
            row = _label_and_results(line, len(headings))
        rows.append(row)
    return rows


def _label_and_results(line: Line, count: int) -> list[str]:
    words = [word.text for word in line.words]
    label_size = len(words) - (count - 1)
    fits = label_size > 0 and not any(word.opens for word in line.words[1:label_size])
    if fits and label_size > 1:
        fits = all(map(is_result, words[label_size:]))
    if not fits:
        raise Spoiled(line, f"does not divide into the {count} columns of its heading")
    return [" ".join(words[:label_size]), *words[label_size:]]


def _with_hidden_column(lines: Sequence[Line], rows: Rows) -> Rows | None:
    """A column of numbers that is one space from its neighbour in every line looks like the end of that neighbour.

     방법 손실     걸음
      UCB 0.25     120      Read by its gaps, this has two columns.
    탐욕법 0.5      45
    """
    heading, *body = rows
    appended = max((_appended_numbers(column) for column in zip(*body, strict=True)), key=len)
    is_in_most_rows = len(appended) > len(body) / 2
    if not is_in_most_rows and all(number.isdecimal() for number in appended):
        return None
    finer = by_padding(lines, len(heading) + 1)
    if finer is None or not all(finer[0][1:]):
        return None
    if not is_in_most_rows and by_padding(lines, len(heading)):
        raise Spoiled(lines[0], f"may have {len(heading)} columns or more; put two spaces between them")
    return _with_hidden_column(lines, finer) or finer


def _appended_numbers(column: Sequence[str]) -> list[str]:
    """The numbers that end cells after some words. Labels such as `모델 1` and `모델 2` have none, as their words repeat."""
    by_first_word = {}
    for cell in column:
        if not cell:
            continue
        first, *others = [word.text for word in Line(0, cell).words]
        endings = [" ".join(others[start:]) for start in range(len(others))]
        found = [ending for ending in endings if numbers.measure(ending)]
        if found and not numbers.measure(cell):
            if first in by_first_word:
                return []
            by_first_word[first] = found[0]
    return list(by_first_word.values())


def _are_of_one_length(rows: Rows) -> bool:
    return len({len(row) for row in rows}) == 1


def _without_empty_columns(rows: Rows) -> Rows:
    """Such as those outside a table's outer bars."""
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    return [list(row) for row in zip(*columns, strict=True)]
