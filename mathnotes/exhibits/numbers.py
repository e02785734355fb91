"""The formats that a note or a table may ask for."""

import itertools
import math
import re
from typing import Any

from mathnotes.estimate import Estimate
from mathnotes.numerals import number_text
from mathnotes.problem import Mistake

SPEC = re.compile(r"(?P<error>±|\+-)?,?(?:\.(?P<digits>\d{1,2})(?P<kind>[f%eg]))?")


def show(value: Any, spec: str = "") -> str:
    """Format by `.1f`, `.1%`, `.1e` or `.3g`, with `±` in front to add the standard error."""
    mean, error = show_parts(value, spec)
    if not spec.startswith(("±", "+-")):
        return mean
    if not error:
        raise Mistake(f"{mean} is exact and has no standard error; remove the ±")
    return f"{mean} ± {error}"


def show_parts(value: Any, spec: str = "") -> tuple[str, str]:
    """The value, and its standard error if it has one."""
    if not (parsed := SPEC.fullmatch(spec)):
        raise Mistake(f"unknown format {spec!r}; use one like .1f, .1%, .1e, .3g or ±.1f")
    if isinstance(value, str):
        return value, ""
    if isinstance(value, bool) or not isinstance(value, int | float | Estimate):
        keys = itertools.islice(value, 12) if isinstance(value, dict) else ()
        hint = f"; add one of: {', '.join(f'.{key}' for key in keys)}" if keys else ""
        hint = (
            r"; pick an item as in x[0], or show it whole as $\val{x}$" if isinstance(value, list) else hint
        )
        raise Mistake(f"a {type(value).__name__} is not one number or text{hint}")
    mean, se = (value.mean, value.se) if isinstance(value, Estimate) else (value, 0.0)
    if not (isinstance(mean, int) or math.isfinite(mean)) or not math.isfinite(se):
        raise Mistake(f"the value is {value}, not a finite number; check the calculation")
    digits = int(parsed["digits"]) if parsed["digits"] else None
    text, error = number_text(mean, se, digits, parsed["kind"] or "f")
    if not isinstance(value, Estimate):
        return text, ""
    return text, error if se else "0"
