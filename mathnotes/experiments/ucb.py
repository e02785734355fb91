"""UCB against ε-greedy on five arms."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from mathnotes.bandits import UCB, Result, epsilon_ceiling, epsilon_slope, trace
from mathnotes.comparison import add_curve, add_figure, add_tables, label, play, settings, stuck_share
from mathnotes.estimate import Estimate
from mathnotes.experiments._five_arms import ARMS, HORIZON, POLICIES, RUNS, knobs
from mathnotes.figures import Canvas, Chart, style
from mathnotes.kernels.bonus import ucb_bonus, ucb_index
from mathnotes.kernels.streams import derive_seed
from mathnotes.report import Math, Report, Table

MORE_RUNS = 4_000
PLAYED_PULLS, PLAYED_RUNS = 100, 100
SWEEP = (0.1, 0.2, 0.3, 0.5, 1.0, 1.4, 2.0, 3.0)
MOMENTS = (20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000)
BEST = int(ARMS.means.argmax())


def run(seed: int) -> Report:
    report = Report(settings(ARMS, HORIZON, RUNS), {key: label(policy) for key, policy in POLICIES.items()})
    results = {key: play(ARMS, policy, seed, horizon=HORIZON, runs=RUNS) for key, policy in POLICIES.items()}
    named = {report.labels[key]: result for key, result in results.items()}
    add_tables(report, named, few=[report.labels[key] for key in ("eps10", "ucb05", "ucb20")])
    add_figure(report, named)
    report.source("index", ucb_bonus, ucb_index)

    knob = knobs()
    report.value("arms", "팔의 기대 보상", ARMS.means, exact=True)
    report.value("best", "가장 좋은 팔의 기대 보상", ARMS.means[BEST], exact=True)
    report.value("horizon", "당기는 횟수", HORIZON, exact=True)
    report.value("runs", "반복", RUNS, exact=True)
    report.value("knob", "손잡이", knob, exact=True)
    report.value("ceiling", "천장", epsilon_ceiling(ARMS, knob["eps10"]), exact=True)
    report.value("regret", "누적 후회", {key: result.regret() for key, result in results.items()})
    report.value("slope", "뒤 절반의 기울기", {key: result.slope() for key, result in results.items()})
    report.value("share", "최적 팔의 비율", {key: result.shares()[BEST] for key, result in results.items()})

    for_the_reader(report, seed)
    by_hand(report)
    with ThreadPoolExecutor() as pool:  # the simulator has the other cores while the frames are drawn
        more = pool.submit(play_more, seed)
        shrinking_bonus(report, seed, knob["ucb05"])
        sweep(report, seed, results["eps10"])
    further_runs(report, more.result())
    return report


def for_the_reader(report: Report, seed: int) -> None:
    """The rivals in the game on the page."""
    rivals = {
        report.labels[key]: play(ARMS, POLICIES[key], seed, horizon=PLAYED_PULLS, runs=PLAYED_RUNS)
        .per_run()
        .round(2)
        for key in ("ucb05", "eps10")
    }
    report.value("game", "놀이", {"means": ARMS.means, "pulls": PLAYED_PULLS, "rivals": rivals})


def by_hand(report: Report) -> None:
    """Three rounds on two arms, with rewards that are given rather than drawn."""
    wins, pulls, c, rows, rounds = {"A": 2, "B": 0}, {"A": 3, "B": 1}, 1, [], []
    report.value("hand", "손으로 푼 예", {"wins": wins, "pulls": pulls, "c": c}, exact=True)
    for reward in 0, 1, 1:
        t = sum(pulls.values()) + 1
        parts = {arm: (wins[arm] / n, ucb_bonus(n, t, c)) for arm, n in pulls.items()}
        chosen = max(parts, key=lambda arm: sum(parts[arm]))
        sums = [f"{mean:.2f} + {bonus:.2f}" for mean, bonus in parts.values()]
        rows.append([t, *sums, f"{chosen}, {'성공' if reward else '실패'}"])
        rounds.append({"t": t, **{arm: sum(part) for arm, part in parts.items()}})
        wins[chosen], pulls[chosen] = wins[chosen] + reward, pulls[chosen] + 1
    report.value("round", "평균과 이자의 합", rounds, exact=True)
    report.labels |= {f"round.{i}": f"t={each['t']}" for i, each in enumerate(rounds)}
    columns = dict.fromkeys((Math("t"), "A의 평균 + 이자", "B의 평균 + 이자", "당긴 팔"), "")
    report.table(
        "hand",
        Table(
            columns,
            rows,
            "두 팔에서 UCB의 세 번. 성공과 실패는 예로 정한 것이다.",
            dict.fromkeys(report.settings, ""),
        ),
    )


def level_pulls(c: float, b: float) -> np.ndarray:
    """Each arm's pulls if every mean plus bonus ends at one height, b above the best mean."""
    return c**2 * math.log(HORIZON) / (ARMS.gaps + b) ** 2


def last_bonus(c: float) -> float:
    """The b at which those pulls add up to the horizon."""
    low, high = 0.0, 10 * c
    for _ in range(60):
        b = (low + high) / 2
        low, high = (b, high) if level_pulls(c, b).sum() > HORIZON else (low, b)
    return b


def level_bars(c: float) -> float:
    """The regret that those pulls cost."""
    return float(ARMS.gaps @ level_pulls(c, last_bonus(c)))


def play_more(seed: int) -> dict[str, Result]:
    return {
        key: play(ARMS, p, seed, horizon=HORIZON, runs=MORE_RUNS, checkpoints=[])
        for key, p in POLICIES.items()
    }


def further_runs(report: Report, more: dict[str, Result]) -> None:
    """What the note's own runs are too few to tell."""
    of, knob = f"{MORE_RUNS:,}판의", knobs()
    report.value("more_runs", "늘린 반복", MORE_RUNS, exact=True)
    report.value("more_regret", f"{of} 후회", {key: result.regret() for key, result in more.items()})
    report.value("more_slope", f"{of} 기울기", {key: result.slope() for key, result in more.items()})
    usual = Estimate.median(more["eps10"].late_regrets) / (HORIZON // 2)
    report.value("usual_slope", f"{of} 기울기의 중앙값", usual)
    report.value("stuck", "엉뚱한 팔에 눌러앉은 판의 비율", stuck_share(more["eps02"]))
    settled = more["eps02"].late_pulls[:, BEST] > 0.9 * (HORIZON // 2)
    report.value(
        "settled_slope",
        "최적 팔에 머문 판의 기울기",
        Estimate.of(more["eps02"].late_regrets[settled]) / (HORIZON // 2),
    )
    report.value("mean_gap", "아무 팔이나 당길 때의 손해", ARMS.gaps.mean(), exact=True)
    report.value(
        "predicted",
        "ε × 평균 손해",
        {k: epsilon_slope(ARMS, knob[k]) for k in ("eps10", "eps02")},
        exact=True,
    )
    law = {key: level_bars(knob[key]) for key in ("ucb05", "ucb10", "ucb20")}
    report.value("law", "식이 내다본 후회", law, exact=True)
    report.value("sweep_law", "식이 내다본 후회", {c: level_bars(c) for c in SWEEP}, exact=True)
    report.value("last_bonus", "최적 팔에 남은 이자 b", {key: last_bonus(knob[key]) for key in law}, exact=True)
    report.value("least_gap", "가장 작은 Δ", ARMS.gaps[ARMS.gaps > 0].min(), exact=True)
    rows = [[report.labels[key], predicted, more[key].regret()] for key, predicted in law.items()]
    columns = {"방법": "", "식이 내다본 후회": ".0f", "잰 후회": ".0f"}
    report.table("law", Table(columns, rows, f"예측과 {of} 평균.", {"반복": MORE_RUNS}))


def shrinking_bonus(report: Report, seed: int, c: float) -> None:
    one = trace(ARMS, UCB(c), times=MOMENTS, seed=derive_seed(seed, "one run"))
    moments = [
        [(mean, ucb_bonus(n, t, c), n) for mean, n in zip(means, counts, strict=True)]
        for t, means, counts in zip(MOMENTS, one.means, one.counts.tolist(), strict=True)
    ]
    top = 1.12 * max(mean + bonus for moment in moments for mean, bonus, _ in moment)
    frames = {}
    for t, moment in zip(MOMENTS, moments, strict=True):
        frames[f"{t:,}"] = side_by_side([(MOMENTS[0], moments[0]), (t, moment)], top)
    rows = [
        [t, true, *arm]
        for t, moment in zip(MOMENTS, moments, strict=True)
        for true, arm in zip(ARMS.means, moment, strict=True)
    ]
    report.slider(
        "bonus",
        "당긴 횟수 t",
        frames,
        start=f"{MOMENTS[-4]:,}",
        caption=f"{label(UCB(c))} 한 판의 처음(왼쪽)과 나중(오른쪽). 채운 막대가 평균, 빗금이 이자, "
        "막대 위의 수가 그 팔을 당긴 횟수다.",
        alt="팔마다 평균 위에 이자를 쌓은 막대. "
        "처음에는 이자가 모두 크고, 나중에는 막대들의 키가 고르고 많이 당긴 팔의 이자만 얇다.",
        data=Table(dict.fromkeys(("t", "팔의 기대 보상", "평균", "이자", "당긴 횟수"), ""), rows),
        settings={"반복": 1, "c": c},
    )


def side_by_side(moments: list[tuple[int, list[tuple[float, float, int]]]], top: float) -> Canvas:
    means, bonuses, counts = zip(*(arm for _, arms in moments for arm in arms), strict=True)
    groups = np.arange(len(ARMS)) + (len(ARMS) + 0.7) * np.arange(len(moments))[:, None]
    canvas, places = Canvas(height=240), groups.ravel()
    with style.styled():
        axes = canvas.add_axes(28, 38, 328, 178)
        axes.set(xlim=(-0.6, places[-1] + 0.6), ylim=(0, top), xlabel="팔의 기대 보상")
        axes.bar(places, means, 0.7, color=style.BLUE, alpha=0.75)
        axes.bar(places, bonuses, 0.7, means, fill=False, hatch="////", color=style.RED, edgecolor=style.RED)
        for place, height, n in zip(places, np.add(means, bonuses), counts, strict=True):
            axes.text(place, height + top / 50, f"{n:,}", ha="center", size=style.SMALL)
        for group, (t, _) in zip(groups, moments, strict=True):
            axes.text(group.mean(), 1.04 * top, f"t = {t:,}", ha="center")
        axes.set_xticks(places, [f"{mean:.2f}" for mean in ARMS.means] * len(moments))
        axes.locator_params(axis="y", nbins=4)
    return canvas


def sweep(report: Report, seed: int, rival: Result) -> None:
    results = {c: play(ARMS, UCB(c), seed, horizon=HORIZON, runs=RUNS) for c in SWEEP}
    top = 1.15 * max(result.regret().mean for result in (rival, *results.values()))
    frames = {}
    for c, result in results.items():
        frames[f"{c:.1f}"] = chart = Chart(
            "당긴 횟수", "누적 후회", xlim=(0, HORIZON), ylim=(0, top), room=82
        )
        add_curve(chart, label(POLICIES["eps10"]), rival, look=0)
        add_curve(chart, label(UCB(c)), result, look=1)
    report.value("sweep", "누적 후회", {c: result.regret() for c, result in results.items()})
    report.labels |= {str(c): label(UCB(c)) for c in SWEEP}
    report.slider(
        "knob",
        "이자율 c",
        frames,
        start="2.0",
        caption="이자율을 바꿔 가며 본 UCB의 후회. ε-그리디는 비교하려고 그대로 두었다. 띠는 95% 구간이다.",
        alt="UCB와 ε-그리디의 누적 후회 곡선. c가 아주 작거나 크면 UCB의 곡선이 더 높고, 그 사이에서는 낮게 눕는다.",
    )
