"""The same methods on random arms, on rare rewards, and on arms that change."""

from collections.abc import Callable

from mathnotes import bandits
from mathnotes.bandits import UCB, Bernoulli, Changing, Policy, RandomGaussian, Thompson
from mathnotes.comparison import add_curve, label, play, settings
from mathnotes.experiments._five_arms import ARMS, HORIZON, POLICIES
from mathnotes.figures import Chart
from mathnotes.report import Report, Table

TESTBED, TESTBED_HORIZON, TESTBED_RUNS = RandomGaussian(10), 1_000, 2_000
STEP = 0.1  # of the optimistic method
FAMILIES: dict[str, tuple[str, Callable[[float], Policy], range]] = {  # each knob runs over powers of two
    "epsilon": ("ε-그리디 (ε)", bandits.EpsilonGreedy, range(-7, -1)),
    "gradient": ("경사 (α)", bandits.Gradient, range(-5, 3)),
    "optimist": ("낙관 (초깃값)", lambda initial: bandits.ConstantStep(0, STEP, initial), range(-2, 3)),
    "ucb": ("UCB (c)", UCB, range(-4, 3)),
}
CLICKS, RUNS = Bernoulli([0.01, 0.02, 0.03, 0.04, 0.05]), 1_000
CLICKERS: dict[str, Policy] = {
    "ucb05": POLICIES["ucb05"],
    "ucb02": UCB(0.2),
    "ucb07": UCB(0.7),
    "eps10": POLICIES["eps10"],
    "klucb": bandits.KLUCB(),
    "thompson": Thompson(),
}
CHANGED = Bernoulli([0.70, *ARMS.means[1:]])  # the worst arm becomes the best, and no other moves
MEMORY, FORGETTING, FORGETTING_C = 0.999, 0.1, 0.5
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


def random_arms(report: Report, seed: int) -> None:
    size = {"horizon": TESTBED_HORIZON, "runs": TESTBED_RUNS}
    report.value("testbed", "설정", {"arms": len(TESTBED), "step": STEP, **size}, exact=True)
    chart = Chart("손잡이의 값 (로그 눈금)", "누적 후회", log="x", ylim=(0, 700), height=280)
    curves = {}
    for key, (name, make, powers) in FAMILIES.items():
        knobs = [2.0**power for power in powers]
        curves[key] = {
            knob: play(TESTBED, make(knob), seed, checkpoints=[], **size).regret() for knob in knobs
        }
        name_at = (knobs[0], 175) if key == "epsilon" else None
        chart.curve(knobs, curves[key].values(), name, dots=True, label_at=name_at)
        report.labels |= {
            key: name.partition(" (")[0],
            **{str(knob): as_fraction(knob) for knob in knobs},
        }
    thompson = play(TESTBED, Thompson(), seed, checkpoints=[], **size).regret()
    chart.level(thompson.mean, "톰프슨")
    ticks = [2.0**power for power in range(-6, 3, 2)]
    chart.axes.set_xticks(ticks, [*map(as_fraction, ticks)])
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


def as_fraction(value: float) -> str:
    return f"1/{1 / value:g}" if value < 1 else f"{value:g}"


def clicks(report: Report, seed: int) -> None:
    report.value("rates", "클릭률", CLICKS.means, exact=True)
    report.value("horizon", "당기는 횟수", HORIZON, exact=True)
    regrets = {
        name: {
            key: play(arms, p, seed, horizon=HORIZON, runs=RUNS, checkpoints=[]).regret()
            for key, p in CLICKERS.items()
        }
        for name, arms in (("usual", ARMS), ("rare", CLICKS))
    }
    report.value("usual", "원래 다섯 팔의 후회", regrets["usual"])
    report.value("rare", "드문 클릭의 후회", regrets["rare"])
    rows = [[report.labels[key], regrets["usual"][key], regrets["rare"][key]] for key in CLICKERS]
    columns = {"방법": "", "원래 다섯 팔": ".0f", "드문 클릭": ".0f"}
    caption = f"{HORIZON:,}번 당긴 뒤의 후회. {RUNS:,}판의 평균과 표준오차."
    report.table("clicks", Table(columns, rows, caption, settings(CLICKS, HORIZON, RUNS)))


def change(report: Report, seed: int) -> None:
    arms, size = Changing(ARMS, CHANGED, at=HORIZON // 2), {"horizon": HORIZON, "runs": RUNS}
    facts = {
        "at": arms.at,
        "before": ARMS.means[0],
        "after": CHANGED.means[0],
        "gamma": MEMORY,
        "alpha": FORGETTING,
        "c": FORGETTING_C,
    }
    report.value("change", "설정", facts, exact=True)
    moved = {key: play(arms, policy, seed, **size) for key, policy in FORGETTERS.items()}
    still = {
        key: play(ARMS, policy, seed, checkpoints=[], **size).regret() for key, policy in FORGETTERS.items()
    }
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
