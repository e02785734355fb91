"""Turns the variables that a script leaves into the values of its Report."""

import inspect
import math
from collections.abc import Mapping
from fractions import Fraction

from mathnotes.exhibits.table import plain
from mathnotes.problem import Mistake
from mathnotes.report import Report

MAX_ITEMS = 20_000  # in one variable
TOO_LARGE = f"it holds over {MAX_ITEMS:,} numbers; put the one that you need into a variable of its own"
TWO_VALUES = "it has one value at the top level and another in main(); rename one of them"


def keep(report: Report, at_top: Mapping[str, object], in_main: Mapping[str, object]) -> None:
    """A variable that cannot be a value goes into `report.omitted`, with the reason."""
    for name, value in {**in_main, **at_top}.items():
        if inspect.isfunction(value) and value.__module__ == "__main__":
            report.source(name, value)
        given = [scope[name] for scope in (at_top, in_main) if name in scope]
        data = [each for each in given if not callable(each) and not inspect.ismodule(each)]
        if name.startswith("__") or not data:
            continue
        try:
            values = [plain(_Simplifier().simplify(each), name, allow_nan=True) for each in data]
        except (Mistake, RecursionError) as mistake:
            report.omitted[name] = str(mistake)
            continue
        if values[0] is values[-1] or values[0] == values[-1]:
            report.values[name] = values[0]
        else:
            report.omitted[name] = TWO_VALUES


class _Simplifier:
    """Makes dicts of pandas objects and floats of fractions, and counts the items as it goes."""

    def __init__(self) -> None:
        self.items = 0

    def simplify(self, value: object) -> object:
        shape = getattr(value, "shape", ())
        size = math.prod(shape) if isinstance(shape, tuple) else 1
        self.items += max(size, 1)
        if self.items > MAX_ITEMS:
            raise Mistake(TOO_LARGE)

        if type(value).__module__.startswith("pandas") and hasattr(value, "to_dict"):
            return value.to_dict()
        if isinstance(value, dict):
            return {key: self.simplify(item) for key, item in value.items()}
        if isinstance(value, list | tuple | range):
            return [self.simplify(item) for item in value]
        if isinstance(value, Fraction):
            return float(value)
        return value
