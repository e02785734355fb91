"""Conditions that must hold for a sentence to be published, and what the reader is told of them."""

import ast
import dataclasses
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mathnotes.estimate import ROUNDING, SIGMAS, Estimate, as_estimate, exact_sum
from mathnotes.exhibits.numbers import show
from mathnotes.problem import Mistake
from mathnotes.publish.render.values import Leaf, Scope, Term, ValuePath, parse, written

SIGNS: dict[type[ast.cmpop], str] = {ast.Lt: "<", ast.Gt: ">", ast.LtE: "≤", ast.GtE: "≥", ast.Eq: "="}
FORMS = "write a < b, a > b, near(a, b, within=…) or, for exact values, a == b, joined by `and`"
EXACT = "정확히 계산한 값을 그대로 비교했다."
SAMPLED = "표본에서 잰 값이고, 오차를 넉넉히 쳐도 성립한다."
RISK = math.erfc(SIGMAS / math.sqrt(2)) / 2  # the chance that a false comparison passes

Formats = Mapping[ValuePath, str]
"""How the page prints each value, by its path."""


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
    for node in ast.walk(comparison):
        _refuse_hidden_error(node, scope)
    source = written(comparison)

    if isinstance(comparison, ast.Call):
        left = scope.evaluate(comparison.args[0])
        right = scope.evaluate(comparison.args[1])
        within = scope.evaluate(comparison.keywords[0].value)
        return _Comparison(source, left, right, _Printer([left, right, within], formats)).near(within)

    assert isinstance(comparison, ast.Compare)
    left = scope.evaluate(comparison.left)
    right = scope.evaluate(comparison.comparators[0])
    sides = _Comparison(source, left, right, _Printer([left, right], formats))
    sign = SIGNS[type(comparison.ops[0])]
    if sign == "=":
        return sides.equal()
    return sides.ordered(sign)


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


def _refuse_hidden_error(node: ast.AST, scope: Scope) -> None:
    """Refuse the two ways in which an expression can lose an estimate's error."""
    match node:
        case ast.Attribute(owner, "mean") | ast.Subscript(owner, ast.Constant("mean")):
            if isinstance(scope.evaluate(owner).value, Estimate):
                raise Mistake("a claim may not drop the standard error; remove .mean")
        case ast.BinOp(_, ast.Div(), divisor):
            value = scope.evaluate(divisor).value
            # An Estimate that is within its margin of 0 is neither less nor greater.
            if isinstance(value, Estimate) and not (value < 0 or value > 0):
                raise Mistake(f"{written(divisor)} is {value} and may be 0; compare without dividing by it")


def _leaves(terms: Sequence[Term]) -> list[Leaf]:
    leaves: list[Leaf] = []
    for term in terms:
        leaves += [part for part in term.parts if isinstance(part, Leaf)]
    return leaves


def _symbols(terms: Sequence[Term]) -> set[str]:
    """The operators and brackets in the terms."""
    symbols: set[str] = set()
    for term in terms:
        symbols |= {part.strip() for part in term.parts if isinstance(part, str)}
    return symbols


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

    has_sum = bool(_symbols([first, second]) & {"+", "−"})
    is_against_zero = minuend.mean == 0 or subtrahend.mean == 0
    if has_sum and is_against_zero:
        rounding = ROUNDING * _smallest_nonzero(_leaves([first, second]))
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


class _Printer:
    """Prints the terms of one comparison as the page prints their values."""

    def __init__(self, terms: Sequence[Term], formats: Formats) -> None:
        self.formats = formats
        self.leaves = _leaves(terms)
        self.any_in_percent = any(leaf.percent or "%" in formats.get(leaf.path, "") for leaf in self.leaves)
        # A ratio or a product is in other units than the values that it is made of.
        changes_units = bool(_symbols(terms) & {"×", "÷"})
        self.all_in_percent = self.any_in_percent and not changes_units

    def term(self, term: Term) -> str:
        """The term with a number in place of each name."""
        if term.only_leaf is not None:
            return self._leaf(term.only_leaf, alone=True)
        text = ""
        for part in term.parts:
            if isinstance(part, Leaf):
                text += self._leaf(part, alone=False)
            else:
                text += part
        return text

    def side(self, term: Term) -> Side:
        """The term as one number, without its error."""
        size = term.value
        if isinstance(size, Estimate):
            size = size.mean
        assert isinstance(size, int | float | str)

        if term.only_leaf is not None:
            shown = self._leaf(term.only_leaf._replace(value=size), alone=True)
        elif self.all_in_percent:
            assert not isinstance(size, str)
            shown = self.amount(size, digits=4)
        else:
            shown = show(size)
        return Side(term.words, size, shown)

    def amount(self, value: float, *, digits: int = 12) -> str:
        """A number in the comparison's unit, rounded to so many significant digits."""
        if self.any_in_percent:
            percentage = float(f"{value * 100:.{digits}g}")
            return f"{show(percentage)}%"
        return show(float(f"{value:.{digits}g}"))

    def _leaf(self, leaf: Leaf, *, alone: bool) -> str:
        """`alone` says that the leaf is a whole side of the comparison."""
        value = leaf.value
        is_factor = not (leaf.path or leaf.percent or alone)  # such as the 2 in `2 * a`, which has no unit
        if isinstance(value, str) or is_factor:
            return show(value)

        spec = self.formats.get(leaf.path, "").removeprefix("±").removeprefix("+-")
        if isinstance(value, Estimate):
            if not spec and self.all_in_percent:
                spec = ".1%"
            text = show(value, f"±{spec}")
            return text if alone else f"({text})"

        is_percentage = leaf.percent or (alone and self.all_in_percent)
        if is_percentage and not spec and isinstance(value, int | float):
            return self.amount(value)
        return show(value, spec)


class _Comparison:
    """The two sides of the comparison `source`. Each test gives a Check, or raises Mistake if it fails."""

    def __init__(self, source: str, left: Term, right: Term, printer: _Printer) -> None:
        self.source = source
        self.left = left
        self.right = right
        self.printer = printer

    def equal(self) -> Check:
        left = self.left.value
        right = self.right.value
        if isinstance(left, Estimate) or isinstance(right, Estimate):
            raise Mistake(
                f"an equality of estimates must state its tolerance: near(a, b, within=…), not {self.source}"
            )
        is_equal = left == right
        if not is_equal and float in (type(left), type(right)):  # Floats may differ by rounding alone.
            is_equal = _difference(self.left, self.right).mean == 0
        if not is_equal:
            raise self._false(f"{left!r} is not {right!r}")
        return self._held("=")

    def ordered(self, sign: str) -> Check:
        if sign in ("<", "≤"):
            gap = _difference(self.right, self.left)
        else:
            gap = _difference(self.left, self.right)
        is_clear = gap.mean > gap.below
        is_allowed_tie = sign in ("≤", "≥") and gap.mean == gap.below == 0
        if not (is_clear or is_allowed_tie):
            raise self._false(f"{self._numbers(sign)} {_shortfall(gap)}")

        if not gap.se:
            return self._held(sign)
        lead = show(gap.mean / gap.se, ".1f")
        needed = gap.below / gap.se
        return self._held(sign, f"차이가 그 표준오차의 {lead}배다. 기준은 {needed:.3g}배다.")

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

        reach = "any amount"
        if math.isfinite(gap.reach):
            reach = self.printer.amount(gap.reach, digits=2)
        allowed = self.printer.amount(within)
        is_near = exact_sum(within, -gap.reach) >= 0
        if not is_near:
            raise self._false(f"{self._numbers('≈')} may differ by {reach}, over {allowed}")

        if gap.se:
            distance = f"오차를 넉넉히 쳐도 차이는 {reach} 안이다"
        else:
            distance = f"차이: {reach}"
        return self._held("≈", f"{distance}. 허용한 폭: {allowed}.")

    def _held(self, sign: str, margin: str = "") -> Check:
        leaves = self.printer.leaves
        agreed = _fewest_agreeing_runs(leaves)
        if agreed:
            unseen = show(1 - RISK ** (1 / agreed), ".1%")
            margin += f" {agreed:,}번 모두 같은 값이 나왔다. 확률이 {unseen}보다 낮은 결과는 놓쳤을 수 있다."
        if not margin:
            if all(leaf.exact for leaf in leaves):
                margin = EXACT
            elif not any(leaf.is_plain for leaf in leaves):
                margin = SAMPLED
        return Check(
            words=f"{self.left.words} {sign} {self.right.words}",
            numbers=self._numbers(sign),
            margin=margin.strip(),
            sides=[self.printer.side(self.left), self.printer.side(self.right)],
            leaves=leaves,
        )

    def _numbers(self, sign: str) -> str:
        return f"{self.printer.term(self.left)} {sign} {self.printer.term(self.right)}"

    def _false(self, reason: str) -> Mistake:
        return Mistake(f"false claim `{self.source}`: {reason}; change the sentence to what was measured")


def _shortfall(gap: Estimate) -> str:
    """Why a gap is too small for one side to count as the greater."""
    if gap.mean <= 0:
        return "does not hold"
    if not gap.se or not math.isfinite(gap.below):
        return "may be luck, with so few runs"
    lead = gap.mean / gap.se
    needed = gap.below / gap.se
    return f"holds by {lead:.1f} standard errors, and needs over {needed:.3g}"
