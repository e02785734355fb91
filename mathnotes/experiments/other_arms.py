"""The same methods on random arms, on rare rewards, and on arms that change."""

from collections.abc import Callable
from typing import NamedTuple

from mathnotes import bandits
from mathnotes.bandits import UCB, Arms, Bernoulli, Changing, Policy, RandomGaussian, Thompson
from mathnotes.comparison import add_curve, label, play, settings
from mathnotes.estimate import Estimate
from mathnotes.experiments._five_arms import ARMS, HORIZON, POLICIES
from mathnotes.experiments._labels import as_fraction
from mathnotes.figures import Chart
from mathnotes.report import Report, Table


class Family(NamedTuple):
    """A method with one knob, which is tried at 2 to each of the `powers`."""

    name: str
    symbol: str
    make: Callable[[float], Policy]
    powers: range


TESTBED = RandomGaussian(10)
TESTBED_HORIZON = 1_000
TESTBED_RUNS = 2_000
STEP = 0.1  # This is the learning rate of the optimistic method.
FAMILIES = {
    "epsilon": Family("ε-그리디", "ε", bandits.EpsilonGreedy, range(-7, -1)),
    "gradient": Family("경사", "α", bandits.Gradient, range(-5, 3)),
    "optimist": Family(
        "낙관", "초깃값", lambda initial: bandits.ConstantStep(0, STEP, initial), range(-2, 3)
    ),
    "ucb": Family("UCB", "c", UCB, range(-4, 3)),
}

RUNS = 1_000
CLICKS = Bernoulli([0.01, 0.02, 0.03, 0.04, 0.05])
CLICKERS: dict[str, Policy] = {
    "ucb05": POLICIES["ucb05"],
    "ucb02": UCB(0.2),
    "ucb07": UCB(0.7),
    "eps10": POLICIES["eps10"],
    "klucb": bandits.KLUCB(),
    "thompson": Thompson(),
}

CHANGED = Bernoulli([0.70, *ARMS.means[1:]])  # The worst arm becomes the best, and no other moves.
MEMORY = 0.999
FORGETTING = 0.1
FORGETTING_C = 0.5
FORGETTERS: dict[str, Policy] = {
    "thompson": Thompson(),
    "ucb05": POLICIES["ucb05"],
    "ucb1": bandits.UCB1(),
    "eps10": POLICIES["eps10"],
    "step": bandits.ConstantStep(0.1, FORGETTING),
    "discounted": bandits.DiscountedUCB(FORGETTING_C, MEMORY),
}


def run(seed: int) -> Report:
    report = Report(labels={key: label(policy) for key, policy in (CLICKERS | FORGETTERS).items()})
    random_arms(report, seed)
    clicks(report, seed)
    change(report, seed)
    return report


def testbed_regret(policy: Policy, seed: int) -> Estimate:
    return play(TESTBED, policy, seed, horizon=TESTBED_HORIZON, runs=TESTBED_RUNS, checkpoints=[]).regret()


def final_regrets(arms: Arms, policies: dict[str, Policy], seed: int) -> dict[str, Estimate]:
    regrets = {}
    for key, policy in policies.items():
        regrets[key] = play(arms, policy, seed, horizon=HORIZON, runs=RUNS, checkpoints=[]).regret()
    return regrets


def random_arms(report: Report, seed: int) -> None:
    """Each method's regret against its knob, on arms that are drawn afresh for each run."""
    setup = {"arms": len(TESTBED), "step": STEP, "horizon": TESTBED_HORIZON, "runs": TESTBED_RUNS}
    report.value("testbed", "설정", setup, exact=True)
    chart = Chart("손잡이의 값 (로그 눈금)", "누적 후회", log="x", ylim=(0, 700), height=280)
    curves = {}
    for key, family in FAMILIES.items():
        knobs = [2.0**power for power in family.powers]
        curves[key] = {knob: testbed_regret(family.make(knob), seed) for knob in knobs}
        name = f"{family.name} ({family.symbol})"
        name_at = (knobs[0], 175) if key == "epsilon" else None
        chart.curve(knobs, curves[key].values(), name, dots=True, label_at=name_at)
        report.labels[key] = family.name
        report.labels |= {str(knob): as_fraction(knob) for knob in knobs}
    thompson = testbed_regret(Thompson(), seed)
    chart.level(thompson.mean, "톰프슨")
    ticks = [2.0**power for power in range(-6, 3, 2)]
    chart.axes.set_xticks(ticks, [as_fraction(tick) for tick in ticks])

    report.value("study", "후회", curves)
    lowest = {key: min(curve.values(), key=lambda regret: regret.mean) for key, curve in curves.items()}
    report.value("lowest", "잰 범위에서 가장 낮은 후회", lowest)
    report.value("untuned", "톰프슨 표집의 후회", thompson)
    report.figure(
        "study",
        chart,
        caption="손잡이에 따른 후회. 괄호 안이 그 방법의 손잡이이고, 세로 막대는 95% 구간이다. 낮을수록 좋다.",
        alt="ε-그리디의 곡선은 오른쪽으로 오르기만 하고 나머지 셋은 U자다. "
        "UCB의 바닥이 가장 낮고, 톰프슨 표집의 가로선이 그 조금 위에 있다.",
        settings={
            "팔": len(TESTBED),
            "당기는 횟수": TESTBED_HORIZON,
            "반복": TESTBED_RUNS,
            "낙관의 학습률": STEP,
        },
    )


def clicks(report: Report, seed: int) -> None:
    """The same policies on the usual arms and on arms that rarely pay."""
    report.value("rates", "클릭률", CLICKS.means, exact=True)
    report.value("horizon", "당기는 횟수", HORIZON, exact=True)
    usual = final_regrets(ARMS, CLICKERS, seed)
    rare = final_regrets(CLICKS, CLICKERS, seed)
    report.value("usual", "원래 다섯 팔의 후회", usual)
    report.value("rare", "드문 클릭의 후회", rare)
    rows = [[report.labels[key], usual[key], rare[key]] for key in CLICKERS]
    columns = {"방법": "", "원래 다섯 팔": ".0f", "드문 클릭": ".0f"}
    caption = f"{HORIZON:,}번 당긴 뒤의 후회. {RUNS:,}판의 평균과 표준오차."
    report.table("clicks", Table(columns, rows, caption, settings(CLICKS, HORIZON, RUNS)))


def change(report: Report, seed: int) -> None:
    """Policies that forget against those that do not, on arms that change halfway."""
    arms = Changing(ARMS, CHANGED, at=HORIZON // 2)
    facts = {
        "at": arms.at,
        "before": ARMS.means[0],
        "after": CHANGED.means[0],
        "gamma": MEMORY,
        "alpha": FORGETTING,
        "c": FORGETTING_C,
    }
    report.value("change", "설정", facts, exact=True)
    moved = {key: play(arms, policy, seed, horizon=HORIZON, runs=RUNS) for key, policy in FORGETTERS.items()}
    still = final_regrets(ARMS, FORGETTERS, seed)
    report.value("moved", "팔이 바뀔 때의 후회", {key: result.regret() for key, result in moved.items()})
    report.value("still", "팔이 그대로일 때의 후회", still)
    shared = {
        **settings(ARMS, HORIZON, RUNS),
        "바뀐 뒤의 기대 보상": CHANGED.means,
        "γ": MEMORY,
        "α": FORGETTING,
    }
    chart = Chart("당긴 횟수", "누적 후회", height=270)
    for key, result in moved.items():
        add_curve(chart, report.labels[key], result)
    chart.moment(arms.at, "팔이 바뀐다")
    report.figure(
        "change",
        chart,
        caption="꼴찌 팔이 도중에 1등이 될 때의 후회. 띠는 95% 구간이다.",
        alt="후회 곡선 여섯. 팔이 바뀐 뒤 잊는 방법과 UCB1의 곡선은 곧 완만해지고, 나머지는 가파르게 오른다.",
        settings=shared,
    )
    rows = [[report.labels[key], moved[key].regret(), still[key]] for key in FORGETTERS]
    columns = {"방법": "", "팔이 바뀔 때": ".0f", "그대로일 때": ".0f"}
    report.table("change", Table(columns, rows, f"{HORIZON:,}번 당긴 뒤의 후회와 표준오차.", shared))
