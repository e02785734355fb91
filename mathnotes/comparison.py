"""Policies side by side: tables and a figure, for an experiment and for `mathnotes bandit`."""

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from mathnotes import bandits
from mathnotes.bandits import Arms, Policy, Result
from mathnotes.estimate import Estimate
from mathnotes.kernels.streams import derive_seed
from mathnotes.kernels.threads import Progress
from mathnotes.report import Report, Table

if TYPE_CHECKING:
    from mathnotes.figures import Chart

USUAL: dict[str, Policy] = {
    "eps10": bandits.EpsilonGreedy(epsilon=0.10),
    "eps02": bandits.EpsilonGreedy(epsilon=0.02),
    "ucb05": bandits.UCB(c=0.5),
    "ucb10": bandits.UCB(c=1.0),
    "ucb20": bandits.UCB(c=2.0),
}
HORIZON_DIVISORS = (20, 4, 1)  # The table gives the regret at a twentieth, a quarter and all of the horizon.


def decimals(value: float, digits: int) -> str:
    """`value` with at least `digits` decimals, and more if it has them."""
    if round(value, digits) == value:
        return f"{value:.{digits}f}"
    return repr(value)


def label(policy: Policy) -> str:
    """A policy's name on the page."""
    match policy:
        case bandits.EpsilonGreedy(epsilon):
            return f"ε-그리디 {decimals(epsilon, 2)}"
        case bandits.DecayingEpsilon(scale):
            return f"ε={decimals(scale, 0)}/t"
        case bandits.UCB1():
            return "UCB1"
        case bandits.UCB(c):
            return f"UCB c={decimals(c, 1)}"
        case bandits.KLUCB():
            return "KL-UCB"
        case bandits.Thompson():
            return "톰프슨"
        case bandits.ConstantStep(epsilon, _, _):
            return f"잊는 ε-그리디 {decimals(epsilon, 2)}"
        case bandits.DiscountedUCB():
            return "잊는 UCB"
    return repr(policy)


def play(
    arms: Arms,
    policy: Policy,
    seed: int,
    *,
    horizon: int,
    runs: int,
    checkpoints: Iterable[int] | None = None,
    progress: Progress | None = None,
) -> Result:
    """Simulate runs that are independent of those of any other arms, policy, size and horizon."""
    own_seed = derive_seed(seed, arms, policy, horizon, runs)
    return bandits.simulate(
        arms, policy, horizon=horizon, runs=runs, seed=own_seed, checkpoints=checkpoints, progress=progress
    )


def stuck_share(result: Result) -> Estimate:
    """The share of runs that, in their second half, still pull a wrong arm most."""
    favourites = result.late_pulls.argmax(axis=1)
    best = result.arms.means.argmax()
    return Estimate.share(favourites != best)


def settings(arms: Arms, horizon: int, runs: int) -> dict[str, object]:
    """The settings that are shown under a table or figure."""
    return {"팔의 기대 보상": arms.means, "당기는 횟수": horizon, "반복": runs}


def add_tables(report: Report, results: Mapping[str, Result], few: Collection[str] = ()) -> None:
    """Add a table of the regret, and one of each arm's share of the pulls.

    `results` are keyed by label and have the same arms, horizon and number of runs. If `few` labels are
    given, the second table has only those.
    """
    report.table("regret", _regret_table(results))
    report.table("shares", _shares_table(results, few or results))


def _regret_table(results: Mapping[str, Result]) -> Table:
    first = next(iter(results.values()))
    times = _table_times(first)
    columns = {"방법": ""}
    for time in times:
        columns[f"T={time:,}"] = ".1f"
    columns["뒤 절반의 기울기"] = ".4f"

    rows = []
    for name, result in results.items():
        regrets = [result.regret(time) for time in times]
        rows.append([name, *_as_shown([*regrets, result.slope()], first)])
    return Table(columns, rows, f"누적 후회. {_runs_note(first)}")


def _table_times(result: Result) -> list[int]:
    """For each of HORIZON_DIVISORS, the first checkpoint at or after that part of the horizon."""
    times = set()
    for divisor in HORIZON_DIVISORS:
        index = result.times.searchsorted(result.horizon // divisor)
        times.add(int(result.times[index]))
    return sorted(times)


def _shares_table(results: Mapping[str, Result], wanted: Collection[str]) -> Table:
    first = next(iter(results.values()))
    columns = {"방법": ""}
    for heading in _arm_headings(first.arms):
        columns[heading] = ".1%"

    rows = []
    for name, result in results.items():
        if name in wanted:
            rows.append([name, *_as_shown(result.shares(), first)])
    return Table(columns, rows, f"{first.horizon:,}번 전체에서 각 팔을 당긴 비율. {_runs_note(first)}")


def _arm_headings(arms: Arms) -> list[str]:
    """Each arm is headed by its mean, and also by its number if another arm has the same mean."""
    means = arms.means.tolist()
    headings = []
    for number, (mean, gap) in enumerate(zip(means, arms.gaps, strict=True), 1):
        heading = decimals(mean, 2)
        if means.count(mean) > 1:
            heading += f" #{number}"
        if gap == 0:
            heading += " (최적)"
        headings.append(heading)
    return headings


def _runs_note(result: Result) -> str:
    runs = len(result.pulls)
    if runs > 1:
        return f"{runs:,}판의 평균과 표준오차."
    return "한 판의 값."


def _as_shown(estimates: Iterable[Estimate], result: Result) -> list[Estimate | float]:
    """A single run has no standard error, so its estimates are shown as plain numbers."""
    if len(result.pulls) > 1:
        return list(estimates)
    return [estimate.mean for estimate in estimates]


def add_curve(chart: "Chart", name: str, result: Result, look: int | None = None) -> None:
    """Draw a regret curve that starts at the origin."""
    regrets = _as_shown(result.curve(), result)
    chart.curve([0, *result.times], [0, *regrets], name, look=look)


def add_figure(report: Report, results: Mapping[str, Result]) -> None:
    """Add a chart with the regret curve of each result."""
    from mathnotes.figures import Chart  # matplotlib is slow to load, and the tables do not need it.

    height_for_labels = 70 + 14 * len(results)
    chart = Chart("당긴 횟수", "누적 후회", height=max(260, height_for_labels))
    for name, result in results.items():
        add_curve(chart, name, result)
    ranked = sorted(results, key=lambda name: results[name].regret().mean)
    report.figure(
        "regret",
        chart,
        caption="방법마다 후회가 쌓이는 모습. 선은 평균, 띠는 평균의 95% 구간이다.",
        alt=f"당긴 횟수에 따른 누적 후회 곡선. 마지막 후회가 작은 순서로 {', '.join(ranked)}.",
    )
