"""Numbers of any size as text, with no false digits. Powers of ten are written as in 1.6e54."""

import math
import re
from decimal import Decimal

SMALL, LARGE = 1e-4, 1e9  # beyond these a measured value is written with a power of ten
EXACT = 1e15  # beyond this the digits of a float are not all its own
POWER = re.compile(r"(?<![\w.])(-?\d+(?:\.\d+)?)[eE]([-+]?\d+)(?![\w.])")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number_text(mean: float, se: float = 0.0, digits: int | None = None, kind: str = "f") -> tuple[str, str]:
    """A value and its error, in the format `.{digits}{kind}` or by default to the error's second digit.

    Digits are added where those asked for would show 0, or 100%, for what is not.
    """
    if kind == "%":
        whole = 100 if abs(mean) != 1 and not math.isclose(abs(mean), 1, rel_tol=1e-12) else None
        return _fixed(100 * mean, digits or 0, whole) + "%", _fixed(100 * se, digits or 0) + "%"
    if digits is None:
        return _default(mean, se)
    if kind == "f":
        return _fixed(mean, digits), _fixed(se, digits)
    significant = digits + 1 if kind == "e" else max(digits, 1)
    if kind == "e" or (mean and not -4 <= _exponent(mean) < significant):
        return _scientific(mean, significant, trim=kind == "g"), _default(se, 0, 2)[0]
    return _default(mean, 0, significant)[0], _default(se, 0, 2)[0]


def typeset(text: str) -> str:
    """Numbers in `text` as a page prints them: −1.6 × 10⁵⁴."""

    def power(found: re.Match[str]) -> str:
        exponent = int(found[2])
        return f"{found[1]}\xa0×\xa010{str(exponent).translate(SUPERSCRIPTS)}" if exponent else found[1]

    return re.sub(r"(?<![\w.])-(?=\d)", "−", POWER.sub(power, text))


def _default(mean: float, se: float, significant: int = 4) -> tuple[str, str]:
    if isinstance(mean, int) and not se and abs(mean) < EXACT:
        return f"{mean:,}", "0"
    size = max(abs(mean), se)
    if not size:
        return "0", "0"
    # The place of the last digit shown.
    last = max(_exponent(se) - 1, _exponent(size) - 14) if se else _exponent(mean) + 1 - significant
    if not SMALL <= size < LARGE:
        return _scientific(mean, _exponent(mean) + 1 - last, trim=not se), _scientific(se, 2)
    text = _fixed(mean, max(0, -last))
    return text if se else _trimmed(text, mean), _fixed(se, max(0, -last))


def _fixed(value: float, digits: int, whole: int | None = None) -> str:
    if isinstance(value, int):
        return f"{Decimal(value):,.{digits}f}"
    if abs(value) >= EXACT:
        return _scientific(value, 3)
    if value and not round(value, digits):
        return _scientific(value, 2) if abs(value) < SMALL else _fixed(value, -_exponent(value))
    if abs(round(value, digits)) == whole:
        return _fixed(value, digits + 1, whole)
    return f"{value:z,.{digits}f}"


def _scientific(value: float, significant: int, trim: bool = False) -> str:
    if not value:
        return "0"
    mantissa, exponent = f"{Decimal(value):.{min(max(significant, 1), 17) - 1}e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.') if trim and '.' in mantissa else mantissa}e{int(exponent)}"


def _trimmed(text: str, value: float) -> str:
    """Without its last zeros, unless they say that it is rounded: 0.99999 is 1.000, not 1."""
    exact = math.isclose(float(text.replace(",", "")), value, rel_tol=1e-12)
    short = text.rstrip("0").rstrip(".") if "." in text else text
    return short if exact or short.lstrip("-") != "1" else text


def _exponent(value: float) -> int:
    return Decimal(f"{Decimal(value):.12e}").adjusted() if value else 0
