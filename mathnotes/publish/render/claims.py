"""Conditions that must hold for a sentence to be published, and what the reader is told of them."""

import ast
import dataclasses
import itertools
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mathnotes.estimate import ROUNDING, SIGMAS, Estimate, as_estimate, exact_sum
from mathnotes.exhibits.numbers import show
from mathnotes.problem import Mistake
from mathnotes.publish.render.values import Leaf, Scope, Term, parse, written

SIGNS: dict[type, str] = {ast.Lt: "<", ast.Gt: ">", ast.LtE: "≤", ast.GtE: "≥", ast.Eq: "="}
FORMS = "write a < b, a > b, near(a, b, within=…) or, for exact values, a == b, joined by `and`"
EXACT = "정확히 계산한 값을 그대로 비교했다."
RISK = math.erfc(SIGMAS / math.sqrt(2)) / 2  # that a false comparison passes

Formats = Mapping[tuple[str, ...], str]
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
    if not any(isinstance(node, ast.Name) and node.id not in ("near", "_percent") for node in ast.walk(tree)):
        raise Mistake("this claim checks no value of an experiment; name one")
    return list(_split(tree))


def compare(comparison: ast.expr, scope: Scope, formats: Formats) -> Check:
    """Raises Mistake if the comparison does not hold."""
    for node in ast.walk(comparison):
        _refuse_hidden_error(node, scope)
    source = written(comparison)
    if isinstance(comparison, ast.Call):
        terms = map(scope.evaluate, (*comparison.args, comparison.keywords[0].value))
        return _Sides(source, formats, *terms).near()
    assert isinstance(comparison, ast.Compare)
    sides = _Sides(
        source, formats, scope.evaluate(comparison.left), scope.evaluate(comparison.comparators[0])
    )
    sign = SIGNS[type(comparison.ops[0])]
    if sign == "=":
        return sides.equal()
    return sides.ordered(sign)


def _split(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                yield from _split(part)
        case ast.Compare(first, operators, others) if all(type(op) in SIGNS for op in operators):
            for op, (left, right) in zip(operators, itertools.pairwise([first, *others]), strict=True):
                yield ast.Compare(left, [op], [right])
        case ast.Call(ast.Name("near"), [_, _], [ast.keyword("within")]):
            yield node
        case _:
            raise Mistake(f"{written(node)!r} is not a claim (nor is failing to find a difference); {FORMS}")


def _refuse_hidden_error(node: ast.AST, scope: Scope) -> None:
    match node:
        case ast.Attribute(owner, "mean") | ast.Subscript(owner, ast.Constant("mean")):
            if isinstance(scope.evaluate(owner).value, Estimate):
                raise Mistake("a claim may not drop the standard error; remove .mean")
        case ast.BinOp(_, ast.Div(), divisor):
            value = scope.evaluate(divisor).value
            if isinstance(value, Estimate) and not (value < 0 or value > 0):
                raise Mistake(f"{written(divisor)} is {value} and may be 0; compare without dividing by it")


class _Sides:
    """The terms of one comparison, printed as the page prints them."""

    def __init__(self, source: str, formats: Formats, *terms: Term) -> None:
        self.source, self.formats, self.terms = source, formats, terms
        self.leaves = [part for term in terms for part in term.parts if isinstance(part, Leaf)]
        specs = (formats.get(leaf.path, "") for leaf in self.leaves)
        self.in_percent = any(leaf.percent for leaf in self.leaves) or any("%" in spec for spec in specs)
        # A ratio or a product is in other units than the values that it is made of.
        scaled = any(str(part).strip() in ("×", "÷") for term in terms for part in term.parts)
        self.all_in_percent = self.in_percent and not scaled

    def equal(self) -> Check:
        a, b = (term.value for term in self.terms)
        if isinstance(a, Estimate) or isinstance(b, Estimate):
            raise Mistake(
                f"an equality of estimates must state its tolerance: near(a, b, within=…), not {self.source}"
            )
        if a != b and not (float in (type(a), type(b)) and not self._gap(0, 1).mean):
            raise self._false(f"{a!r} is not {b!r}")
        return self._held("=", "")

    def ordered(self, sign: str) -> Check:
        gap = self._gap(1, 0) if sign in "<≤" else self._gap(0, 1)
        if not (gap.mean > gap.below or (sign in "≤≥" and gap.mean == gap.below == 0)):
            if gap.mean <= 0:
                raise self._false(f"{self._numbers(sign)} does not hold")
            if not gap.se or not math.isfinite(gap.below):
                raise self._false(f"{self._numbers(sign)} may be luck, with so few runs")
            lead, needed = gap.mean / gap.se, gap.below / gap.se
            raise self._false(
                f"{self._numbers(sign)} holds by {lead:.1f} standard errors, and needs over {needed:.3g}"
            )
        if not gap.se:
            return self._held(sign, "")
        lead_text = show(gap.mean / gap.se, ".1f")
        return self._held(sign, f"차이가 그 표준오차의 {lead_text}배다. 기준은 {gap.below / gap.se:.3g}배다.")

    def near(self) -> Check:
        if not isinstance(within := self.terms[2].value, int | float):
            raise Mistake(f"within= must be an exact number in {self.source}")
        gap = self._number(0) - self._number(1)
        if not gap.se and within:  # A tolerance may be there to measure rounding itself.
            gap = dataclasses.replace(gap, mean=self._number(0).mean - self._number(1).mean)
        reach = self._amount(gap.reach, 2) if math.isfinite(gap.reach) else "any amount"
        if not exact_sum(within, -gap.reach) >= 0:
            raise self._false(f"{self._numbers('≈')} may differ by {reach}, over {self._amount(within)}")
        far = f"오차를 넉넉히 쳐도 차이는 {reach} 안이다" if gap.se else f"차이: {reach}"
        return self._held("≈", f"{far}. 허용한 폭: {self._amount(within)}.")

    def _held(self, sign: str, margin: str) -> Check:
        estimates = [
            leaf.value for leaf in self.leaves if isinstance(leaf.value, Estimate) and not leaf.exact
        ]
        if agreed := min((each.agreed for each in estimates if each.agreed and not each.se), default=0):
            unseen = show(1 - RISK ** (1 / agreed), ".1%")
            margin += f" {agreed:,}번 모두 같은 값이 나왔다. 확률이 {unseen}보다 낮은 결과는 놓쳤을 수 있다."
        if not margin and all(leaf.exact for leaf in self.leaves):
            margin = EXACT
        elif not margin and not any(leaf.is_plain for leaf in self.leaves):
            margin = "표본에서 잰 값이고, 오차를 넉넉히 쳐도 성립한다."
        words = f"{self.terms[0].words} {sign} {self.terms[1].words}"
        return Check(
            words, self._numbers(sign), margin.strip(), list(map(self._side, self.terms[:2])), self.leaves
        )

    def _side(self, term: Term) -> Side:
        size = term.value.mean if isinstance(term.value, Estimate) else term.value
        if len(term.parts) == 1 and isinstance(term.parts[0], Leaf):
            return Side(term.words, size, self._part(term.parts[0]._replace(value=size), term))
        return Side(term.words, size, self._amount(size, 4) if self.all_in_percent else show(size))

    def _gap(self, side: int, other: int) -> Estimate:
        """One side less the other. `a - b` against 0 is `a` against `b`, so there too rounding is no difference."""
        gap = self._number(side) - self._number(other)
        signs = {part.strip() for term in self.terms for part in term.parts if isinstance(part, str)}
        cancels = bool(signs & {"+", "−"})
        against_zero = not self._number(side).mean or not self._number(other).mean
        sizes = [abs(as_estimate(leaf.value).mean) for leaf in self.leaves]
        if cancels and against_zero and abs(gap.mean) < ROUNDING * min(filter(None, sizes), default=0):
            return dataclasses.replace(gap, mean=0.0)
        return gap

    def _number(self, side: int) -> Estimate:
        value = self.terms[side].value
        if isinstance(value, str):
            raise Mistake(f"the text {value!r} has no size; compare it with ==")
        show(value)  # refuses a list or a NaN
        return as_estimate(value)

    def _numbers(self, sign: str) -> str:
        return f" {sign} ".join(
            "".join(self._part(part, term) for part in term.parts) for term in self.terms[:2]
        )

    def _part(self, part: str | Leaf, term: Term) -> str:
        if isinstance(part, str):
            return part
        alone = len(term.parts) == 1
        if isinstance(part.value, str) or not (part.path or part.percent or alone):
            return show(part.value)  # a factor, which has no unit
        spec = self.formats.get(part.path, "").removeprefix("±").removeprefix("+-")
        if not isinstance(part.value, Estimate):
            as_percent = not spec and (part.percent or (alone and self.all_in_percent))
            return self._amount(part.value) if as_percent else show(part.value, spec)
        if not spec and self.all_in_percent:
            spec = ".1%"
        text = show(part.value, f"±{spec}")
        return text if alone else f"({text})"

    def _amount(self, value: float, digits: int = 0) -> str:
        scaled = float(f"{value * (100 if self.in_percent else 1):.{digits or 12}g}")
        return f"{show(scaled)}%" if self.in_percent else show(scaled)

    def _false(self, values: str) -> Mistake:
        return Mistake(f"false claim `{self.source}`: {values}; change the sentence to what was measured")
