"""Labels for the ticks of an axis of any scale."""

import math
from collections.abc import Sequence

from matplotlib.ticker import Formatter

from mathnotes.numerals import typeset

UNITS = (("조", 1e12), ("억", 1e8), ("만", 1e4), ("", 1))


class Ticks(Formatter):
    """Numbers as Korean counts them (5,000, 1.5만, 100만), or powers of ten, with the digits that tell them apart."""

    def __init__(self, percent: bool = False) -> None:
        self.percent = percent

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        numbers = [float(value) * (100 if self.percent else 1) for value in values]
        low, high = sorted(self.axis.get_view_interval()) if self.axis else (-math.inf, math.inf)
        if self.axis and self.axis.get_scale() == "linear":  # type: ignore[union-attr]
            numbers = [0.0 if abs(number) < 1e-9 * (high - low) else number for number in numbers]
        seen = [abs(n) for n, value in zip(numbers, values, strict=True) if n and low <= value <= high]
        powers = bool(seen) and (min(seen) < 0.99e-4 or max(seen) > 1e13)
        unit = "%" if self.percent else ""
        for digits in range(6, 18):
            labels = [_label(number, digits, powers) + unit for number in numbers]
            read = [float(f"{number:.{digits}g}") for number in numbers]
            if all(abs(a - b) <= 1e-3 * (high - low) for a, b in zip(read, numbers, strict=True)):
                break
        return labels


def _label(number: float, digits: int, powers: bool) -> str:
    if not number:
        return "0"
    if powers:
        mantissa, exponent = f"{number:.{digits - 1}e}".split("e")
        return (
            typeset(f"{mantissa.rstrip('0').rstrip('.')}e{exponent}").replace("\xa0", "").removeprefix("1×")
        )
    unit, size = next((pair for pair in UNITS if abs(number) >= pair[1]), UNITS[-1])
    return typeset(f"{number / size:,.{digits}g}") + unit
