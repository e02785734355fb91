"""Where a printed table ends: which of the lines under a heading are its rows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mathnotes.publish.printed import numbers, rows
from mathnotes.publish.printed.lines import BAR, Line, Separator, Spoiled, is_numeric, is_result, shape
from mathnotes.publish.printed.rows import Rows

NO_HEADING = re.compile(r"\s*(?:[\[(#]|[-=*─━]{2})")  # the start of an array, or of a decorated title
REMARK = re.compile(r"\s*(?:[→⇒※#]|[-=]>|[-=*─━]{2}|\* )")
LOOKAHEAD = 3  # lines past the last row, in which more rows are looked for


class Reading(NamedTuple):
    """What became of the lines up to `end`: `rows` with their heading, or why there are none.

    `is_table` says whether the lines look like a table at all, and so take a number among the tables.
    """

    end: int
    rows: Rows
    spoiled: str = ""
    is_table: bool = True


def read(lines: Sequence[Line], start: int) -> Reading | None:
    """The table whose heading is the line at `start`. None comes at once, if no row follows that line."""
    if start + 1 >= len(lines) or not lines[start].words or not lines[start + 1].words:
        return None
    block = _Block(lines, start)
    if not block.has_a_row():
        return None
    block.take_rows()
    try:
        return block.read()
    except Spoiled as spoiled:
        return Reading(block.end, [], str(spoiled), is_table=block.looks_like_a_table())


def _separator(heading: Line, row: Line) -> Separator:
    """A tab or a bar counts only if it stands between all the cells."""
    for separator in Separator.TABS, Separator.BARS:
        if heading.has(separator) and row.has(separator):
            parts = [Line(0, cell.strip()) for cell in _untrimmed(row, separator)]
            if not any(part.has_gap and all(map(is_numeric, part.cells(Separator.SPACES))) for part in parts):
                return separator
    return Separator.SPACES


def _untrimmed(row: Line, separator: Separator) -> list[str]:
    if separator is Separator.TABS:
        return row.text.split("\t")
    return BAR.split(row.text)


class _Block:
    """A heading, and the lines up to `end` that may be its rows."""

    def __init__(self, lines: Sequence[Line], start: int) -> None:
        self.lines = lines
        self.end = start + 1
        self.heading = lines[start]
        self.first = lines[start + 1]
        self.separator = _separator(self.heading, self.first)
        self.is_spaced = self.separator is Separator.SPACES
        self.body: list[Line] = []
        self.intruder: Line | None = None  # a line that is no row, and has rows after it

    def has_a_row(self) -> bool:
        if not self.is_spaced:
            return not self._starts_another_table(self.end) or len(self._cells(self.heading)) == len(
                self._cells(self.first)
            )
        if self.heading.has_colon or NO_HEADING.match(self.heading.text):
            return False
        if self.first.has_colon and not self.heading.has_gap:
            return False
        if self._is_wordy(self.first):
            is_as_wide = len(self._cells(self.first)) == len(self._cells(self.heading))
            if not (self.heading.has_gap and is_as_wide):
                return False
            if not self.heading.is_underlined and not self._lines_up([self.heading, self.first]):
                return False
        return self._may_be_row(self.first) and not self._starts_another_table(self.end)

    def take_rows(self) -> None:
        self.body.append(self.first)
        self.end += 1
        while self.end < len(self.lines):
            line = self.lines[self.end]
            if self._starts_another_table(self.end):
                return
            if self._may_be_row(line):
                self.body.append(line)
                self.end += 1
            elif not self._skip_to_more_rows():
                return

    def looks_like_a_table(self) -> bool:
        if not self.is_spaced:
            return len(self._cells(self.first)) > 1
        has_own_words = self._pattern(self.heading)[1:] != self._pattern(self.first)[1:]
        has_results = not all(map(self._is_wordy, self.body))
        return self.heading.has_gap and self.first.has_gap and has_own_words and has_results

    def read(self) -> Reading:
        if self.intruder:
            raise Spoiled(self.intruder, "stands among the rows and is not one")
        if self.is_spaced:
            table = self._spaced_rows()
        else:
            table = rows.between_marks([self.heading, *self.body], self.separator)
        if not self._is_table(table):
            return Reading(self.end, [], is_table=False)
        self._refuse_missing_heading(table)
        self._refuse_second_heading(table)
        self._refuse_odd_last_row(table)
        return Reading(self.end, table)

    # What one line is.

    def _cells(self, line: Line) -> list[str]:
        return line.filled_cells(self.separator)

    def _pattern(self, line: Line) -> list[str]:
        return [shape(cell) for cell in self._cells(line)]

    def _is_wordy(self, line: Line) -> bool:
        """Whether it has words where a row has results, as a heading does."""
        cells = self._cells(line)
        if self.is_spaced and not line.has_gap:
            return not line.words or not is_result(line.words[-1].text)
        is_one_word_repeated = len(cells) > 2 and len(set(cells[1:])) == 1
        has_result = any(map(is_result, cells)) or (self.is_spaced and is_result(line.words[-1].text))
        return len(cells) > 1 and not has_result and not is_one_word_repeated

    def _may_be_row(self, line: Line) -> bool:
        if not line.words or (line.has_colon and not self.first.has_colon):
            return False
        if not self.is_spaced:
            return line.has(self.separator)
        if REMARK.match(line.text):
            return False
        return line.has_gap or not self._is_wordy(line)

    def _is_like_first_row(self, line: Line) -> bool:
        """Whether it has a number in one of the first row's formats, which a remark seldom has."""
        return line.has(self.separator) and bool(self._formats(line) & self._formats(self.first))

    def _formats(self, line: Line) -> set[str]:
        if self.is_spaced:
            parts = [word.text for word in line.words]
        else:
            parts = self._cells(line)
        return {shape(part) for part in parts[1:] if is_numeric(part)}

    def _starts_another_table(self, index: int) -> bool:
        line = self.lines[index]
        if index + 1 == len(self.lines) or not line.has(self.separator):
            return False
        below = self.lines[index + 1]
        cells = self._cells(line)
        if not cells or not below.has(self.separator) or self._is_wordy(below):
            return False
        heading = self._cells(self.heading)
        if cells == heading:
            return True

        follows_mere_sentences = self.is_spaced and not self.first.has_gap
        has_own_rule = line.is_underlined and not below.is_underlined
        repeats_corner = bool(self.body) and cells[0] == heading[0]
        has_own_width = len(cells) == len(self._cells(below)) != len(heading)
        return self._is_wordy(line) and (
            follows_mere_sentences or has_own_rule or repeats_corner or has_own_width
        )

    def _skip_to_more_rows(self) -> bool:
        """Go past a blank line between two groups of rows, or past a line that spoils the table."""
        for index in range(self.end, min(self.end + LOOKAHEAD + 1, len(self.lines))):
            skipped = self.lines[self.end : index]
            if self._starts_another_table(index):
                return False
            if not skipped or not self._continues(index):
                continue
            if all(line.words for line in skipped):
                self.intruder = self.intruder or skipped[0]
            elif any(line.words for line in skipped) or not self._continues(index + 1):
                return False
            self.end = index
            return True
        return False

    def _continues(self, index: int) -> bool:
        if index == len(self.lines):
            return False
        line = self.lines[index]
        if not self._may_be_row(line) or not self._is_like_first_row(line) or line.is_underlined:
            return False
        is_as_wide = len(self._cells(line)) in (len(self._cells(self.first)), len(self._cells(self.heading)))
        repeats_corner = self._cells(line)[0] == self._cells(self.heading)[0]
        return is_as_wide and not repeats_corner

    # What the lines are together.

    def _lines_up(self, lines: Sequence[Line]) -> bool:
        try:
            return rows.by_padding(lines) is not None
        except Spoiled:
            return True

    def _spaced_rows(self) -> Rows:
        for _ in range(LOOKAHEAD):
            if len(self.body) > 1 and self._ends_in_a_remark():
                self.body.pop()
                self.end -= 1
        return rows.between_spaces([self.heading, *self.body])

    def _ends_in_a_remark(self) -> bool:
        """Whether the last line is like `걸린 시간 1.2초`, and not like a row whose label overflows."""
        *others, last = self.body
        if self._is_like_first_row(last):
            return False

        # It has no run of spaces, and ends in a number that no row could.
        fits_a_format = self._fits_a_format(last.words[-1].text, others)
        if not last.has_gap and not fits_a_format:
            return True

        # It has a result for every column, however it is padded.
        is_full = self._last_results(last) >= self._last_results(self.first) > 0
        is_told_from_a_sentence = self._last_results(last) > 1 or last.has_gap == self.first.has_gap
        if is_full and fits_a_format and is_told_from_a_sentence:
            return False

        # Otherwise it is a row only if it stands in the columns.
        if self._lines_up([self.heading, *self.body]):
            return False
        is_padded_by_hand = not self._lines_up([self.heading, *others])
        return not (is_padded_by_hand and self._lines_up(self.body))

    def _fits_a_format(self, word: str, others: Sequence[Line]) -> bool:
        """Whether one of the formats of the other lines could have printed this word."""
        if not is_numeric(word):
            return is_result(word)
        shapes = {shape(each.text) for line in others for each in line.words[1:]}
        last_shapes = {shape(line.words[-1].text) for line in others}
        has_free_format = len(last_shapes) > 1 or len(others) == 1  # such as :g, whose digits vary
        units = {_unit(line.words[-1].text) for line in others}
        return shape(word) in shapes or (has_free_format and _unit(word) in units)

    def _last_results(self, line: Line) -> int:
        count = 0
        for word in reversed(line.words[1:]):
            if not is_result(word.text):
                break
            count += 1
        return count

    def _is_table(self, table: Rows) -> bool:
        """Spaces also stand between the words of sentences, so more is asked of them than of tabs and bars."""
        heading, *body = table
        if len(heading) < 2:
            return False
        if not self.is_spaced or (self.heading.is_underlined and self.first.has_gap):
            return True
        numeric = _numeric_columns(body)
        if (self.heading.has_gap or self.heading.has_empty_corner) and self.first.has_gap:
            return bool(numeric)
        return len(body) > 1 and len(numeric) >= len(heading) / 2

    def _refuse_missing_heading(self, table: Rows) -> None:
        if not self._has_distinct_heading(table):
            raise Spoiled(self.heading, "may be a heading or a row; print a heading, with dashes under it")

    def _has_distinct_heading(self, table: Rows) -> bool:
        """Numbers are headings only if something sets them apart from the rows."""
        heading, *body = table
        if self.heading.is_underlined or not heading[0]:
            return True
        numeric = _numeric_columns(body)
        if not numeric:  # The lines of a log, such as `step 1 | loss 0.5`, all have one pattern.
            has_digits = re.search(r"\d", self.heading.text)
            return not has_digits or self._pattern(self.heading) != self._pattern(self.first)

        for index in numeric:
            if heading[index] and not is_result(heading[index]):
                return True
            shapes = {shape(row[index]) for row in body if is_numeric(row[index])}
            has_one_format = len(body) > 1 and len(shapes) == 1
            if has_one_format and is_numeric(heading[index]) and shape(heading[index]) not in shapes:
                return True
        return False

    def _refuse_second_heading(self, table: Rows) -> None:
        if self._is_wordy(self.first) and (self.heading.is_underlined or not self.is_spaced):
            return  # This table has words for results.
        for line, below in zip(self.body, self.body[1:], strict=False):
            is_full = len(self._cells(line)) == len(table[0])
            if is_full and self._is_wordy(line) and not self._is_wordy(below) and line.has(self.separator):
                raise Spoiled(line, "may be a row or a heading; print a blank line before each table")

    def _refuse_odd_last_row(self, table: Rows) -> None:
        """A remark can happen to fit the first columns."""
        _, *body, last = table
        line = self.body[-1]
        if not body or all(last):
            return
        if self.is_spaced:
            is_odd = not line.has_gap
        else:
            is_cut_short = len(line.cells(self.separator)) < len(self.heading.cells(self.separator))
            units = {_unit(cell) for row in body for cell in row}
            is_odd = is_cut_short and any(_unit(cell) not in units for cell in last)
        if is_odd:
            raise Spoiled(line, "may be a row or a remark; print a blank line after the table")


def _numeric_columns(body: Rows) -> list[int]:
    return [index for index, column in enumerate(zip(*body, strict=True)) if any(map(is_numeric, column))]


def _unit(word: str) -> str:
    found = numbers.measure(word)
    return found.unit if found else ""
