"""Policies side by side: tables and a figure, for an experiment and for `mathnotes bandit`."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from mathnotes import bandits
from mathnotes.bandits import Arms, Policy, Result
from mathnotes.estimate import Estimate
from mathnotes.kernels.streams import derive_seed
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


def decimals(value: float, digits: int) -> str:
    """`value` with at least `digits` decimals, and more if it has them."""
    return f"{value:.{digits}f}" if round(value, digits) == value else repr(value)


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


def play(arms: Arms, policy: Policy, seed: int, *, horizon: int, runs: int, **options: Any) -> Result:
    """Runs that are independent of those of any other arms, policy, size and horizon."""
    own_seed = derive_seed(seed, arms, policy, horizon, runs)
    return bandits.simulate(arms, policy, horizon=horizon, runs=runs, seed=own_seed, **options)


def stuck_share(result: Result) -> Estimate:
    """The share of runs that, in their second half, still pull a wrong arm most."""
    return Estimate.share(result.late_pulls.argmax(axis=1) != result.arms.means.argmax())


def settings(arms: Arms, horizon: int, runs: int) -> dict[str, Any]:
    return {"팔의 기대 보상": arms.means, "당기는 횟수": horizon, "반복": runs}


def add_tables(report: Report, results: Mapping[str, Result], few: Collection[str] = ()) -> None:
    """The regret at three times with its slope, and each arm's share of the pulls, for each label or just a `few`."""
    first = next(iter(results.values()))
    runs, means = len(first.pulls), first.arms.means.tolist()
    times = sorted({int(first.times[first.times.searchsorted(first.horizon // part)]) for part in (20, 4, 1)})
    note = f"{runs:,}판의 평균과 표준오차." if runs > 1 else "한 판의 값."

    def row(name: str, cells: list[Estimate]) -> list[Any]:
        return [name, *(cell if runs > 1 else cell.mean for cell in cells)]

    columns = {"방법": "", **{f"T={t:,}": ".1f" for t in times}, "뒤 절반의 기울기": ".4f"}
    rows = [row(name, [*map(result.regret, times), result.slope()]) for name, result in results.items()]
    report.table("regret", Table(columns, rows, f"누적 후회. {note}"))

    headings = [
        decimals(mean, 2)
        + (f" #{arm + 1}" if means.count(mean) > 1 else "")
        + (" (최적)" if gap == 0 else "")
        for arm, (mean, gap) in enumerate(zip(means, first.arms.gaps, strict=True))
    ]
    rows = [row(name, result.shares()) for name, result in results.items() if name in (few or results)]
    caption = f"{first.horizon:,}번 전체에서 각 팔을 당긴 비율. {note}"
    report.table("shares", Table({"방법": "", **dict.fromkeys(headings, ".1%")}, rows, caption))


def add_curve(chart: "Chart", name: str, result: Result, look: int | None = None) -> None:
    """A regret curve from the origin."""
    curve = [point if len(result.pulls) > 1 else point.mean for point in result.curve()]
    chart.curve([0, *result.times], [0, *curve], name, look=look)


def add_figure(report: Report, results: Mapping[str, Result]) -> None:
    from mathnotes.figures import Chart  # matplotlib is slow to load, and the tables do without it

    chart = Chart("당긴 횟수", "누적 후회", height=max(260, 70 + 14 * len(results)))
    for name, result in results.items():
        add_curve(chart, name, result)
    ranked = sorted(results, key=lambda name: results[name].regret().mean)
    report.figure(
        "regret",
        chart,
        caption="방법마다 후회가 쌓이는 모습. 선은 평균, 띠는 평균의 95% 구간이다.",
        alt=f"당긴 횟수에 따른 누적 후회 곡선. 마지막 후회가 작은 순서로 {', '.join(ranked)}.",
    )
