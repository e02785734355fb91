"""Checks on the arguments of public functions, with errors that name the argument."""

import math
from numbers import Integral, Real

MAX_SEED = 2**64 - 1
MAX_RESULT_BYTES = 2 * 10**9


def whole(name: str, value: object, low: int, high: int) -> int:
    """Return `value` as an int from `low` to `high`. A float such as 1e6 counts as whole."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int | Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """Return `value` as a finite float from `low` to `high`."""
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value}")
    if isinstance(value, bool) or not isinstance(value, float | Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    if low <= float(value) <= high:
        return float(value)
    if high == math.inf:
        raise ValueError(f"{name} must be at least {low:g}, not {value}")
    raise ValueError(f"{name} must be from {low:g} to {high:g}, not {value}")


def strictly_between_0_and_1(name: str, value: object) -> None:
    """Refuse anything but a number above 0 and below 1."""
    if number(name, value, 0, 1) in (0, 1):
        raise ValueError(f"{name} must be strictly between 0 and 1, not {value}")


def within_memory(size: int, reduce: str) -> None:
    """Refuse, before any work, a result of over 2 GB. `reduce` names what to ask for fewer of."""
    if size > MAX_RESULT_BYTES:
        raise ValueError(
            f"the result would take {size / 1e9:,.1f} GB, over the limit of 2; use fewer {reduce}"
        )
