"""What a mark says of a comparison that held: how low luck could take it, and by how many errors it holds.

A statement is made from the exact values. It then judges the printed ones, which get digits until they give it.
"""

import math
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from mathnotes.estimate import Estimate, as_estimate
from mathnotes.numerals import typeset
from mathnotes.publish.render import digits, units
from mathnotes.publish.render.digits import DOWN, NEAREST, UP, Unit, first_place, rounded, significant, text
from mathnotes.publish.render.values import Number, Term

MANY_ERRORS = 100  # A lead of more standard errors than this is not counted out.
SLACK = 0.05  # The share by which rounding may change a standard error.
MAX_ADDED_DIGITS = 10
HALVINGS = 60


class Statement(NamedTuple):
    """`follows_from` takes the two sides of the comparison, as a reader works them out from the mark."""

    text: str
    follows_from: Callable[[Number, Number], bool]


class Ratio(NamedTuple):
    """A claim that one value `is_over` or under `factor` times another."""

    subject: Estimate
    base: Estimate
    factor: float
    is_over: bool


def of_order(greater: Term, lesser: Term, gap: Estimate, unit: Unit) -> Statement:
    """The room in `greater > lesser`, as a ratio if the claim is about one, and otherwise as a difference."""
    ratio = _as_ratio(greater, lesser)
    if ratio is None:
        return _of_difference(gap, unit)
    return _of_ratio(ratio)


def of_lead(gap: Estimate) -> Statement:
    """By how many standard errors the first side exceeds the second, and how many it needed."""
    lead = gap.mean / gap.se
    needed = gap.below / gap.se
    usual_place = -1 if lead < 10 else 0
    for added in range(MAX_ADDED_DIGITS):
        place = usual_place - added
        shown_lead = rounded(lead, place)
        shown_needed = rounded(needed, min(place, -1)).normalize()
        if shown_lead > shown_needed:
            break
    is_many = shown_needed < MANY_ERRORS < shown_lead

    def follows_from(greater: Number, lesser: Number) -> bool:
        printed = as_estimate(greater) - lesser
        if not _has_same_error(printed, gap):
            return False
        if is_many:
            return printed.mean / printed.se > MANY_ERRORS
        return rounded(printed.mean / printed.se, place) == shown_lead

    multiple = f"{MANY_ERRORS}배가 넘는다" if is_many else f"{_said(shown_lead)}배다"
    return Statement(f"양변의 차이는 표준오차의 {multiple}(기준 {_said(shown_needed)}배).", follows_from)


class Distance(NamedTuple):
    """How far apart the sides of a `near` may be and how far they are allowed to be, as printed."""

    reach: str
    allowed: str
    statement: Statement


def of_nearness(gap: Estimate, within: float, unit: Unit) -> Distance:
    """The reach of the gap must be finite."""
    has_margin = gap.reach > abs(gap.mean)
    for added in range(MAX_ADDED_DIGITS):
        count = 2 + added
        shown_reach = significant(gap.reach, count, unit, UP if has_margin else NEAREST)
        shown_within = significant(within, count + 2, unit)
        if (shown_reach <= shown_within) == (gap.reach <= within):
            break

    def follows_from(left: Number, right: Number) -> bool:
        printed = as_estimate(left) - right
        if has_margin:
            is_close = abs(printed.mean - gap.mean) <= SLACK * (gap.reach - abs(gap.mean))
            return is_close and _has_same_error(printed, gap)
        distance = abs(as_estimate(left).mean - as_estimate(right).mean)
        if not gap.mean:
            distance = abs(printed.mean)
        return significant(distance, count, unit) == shown_reach

    reach = text(shown_reach, unit)
    allowed = text(shown_within, unit)
    said = f"오차를 넉넉히 쳐도 차이는 {reach} 안이다" if has_margin else f"차이: {typeset(reach)}"
    return Distance(reach, allowed, Statement(f"{said}. 허용한 폭: {typeset(allowed)}.", follows_from))


def _said(number: Decimal, unit: Unit = digits.PLAIN) -> str:
    """Once a particle or a full stop follows it, a power of ten can no longer be found and typeset."""
    return typeset(text(number, unit))


def _has_same_error(printed: Estimate, exact: Estimate) -> bool:
    return math.isclose(printed.se, exact.se, rel_tol=SLACK)


def _of_difference(gap: Estimate, unit: Unit) -> Statement:
    least = gap.mean - gap.below
    place = min(first_place(gap.mean) - 1, first_place(gap.below or gap.mean), first_place(least))
    place = digits.without_padding(place, gap.mean, unit)
    shown = rounded(gap.mean, place)

    def follows_from(greater: Number, lesser: Number) -> bool:
        printed = as_estimate(greater) - lesser
        return rounded(printed.mean, place) == shown

    bound = typeset(text(rounded(least, place, DOWN), unit, beside=shown))
    return Statement(f"차이는 {_said(shown, unit)}이고, 운을 넉넉히 쳐도 {bound} 이상이다.", follows_from)


def _as_ratio(greater: Term, lesser: Term) -> Ratio | None:
    """None unless just one side is a positive value times a typed number, and the other is a value too."""
    scaled_greater = units.scaled(greater)
    scaled_lesser = units.scaled(lesser)
    if scaled_lesser and not scaled_greater:
        subject = greater
        base, factor = scaled_lesser
    elif scaled_greater and not scaled_lesser:
        subject = lesser
        base, factor = scaled_greater
    else:
        return None
    if subject.is_constant or base.is_constant or min(subject.mean, base.mean, factor) <= 0:
        return None
    return Ratio(subject.estimate, base.estimate, factor, is_over=subject is greater)


def _of_ratio(ratio: Ratio) -> Statement:
    measured = ratio.subject.mean / ratio.base.mean
    limit = _last_factor_that_holds(ratio)
    factor = rounded(ratio.factor, first_place(ratio.factor) - digits.TRUSTED_DIGITS)
    usual_place = digits.without_padding(first_place(measured) - 1, measured, digits.PLAIN)
    for added in range(MAX_ADDED_DIGITS):
        place = usual_place - added
        shown = rounded(measured, place)
        bound = rounded(limit, place, DOWN if ratio.is_over else UP)
        if _is_between(bound, factor, shown):
            break

    def follows_from(greater: Number, lesser: Number) -> bool:
        subject, scaled_base = (greater, lesser) if ratio.is_over else (lesser, greater)
        base = as_estimate(scaled_base).mean / ratio.factor
        return base > 0 and rounded(as_estimate(subject).mean / base, place) == shown

    ending = "배는 된다" if ratio.is_over else "배를 넘지 않는다"
    return Statement(f"잰 값은 {_said(shown)}배이고, 운을 넉넉히 쳐도 {_said(bound)}{ending}.", follows_from)


def _is_between(bound: Decimal, factor: Decimal, measured: Decimal) -> bool:
    return factor <= bound < measured or measured < bound <= factor


def _last_factor_that_holds(ratio: Ratio) -> float:
    """The boldest number that the author could have typed in place of the factor, found by halving."""
    holds = ratio.factor
    fails = ratio.subject.mean / ratio.base.mean
    for _ in range(HALVINGS):
        middle = (holds + fails) / 2
        other_side = middle * ratio.base
        is_clear = ratio.subject > other_side if ratio.is_over else ratio.subject < other_side
        if is_clear:
            holds = middle
        else:
            fails = middle
    return holds
