"""Tables of labels, numbers and estimates."""

import csv
import io
import math
import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from mathnotes.estimate import Estimate
from mathnotes.exhibits.numbers import show, show_parts
from mathnotes.problem import Mistake

NUMBER = re.compile(r"[-+−]?(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?%?")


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
    formulas: list[str] = field(default_factory=list, init=False)  # the texts that were given as Math

    def __post_init__(self) -> None:
        given = self.rows
        texts = [*self.columns, self.caption]
        self.columns = plain(self.columns, "a table's columns")
        self.rows = plain(self.rows, "table rows", allow_nan=self.allow_nan)
        for spec in self.columns.values():
            show_parts(0, spec)
        for number, row in enumerate(self.rows, 1):
            if not isinstance(row, list) or len(row) != len(self.columns):
                raise Mistake(f"row {number} of the table needs {len(self.columns)} cells, but is {row!r}")
            if any(isinstance(cell, list | dict | bool) for cell in row):
                raise Mistake(f"row {number} of the table must hold text, numbers and Estimates: {row!r}")
        texts += [cell for row in given for cell in row]
        self.formulas = [plain(text, "a formula") for text in texts if isinstance(text, Math)]

    def cells(self) -> list[list[tuple[str, str]]]:
        """Each cell as formatted text, with its standard error unless that lies below the last digit."""
        specs = list(self.columns.values())
        return [[_shown(*pair) for pair in zip(row, specs, strict=True)] for row in self.rows]

    def csv(self) -> bytes:
        """The table in full precision, with a column for each standard error, and the BOM that Excel needs."""
        errors = [any(isinstance(row[i], Estimate) for row in self.rows) for i in range(len(self.columns))]
        text = io.StringIO()
        writer = csv.writer(text)
        for row in [[heading.rstrip() for heading in self.columns], *self.rows]:
            cells: list[Any] = []
            for cell, has_error in zip(row, errors, strict=True):
                cells.append(cell.mean if isinstance(cell, Estimate) else cell)
                if has_error and not text.tell():
                    cells.append(f"{cell} 표준오차")
                elif has_error:
                    cells.append(cell.se if isinstance(cell, Estimate) else "")
            writer.writerow(map(_inert, cells))
        return text.getvalue().encode("utf-8-sig")


def _shown(cell: Any, spec: str) -> tuple[str, str]:
    mean = cell.mean if isinstance(cell, Estimate) else cell
    if isinstance(mean, float) and math.isnan(mean):
        return "NaN", ""
    if isinstance(mean, float) and math.isinf(mean):
        return "∞" if mean > 0 else "−∞", ""
    text, error = show_parts(
        mean if isinstance(cell, Estimate) and not math.isfinite(cell.se) else cell, spec
    )
    below_the_digits = spec.endswith(("f", "%")) and ("e" in error or _places(error) > _places(text))
    return text, "" if error == "0" or (below_the_digits and "e" not in text) else error


def _places(number: str) -> int:
    return len(number.partition(".")[2].rstrip("%"))


def _inert(cell: Any) -> Any:
    """Keep a spreadsheet from running text as a formula."""
    runs = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs and not NUMBER.fullmatch(cell) else cell


def plain(value: Any, where: str, *, allow_nan: bool = False) -> Any:
    """`value` in the types that JSON keeps. NumPy's are converted; a NaN or an infinity is refused."""
    if isinstance(value, Estimate):
        mean = plain(float(value.mean), where, allow_nan=allow_nan)
        se = plain(float(value.se), f"the error of {where}", allow_nan=allow_nan)
        return Estimate(mean, se, (float(value.below), float(value.above)), value.agreed)
    if hasattr(value, "tolist"):
        # A float32 0.3 must not become 0.30000001192, which is larger than 0.3.
        narrow = str(getattr(value, "dtype", "")) in ("float32", "float16")
        value = (value.astype(str).astype(float) if narrow else value).tolist()
    if isinstance(value, dict):
        items = value.items()
        return {plain(str(k), where): plain(item, f"{where}.{k}", allow_nan=allow_nan) for k, item in items}
    if isinstance(value, list | tuple | range):
        return [plain(item, f"{where}[{i}]", allow_nan=allow_nan) for i, item in enumerate(value)]
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value)
    if not isinstance(value, int | float):
        kind = type(value).__name__
        raise Mistake(f"{where} is a {kind}; use a number, an Estimate, text, a list or a dict")
    if isinstance(value, float) and not (allow_nan or math.isfinite(value)):
        shown = "NaN" if math.isnan(value) else value
        hint = ", or pass allow_nan=True to show it" if where.startswith("table rows") else ""
        raise Mistake(f"{where} is {shown}; look for an empty sample or a division by zero{hint}")
    return value


def describe(settings: dict[str, Any]) -> dict[str, str]:
    """Settings as text."""
    items = plain(settings, "settings").items()
    return {name: " / ".join(map(show, v)) if isinstance(v, list) else show(v) for name, v in items}
