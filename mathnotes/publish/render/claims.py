"""Conditions that must hold for a sentence to be published, and what the reader is told of them."""

import ast
import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mathnotes.estimate import ROUNDING, SIGMAS, Estimate, as_estimate, exact_sum
from mathnotes.exhibits.numbers import show
from mathnotes.numerals import MAX_SIGNIFICANT
from mathnotes.problem import Mistake
from mathnotes.publish.render import digits, room, units
from mathnotes.publish.render.digits import PERCENT, PLAIN, POINTS, Printer, Unit
from mathnotes.publish.render.room import Statement
from mathnotes.publish.render.units import Formats
from mathnotes.publish.render.values import Leaf, Number, Scope, Term, ValuePath, parse, written

SIGNS: dict[type[ast.cmpop], str] = {ast.Lt: "<", ast.Gt: ">", ast.LtE: "≤", ast.GtE: "≥", ast.Eq: "="}
FORMS = "write a < b, a > b, near(a, b, within=…) or, for exact values, a == b, joined by `and`"
EXACT = "정확히 계산한 값을 그대로 비교했다."
SAMPLED = "표본에서 잰 값이고, 오차를 넉넉히 쳐도 성립한다."
RISK = math.erfc(SIGMAS / math.sqrt(2)) / 2  # the chance that a false comparison passes
AS_GOOD_AS_EQUAL = 1e-4  # No number of digits makes 0.333… equal to 1 ÷ 3.

MoreDigits = dict[ValuePath, int]  # how many digits each value gets beyond its usual ones


class Side(NamedTuple):
    """One side of a comparison: what it is, its value, and that value as the page would print it."""

    words: str
    size: float | str
    shown: str


class Check(NamedTuple):
    """One comparison that held: in words, in numbers, and by how much."""

    words: str
    numbers: str
    margin: str
    sides: list[Side]
    leaves: list[Leaf]


def comparisons(condition: str) -> list[ast.expr]:
    """Each comparison of two sides in `condition`. Any other form is a Mistake."""
    tree = parse(condition)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    if names <= {"near", "_percent"}:
        raise Mistake("this claim checks no value of an experiment; name one")
    return list(_split(tree))


def compare(comparison: ast.expr, scope: Scope, formats: Formats) -> Check:
    """Raises Mistake if the comparison does not hold."""
    source = written(comparison)

    def checked(node: ast.expr) -> Term:
        term = scope.evaluate(node)
        _refuse_hidden_error(term, source)
        return term

    if isinstance(comparison, ast.Call):
        left = checked(comparison.args[0])
        right = checked(comparison.args[1])
        within = checked(comparison.keywords[0].value)
        return _Comparison(source, left, right, formats).near(within)

    assert isinstance(comparison, ast.Compare)
    left = checked(comparison.left)
    right = checked(comparison.comparators[0])
    sides = _Comparison(source, left, right, formats)
    sign = SIGNS[type(comparison.ops[0])]
    if sign == "=":
        return sides.equal()
    return sides.ordered(sign)


def compared_with_percentages(condition: str, scope: Scope) -> list[Term]:
    """The `a` of each `a > 80%` in the condition."""
    found = []
    for comparison in comparisons(condition):
        if not isinstance(comparison, ast.Compare):
            continue
        sides = [scope.evaluate(comparison.left), scope.evaluate(comparison.comparators[0])]
        if any(side.only_leaf and side.only_leaf.percent for side in sides):
            found += sides
    return found


def _split(node: ast.expr) -> Iterator[ast.expr]:
    """`a < b < c and d == e` gives `a < b`, `b < c` and `d == e`."""
    match node:
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                yield from _split(part)
        case ast.Compare(first, operators, others) if all(type(op) in SIGNS for op in operators):
            neighbours = itertools.pairwise([first, *others])
            for op, (left, right) in zip(operators, neighbours, strict=True):
                yield ast.Compare(left, [op], [right])
        case ast.Call(ast.Name("near"), [_, _], [ast.keyword("within")]):
            yield node
        case _:
            raise Mistake(f"{written(node)!r} is not a claim (nor is failing to find a difference); {FORMS}")


def _refuse_hidden_error(term: Term, source: str) -> None:
    """Refuse the two ways in which a term can lose an estimate's error. Its short names are already expanded."""
    if term.only_leaf is not None and term.only_leaf.drops_error:
        raise Mistake("a claim may not drop the standard error; remove .mean")
    if term.symbol == "÷":
        divisor = term.operands[1].value
        # An Estimate that is within its margin of 0 is neither less nor greater.
        if isinstance(divisor, Estimate) and not (divisor < 0 or divisor > 0):
            raise Mistake(
                f"a divisor in `{source}` is {divisor} and may be 0; compare without dividing by it"
            )
    for operand in term.operands:
        _refuse_hidden_error(operand, source)


def _has_sum(term: Term) -> bool:
    return term.is_sum or any(_has_sum(operand) for operand in term.operands)


def _has_product(term: Term) -> bool:
    return term.symbol in ("×", "÷") or any(_has_product(operand) for operand in term.operands)


def _estimate(term: Term) -> Estimate:
    """Raises Mistake if the term is not a finite number."""
    value = term.value
    if isinstance(value, str):
        raise Mistake(f"the text {value!r} has no size; compare it with ==")
    show(value)  # This refuses a list, a dict or a NaN.
    assert isinstance(value, int | float | Estimate)
    return as_estimate(value)


def _difference(first: Term, second: Term) -> Estimate:
    """`first - second`. Comparing `a - b` with 0 is comparing `a` with `b`, so rounding counts in neither."""
    minuend = _estimate(first)
    subtrahend = _estimate(second)
    gap = minuend - subtrahend

    has_sum = _has_sum(first) or _has_sum(second)
    is_against_zero = minuend.mean == 0 or subtrahend.mean == 0
    if has_sum and is_against_zero:
        rounding = ROUNDING * _smallest_nonzero(first.leaves + second.leaves)
        if abs(gap.mean) < rounding:
            return dataclasses.replace(gap, mean=0.0)
    return gap


def _smallest_nonzero(leaves: Sequence[Leaf]) -> float:
    sizes = []
    for leaf in leaves:
        assert isinstance(leaf.value, int | float | Estimate)
        size = abs(as_estimate(leaf.value).mean)
        if size:
            sizes.append(size)
    return min(sizes, default=0)


def _fewest_agreeing_runs(leaves: Sequence[Leaf]) -> int:
    """The size of the smallest sample whose runs all gave one value, or 0 if there is no such sample."""
    counts = []
    for leaf in leaves:
        value = leaf.value
        if isinstance(value, Estimate) and not leaf.exact and value.agreed and not value.se:
            counts.append(value.agreed)
    return min(counts, default=0)


class _Comparison:
    """The two sides of the comparison `source`. Each test gives a Check, or raises Mistake if it fails."""

    def __init__(self, source: str, left: Term, right: Term, formats: Formats) -> None:
        self.source = source
        self.left = left
        self.right = right
        self.leaves = left.leaves + right.leaves
        self.printer = Printer(formats, {})
        self.unit = PLAIN
        if units.is_percentage(left, formats) or units.is_percentage(right, formats):
            self.unit = PERCENT

    def equal(self) -> Check:
        left = self.left.value
        right = self.right.value
        if isinstance(left, Estimate) or isinstance(right, Estimate):
            raise Mistake(
                f"an equality of estimates must state its tolerance: near(a, b, within=…), not {self.source}"
            )
        for value in (left, right):
            show(value)  # This refuses a list, a dict or a NaN.
        is_equal = left == right
        if not is_equal and float in (type(left), type(right)):  # Floats may differ by rounding alone.
            is_equal = _difference(self.left, self.right).mean == 0
        if not is_equal:
            raise self._false(f"{left!r} is not {right!r}")
        if isinstance(left, str):
            return self._held("=", [])
        return self._held("=", [Statement("", self._look_equal)])

    def ordered(self, sign: str) -> Check:
        greater, lesser = self.left, self.right
        if sign in ("<", "≤"):
            greater, lesser = lesser, greater
        gap = _difference(greater, lesser)
        is_clear = gap.mean > gap.below
        is_allowed_tie = sign in ("≤", "≥") and gap.mean == gap.below == 0
        if not (is_clear or is_allowed_tie):
            raise self._false(f"{self._numbers(sign, self.printer)} {_shortfall(gap)}")
        if is_allowed_tie:
            return self._held(sign, [Statement("", _are_tied_or_ordered)])

        statements = [Statement("", _are_ordered)]
        # A plain number has luck of its own, of which the gap's margin knows nothing.
        has_plain_number = any(leaf.is_plain for leaf in self.leaves)
        if (gap.se or gap.below) and not has_plain_number:
            statements.append(room.of_order(greater, lesser, gap, self._unit_of_gap()))
        if gap.se:
            statements.append(room.of_lead(gap))
        return self._held(sign, statements)

    def near(self, tolerance: Term) -> Check:
        within = tolerance.value
        if not isinstance(within, int | float):
            raise Mistake(f"within= must be an exact number in {self.source}")
        left = _estimate(self.left)
        right = _estimate(self.right)
        gap = left - right
        if not gap.se and within:
            # Subtracting Estimates drops rounding error, but the tolerance may be there to measure it.
            gap = dataclasses.replace(gap, mean=left.mean - right.mean)

        self.leaves += tolerance.leaves
        self.unit, unit = self._units_with(tolerance)

        numbers = self._numbers("≈", self.printer)
        if not math.isfinite(gap.reach):
            allowed = digits.text(digits.significant(within, 4, unit), unit)
            raise self._false(f"{numbers} may differ by any amount, over {allowed}")
        distance = room.of_nearness(gap, within, unit)
        is_near = exact_sum(within, -gap.reach) >= 0
        if not is_near:
            raise self._false(f"{numbers} may differ by {distance.reach}, over {distance.allowed}")
        return self._held("≈", [distance.statement])

    def _units_with(self, tolerance: Term) -> tuple[Unit, Unit]:
        """The unit of the sides, and that of the gap between them."""
        if not units.is_percentage(tolerance, self.printer.formats):
            return self.unit, self._unit_of_gap()
        # In `near(a / b, 1, within=5%)` the sides are no percentages, though the tolerance is.
        if self.unit == PLAIN and (_has_product(self.left) or _has_product(self.right)):
            return PLAIN, PERCENT
        return PERCENT, POINTS

    def _unit_of_gap(self) -> Unit:
        if self.unit == PERCENT:
            return POINTS
        return PLAIN

    def _look_equal(self, left: Number, right: Number) -> bool:
        first = as_estimate(left).mean
        second = as_estimate(right).mean
        if self.left.operands or self.right.operands:
            return math.isclose(first, second, rel_tol=AS_GOOD_AS_EQUAL)
        return exact_sum(first, -second) == 0

    def _held(self, sign: str, statements: Sequence[Statement]) -> Check:
        said = [statement.text for statement in statements if statement.text]
        agreed = _fewest_agreeing_runs(self.leaves)
        if agreed:
            unseen = show(1 - RISK ** (1 / agreed), ".1%")
            said.append(
                f"{agreed:,}번 모두 같은 값이 나왔다. 확률이 {unseen}보다 낮은 결과는 놓쳤을 수 있다."
            )
        if not said:
            if all(leaf.exact for leaf in self.leaves):
                said.append(EXACT)
            elif not any(leaf.is_plain for leaf in self.leaves):
                said.append(SAMPLED)

        words = f"{self.left.words} {sign} {self.right.words}"
        sides = [self._side(self.left), self._side(self.right)]
        names = self._names()
        if "" in names or len(set(names)) < len(names):  # The words would not tell the values apart.
            words = ", ".join(filter(None, dict.fromkeys(names)))
            sides = [sides[0]._replace(words="왼쪽"), sides[1]._replace(words="오른쪽")]
        numbers = self._numbers(sign, self._printer_that_gives(statements, sign))
        return Check(words, numbers, " ".join(said), sides, self.leaves)

    def _names(self) -> list[str]:
        """What each of the compared values is called."""
        atoms = self.left.atoms + self.right.atoms
        by_path = {atom.key: atom.words for atom in atoms if not atom.is_constant}
        return list(by_path.values())

    def _side(self, term: Term) -> Side:
        size = term.value
        if isinstance(size, Estimate):
            size = size.mean
        assert isinstance(size, int | float | str)
        return Side(term.words, size, self.printer.size(term, self.unit))

    def _printer_that_gives(self, statements: Sequence[Statement], sign: str) -> Printer:
        """All values get digits until the statements follow, and then each gives back those that it can spare."""

        def are_enough(more: MoreDigits) -> bool:
            printer = self.printer._replace(more=more)
            first = printer.term(self.left, self.unit).value
            second = printer.term(self.right, self.unit).value
            if first is None or second is None:
                return False
            if sign in ("<", "≤"):  # A statement takes the greater side first.
                first, second = second, first
            return all(statement.follows_from(first, second) for statement in statements)

        if not statements:
            return self.printer
        paths = [leaf.path for leaf in self.leaves if leaf.path]
        more = _trimmed(_grown(paths, are_enough), paths, are_enough)
        return self.printer._replace(more=more)

    def _numbers(self, sign: str, printer: Printer) -> str:
        left = printer.term(self.left, self.unit)
        right = printer.term(self.right, self.unit)
        return f"{left.text} {sign} {right.text}"

    def _false(self, reason: str) -> Mistake:
        return Mistake(f"false claim `{self.source}`: {reason}; change the sentence to what was measured")


def _grown(paths: Sequence[ValuePath], are_enough: Callable[[MoreDigits], bool]) -> MoreDigits:
    """The fewest further digits that are enough if every value gets as many, or else all that there are."""
    for count in range(MAX_SIGNIFICANT):
        more = dict.fromkeys(paths, count)
        if are_enough(more):
            return more
    return dict.fromkeys(paths, MAX_SIGNIFICANT)


def _trimmed(
    more: MoreDigits, paths: Sequence[ValuePath], are_enough: Callable[[MoreDigits], bool]
) -> MoreDigits:
    """Each value in turn gives back the digits that it can spare."""
    kept = dict(more)
    for path in paths:
        while kept[path] and are_enough({**kept, path: kept[path] - 1}):
            kept[path] -= 1
    return kept


def _are_ordered(greater: Number, lesser: Number) -> bool:
    return (as_estimate(greater) - lesser).mean > 0


def _are_tied_or_ordered(greater: Number, lesser: Number) -> bool:
    return (as_estimate(greater) - lesser).mean >= 0


def _shortfall(gap: Estimate) -> str:
    """Why a gap is too small for one side to count as the greater."""
    if gap.mean <= 0:
        return "does not hold"
    if not gap.se or not math.isfinite(gap.below):
        return "may be luck, with so few runs"
    lead = gap.mean / gap.se
    needed = gap.below / gap.se
    return f"holds by {lead:.1f} standard errors, and needs over {needed:.3g}"
