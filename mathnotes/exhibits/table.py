"""Tables of labels, numbers and estimates."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from mathnotes.estimate import Estimate
from mathnotes.exhibits.numbers import show, show_parts
from mathnotes.numerals import NumberText
from mathnotes.problem import Mistake

Cell = str | float | Estimate

# NUMBER is built from parts, not with re.VERBOSE, because its pattern is pasted into other patterns.
WHOLE_PART = r"(?:\d{1,3}(?:,\d{3})+|\d+)"  # 1,234 or 1234
DECIMAL = rf"(?:{WHOLE_PART}(?:\.\d*)?|\.\d+)"  # 12, 12.5 or .5
EXPONENT = r"(?:[eE][-+]?\d+)"
NUMBER = re.compile(rf"[-+−]?{DECIMAL}{EXPONENT}?%?")

FORMULA_STARTS = ("=", "+", "-", "@")  # A spreadsheet runs a cell that starts with one of these.


class Math(str):
    """A heading, cell or caption of a Table in which `$…$` is a formula, as in `Math(r"학습률 $\\eta$")`."""


@dataclass
class Table:
    """`columns` maps each heading to a number format such as `.1f`; each of the `rows` has a cell for each.

    Headings, text cells and the `caption` are plain text, unless they are `Math`. `settings` adds to
    those of the Report, or with an empty text takes one away. A NaN or an infinity is refused without `allow_nan`.
    """

    columns: dict[str, str]
    rows: list[list[Any]]
    caption: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    allow_nan: bool = False
    title: str = field(default="", init=False)  # of a printed table: the line above it
    lines: tuple[int, int] = field(default=(0, 0), init=False)  # and where it starts and stops in the output
    formulas: list[str] = field(default_factory=list, init=False)  # These texts were given as Math.

    def __post_init__(self) -> None:
        # `plain` turns Math into ordinary text, so the formulas are looked for in what was given.
        given_rows = self.rows
        given_texts = [*self.columns, self.caption]
        self.columns = plain(self.columns, "a table's columns")
        self.rows = plain(self.rows, "table rows", allow_nan=self.allow_nan)
        self._check()
        for row in given_rows:
            given_texts.extend(row)
        self.formulas = [plain(text, "a formula") for text in given_texts if isinstance(text, Math)]

    def _check(self) -> None:
        for spec in self.columns.values():
            show_parts(0, spec)  # This raises Mistake for an unknown format.
        for number, row in enumerate(self.rows, 1):
            if not isinstance(row, list) or len(row) != len(self.columns):
                raise Mistake(f"row {number} of the table needs {len(self.columns)} cells, but is {row!r}")
            if any(isinstance(cell, list | dict | bool) for cell in row):
                raise Mistake(f"row {number} of the table must hold text, numbers and Estimates: {row!r}")

    def cells(self) -> list[list[NumberText]]:
        """Each cell as formatted text, with its standard error unless that lies below the last digit."""
        specs = list(self.columns.values())
        rows = []
        for row in self.rows:
            rows.append([_format_cell(cell, spec) for cell, spec in zip(row, specs, strict=True)])
        return rows

    def csv(self) -> bytes:
        """The table in full precision, with a column for each standard error, and the BOM that Excel needs."""
        has_errors = [self._has_estimates(column) for column in range(len(self.columns))]
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(_csv_headings(self.columns, has_errors))
        for row in self.rows:
            writer.writerow(_csv_row(row, has_errors))
        return text.getvalue().encode("utf-8-sig")

    def _has_estimates(self, column: int) -> bool:
        return any(isinstance(row[column], Estimate) for row in self.rows)


def _format_cell(cell: Cell, spec: str) -> NumberText:
    mean = cell.mean if isinstance(cell, Estimate) else cell
    if isinstance(mean, float):
        if math.isnan(mean):
            return NumberText("NaN", "")
        if mean == math.inf:
            return NumberText("∞", "")
        if mean == -math.inf:
            return NumberText("−∞", "")
    if isinstance(cell, Estimate) and not math.isfinite(cell.se):
        cell = mean
    text = show_parts(cell, spec)
    if text.error == "0" or _error_is_below_last_digit(text, spec):
        return NumberText(text.value, "")
    return text


def _error_is_below_last_digit(text: NumberText, spec: str) -> bool:
    has_fixed_decimals = spec.endswith(("f", "%")) and "e" not in text.value
    if not has_fixed_decimals:
        return False
    return "e" in text.error or _decimal_places(text.error) > _decimal_places(text.value)


def _decimal_places(number: str) -> int:
    _, _, decimals = number.partition(".")
    return len(decimals.rstrip("%"))


def _csv_headings(headings: Iterable[str], has_errors: list[bool]) -> list[str | float]:
    fields = []
    for heading, has_error in zip(headings, has_errors, strict=True):
        name = heading.rstrip()
        fields.append(_escape_formula(name))
        if has_error:
            fields.append(_escape_formula(f"{name} 표준오차"))
    return fields


def _csv_row(row: list[Cell], has_errors: list[bool]) -> list[str | float]:
    fields: list[str | float] = []
    for cell, has_error in zip(row, has_errors, strict=True):
        if isinstance(cell, Estimate):
            fields += [cell.mean, cell.se]
        elif has_error:
            fields += [_escape_formula(cell), ""]
        else:
            fields.append(_escape_formula(cell))
    return fields


def _escape_formula(cell: str | float) -> str | float:
    """Keep a spreadsheet from running text as a formula."""
    if not isinstance(cell, str):
        return cell
    if cell.lstrip().startswith(FORMULA_STARTS) and not NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def plain(value: Any, where: str, *, allow_nan: bool = False) -> Any:  # noqa: ANN401 - an author's value, in any shape
    """`value` in the types that JSON keeps. NumPy's are converted; a NaN or an infinity is refused.

    `where` names the value in error messages.
    """
    if isinstance(value, Estimate):
        mean = plain(float(value.mean), where, allow_nan=allow_nan)
        se = plain(float(value.se), f"the error of {where}", allow_nan=allow_nan)
        return Estimate(mean, se, (float(value.below), float(value.above)), value.agreed)
    if hasattr(value, "tolist"):
        if str(getattr(value, "dtype", "")) in ("float32", "float16"):
            # A float32 0.3 must not become 0.30000001192, which is larger than 0.3.
            value = value.astype(str).astype(float)
        value = value.tolist()
    if isinstance(value, dict):
        converted = {}
        for key, item in value.items():
            name = plain(str(key), where)
            converted[name] = plain(item, f"{where}.{key}", allow_nan=allow_nan)
        return converted
    if isinstance(value, list | tuple | range):
        return [plain(item, f"{where}[{i}]", allow_nan=allow_nan) for i, item in enumerate(value)]
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value)
    if not isinstance(value, int | float):
        kind = type(value).__name__
        raise Mistake(f"{where} is a {kind}; use a number, an Estimate, text, a list or a dict")
    if isinstance(value, float) and not allow_nan and not math.isfinite(value):
        raise _not_finite(value, where)
    return value


def _not_finite(value: float, where: str) -> Mistake:
    shown = "NaN" if math.isnan(value) else value
    message = f"{where} is {shown}; look for an empty sample or a division by zero"
    if where.startswith("table rows"):
        message += ", or pass allow_nan=True to show it"
    return Mistake(message)


def describe(settings: dict[str, object]) -> dict[str, str]:
    """Settings as text. The items of a list are joined by slashes."""
    texts = {}
    for name, value in plain(settings, "settings").items():
        if isinstance(value, list):
            texts[name] = " / ".join(show(item) for item in value)
        else:
            texts[name] = show(value)
    return texts
