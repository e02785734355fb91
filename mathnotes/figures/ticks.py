"""Labels for the ticks of an axis of any scale."""

import math
from collections.abc import Sequence

from matplotlib.ticker import Formatter

from mathnotes.numerals import typeset

UNITS = {"조": 1e12, "억": 1e8, "만": 1e4}
# If a tick in view lies outside this range, all are written as powers of ten.
SMALLEST_PLAIN = 0.99e-4
LARGEST_PLAIN = 1e13
MIN_DIGITS = 6
MAX_DIGITS = 17


class Ticks(Formatter):
    """Numbers as Korean counts them (5,000, 1.5만, 100만), or powers of ten, with the digits that tell them apart."""

    def __init__(self, *, percent: bool = False) -> None:
        self.percent = percent

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        scale = 100 if self.percent else 1
        suffix = "%" if self.percent else ""
        low, high = self._view()
        numbers = [float(value) * scale for value in values]
        if self.axis and self.axis.get_scale() == "linear":  # type: ignore[union-attr]
            numbers = [_snap_to_zero(number, high - low) for number in numbers]

        sizes_in_view = []
        for number, value in zip(numbers, values, strict=True):
            if number and low <= value <= high:
                sizes_in_view.append(abs(number))
        as_powers = any(size < SMALLEST_PLAIN or size > LARGEST_PLAIN for size in sizes_in_view)
        digits = _digits_needed(numbers, high - low)
        return [_label(number, digits, as_power=as_powers) + suffix for number in numbers]

    def _view(self) -> tuple[float, float]:
        """The lowest and the highest value that the axis shows."""
        if not self.axis:
            return -math.inf, math.inf
        low, high = sorted(self.axis.get_view_interval())
        return low, high


def _snap_to_zero(number: float, span: float) -> float:
    """Rounding can leave the tick at 0 at something like 1e-17."""
    if abs(number) < 1e-9 * span:
        return 0.0
    return number


def _digits_needed(numbers: list[float], span: float) -> int:
    """The fewest significant digits that move no number by more than a thousandth of the axis."""
    for digits in range(MIN_DIGITS, MAX_DIGITS):
        errors = [abs(float(f"{number:.{digits}g}") - number) for number in numbers]
        if all(error <= 1e-3 * span for error in errors):
            return digits
    return MAX_DIGITS


def _label(number: float, digits: int, *, as_power: bool) -> str:
    if not number:
        return "0"
    if as_power:
        return _power_of_ten(number, digits)
    for unit, size in UNITS.items():
        if abs(number) >= size:
            return typeset(f"{number / size:,.{digits}g}") + unit
    return typeset(f"{number:,.{digits}g}")


def _power_of_ten(number: float, digits: int) -> str:
    """The short form that fits an axis: 2×10⁵, or only 10⁵."""
    mantissa, exponent = f"{number:.{digits - 1}e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    text = typeset(f"{mantissa}e{exponent}")
    return text.replace("\xa0", "").removeprefix("1×")
