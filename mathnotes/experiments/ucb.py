"""UCB against ε-greedy on five arms."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from mathnotes.bandits import UCB, Result, epsilon_ceiling, epsilon_slope, trace
from mathnotes.comparison import add_curve, add_figure, add_tables, label, play, settings, stuck_share
from mathnotes.estimate import Estimate
from mathnotes.experiments._five_arms import ARMS, HORIZON, POLICIES, RUNS, knobs
from mathnotes.experiments._game import game
from mathnotes.figures import Canvas, Chart, style
from mathnotes.kernels.bonus import ucb_bonus, ucb_index
from mathnotes.kernels.streams import derive_seed
from mathnotes.report import Math, Report, Table

MORE_RUNS = 4_000
HALF = HORIZON // 2
QUARTER = HORIZON // 4
SWEEP = (0.1, 0.2, 0.3, 0.5, 1.0, 1.4, 2.0, 3.0)
MOMENTS = (20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000)
BEST = int(ARMS.means.argmax())


class Bar(NamedTuple):
    """What UCB knows of one arm."""

    mean: float
    bonus: float
    pulls: int

    @property
    def height(self) -> float:
        return self.mean + self.bonus


class Moment(NamedTuple):
    """The bar of each arm after t pulls."""

    t: int
    bars: list[Bar]


def run(seed: int) -> Report:
    labels = {key: label(policy) for key, policy in POLICIES.items()}
    report = Report(settings(ARMS, HORIZON, RUNS), labels)
    results = {key: play(ARMS, policy, seed, horizon=HORIZON, runs=RUNS) for key, policy in POLICIES.items()}
    named = {report.labels[key]: result for key, result in results.items()}
    add_tables(report, named, few=[report.labels[key] for key in ("eps10", "ucb05", "ucb20")])
    add_figure(report, named)
    report.source("index", ucb_bonus, ucb_index)

    knob = knobs()
    report.value("arms", "팔의 기대 보상", ARMS.means, exact=True)
    report.value("best", "최적 팔의 기대 보상", ARMS.means[BEST], exact=True)
    report.value("horizon", "당기는 횟수", HORIZON, exact=True)
    report.value("runs", "판 수", RUNS, exact=True)
    report.value("knob", "손잡이", knob, exact=True)
    report.value("ceiling", "천장", epsilon_ceiling(ARMS, knob["eps10"]), exact=True)
    report.value("regret", "누적 후회", {key: result.regret() for key, result in results.items()})
    report.value("slope", "뒤 절반의 기울기", {key: result.slope() for key, result in results.items()})
    report.value("share", "최적 팔의 비율", {key: result.shares()[BEST] for key, result in results.items()})

    report.value("game", "놀이", game(seed))
    by_hand(report)
    with ThreadPoolExecutor() as pool:  # The simulator uses the other cores while the frames are drawn.
        more = pool.submit(play_more, seed)
        shrinking_bonus(report, seed, knob["ucb05"])
        sweep(report, seed, results["eps10"])
    further_runs(report, more.result())
    predictions(report, more.result())
    return report


def by_hand(report: Report) -> None:
    """Three rounds on two arms, with rewards that are given rather than drawn."""
    wins = {"A": 2, "B": 0}
    pulls = {"A": 3, "B": 1}
    c = 1
    report.value("hand", "손으로 푼 예", {"wins": wins, "pulls": pulls, "c": c}, exact=True)
    rows = []
    rounds = []
    for reward in 0, 1, 1:
        t = sum(pulls.values()) + 1
        bars = {arm: Bar(wins[arm] / n, ucb_bonus(n, t, c), n) for arm, n in pulls.items()}
        heights = {arm: bar.height for arm, bar in bars.items()}
        chosen = max(heights, key=lambda arm: heights[arm])
        sums = [f"{bar.mean:.2f} + {bar.bonus:.2f}" for bar in bars.values()]
        outcome = "성공" if reward else "실패"
        rows.append([t, *sums, f"{chosen}, {outcome}"])
        rounds.append({"t": t, **heights})
        wins[chosen] += reward
        pulls[chosen] += 1
    report.value("round", "평균과 이자의 합", rounds, exact=True)
    report.labels |= {f"round.{i}": f"{each['t']}번째" for i, each in enumerate(rounds)}
    report.labels |= {arm: f"팔 {arm}" for arm in pulls}
    columns = dict.fromkeys((Math("t"), "A의 평균 + 이자", "B의 평균 + 이자", "당긴 팔"), "")
    caption = "UCB로 세 번 당긴 기록. 성공과 실패는 예로 정했다."
    no_settings = dict.fromkeys(report.settings, "")
    report.table("hand", Table(columns, rows, caption, no_settings))


def level_pulls(c: float, b: float) -> np.ndarray:
    """Each arm's pulls if every mean plus bonus ends at one height, b above the best mean."""
    return c**2 * math.log(HORIZON) / (ARMS.gaps + b) ** 2


def last_bonus(c: float) -> float:
    """The b at which those pulls add up to the horizon, found by bisection."""
    low = 0.0
    high = 10 * c
    for _ in range(60):
        b = (low + high) / 2
        if level_pulls(c, b).sum() > HORIZON:
            low = b
        else:
            high = b
    return b


def predicted_regret(c: float) -> float:
    """The regret that those pulls cost."""
    return float(ARMS.gaps @ level_pulls(c, last_bonus(c)))


def play_more(seed: int) -> dict[str, Result]:
    results = {}
    for key, policy in POLICIES.items():
        results[key] = play(ARMS, policy, seed, horizon=HORIZON, runs=MORE_RUNS, checkpoints=[QUARTER, HALF])
    return results


def further_runs(report: Report, more: dict[str, Result]) -> None:
    """What the note's own runs are too few to tell."""
    report.value("more_runs", "늘린 판 수", MORE_RUNS, exact=True)
    regrets = {key: result.regret() for key, result in more.items()}
    report.value("more_regret", f"{MORE_RUNS:,}판의 후회", regrets)
    slopes = {key: result.slope() for key, result in more.items()}
    report.value("more_slope", f"{MORE_RUNS:,}판의 뒤 절반 기울기", slopes)
    earlier = {}
    for key, result in more.items():
        earlier[key] = Estimate.of(result.per_run(HALF) - result.per_run(QUARTER)) / QUARTER
    report.value("earlier_slope", f"{QUARTER:,}~{HALF:,}번째의 기울기", earlier)
    usual = Estimate.median(more["eps10"].late_regrets) / HALF
    report.value("usual_slope", f"{MORE_RUNS:,}판의 기울기의 중앙값", usual)
    report.value("stuck", "엉뚱한 팔에 눌러앉은 판의 비율", stuck_share(more["eps02"]))
    settled = more["eps02"].late_pulls[:, BEST] > 0.9 * HALF
    settled_slope = Estimate.of(more["eps02"].late_regrets[settled]) / HALF
    report.value("settled_slope", "최적 팔에 머문 판의 기울기", settled_slope)


def predictions(report: Report, more: dict[str, Result]) -> None:
    """What the formulas predict, beside what the further runs measured."""
    knob = knobs()
    report.value("mean_gap", "아무 팔이나 당길 때의 손해", ARMS.gaps.mean(), exact=True)
    slopes = {key: epsilon_slope(ARMS, knob[key]) for key in ("eps10", "eps02")}
    report.value("predicted", "ε × 평균 손해", slopes, exact=True)
    law = {key: predicted_regret(knob[key]) for key in ("ucb05", "ucb10", "ucb20")}
    report.value("law", "식이 내다본 후회", law, exact=True)
    report.value("sweep_law", "식이 내다본 후회", {c: predicted_regret(c) for c in SWEEP}, exact=True)
    report.value(
        "last_bonus", "최적 팔에 남은 이자 b", {key: last_bonus(knob[key]) for key in law}, exact=True
    )
    report.value("least_gap", "가장 작은 Δ", ARMS.gaps[ARMS.gaps > 0].min(), exact=True)
    rows = [[report.labels[key], predicted, more[key].regret()] for key, predicted in law.items()]
    columns = {"방법": "", "식이 내다본 후회": ".0f", "잰 후회": ".0f"}
    report.table("law", Table(columns, rows, f"예측과 {MORE_RUNS:,}판의 평균.", {"반복": MORE_RUNS}))


def shrinking_bonus(report: Report, seed: int, c: float) -> None:
    """A slider through one run of UCB, with each moment drawn beside the first."""
    one = trace(ARMS, UCB(c), times=MOMENTS, seed=derive_seed(seed, "one run"))
    moments = []
    for t, means, counts in zip(MOMENTS, one.means, one.counts.tolist(), strict=True):
        bars = [Bar(mean, ucb_bonus(n, t, c), n) for mean, n in zip(means, counts, strict=True)]
        moments.append(Moment(t, bars))
    top = 1.12 * max(bar.height for bar in all_bars(moments))

    frames = {}
    rows = []
    for moment in moments:
        frames[f"{moment.t:,}"] = side_by_side([moments[0], moment], top)
        for true_mean, bar in zip(ARMS.means, moment.bars, strict=True):
            rows.append([moment.t, true_mean, bar.mean, bar.bonus, bar.pulls])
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


def all_bars(moments: list[Moment]) -> list[Bar]:
    bars = []
    for moment in moments:
        bars += moment.bars
    return bars


def side_by_side(moments: list[Moment], top: float) -> Canvas:
    """A group of bars for each moment, with the bonus stacked on the mean."""
    bars = all_bars(moments)
    means = [bar.mean for bar in bars]
    bonuses = [bar.bonus for bar in bars]
    group_width = len(ARMS) + 0.7
    groups = [np.arange(len(ARMS)) + group_width * i for i in range(len(moments))]
    places = np.concatenate(groups)
    canvas = Canvas(height=240)
    with style.styled():
        axes = canvas.add_axes(28, 38, 328, 178)
        axes.set(xlim=(-0.6, places[-1] + 0.6), ylim=(0, top), xlabel="팔의 기대 보상")
        axes.bar(places, means, 0.7, color=style.BLUE, alpha=0.75)
        axes.bar(places, bonuses, 0.7, means, fill=False, hatch="////", color=style.RED, edgecolor=style.RED)
        for place, bar in zip(places, bars, strict=True):
            axes.text(place, bar.height + top / 50, f"{bar.pulls:,}", ha="center", size=style.SMALL)
        for group, moment in zip(groups, moments, strict=True):
            axes.text(group.mean(), 1.04 * top, f"t = {moment.t:,}", ha="center")
        axes.set_xticks(places, [f"{mean:.2f}" for mean in ARMS.means] * len(moments))
        axes.locator_params(axis="y", nbins=4)
    return canvas


def sweep(report: Report, seed: int, rival: Result) -> None:
    """A slider over c, with the ε-greedy `rival` in every frame."""
    results = {c: play(ARMS, UCB(c), seed, horizon=HORIZON, runs=RUNS) for c in SWEEP}
    top = 1.15 * max(result.regret().mean for result in (rival, *results.values()))
    frames = {}
    for c, result in results.items():
        chart = Chart("당긴 횟수", "누적 후회", xlim=(0, HORIZON), ylim=(0, top), room=82)
        add_curve(chart, label(POLICIES["eps10"]), rival, look=0)
        add_curve(chart, label(UCB(c)), result, look=1)
        frames[f"{c:.1f}"] = chart
    report.value("sweep_c", "이자율", SWEEP, exact=True)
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
