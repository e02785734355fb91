"""Every number of a Report that a note could quote, with the expression for it and the words that go with it."""

import enum
import functools
import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mathnotes.estimate import Estimate
from mathnotes.exhibits.table import Table
from mathnotes.problem import Mistake
from mathnotes.publish.printed import lookup, numbers
from mathnotes.publish.printed.after import NEXT_LINE, after
from mathnotes.publish.printed.numbers import Placed
from mathnotes.report import Report

MAX_BELOW_TITLE = 3  # lines, for a number that has no words before it
MAX_LIST = 200  # One item of a longer list would match only by chance.
PLAIN_INDEX = re.compile(r"-?(0|[1-9]\d*)(\.\d*[1-9])?")
UNIT = re.compile(r"[^\W\d]*")
AROUND_WORDS = " \t:=,;|→-–—~≈"  # what stands between printed words and their number


class Kind(enum.Enum):
    CELL = enum.auto()
    LINE = enum.auto()  # printed outside the tables
    COLUMN = enum.auto()  # the one value that every row has
    VARIABLE = enum.auto()
    LIST_ITEM = enum.auto()


class Computed(NamedTuple):
    """`labels` are the words that a sentence on this number would use. `text` is empty unless it was printed.

    `expression` is worked out only when it is asked for, and is empty if the number cannot be quoted.
    """

    value: float
    kind: Kind
    labels: Sequence[str]
    expression: Callable[[], str]
    text: str = ""
    unit: str = ""


def all_of(report: Report) -> list[Computed]:
    found: list[Computed] = []
    for name, value in report.values.items():
        if name != "printed" or report.output is None:
            labels = [report.labels.get(f"={name}", name)]
            found += _stored(report, value, name, labels, items=1)
    if report.output is not None:
        for number, table in report.tables.items():
            found += _in_table(report, number, table)
        found += _in_lines(report, report.output)
    return [each for each in found if _is_usable(each.value)]


def _is_usable(value: float) -> bool:
    return abs(value) < 1e300  # which a NaN is not


def _stored(
    report: Report, value: object, expression: str, labels: list[str], items: int
) -> Iterator[Computed]:
    """`items` counts those of the lists that the value lies in."""
    if isinstance(value, dict):
        for key, item in value.items():
            item_labels = [*labels, report.labels.get(str(key), str(key))]
            yield from _stored(report, item, expression + _step(key), item_labels, items)
    elif isinstance(value, list) and items * len(value) <= MAX_LIST:
        for index, item in enumerate(value):
            yield from _stored(report, item, f"{expression}[{index}]", labels, items * len(value))
    elif isinstance(value, Estimate):
        yield from _stored(report, value.mean, expression, labels, items)
        yield from _stored(report, value.se, f"{expression}.se", [*labels, "±"], items)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        kind = Kind.VARIABLE if items == 1 else Kind.LIST_ITEM
        yield Computed(value, kind, labels, lambda: expression)


def _step(key: str) -> str:
    if key.isidentifier() and key.isascii():
        return f".{key}"
    return _index(key)


def _index(key: str) -> str:
    if PLAIN_INDEX.fullmatch(key):
        return f"[{key}]"
    return f"[{_quoted(key)}]"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _in_table(report: Report, number: str, table: Table) -> Iterator[Computed]:
    @functools.cache
    def table_name() -> str:
        return next(lookup.names(report, number), "")

    def expression(keys: Sequence[str], ending: str = "") -> str:
        """A table is never named by its number, which changes when the script prints one more."""
        try:
            lookup.cell(table, keys)
        except Mistake:
            return ""
        if not table_name():
            return ""
        return f"printed[{_quoted(table_name())}]{''.join(map(_index, keys))}{ending}"

    def in_cell(text: str, keys: list[str], kind: Kind) -> Iterator[Computed]:
        measure = numbers.measure(text)
        if not measure:
            return
        found = measure.number
        yield Computed(found.value, kind, keys, functools.partial(expression, keys), found.text, measure.unit)
        if measure.error:
            of_error = functools.partial(expression, keys, f".{lookup.ERROR}")
            yield Computed(measure.error.value, kind, [*keys, "±"], of_error, measure.error.text)

    row_keys = lookup.row_keys(table)
    for column, padded in enumerate(table.columns):
        heading = padded.strip()
        for row, keys in zip(table.rows, row_keys, strict=True):
            if column >= len(keys):
                yield from in_cell(row[column], [*keys, heading], Kind.CELL)
        if len(table.rows) > 1 and len({row[column] for row in table.rows}) == 1:
            yield from in_cell(table.rows[0][column], [heading], Kind.COLUMN)


class _Title(NamedTuple):
    """The last line of words above some numbers, at this `line_index`."""

    words: str
    line_index: int

    def phrases_to(self, line_index: int) -> list[str]:
        """What leads `after` from here to the start of a line close below."""
        distance = min(line_index - self.line_index, MAX_BELOW_TITLE)
        return [self.words, *[NEXT_LINE] * distance]


def _in_lines(report: Report, output: str) -> Iterator[Computed]:
    """The numbers outside the tables."""
    in_tables: set[int] = set()
    for table in report.tables.values():
        in_tables.update(range(*table.lines))
    title = _Title("", 0)
    for index, line in enumerate(output.split("\n")):
        if index in in_tables:
            continue
        placed = list(numbers.in_line(line))
        for count, each in enumerate(placed):
            start = placed[count - 1].end if count else 0
            labels = [line[start : each.start]]
            if count:
                labels.append(line[: placed[0].end])  # as the `n=50` of `n=50 훈련=1.000`
            unit = UNIT.match(line, each.end)
            assert unit
            expression = functools.partial(_after, output, title.phrases_to(index), line, count)
            yield Computed(each.number.value, Kind.LINE, labels, expression, each.number.text, unit[0])
        if _is_title(line, placed):
            title = _Title(line.strip(AROUND_WORDS + "#[]*"), index)


def _is_title(line: str, placed: Sequence[Placed]) -> bool:
    has_words = bool(re.search(r"[^\W\d]", line))
    return has_words and (not placed or line.lstrip().startswith(("=", "-", "#", "[", "*")))


def _after(output: str, from_title: list[str], line: str, index: int) -> str:
    """The simplest call of `after` that gives the number with this index on the line."""
    placed = list(numbers.in_line(line))[: index + 1]
    wanted = placed[-1].number
    for phrases, count in _ways_to_name(from_title, line, placed):
        if not all(re.search(r"[^\W\d]|\n", phrase) for phrase in phrases):
            continue
        try:
            found = after(output, phrases, count)
        except Mistake:
            continue
        if found.text == wanted.text:
            arguments = list(map(_quoted, phrases))
            if count > 1:
                arguments.append(str(count))
            return f"after({', '.join(arguments)})"
    return ""


def _ways_to_name(
    from_title: list[str], line: str, placed: Sequence[Placed]
) -> Iterator[tuple[list[str], int]]:
    """The words should hold no measured number, or they would change with it. Such a number has many digits."""
    wanted = placed[-1]
    settings = 0
    while settings < len(placed) - 1 and _looks_like_a_setting(placed[settings]):
        settings += 1
    beginning = line[: placed[settings].start].strip(AROUND_WORDS)
    count = len(placed) - settings

    nearest = ""
    if len(placed) > 1:
        between = line[placed[-2].end : wanted.start]
        _, _, words = between.partition(" ")  # The first word is the unit of the number before.
        nearest = words.strip(AROUND_WORDS).lstrip("(")

    # For the 0.714 of `n=50 훈련=0.912 검증=0.714`, under the title 큰 표본:
    yield [nearest], 1  # after("검증")
    if count == 1:
        yield [beginning], 1  # after("n=50 훈련"), had the first number been wanted
    yield [beginning, nearest], 1  # after("n=50 훈련", "검증")
    yield [beginning], count  # after("n=50 훈련", 2)
    yield [from_title[0], beginning], count  # after("큰 표본", "n=50 훈련", 2)
    yield from_title, len(placed)  # after("큰 표본", "\n", 3)


def _looks_like_a_setting(placed: Placed) -> bool:
    digits = re.sub(r"\D", "", placed.number.text.lower().partition("e")[0]).strip("0")
    value = placed.number.value
    is_power_of_two = isinstance(value, int) and value.bit_count() == 1
    return len(digits) <= 2 or is_power_of_two
