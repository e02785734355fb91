"""A DataFrame's printed form is ambiguous, so the cells of one that a script prints are taken from the frame."""

import inspect
import sys
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from mathnotes.publish.jobs.terminal import as_displayed
from mathnotes.publish.printed.tables import as_table
from mathnotes.report import Table

MAX_CELLS = 20_000

DataFrame = Any  # pandas is the author's library and no dependency of ours, so its types cannot be imported.
Options = Mapping[str, Any]  # the arguments of a call of `DataFrame.to_string`, by name


def listen(tables: dict[str, Table], pandas: ModuleType) -> None:
    """From now on, `tables` gains each frame that is turned into text, under that text."""
    to_string = pandas.DataFrame.to_string

    def remembered(frame: DataFrame, *arguments: object, **keywords: object) -> str | None:
        text: str | None = to_string(frame, *arguments, **keywords)
        caller = sys._getframe(1).f_code.co_name
        options = inspect.signature(to_string).bind(frame, *arguments, **keywords).arguments
        only_measuring = caller.startswith("_repr_fits")
        cut_on_purpose = caller != "__repr__" and (options.get("max_rows") or options.get("max_cols"))
        if text and 0 < frame.size <= MAX_CELLS and not only_measuring and not cut_on_purpose:
            rows = _rows(frame, options, pandas, to_string)
            tables[as_displayed(text)] = as_table(rows)
        return text

    pandas.DataFrame.to_string = remembered


def _rows(
    frame: DataFrame, options: Options, pandas: ModuleType, to_string: Callable[..., str]
) -> list[list[str]]:
    """The columns that were asked for, under the headings and in the formats that were asked for."""
    if options.get("columns") is not None:
        frame = frame[list(options["columns"])]
    headings = options.get("header", True)
    if not pandas.api.types.is_list_like(headings):
        headings = frame.columns
    columns = []
    for number, heading in enumerate(headings):
        columns.append([_label(heading), *_cells(frame, number, options, to_string)])
    only_counts_rows = frame.index.name is None and frame.index.identical(pandas.RangeIndex(len(frame)))
    if options.get("index", True) and not only_counts_rows:
        index_name = tuple(name for name in frame.index.names if name)
        columns.insert(0, [_label(index_name), *map(_label, frame.index)])
    return [list(row) for row in zip(*columns, strict=False)]


def _cells(frame: DataFrame, column: int, options: Options, to_string: Callable[..., str]) -> list[str]:
    """Each cell of one column, as pandas' own `to_string` formats it."""
    formats = {key: options[key] for key in ("float_format", "na_rep", "decimal") if key in options}
    formatters = options.get("formatters")
    if isinstance(formatters, list | tuple):
        formatters = [formatters[column]]
    text = to_string(frame.iloc[:, [column]], index=False, header=False, formatters=formatters, **formats)
    return [line.strip() for line in text.split("\n")]


def _label(label: object) -> str:
    if isinstance(label, tuple):
        return " ".join(map(str, label))
    return str(label)
