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
from mathnotes.publish.render.claims import Check
from mathnotes.publish.render.units import Formats
from mathnotes.publish.render.values import Scope
from mathnotes.report import Report

AS_COMPUTED = "코드가 낸 값을 그대로 비교했다."
ONE_RUN = "한 번만 돌려 얻은 값이라 운일 수 있다."
TOO_FEW = "몇 번만 돌려 본 값이라 운일 수 있다."


class Reruns(NamedTuple):
    """An experiment's runs under the seeds after `seed`. They `are_enough` if they rule luck out."""

    reports: list[Report]
    seed: int
    are_enough: bool


class Mark(NamedTuple):
    """A claim that held. It is `weak` if luck is not ruled out, and `varied` if other seeds gave other numbers."""

    checks: list[Check]
    weak: bool
    varied: bool


GetReruns = Callable[[str, bool], Reruns]
"""Takes an experiment's name, and whether a comparison uses a plain number of it."""


def further_runs(first: Report, seed: int, seeds: int, run: Callable[[range], list[Report]]) -> Reruns:
    """Up to `seeds` runs in all. `run` gives the further runs with these numbers, counted from 1."""
    if seeds < 2:
        return Reruns([], seed, are_enough=False)
    (second,) = run(range(1, 2))
    is_deterministic = not second.drew and _numbers(second) == _numbers(first)
    if is_deterministic:
        return Reruns([], seed, are_enough=True)
    # The run that was just made is asked for again, and is not computed again.
    return Reruns(run(range(1, seeds)), seed, are_enough=seeds >= SEEDS)


def verify(condition: str, scope: Scope, formats: Formats, get_reruns: GetReruns) -> Mark:
    """Raises Mistake if a comparison fails under any seed that it is tried with."""
    comparisons = claims.comparisons(condition)
    # A claim that is false as it stands is reported before any further run is asked for.
    first_checks = [claims.compare(comparison, scope, formats) for comparison in comparisons]
    checks = []
    weak = False
    varied = False
    for comparison, check in zip(comparisons, first_checks, strict=True):
        experiments = sorted({leaf.path[0] for leaf in check.leaves if leaf.path})
        with_plain_numbers = {leaf.path[0] for leaf in check.leaves if leaf.is_plain}
        runs = {name: get_reruns(name, name in with_plain_numbers) for name in experiments}
        all_checks = [check, *_compare_again(comparison, scope, formats, runs)]
        ranges = _ranges(all_checks)
        are_enough = all(runs[name].are_enough for name in with_plain_numbers)

        if with_plain_numbers:
            remark = _remark_on_seeds(len(all_checks), ranges, are_enough=are_enough)
            check = check._replace(margin=f"{check.margin} {remark}".strip())
        checks.append(check)
        if not are_enough:
            weak = True
        if ranges:
            varied = True
    return Mark(checks, weak, varied)


def _numbers(report: Report) -> tuple[object, ...]:
    return report.values, report.tables, report.output


def _compare_again(
    comparison: ast.expr, scope: Scope, formats: Formats, runs: dict[str, Reruns]
) -> list[Check]:
    """The comparison under each further seed. An experiment that has no run for a seed keeps its first result."""
    if not runs:
        return []
    checks = []
    longest = max(runs.values(), key=lambda reruns: len(reruns.reports))
    for index in range(len(longest.reports)):
        reports = {}
        for name, reruns in runs.items():
            if index < len(reruns.reports):
                reports[name] = reruns.reports[index]
        try:
            checks.append(claims.compare(comparison, scope.with_reports(reports), formats))
        except Mistake as mistake:
            raise Mistake(f"under seed {longest.seed + index + 1}, {mistake}") from None
    return checks


def _ranges(checks: Sequence[Check]) -> list[str]:
    """Each side that did not stay the same, with its least and its greatest value."""
    ranges = []
    sides_by_run = [check.sides for check in checks]
    for runs_of_side in zip(*sides_by_run, strict=True):
        low = min(runs_of_side, key=lambda side: side.size)
        high = max(runs_of_side, key=lambda side: side.size)
        if low.size != high.size:
            ranges.append(f"{low.words} {typeset(low.shown)} ~ {typeset(high.shown)}")
    return ranges


def _remark_on_seeds(runs: int, ranges: list[str], *, are_enough: bool) -> str:
    """What the reader is told. A number that never moved may not depend on the seed, so then no seed is mentioned."""
    if runs == 1 and not are_enough:
        return ONE_RUN
    if not ranges:
        return AS_COMPUTED if are_enough else TOO_FEW
    said = f"시드를 바꿔 가며 {runs}번 돌렸고 모두 성립했다. 값의 범위: {', '.join(ranges)}."
    if are_enough:
        return said
    return f"{said} 운을 가려내기에는 돌린 횟수가 적다."
