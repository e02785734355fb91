"""The same methods on random arms, on close and rare rewards, and on arms that change."""

from collections.abc import Callable
from typing import NamedTuple

from mathnotes import bandits
from mathnotes.bandits import (
    UCB,
    Arms,
    Bernoulli,
    Changing,
    ColdStart,
    EpsilonGreedy,
    Policy,
    RandomGaussian,
    Result,
    Thompson,
)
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


class Change(NamedTuple):
    """Halfway through, the mean of `arm` becomes `mean`, and no other arm moves."""

    name: str
    arm: int
    mean: float

    @property
    def heading(self) -> str:
        return f"{ARMS.means[self.arm]:g}→{self.mean:g}"

    def arms(self) -> Changing:
        means = ARMS.means.copy()
        means[self.arm] = self.mean
        return Changing(ARMS, Bernoulli(means), at=CHANGE_AT)


TESTBED = RandomGaussian(10)
TESTBED_HORIZON = 1_000
TESTBED_RUNS = 2_000
TESTBED_SETTINGS = {"팔": len(TESTBED), "당기는 횟수": TESTBED_HORIZON, "반복": TESTBED_RUNS}
STEP = 0.1  # This is the learning rate of the optimistic method.
FAMILIES = {
    "epsilon": Family("ε-그리디", "ε", lambda epsilon: ColdStart(EpsilonGreedy(epsilon)), range(-7, -1)),
    "gradient": Family("경사", "α", lambda alpha: ColdStart(bandits.Gradient(alpha)), range(-5, 3)),
    "optimist": Family(
        "낙관", "초깃값", lambda initial: ColdStart(bandits.ConstantStep(0, STEP, initial)), range(-2, 3)
    ),
    "ucb": Family("UCB", "c", UCB, range(-4, 3)),
}
EPSILONS = {"greedy": 0.0, "little": 1 / 128, "some": 1 / 16, "much": 1 / 4}

RUNS = 1_000
CLOSE = Bernoulli([0.46, 0.47, 0.48, 0.49, 0.50])  # These have the gaps of CLICKS, and pay often.
CLICKS = Bernoulli([0.01, 0.02, 0.03, 0.04, 0.05])
CLICKERS: dict[str, Policy] = {
    "ucb02": UCB(0.2),
    "ucb05": POLICIES["ucb05"],
    "ucb07": UCB(0.7),
    "eps10": POLICIES["eps10"],
    "klucb": bandits.KLUCB(),
    "thompson": Thompson(),
}

CHANGE_RUNS = 300
CHANGE_AT = HORIZON // 2
CHANGES = {
    "rise": Change("꼴찌가 크게 오를 때", arm=0, mean=0.70),
    "fall": Change("1등이 떨어질 때", arm=4, mean=0.20),
    "nudge": Change("꼴찌가 1등을 살짝 넘을 때", arm=0, mean=0.55),
}
MEMORY = 0.999
FORGETTING = 0.1
FORGETTING_C = 0.5
FORGETTERS: dict[str, Policy] = {
    "ucb05": POLICIES["ucb05"],
    "ucb1": bandits.UCB1(),
    "discounted": bandits.DiscountedUCB(FORGETTING_C, MEMORY),
    "eps10": POLICIES["eps10"],
    "step": bandits.ConstantStep(0.1, FORGETTING),
    "thompson": Thompson(),
}


def run(seed: int) -> Report:
    report = Report(labels={key: label(policy) for key, policy in (CLICKERS | FORGETTERS).items()})
    random_arms(report, seed)
    first_pulls(report, seed)
    on_usual_arms = final_regrets(ARMS, CLICKERS | FORGETTERS, seed)
    clicks(report, seed, usual={key: on_usual_arms[key] for key in CLICKERS})
    change(report, seed, still={key: on_usual_arms[key] for key in FORGETTERS})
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
        name_at = (knobs[0], 458) if key == "epsilon" else None
        chart.curve(knobs, curves[key].values(), name, dots=True, label_at=name_at)
        report.labels[key] = family.name
        for knob in knobs:
            report.labels[f"study.{key}.{knob}"] = f"손잡이 {family.symbol}={knob:g}"
    thompson = testbed_regret(Thompson(), seed)
    chart.level(thompson.mean, "톰프슨")
    greedy = testbed_regret(ColdStart(EpsilonGreedy(EPSILONS["greedy"])), seed)
    chart.level(greedy.mean, "그리디")
    ticks = [2.0**power for power in range(-6, 3, 2)]
    chart.axes.set_xticks(ticks, [as_fraction(tick) for tick in ticks])

    report.value("study", "시험장의 후회", curves)
    lowest = {key: min(curve.values(), key=lambda regret: regret.mean) for key, curve in curves.items()}
    report.value("lowest", "잰 범위에서 가장 낮은 후회", lowest)
    report.value("untuned", "톰프슨 표집의 후회", thompson)
    report.figure(
        "study",
        chart,
        caption="손잡이에 따른 후회. 괄호 안이 그 방법의 손잡이이고, 세로 막대는 95% 구간이다. 낮을수록 좋다.",
        alt="네 곡선이 모두 U자이고, 바닥은 모두 그리디의 가로선보다 한참 낮다. "
        "UCB의 바닥이 가장 낮고, 톰프슨 표집의 가로선이 그 조금 위에 있다.",
        settings={**TESTBED_SETTINGS, "낙관의 학습률": STEP},
    )


def first_pulls(report: Report, seed: int) -> None:
    """ε-greedy as the textbook starts it, and after one pull of each arm."""
    cold = {}
    warm = {}
    rows = []
    for key, epsilon in EPSILONS.items():
        cold[key] = testbed_regret(ColdStart(EpsilonGreedy(epsilon)), seed)
        warm[key] = testbed_regret(EpsilonGreedy(epsilon), seed)
        name = f"ε={as_fraction(epsilon)}"
        if epsilon == 0:
            name = "그리디"
        report.labels[key] = name
        rows.append([name, cold[key], warm[key]])
    report.value("cold", "교과서대로 시작한 후회", cold)
    report.value("warm", "한 번씩 당기고 시작한 후회", warm)
    columns = {"방법": "", "교과서대로": ".0f", "한 번씩 당기고": ".0f"}
    caption = "시작만 다른 ε-그리디의 후회와 표준오차."
    report.table("first-pulls", Table(columns, rows, caption, TESTBED_SETTINGS))


def clicks(report: Report, seed: int, usual: dict[str, Estimate]) -> None:
    """From the usual arms to clicks, one thing at a time: first the gaps shrink, then rewards turn rare."""
    report.value("rates", "클릭률", CLICKS.means, exact=True)
    report.value("close_rates", "차이만 좁힌 팔의 성공률", CLOSE.means, exact=True)
    report.value("horizon", "당기는 횟수", HORIZON, exact=True)
    close = final_regrets(CLOSE, CLICKERS, seed)
    rare = final_regrets(CLICKS, CLICKERS, seed)
    report.value("usual", "원래 다섯 팔의 후회", usual)
    report.value("close", "차이만 좁힌 팔의 후회", close)
    report.value("rare", "드문 클릭의 후회", rare)
    rows = [[report.labels[key], usual[key], close[key], rare[key]] for key in CLICKERS]
    columns = {"방법": "", "원래 팔": ".0f", "좁은 차이": ".0f", "드문 클릭": ".0f"}
    caption = f"{HORIZON:,}번 당긴 뒤의 후회. {RUNS:,}판의 평균과 표준오차."
    shared = {**settings(ARMS, HORIZON, RUNS), "좁은 차이": CLOSE.means, "드문 클릭": CLICKS.means}
    report.table("clicks", Table(columns, rows, caption, shared))


def change(report: Report, seed: int, still: dict[str, Estimate]) -> None:
    """Policies that forget against those that do not, under each kind of change and under none."""
    facts = {"at": CHANGE_AT, "gamma": MEMORY, "alpha": FORGETTING, "c": FORGETTING_C}
    report.value("change", "설정", facts, exact=True)
    report.value("still", "팔이 그대로일 때의 후회", still)

    columns = {"방법": "", "그대로": ".0f"}
    rows = {key: [report.labels[key], still[key]] for key in FORGETTERS}
    results = {}
    for kind, each in CHANGES.items():
        results[each] = play_through(each, seed)
        regrets = {key: result.regret() for key, result in results[each].items()}
        report.value(kind, f"{each.name}의 후회", regrets)
        before_and_after(report, kind, results[each])
        columns[each.heading] = ".0f"
        for key, regret in regrets.items():
            rows[key].append(regret)

    shared = {**settings(ARMS, HORIZON, CHANGE_RUNS), "γ": MEMORY, "α": FORGETTING}
    caption = f"{HORIZON:,}번 당긴 뒤의 후회와 표준오차. 열 이름은 바뀌는 팔의 성공률이다."
    report.table(
        "change", Table(columns, list(rows.values()), caption, {**shared, "그대로일 때의 반복": RUNS})
    )
    report.slider(
        "change",
        "바뀌는 팔",
        change_charts(results),
        start=CHANGES["rise"].heading,
        caption="팔 하나가 도중에 바뀔 때의 후회. 띠는 95% 구간이다.",
        alt="후회 곡선 여섯. 꼴찌가 크게 오르면 잊는 방법과 UCB1의 곡선은 곧 완만해지고, 나머지는 가파르게 오른다.",
        settings=shared,
    )


def before_and_after(report: Report, kind: str, results: dict[str, Result]) -> None:
    """Each run's regret, split at the change, which is where its second half starts."""
    before = {}
    after = {}
    for key, result in results.items():
        before[key] = Estimate.of(result.per_run() - result.late_regrets)
        after[key] = Estimate.of(result.late_regrets)
    report.value(f"before_{kind}", "바뀌기 전에 쌓인 후회", before)
    report.value(f"after_{kind}", "바뀐 뒤에 쌓인 후회", after)


def play_through(change: Change, seed: int) -> dict[str, Result]:
    arms = change.arms()
    results = {}
    for key, policy in FORGETTERS.items():
        results[key] = play(arms, policy, seed, horizon=HORIZON, runs=CHANGE_RUNS)
    return results


def change_charts(results: dict[Change, dict[str, Result]]) -> dict[str, Chart]:
    """The regret curves under each change, all on the same axes."""
    highest = 0.0
    for by_policy in results.values():
        for result in by_policy.values():
            highest = max(highest, result.regret().mean)

    charts = {}
    for each, by_policy in results.items():
        chart = Chart("당긴 횟수", "누적 후회", ylim=(0, 1.05 * highest), height=270)
        for key, result in by_policy.items():
            add_curve(chart, label(FORGETTERS[key]), result)
        chart.moment(CHANGE_AT, each.name)
        charts[each.heading] = chart
    return charts
