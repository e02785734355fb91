"""The numbers in a check mark, with as many digits as a reader needs to do its arithmetic again."""

import decimal
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from mathnotes.estimate import Estimate
from mathnotes.exhibits.numbers import show_parts
from mathnotes.numerals import EXACT, LARGE, SMALL
from mathnotes.publish.render import units
from mathnotes.publish.render.units import Formats
from mathnotes.publish.render.values import OPERATORS, Leaf, Number, Term, ValuePath

NEAREST = decimal.ROUND_HALF_UP
DOWN = decimal.ROUND_FLOOR
UP = decimal.ROUND_CEILING
TRUSTED_DIGITS = 12  # Further digits of a computed result may be only rounding error.
APPLY = {operator.symbol: operator.apply for operator in OPERATORS.values()}


class Unit(NamedTuple):
    """A number is printed as itself times 10 to the `power`, and then the `sign`."""

    sign: str
    power: int


PLAIN = Unit("", 0)
PERCENT = Unit("%", 2)
POINTS = Unit("%p", 2)  # for the difference of two percentages


class Printed(NamedTuple):
    """A term's text, and the value that a reader works out from that text. None if it divides by a printed 0."""

    text: str
    value: Number | None


def first_place(number: float) -> int:
    """The power of ten of the first digit."""
    return _trusted(number).adjusted()


def rounded(number: float, place: int, rounding: str = NEAREST) -> Decimal:
    """A computed result, rounded so that `place` is the power of ten of its last digit."""
    return _quantized(_trusted(number), place, rounding)


def without_padding(place: int, number: float, unit: Unit) -> int:
    """The place to round at, moved so that no zero before the point passes for a digit."""
    if abs(number) < LARGE:
        return min(place, -unit.power)
    return place


def significant(number: float, count: int, unit: Unit, rounding: str = NEAREST) -> Decimal:
    """A computed result, with about `count` digits."""
    place = without_padding(first_place(number) + 1 - count, number, unit)
    return rounded(number, place, rounding).normalize()


def text(number: Decimal, unit: Unit = PLAIN, *, beside: Decimal = Decimal(0)) -> str:
    """An error is written out in full if the value that it stands `beside` is."""
    shown = number.scaleb(unit.power)
    size = max(abs(number), abs(beside)).scaleb(unit.power)
    has_every_digit = _last_place(shown) <= 0
    limit = EXACT if has_every_digit else LARGE
    if not size or Decimal(str(SMALL)) <= size < limit:
        return f"{shown:z,f}{unit.sign}"
    if not shown:
        return f"0{unit.sign}"
    return f"{shown:e}{unit.sign}".replace("e+", "e")


def _trusted(number: float) -> Decimal:
    return Decimal(f"{number:.{TRUSTED_DIGITS}g}")


def _quantized(number: Decimal, place: int, rounding: str = NEAREST) -> Decimal:
    context = decimal.Context(prec=decimal.MAX_PREC)
    return number.quantize(Decimal(1).scaleb(place), rounding, context)


class Printer(NamedTuple):
    """Prints terms as the page prints their values, but with `more` digits for the values at those paths."""

    formats: Formats
    more: Mapping[ValuePath, int]

    def term(self, term: Term, unit: Unit) -> Printed:
        """The term with a number in place of each name."""
        if term.only_leaf is not None:
            return self._leaf(term.only_leaf, unit)

        operands = [self._operand(operand, term, unit) for operand in term.operands]
        first = operands[0]
        if len(operands) == 1:
            negated = None if first.value is None else -first.value
            return Printed(f"−{first.text}", negated)
        second = operands[1]
        joined = f"{first.text} {term.symbol} {second.text}"
        if first.value is None or second.value is None:
            return Printed(joined, None)
        try:
            return Printed(joined, APPLY[term.symbol](first.value, second.value))
        except ZeroDivisionError:
            return Printed(joined, None)

    def size(self, term: Term, unit: Unit) -> str:
        """The term as one number, without its error."""
        if term.only_leaf is None:
            return text(significant(term.mean, 4, unit), unit)
        printed = self._leaf(term.only_leaf, unit)
        return printed.text.partition(" ± ")[0]

    def _operand(self, operand: Term, whole: Term, unit: Unit) -> Printed:
        has_same_unit = any(operand is each for each in units.in_same_unit(whole))
        if not has_same_unit:
            unit = self._own_unit(operand, whole)
        printed = self.term(operand, unit)
        if len(operand.operands) == 2 or (operand.only_leaf is not None and " ± " in printed.text):
            return printed._replace(text=f"({printed.text})")
        return printed

    def _own_unit(self, operand: Term, whole: Term) -> Unit:
        """If `a` is a percentage, then in `a / b` so is a `b` that can be a share."""
        if units.is_percentage(operand, self.formats):
            return PERCENT
        may_be_share = not operand.is_constant and abs(operand.mean) <= 1
        is_beside_one = any(units.is_percentage(each, self.formats) for each in whole.operands)
        if whole.symbol == "÷" and may_be_share and is_beside_one:
            return PERCENT
        return PLAIN

    def _leaf(self, leaf: Leaf, unit: Unit) -> Printed:
        value = leaf.value
        if isinstance(value, str):
            return Printed(value, None)
        assert isinstance(value, int | float | Estimate)
        if not leaf.path:  # What the author typed is never rounded.
            assert not isinstance(value, Estimate)
            typed = _trusted(value) if leaf.percent else Decimal(str(value))
            return Printed(text(typed.normalize(), unit), float(typed))

        usual = self._as_on_the_page(leaf, unit)
        more = self.more.get(leaf.path, 0)
        if not isinstance(value, Estimate):
            shown = _lengthened(usual, value, more)
            return Printed(text(shown, unit), float(shown))
        if not value.se:
            shown = _lengthened(usual, value.mean, more)
            return Printed(f"{text(shown, unit)} ± 0{unit.sign}", Estimate(float(shown), 0.0))

        # A value and its error end at the same digit.
        place = min(_last_place(usual), first_place(value.se) - more)
        mean = usual
        if place < _last_place(usual):
            mean = _quantized(Decimal(str(value.mean)), place)
        se = _quantized(Decimal(str(value.se)), place)
        both = f"{text(mean, unit, beside=se)} ± {text(se, unit, beside=mean)}"
        return Printed(both, Estimate(float(mean), float(se)))

    def _as_on_the_page(self, leaf: Leaf, unit: Unit) -> Decimal:
        spec = units.spec_of(leaf, self.formats)
        if not spec and unit == PERCENT and isinstance(leaf.value, Estimate):
            spec = units.USUAL_PERCENT
        shown = show_parts(leaf.value, spec).value.replace(",", "")
        number = Decimal(shown.removesuffix("%"))
        if shown.endswith("%"):
            return number.scaleb(-PERCENT.power)
        return number


def _lengthened(usual: Decimal, value: float, more: int) -> Decimal:
    """The value with `more` digits than usual, if it has them."""
    whole = Decimal(str(value))
    if not more or usual == whole:
        return usual
    place = min(_last_place(usual), whole.adjusted()) - more
    return _quantized(whole, max(place, _last_place(whole)))


def _last_place(number: Decimal) -> int:
    return int(number.as_tuple().exponent)
