"""Keeps luck from earning a check mark: a claim on a plain number must hold under other seeds too.

Of two results that differ by chance alone, one is the larger. An author who claims that, and nine more seeds
that happen to agree, come together once in 2⁹ = 512 times.
"""

import ast
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mathnotes.numerals import typeset
from mathnotes.problem import Mistake
from mathnotes.publish.jobs.job import SEEDS
from mathnotes.publish.render import claims
from mathnotes.publish.render.claims import Check, Formats
from mathnotes.publish.render.values import Scope
from mathnotes.report import Report

AS_COMPUTED = "코드가 낸 값을 그대로 비교했다."
ONE_RUN = "한 번만 돌려 얻은 값이라 운일 수 있다."
TOO_FEW = "몇 번만 돌려 본 값이라 운일 수 있다."


class Further(NamedTuple):
    """An experiment's runs under the seeds after `seed`. It is `settled` if no more runs are called for."""

    reports: list[Report]
    seed: int
    settled: bool


class Mark(NamedTuple):
    """A claim that held. It is `weak` if luck is not ruled out, and `varied` if other seeds gave other numbers."""

    checks: list[Check]
    weak: bool
    varied: bool


FurtherRuns = Callable[[str, bool], Further]
"""Takes an experiment's name, and whether a comparison uses a plain number of it."""


def further_runs(first: Report, seed: int, seeds: int, run: Callable[[range], list[Report]]) -> Further:
    """Up to `seeds` runs in all. `run` gives the further runs with these numbers, counted from 1."""
    if seeds < 2:
        return Further([], seed, settled=False)
    (second,) = run(range(1, 2))
    if not second.drew and _numbers(second) == _numbers(first):
        return Further([], seed, settled=True)
    return Further(run(range(1, seeds)), seed, settled=seeds >= SEEDS)


def verify(condition: str, scope: Scope, formats: Formats, further: FurtherRuns) -> Mark:
    """Raises Mistake if a comparison fails under any seed that it is tried with."""
    comparisons = claims.comparisons(condition)
    firsts = [claims.compare(comparison, scope, formats) for comparison in comparisons]
    checks, weak, varied = [], False, False
    for comparison, first in zip(comparisons, firsts, strict=True):
        plain = {leaf.path[0] for leaf in first.leaves if leaf.is_plain}
        names = sorted({leaf.path[0] for leaf in first.leaves if leaf.path})
        runs = {name: further(name, name in plain) for name in names}
        again = _compare_again(comparison, scope, formats, runs)
        ranges = _ranges([first, *again])
        settled = all(runs[name].settled for name in plain)
        if plain:
            first = first._replace(margin=f"{first.margin} {_told(1 + len(again), ranges, settled)}".strip())
        checks.append(first)
        weak = weak or not settled
        varied = varied or bool(ranges)
    return Mark(checks, weak, varied)


def _numbers(report: Report) -> tuple[object, ...]:
    return report.values, report.tables, report.output


def _compare_again(
    comparison: ast.expr, scope: Scope, formats: Formats, runs: dict[str, Further]
) -> list[Check]:
    checks = []
    longest = max(runs.values(), key=lambda each: len(each.reports), default=Further([], 0, True))
    for index in range(len(longest.reports)):
        reports = {name: each.reports[index] for name, each in runs.items() if index < len(each.reports)}
        try:
            checks.append(claims.compare(comparison, scope.with_reports(reports), formats))
        except Mistake as mistake:
            raise Mistake(f"under seed {longest.seed + index + 1}, {mistake}") from None
    return checks


def _ranges(checks: Sequence[Check]) -> list[str]:
    """Each side that did not stay the same, with its least and its greatest value."""
    ranges = []
    for runs_of_side in zip(*(check.sides for check in checks), strict=True):
        low = min(runs_of_side, key=lambda side: side.size)
        high = max(runs_of_side, key=lambda side: side.size)
        if low.size != high.size:
            ranges.append(f"{low.words} {typeset(low.shown)} ~ {typeset(high.shown)}")
    return ranges


def _told(runs: int, ranges: list[str], settled: bool) -> str:
    """Numbers that never moved may be ones that no seed reached, so nothing is said of seeds for them."""
    if runs == 1 and not settled:
        return ONE_RUN
    if not ranges:
        return AS_COMPUTED if settled else TOO_FEW
    said = f"시드를 바꿔 가며 {runs}번 돌렸고 모두 성립했다. 값의 범위: {', '.join(ranges)}."
    if settled:
        return said
    return f"{said} 운을 가려내기에는 돌린 횟수가 적다."
