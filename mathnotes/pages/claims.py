"""Conditions that must hold for a sentence to be published, and what the reader is told of them."""

import ast
import itertools
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mathnotes.estimate import Estimate, as_estimate
from mathnotes.pages.values import Leaf, Scope, Term, parse, written
from mathnotes.report.numbers import show
from mathnotes.report.problem import Mistake

SIGNS: dict[type, str] = {ast.Lt: "<", ast.Gt: ">", ast.LtE: "≤", ast.GtE: "≥", ast.Eq: "="}
FORMS = "write a < b, a > b, near(a, b, within=…) or, for exact values, a == b, joined by `and`"
ONE_RUN = "오차를 모르는 값이 들어 있다. 한 번 돌려 얻은 그대로 비교했다."

Formats = Mapping[tuple[str, ...], str]
"""How the page prints each value, by its path."""


class Check(NamedTuple):
    """One comparison that held: in words, in numbers, and by how much."""

    words: str
    numbers: str
    margin: str


def check(condition: str, scope: Scope, formats: Formats | None = None) -> list[Check]:
    """Each comparison in `condition`. One that does not hold is a Mistake."""
    tree = parse(condition)
    nodes = list(ast.walk(tree))
    for node in nodes:
        match node:
            case ast.Attribute(owner, "mean") | ast.Subscript(owner, ast.Constant("mean")):
                if isinstance(scope.evaluate(owner).value, Estimate):
                    raise Mistake("a claim may not drop the standard error; remove .mean")
            case ast.BinOp(_, ast.Div(), divisor):
                if isinstance(value := scope.evaluate(divisor).value, Estimate) and not (
                    value < 0 or value > 0
                ):
                    raise Mistake(
                        f"{written(divisor)} is {value} and may be 0; compare without dividing by it"
                    )
    if not any(isinstance(node, ast.Name) and node.id not in ("near", "_percent") for node in nodes):
        raise Mistake("this claim checks no value of an experiment; name one")
    return list(_checks(tree, scope, formats or {}))


def _checks(node: ast.expr, scope: Scope, formats: Formats) -> Iterator[Check]:
    match node:
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                yield from _checks(part, scope, formats)
        case ast.Compare(first, operators, others) if all(type(op) in SIGNS for op in operators):
            for op, (left, right) in zip(operators, itertools.pairwise([first, *others]), strict=True):
                sides = _Sides(
                    written(ast.Compare(left, [op], [right])), formats, *map(scope.evaluate, (left, right))
                )
                yield sides.equal() if isinstance(op, ast.Eq) else sides.ordered(SIGNS[type(op)])
        case ast.Call(ast.Name("near"), [left, right], [ast.keyword("within", within)]):
            yield _Sides(written(node), formats, *map(scope.evaluate, (left, right, within))).near()
        case _:
            raise Mistake(f"{written(node)!r} is not a claim (nor is failing to find a difference); {FORMS}")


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
        if a != b and not (float in (type(a), type(b)) and not (self._number(0) - self._number(1)).mean):
            raise self._false(f"{a!r} is not {b!r}")
        return self._held("=", "")

    def ordered(self, sign: str) -> Check:
        low, high = (self._number(i) for i in ((0, 1) if sign in "<≤" else (1, 0)))
        gap = high - low
        if not (low < high or (sign in "≤≥" and gap.mean == gap.below == 0)):
            if gap.mean <= 0:
                raise self._false(f"{self._numbers(sign)} does not hold")
            if not gap.se or not math.isfinite(gap.below):
                raise self._false(f"{self._numbers(sign)} may be luck, with so few runs")
            lead, needed = gap.mean / gap.se, gap.below / gap.se
            raise self._false(
                f"{self._numbers(sign)} holds by {lead:.1f} standard errors, and needs over {needed:.3g}"
            )
        lead_text = (
            gap.se
            and f"차이가 그 표준오차의 {show(gap.mean / gap.se, '.1f')}배다. 기준은 {gap.below / gap.se:.3g}배다."
        )
        return self._held(sign, lead_text or "")

    def near(self) -> Check:
        if not isinstance(within := self.terms[2].value, int | float):
            raise Mistake(f"within= must be an exact number in {self.source}")
        gap = self._number(0) - self._number(1)
        reach = self._amount(gap.reach, 2) if math.isfinite(gap.reach) else "any amount"
        if not self._number(0).near(self._number(1), within=within):
            raise self._false(f"{self._numbers('≈')} may differ by {reach}, over {self._amount(within)}")
        far = f"오차를 넉넉히 쳐도 차이는 {reach} 안이다" if gap.se else f"차이: {reach}"
        return self._held("≈", f"{far}. 허용한 폭: {self._amount(within)}.")

    def _held(self, sign: str, margin: str) -> Check:
        one_run = any(not leaf.exact and not isinstance(leaf.value, Estimate) for leaf in self.leaves)
        said = " ".join(filter(None, (margin, ONE_RUN * one_run))) or "정확히 계산한 값을 그대로 비교했다."
        return Check(f"{self.terms[0].words} {sign} {self.terms[1].words}", self._numbers(sign), said)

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
        text = show(part.value, "±" + (spec or ".1%" * self.all_in_percent))
        return text if alone else f"({text})"

    def _amount(self, value: float, digits: int = 0) -> str:
        scaled = float(f"{value * (100 if self.in_percent else 1):.{digits or 12}g}")
        return show(scaled) + "%" * self.in_percent

    def _false(self, values: str) -> Mistake:
        return Mistake(f"false claim `{self.source}`: {values}; change the sentence to what was measured")
