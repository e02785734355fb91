"""Numbers of any size as text, with no false digits. Powers of ten are written as in 1.6e54."""

import math
import re
from decimal import Decimal
from typing import NamedTuple

# A measured value outside this range is written with a power of ten.
SMALL = 1e-4
LARGE = 1e9
EXACT = 1e15  # Above this size, a float's last digits are only rounding error.
MAX_SIGNIFICANT = 17  # This many digits tell any two floats apart.

POWER = re.compile(
    r"""
    (?<![\w.])
    (?P<mantissa> -?\d+ (?:\.\d+)? )
    [eE]
    (?P<exponent> [-+]?\d+ )
    (?![\w.])
    """,
    re.VERBOSE,
)
MINUS_SIGN = re.compile(r"(?<![\w.])-(?=\d)")  # This is a hyphen that starts a number.
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class NumberText(NamedTuple):
    """A value and its standard error, both formatted."""

    value: str
    error: str


def number_text(mean: float, se: float = 0.0, digits: int | None = None, kind: str = "f") -> NumberText:
    """A value and its error, in the format `.{digits}{kind}` or by default to the error's second digit.

    Digits are added where those asked for would show 0, or 100%, for a value that is neither.
    """
    if kind == "%":
        return _percent(mean, se, digits or 0)
    if digits is None:
        return _automatic(mean, se)
    if kind == "f":
        return NumberText(_fixed(mean, digits), _fixed(se, digits))
    if kind == "e":
        value = _scientific(mean, digits + 1)
    else:
        value = _general(mean, max(digits, 1))
    error = _automatic(se, 0, significant=2).value
    return NumberText(value, error)


def typeset(text: str) -> str:
    """Numbers in `text` as a page prints them: −1.6 × 10⁵⁴."""
    with_powers = POWER.sub(_typeset_power, text)
    return MINUS_SIGN.sub("−", with_powers)


def _typeset_power(found: re.Match[str]) -> str:
    mantissa = found["mantissa"]
    exponent = int(found["exponent"])
    if not exponent:
        return mantissa
    raised = str(exponent).translate(SUPERSCRIPTS)
    return f"{mantissa}\xa0×\xa010{raised}"


def _percent(mean: float, se: float, digits: int) -> NumberText:
    is_whole = abs(mean) == 1 or math.isclose(abs(mean), 1, rel_tol=1e-12)
    if is_whole:
        value = _fixed(100 * mean, digits)
    else:
        value = _fixed(100 * mean, digits, never_round_to=100)
    error = _fixed(100 * se, digits)
    return NumberText(f"{value}%", f"{error}%")


def _general(value: float, significant: int) -> str:
    """Like Python's format `g`, this uses a power of ten only for a very small or very large value."""
    if value and not -4 <= _exponent(value) < significant:
        return _scientific(value, significant, trim=True)
    return _automatic(value, 0, significant).value


def _automatic(mean: float, se: float, significant: int = 4) -> NumberText:
    """Round to the error's second digit, or to `significant` digits if there is no error."""
    if isinstance(mean, int) and not se and abs(mean) < EXACT:
        return NumberText(f"{mean:,}", "0")
    size = max(abs(mean), se)
    if not size:
        return NumberText("0", "0")

    # `last_place` is the power of ten of the last digit shown.
    if se:
        last_place = max(_exponent(se) - 1, _exponent(size) - 14)
    else:
        last_place = _exponent(mean) + 1 - significant

    if not SMALL <= size < LARGE:
        value = _scientific(mean, _exponent(mean) + 1 - last_place, trim=not se)
        return NumberText(value, _scientific(se, 2))
    decimals = max(0, -last_place)
    value = _fixed(mean, decimals)
    if not se:
        value = _trimmed(value, mean)
    return NumberText(value, _fixed(se, decimals))


def _fixed(value: float, digits: int, *, never_round_to: int | None = None) -> str:
    """Write `digits` decimals, or more if the value would be rounded to 0 or to `never_round_to`."""
    if isinstance(value, int):
        return f"{Decimal(value):,.{digits}f}"
    if abs(value) >= EXACT:
        return _scientific(value, 3)
    rounded = round(value, digits)
    if value and not rounded:
        if abs(value) < SMALL:
            return _scientific(value, 2)
        return _fixed(value, -_exponent(value))
    if abs(rounded) == never_round_to:
        return _fixed(value, digits + 1, never_round_to=never_round_to)
    return f"{value:z,.{digits}f}"


def _scientific(value: float, significant: int, *, trim: bool = False) -> str:
    if not value:
        return "0"
    decimals = min(max(significant, 1), MAX_SIGNIFICANT) - 1
    mantissa, exponent = f"{Decimal(value):.{decimals}e}".split("e")
    if trim:
        mantissa = _without_trailing_zeros(mantissa)
    return f"{mantissa}e{int(exponent)}"


def _trimmed(text: str, value: float) -> str:
    """Drop the trailing zeros, unless they show that a 1 is rounded: 0.99999 is 1.000, not 1."""
    is_exact = math.isclose(float(text.replace(",", "")), value, rel_tol=1e-12)
    short = _without_trailing_zeros(text)
    if short.lstrip("-") == "1" and not is_exact:
        return text
    return short


def _without_trailing_zeros(text: str) -> str:
    if "." not in text:
        return text
    return text.rstrip("0").rstrip(".")


def _exponent(value: float) -> int:
    """The power of ten of the first digit. Rounding comes first, so 0.0999999999999999 counts as 0.1."""
    if not value:
        return 0
    rounded = Decimal(f"{Decimal(value):.12e}")
    return rounded.adjusted()
