"""Thompson sampling by hand, more policies on the five arms, a longer horizon, and what the mean hides."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from mathnotes.bandits import (
    KLUCB,
    UCB,
    UCB1,
    Bernoulli,
    DecayingEpsilon,
    Policy,
    Result,
    Thompson,
    lai_robbins,
    trace,
)
from mathnotes.bandits.indices import first_guess, gain, newton
from mathnotes.comparison import label, play, settings, stuck_share
from mathnotes.estimate import Estimate
from mathnotes.experiments._five_arms import ARMS, HORIZON, POLICIES
from mathnotes.figures import Chart
from mathnotes.kernels.streams import derive_seed
from mathnotes.problem import Mistake
from mathnotes.report import Report, Table


class Record(NamedTuple):
    """What an arm has paid so far."""

    wins: int
    losses: int


class Round(NamedTuple):
    """The arm that Thompson sampling chose, and each arm's draw."""

    chosen: str
    draws: dict[str, float]


Records = dict[str, Record]

COIN = Record(wins=1, losses=2)
CANDIDATES = (0.1, 0.3, 0.5, 0.7, 0.9)
PAIR = {"A": Record(wins=12, losses=8), "B": COIN}
LATER_PAIR = {"A": PAIR["A"], "B": Record(wins=10, losses=20)}  # B has the same rate, on ten times the pulls.
ROUNDS = 10_000
BY_HAND = {"팔의 기대 보상": "", "당기는 횟수": "", "반복": ""}  # An empty setting is not shown.

RUNS = 2_000
MANY_RUNS = 20_000
LONG_HORIZON = 1_000_000
LONG_RUNS = 64
LONG_TIMES = np.geomspace(100, LONG_HORIZON, 41).round().astype(int)
LONG_SETTINGS = {"당기는 횟수": LONG_HORIZON, "반복": LONG_RUNS}
RUIN = 1_000  # This is about three times what ε-greedy usually loses.
TAIL = 500  # A run that ends above this regret went badly wrong.
MOMENTS = (5, 20, 50, 100, 300, 1_000, 3_000)
CROSSING_HORIZON = 100_000
RIVALS: dict[str, Policy] = {
    "eps10": POLICIES["eps10"],
    "fast": DecayingEpsilon(10),
    "decay": DecayingEpsilon(100),
    "slow": DecayingEpsilon(1_000),
    "ucb05": POLICIES["ucb05"],
    "ucb1": UCB1(),
    "klucb": KLUCB(),
    "thompson": Thompson(),
}
SWEEP = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 1.0, 1.4, 2.0)
COPIES = 20
CROWD = Bernoulli(np.repeat(ARMS.means, COPIES))
CROWD_RUNS = 48


def run(seed: int) -> Report:
    policies = POLICIES | RIVALS
    labels = {key: label(policy) for key, policy in policies.items()}
    for key, policy in policies.items():
        if isinstance(policy, DecayingEpsilon):
            labels[key] = f"줄어드는 ε, k={policy.scale:,}"
    report = Report(settings(ARMS, HORIZON, RUNS), labels)
    report.value("runs", "판 수", RUNS, exact=True)
    report.value("horizon", "당기는 횟수", HORIZON, exact=True)
    report.source("klucb", first_guess, gain, newton)

    coin(report)
    one_round(report, seed)
    many_rounds(report, seed)
    narrowing(report, seed)
    rivals(report, seed)
    sweep(report, seed)
    crowd(report, seed)
    tail(report, seed)
    crossing(report, seed)
    long_results = play_long(seed, policies)
    long_run(report, long_results)
    lower_bound(report, long_results)
    return report


def thompson(records: Records, rng: Generator) -> Round:
    draws = {}
    for arm, (wins, losses) in records.items():
        draws[arm] = rng.beta(1 + wins, 1 + losses)
    chosen = max(draws, key=lambda arm: draws[arm])
    return Round(chosen, draws)


def likelihood(record: Record, rates: np.ndarray) -> np.ndarray:
    """The chance of the record's wins and losses, in one given order, at each of the success `rates`."""
    return rates**record.wins * (1 - rates) ** record.losses


def density(record: Record, rates: np.ndarray) -> np.ndarray:
    """Beta(1 + wins, 1 + losses): the likelihood, scaled so that the area under it is 1."""
    pulls = record.wins + record.losses
    return (pulls + 1) * math.comb(pulls, record.wins) * likelihood(record, rates)


def coin(report: Report) -> None:
    """The posterior of a coin that has one of a few success rates, all equally likely at first."""
    chances = likelihood(COIN, np.array(CANDIDATES))
    posterior = chances / chances.sum()
    report.value("chance", "이 기록이 나올 확률", dict(zip(CANDIDATES, chances, strict=True)), exact=True)
    report.value("posterior", "사후확률", dict(zip(CANDIDATES, posterior, strict=True)), exact=True)
    for rate in CANDIDATES:
        report.labels[f"posterior.{rate}"] = f"성공률 {rate}"
    columns = {"후보 p": ".1f", "이 기록이 나올 확률": ".3f", "사후확률": ".0%"}
    rows = [list(row) for row in zip(CANDIDATES, chances, posterior, strict=True)]
    caption = f"성공 {COIN.wins}번, 실패 {COIN.losses}번을 본 뒤의 다섯 후보."
    report.table("coin", Table(columns, rows, caption, BY_HAND))


def one_round(report: Report, seed: int) -> None:
    """One choice between two arms, with the curves that its draws came from."""
    rng = np.random.default_rng(derive_seed(seed, "one round"))
    chosen, draws = thompson(PAIR, rng)
    report.source("thompson", thompson)
    report.value("pair", "두 팔의 기록", {arm: record._asdict() for arm, record in PAIR.items()}, exact=True)
    report.value("draw", "뽑은 제비", draws)
    report.value("chosen", "당긴 팔", {"name": chosen, **PAIR[chosen]._asdict()})

    rates = np.linspace(0, 1, 201)
    chart = Chart("성공률", "확률밀도", xlim=(0, 1), ylim=(0, 5.6), room=8, height=220)
    for look, (arm, record) in enumerate(PAIR.items()):
        row = 5 - 0.55 * look
        name = f"팔 {arm}: Beta({1 + record.wins}, {1 + record.losses})"
        chart.curve(rates, density(record, rates), name, look=look, label_at=(0, row))
        draw = np.array([draws[arm]])
        name = f"{arm}의 제비 {draws[arm]:.2f}"
        chart.curve(draw, density(record, draw), name, look=look, label_at=(0.55, row))
    report.figure(
        "round",
        chart,
        caption="두 팔의 사후분포. 점의 가로 위치가 이번에 뽑힌 제비다.",
        alt="많이 당긴 팔 A의 곡선은 좁고 높다. 덜 당긴 팔 B의 곡선은 봉우리가 더 왼쪽이지만 넓어서 A와 겹친다.",
        settings=BY_HAND,
    )


def many_rounds(report: Report, seed: int) -> None:
    """How often the arm with the worse record is chosen, while little is known of it and once more is."""
    rng = np.random.default_rng(derive_seed(seed, "many rounds"))
    shares = {}
    for key, records in {"few": PAIR, "more": LATER_PAIR}.items():
        choices = [thompson(records, rng).chosen for _ in range(ROUNDS)]
        shares[key] = Estimate.share(np.array(choices) == "B")
        report.labels[f"upset.{key}"] = f"B가 {records['B'].wins}승 {records['B'].losses}패일 때"
    report.value("rounds", "제비를 뽑은 횟수", ROUNDS, exact=True)
    report.value("later", "더 당긴 뒤 B의 기록", LATER_PAIR["B"]._asdict(), exact=True)
    report.value("upset", "B가 뽑힌 비율", shares)


def play_to_end(policy: Policy, seed: int, runs: int = RUNS) -> Result:
    """Runs of which only the final regret is kept."""
    return play(ARMS, policy, seed, horizon=HORIZON, runs=runs, checkpoints=[])


def rivals(report: Report, seed: int) -> None:
    results = {key: play_to_end(policy, seed) for key, policy in RIVALS.items()}
    regret = {key: result.regret() for key, result in results.items()}
    report.value("regret", "누적 후회", regret)
    ruined = {key: Estimate.share(result.per_run() > RUIN) for key, result in results.items()}
    report.value("ruin", "크게 망한 판의 기준", RUIN, exact=True)
    report.value("ruined", f"후회가 {RUIN:,}을 넘는 판의 비율", ruined)
    rows = []
    for key, result in results.items():
        finals = result.per_run()
        rows.append(
            [report.labels[key], regret[key], Estimate.median(finals), Estimate.quantile(finals, 0.99)]
        )
    columns = {"방법": "", "평균": ".0f", "중앙값": ".0f", "나쁜 쪽 1%의 경계": ".0f"}
    report.table("policies", Table(columns, rows, f"{HORIZON:,}번 당긴 뒤의 후회와 표준오차."))


def beliefs_chart(counts: np.ndarray, means: np.ndarray) -> Chart:
    """The beta distributions of three arms, each scaled so that its peak is 1."""
    rates = np.linspace(0.0025, 0.9975, 200)
    chart = Chart("성공률", "그럴듯한 정도 (봉우리가 1)", xlim=(0, 1), ylim=(0, 1.45), room=8, height=200)
    for look, arm in enumerate((4, 2, 0)):
        wins = round(counts[arm] * means[arm])
        losses = counts[arm] - wins
        log_density = wins * np.log(rates) + losses * np.log1p(-rates)
        heights = np.exp(log_density - log_density.max())
        name = f"성공률 {ARMS.means[arm]:.2f}인 팔: {counts[arm]:,}번 중 {wins:,}번"
        chart.curve(rates, heights, name, look=look, label_at=(0, 1.32 - 0.15 * look))
    chart.axes.set_yticks([0, 1])
    return chart


def narrowing(report: Report, seed: int) -> None:
    """What one run of Thompson sampling believes of three of the arms."""
    one = trace(ARMS, Thompson(), times=MOMENTS, seed=derive_seed(seed, "one run"))
    frames = {}
    for t, counts, means in zip(MOMENTS, one.counts, one.means, strict=True):
        frames[f"{t:,}"] = beliefs_chart(counts, means)
    report.slider(
        "narrowing",
        "당긴 횟수",
        frames,
        start="300",
        caption="톰프슨 표집 한 판에서 세 팔의 베타분포. 폭을 견주기 쉽게 높이를 맞췄다.",
        alt="종 모양의 곡선 셋. 처음에는 모두 넓고, 많이 당긴 팔의 곡선부터 참 성공률 둘레로 좁아진다.",
        settings={"반복": 1, "당기는 횟수": ""},
    )


def sweep(report: Report, seed: int) -> None:
    """The mean and the median of UCB's regret against c."""
    results = {c: play_to_end(UCB(c), seed) for c in SWEEP}
    means = {c: result.regret() for c, result in results.items()}
    medians = {c: Estimate.median(result.per_run()) for c, result in results.items()}
    report.value("sweep", "누적 후회", means)
    report.value("middle", "후회의 중앙값", medians)
    report.value("sd", "후회의 표준편차", {c: Estimate.sd(result.per_run()) for c, result in results.items()})
    stuck = {c: stuck_share(result) for c, result in results.items()}
    report.value("stuck", "엉뚱한 팔에 눌러앉은 판의 비율", stuck)
    report.labels |= {str(c): f"이자율 c={c}" for c in SWEEP}
    chart = Chart("c", "누적 후회 (로그 눈금)", log="y", ylim=(8, 3_000), xlim=(0, 2.05))
    chart.curve(SWEEP, means.values(), "평균", dots=True)
    # The first median lies between two heaps of runs, so no symmetric interval fits it.
    first, *rest = medians.values()
    chart.curve(SWEEP, [first.mean, *rest], "중앙값", dots=True)
    report.figure(
        "sweep",
        chart,
        caption="c에 따른 누적 후회. 세로 막대는 95% 구간인데, 대개 점보다 작다. "
        "맨 왼쪽의 중앙값은 너무 크게 흔들려 구간을 그리지 않았다.",
        alt="평균 후회는 c에 대해 U자를 그린다. 중앙값은 c가 0.2~0.4일 때 평균보다 훨씬 낮고, c가 크면 평균과 겹친다.",
    )


def crowd(report: Report, seed: int) -> None:
    """Many arms, of which many are the best: here it is a waste to make sure of every one."""
    policies = {"ucb01": UCB(SWEEP[0]), "eps10": RIVALS["eps10"], "thompson": RIVALS["thompson"]}
    regrets = {}
    for key, policy in policies.items():
        regrets[key] = play(CROWD, policy, seed, horizon=HORIZON, runs=CROWD_RUNS, checkpoints=[]).regret()
        report.labels[key] = label(policy)
    report.value("copies", "같은 팔의 수", COPIES, exact=True)
    report.value("crowd_size", "팔의 수", len(CROWD), exact=True)
    report.value("crowd", f"팔이 {len(CROWD)}개일 때의 후회", regrets)


def tail(report: Report, seed: int) -> None:
    """How often a run goes badly wrong, and what such runs have in common."""
    many = {key: play_to_end(POLICIES[key], seed, MANY_RUNS) for key in ("ucb05", "ucb10")}
    finals = {key: result.per_run() for key, result in many.items()}
    report.value("many_runs", "늘린 반복", MANY_RUNS, exact=True)
    means = {key: Estimate.of(runs) for key, runs in finals.items()}
    report.value("many", f"{MANY_RUNS:,}판의 평균 후회", means)
    report.value("tail", "큰 후회의 기준", TAIL, exact=True)
    beyond = {key: Estimate.share(runs > TAIL) for key, runs in finals.items()}
    report.value("beyond", f"후회가 {TAIL} 넘게 쌓인 비율", beyond)

    early_pulls = many["ucb05"].pulls - many["ucb05"].late_pulls
    shares = early_pulls[:, ARMS.means.argmax()] / (HORIZON // 2)
    in_tail = finals["ucb05"] > TAIL
    early = {"tail": Estimate.of(shares[in_tail]), "rest": Estimate.of(shares[~in_tail])}
    report.value("early", "앞 절반에 최적 팔을 당긴 비율", early)
    report.labels |= {"early.tail": f"후회가 {TAIL} 넘게 쌓인 판", "early.rest": "나머지 판"}
    tail_figure(report, finals)


def tail_figure(report: Report, finals: dict[str, np.ndarray]) -> None:
    label_heights = {"ucb05": 0.0008, "ucb10": 0.3}
    title = "후회가 그 값 이상인 판의 비율 (로그 눈금)"
    chart = Chart("누적 후회 (로그 눈금)", title, log="xy", percent=True, xlim=(10, 3_000), ylim=(4e-5, 1.5))
    for key, runs in finals.items():
        worst_first = np.sort(runs)[::-1]
        # The points are dense at both ends of the ranking, where the curve bends.
        from_worst = np.geomspace(1, len(runs), 50)
        from_best = len(runs) + 1 - from_worst
        ranks = np.concatenate([from_worst, from_best]).round().astype(int)
        ranks = np.unique(ranks)[::-1]
        height = label_heights[key]
        name_at = (float(np.quantile(runs, 1 - height)), height)
        chart.curve(worst_first[ranks - 1], ranks / len(runs), report.labels[key], label_at=name_at)
    report.figure(
        "tail",
        chart,
        caption=f"누적 후회의 분포. {MANY_RUNS:,}판씩 돌렸다. "
        "곡선이 오른쪽으로 길게 끌릴수록 꼬리가 두껍고, 맨 끝은 판 몇 개로 그린 것이라 거칠다.",
        alt="후회가 어떤 값 이상인 판의 비율. c=0.5의 곡선은 가장 먼저 내려가지만 꼬리가 c=1.0보다 훨씬 멀리까지 이어진다.",
        settings={"반복": MANY_RUNS},
    )


def crossing(report: Report, seed: int) -> None:
    """Where the two mean curves meet. Its error is that of their difference, over the difference's slope."""
    straight = play(ARMS, POLICIES["eps10"], seed, horizon=CROSSING_HORIZON, runs=RUNS // 2)
    bent = play(ARMS, POLICIES["ucb20"], seed, horizon=CROSSING_HORIZON, runs=RUNS // 2)
    lead = [a - b for a, b in zip(straight.curve(), bent.curve(), strict=True)]
    behind = [i for i, difference in enumerate(lead[:-1]) if difference.mean < 0]
    if not behind:
        raise Mistake("on these arms c = 2.0 never trails ε-greedy; rewrite the section on their crossing")
    last = behind[-1]
    rise = lead[last + 1].mean - lead[last].mean
    slope = rise / (bent.times[last + 1] - bent.times[last])
    report.value("crossing", "두 곡선이 만나는 시점", bent.times[last].item() - lead[last] / slope.item())


def play_long(seed: int, policies: dict[str, Policy]) -> dict[str, Result]:
    results = {}
    for key in "eps10", "ucb20", "klucb", "thompson":
        results[key] = play(
            ARMS, policies[key], seed, horizon=LONG_HORIZON, runs=LONG_RUNS, checkpoints=LONG_TIMES
        )
    return results


def long_run(report: Report, results: dict[str, Result]) -> None:
    """The regret over a far longer horizon, on logarithmic axes."""
    report.value("long_horizon", "늘린 횟수", LONG_HORIZON, exact=True)
    regrets = {key: result.regret() for key, result in results.items()}
    report.value("long", f"{LONG_HORIZON:,}번 당긴 후회", regrets)
    chart = Chart("당긴 횟수 (로그 눈금)", "누적 후회 (로그 눈금)", log="xy")
    for key, result in results.items():
        chart.curve(LONG_TIMES, result.curve(), report.labels[key])
    chart.moment(report.values["crossing"].mean, "역전")
    report.figure(
        "horizon",
        chart,
        caption=f"{LONG_HORIZON:,}번까지 당긴 후회. {LONG_RUNS}판의 평균이고 띠는 95% 구간이다. "
        "세로선은 더 많은 판으로 따로 구한 교차점이다.",
        alt="두 축을 로그 눈금으로 그린 후회 곡선. ε-그리디는 도중에 c=2.0인 UCB를 뚫고 올라가고, "
        "KL-UCB와 톰프슨 표집은 그보다 한참 아래에 눕는다.",
        settings=LONG_SETTINGS,
    )


def lower_bound(report: Report, results: dict[str, Result]) -> None:
    """The regret over ln T, against the constant of Lai and Robbins."""
    constant = lai_robbins(ARMS)
    report.value("constant", "라이–로빈스 상수", constant, exact=True)
    report.value("floor", "C × ln T", constant * math.log(HORIZON), exact=True)
    chart = Chart("당긴 횟수 (로그 눈금)", "누적 후회 ÷ ln T", log="x", ylim=(0, 1.2 * constant))
    for look, key in enumerate(("klucb", "thompson"), 2):  # They keep their looks from the figure before.
        rates = [regret / math.log(t) for t, regret in zip(LONG_TIMES, results[key].curve(), strict=True)]
        chart.curve(LONG_TIMES, rates, report.labels[key], look=look)
    chart.level(constant, "라이–로빈스")
    # One unlucky run in these few can carry the mean far off, so the note speaks of the median.
    usual = Estimate.median(results["thompson"].per_run()) / math.log(LONG_HORIZON)
    report.value("rate", f"{LONG_HORIZON:,}번에서 톰프슨 표집의 후회 ÷ ln T의 중앙값", usual)
    report.figure(
        "rate",
        chart,
        caption="후회를 ln T로 나눈 값과 라이–로빈스 상수. 띠는 95% 구간이다.",
        alt="KL-UCB와 톰프슨 표집의 곡선이 라이–로빈스 상수를 나타내는 가로선 아래에서 천천히 올라간다.",
        settings=LONG_SETTINGS,
    )
