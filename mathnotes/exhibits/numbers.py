"""The formats that a note or a table may ask for."""

import itertools
import math
import re

from mathnotes.estimate import Estimate
from mathnotes.numerals import NumberText, number_text
from mathnotes.problem import Mistake

SPEC = re.compile(
    r"""
    (?P<error> ± | \+- )?
    ,?                      # A comma is allowed but changes nothing: thousands are separated, except by `d`.
    (?: \. (?P<digits>\d{1,2}) (?P<kind>[f%egdE]) )?
    """,
    re.VERBOSE,
)
MAX_SUGGESTED_KEYS = 12


def show(value: object, spec: str = "") -> str:
    """Format by `.1f`, `.1%`, `.1e` or `.3g`, with `±` in front to add the standard error."""
    mean, error = show_parts(value, spec)
    if not spec.startswith(("±", "+-")):
        return mean
    if not error:
        raise Mistake(f"{mean} is exact and has no standard error; remove the ±")
    return f"{mean} ± {error}"


def show_parts(value: object, spec: str = "") -> NumberText:
    """The value and its standard error. The error is empty unless the value is an Estimate."""
    parsed = SPEC.fullmatch(".0d" if spec == "d" else spec)
    if not parsed:
        raise Mistake(f"unknown format {spec!r}; use one like .0f, .1f, .1%, .1e, .3g or ±.1f")
    if isinstance(value, str):
        return NumberText(value, "")
    if isinstance(value, bool) or not isinstance(value, int | float | Estimate):
        raise Mistake(f"a {type(value).__name__} is not one number or text{_how_to_pick(value)}")

    if isinstance(value, Estimate):
        mean = value.mean
        se = value.se
    else:
        mean = value
        se = 0.0
    mean_is_finite = isinstance(mean, int) or math.isfinite(mean)  # A huge int would overflow `isfinite`.
    if not mean_is_finite or not math.isfinite(se):
        raise Mistake(f"the value is {value}, not a finite number; check the calculation")

    digits = None
    if parsed["digits"]:
        digits = int(parsed["digits"])
    text = _text(mean, se, digits, parsed["kind"] or "f")
    if not isinstance(value, Estimate):
        return NumberText(text.value, "")
    if not se:
        return NumberText(text.value, "0")
    return text


def is_verbatim(spec: str) -> bool:
    """Whether the format asks for a power as Python prints it, which a page then leaves alone."""
    return spec.endswith("E")


def _text(mean: float, se: float, digits: int | None, kind: str) -> NumberText:
    if kind == "E":
        return NumberText(f"{mean:.{digits}e}", f"{se:.1e}")
    if kind == "d":
        grouped = number_text(mean, se, digits, "f")
        return NumberText(grouped.value.replace(",", ""), grouped.error.replace(",", ""))
    return number_text(mean, se, digits, kind)


def _how_to_pick(value: object) -> str:
    """The end of an error message, which says how to get one number out of a list or a dict."""
    if isinstance(value, list):
        return r"; pick an item as in x[0], or show it whole as $\val{x}$"
    if isinstance(value, dict) and value:
        keys = itertools.islice(value, MAX_SUGGESTED_KEYS)
        return "; add one of: " + ", ".join(f".{key}" for key in keys)
    return ""
