"""The second half of the sampling-error note: how far the UCB note's table can be trusted."""

import functools
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from mathnotes.comparison import label, play, settings
from mathnotes.estimate import Estimate
from mathnotes.experiments._five_arms import ARMS, HORIZON, POLICIES, RUNS
from mathnotes.kernels.streams import derive_seed
from mathnotes.report import Report, Table
from mathnotes.stats import sample_batches, z_score

Array = NDArray[np.float64]
Outcomes = NDArray[np.bool_]

POOL = 100_000
BATCH_SIZES = (RUNS, 1_000, 4_000)
BATCHES = 2_000
MANY_BATCHES = 5 * BATCHES
REPLICATES = 20
PLACE_NAMES = {-1: "소수 첫째", 0: "일의", 1: "십의", 2: "백의"}  # The keys are powers of ten.


def regrets(key: str, seed: int, runs: int) -> Array:
    """The final regret of each run of one policy."""
    return play(ARMS, POLICIES[key], seed, horizon=HORIZON, runs=runs, checkpoints=[]).per_run()


def audit(report: Report, seed: int) -> None:
    report.labels |= {key: label(policy) for key, policy in POLICIES.items()}
    pools = {key: regrets(key, seed, POOL) for key in ("eps10", "eps02", "ucb05", "ucb20")}
    report.value("pool", "모아 둔 판", POOL, exact=True)
    report.value("truth", f"{POOL:,}판의 평균 후회", {key: Estimate.of(pool) for key, pool in pools.items()})
    report.value("median", "후회의 중앙값", {key: Estimate.median(pool) for key, pool in pools.items()})
    report.value("sd", "후회의 표준편차", {key: Estimate.sd(pool) for key, pool in pools.items()})
    report.value("bad", "나쁜 쪽 10%가 시작되는 후회", Estimate.quantile(pools["eps02"], 0.9))
    report.value("rare", "나쁜 쪽 0.1%가 시작되는 후회", Estimate.quantile(pools["ucb05"], 0.999))
    without_worst = np.sort(pools["ucb05"])[: -POOL // 100]
    trimmed = sample_batches(without_worst, n=RUNS, batches=MANY_BATCHES, seed=derive_seed(seed, "trimmed"))
    report.value("trimmed", "가장 나쁜 1%를 뺐을 때의 포함 확률", Estimate.share(trimmed.covers()))
    digits(report, seed, pools)
    ranking(report, seed, pools["eps10"], pools["eps02"])
    tails(report, seed, pools)


def digits(report: Report, seed: int, pools: dict[str, Array]) -> None:
    """Which digit of each regret in the UCB note is uncertain.

    These are that note's own runs, since `play` gives the same ones for the same settings.
    """
    rows = []
    errors = {}
    for key in POLICIES:
        own_runs = regrets(key, seed, RUNS)
        regret = Estimate.of(own_runs)
        errors[key] = Estimate.sd(pools.get(key, own_runs)) / math.sqrt(RUNS)
        half = z_score(0.95) * regret.se
        place = place_of_first_digit(half)
        interval = f"{regret.mean - half:.0f} ~ {regret.mean + half:.0f}"
        rows.append([report.labels[key], regret, interval, f"{place} 자리"])
    report.value("error", f"{RUNS}판 평균의 표준오차", errors)
    columns = {"방법": "", "누적 후회": ".1f", "95% 구간": "", "흔들리는 자리": ""}
    caption = "UCB 편의 누적 후회. 흔들리는 자리는 구간 반폭의 첫 숫자가 놓인 자리다."
    report.table("digits", Table(columns, rows, caption, settings(ARMS, HORIZON, RUNS)))


def place_of_first_digit(number: float) -> str:
    power = math.floor(math.log10(number)) if number else -9
    return PLACE_NAMES.get(power, f"{10.0**power:g}의")


def shares(seed: int, measure: Callable[..., list[Outcomes]], *pools: Array) -> list[Estimate]:
    """The share of true outcomes in each list that `measure(seed, *pools)` gives.

    The pools are themselves samples, so the error is the spread of the share over resampled pools.
    """
    rng = np.random.default_rng(seed)
    replicates = []
    for i in range(REPLICATES):
        resampled = [rng.choice(pool, len(pool)) for pool in pools]
        outcomes = measure(derive_seed(seed, i), *resampled)
        replicates.append(np.mean(outcomes, axis=1))
    spreads = np.std(replicates, axis=0, ddof=1)

    estimates = []
    for measured, spread in zip(measure(seed, *pools), spreads, strict=True):
        share = Estimate.share(measured)
        if share.se < spread:
            share = Estimate(share.mean, spread)
        estimates.append(share)
    return estimates


def compare_batches(seed: int, higher: Array, lower: Array, *, n: int) -> list[Outcomes]:
    """For pairs of batches of n runs: whether they are told apart rightly, and whether their order is flipped."""
    a = sample_batches(higher, n=n, batches=BATCHES, seed=derive_seed(seed, 0))
    b = sample_batches(lower, n=n, batches=BATCHES, seed=derive_seed(seed, 1))
    separated = a.means - b.means > z_score(0.95) * np.hypot(a.errors, b.errors)
    flipped = a.means < b.means
    return [separated, flipped]


def ranking(report: Report, seed: int, higher: Array, lower: Array) -> None:
    """How often a table of a given size ranks two policies rightly."""
    separated = {}
    flipped = {}
    for n in BATCH_SIZES:
        compare = functools.partial(compare_batches, n=n)
        separated[n], flipped[n] = shares(derive_seed(seed, "ranking", n), compare, higher, lower)
    for name in "separated", "flipped":
        report.labels |= {f"{name}.{n}": f"{n:,}판씩" for n in BATCH_SIZES}
    report.value("separated", "두 ε을 옳게 가른 비율", separated)
    report.value("flipped", "순위가 뒤집힌 비율", flipped)
    rows = [[f"{n:,}판씩", separated[n], flipped[n]] for n in BATCH_SIZES]
    columns = {"묶음": "", "옳게 가른다": ".0%", "순위가 뒤집힌다": ".1%"}
    caption = f"묶음을 {BATCHES:,}번 뽑아 두 ε을 비교한 결과. 표준오차에는 모아 둔 판 자체의 흔들림도 넣었다."
    report.table("ranking", Table(columns, rows, caption, settings(ARMS, HORIZON, POOL)))


def judge_intervals(seed: int, pool: Array) -> list[Outcomes]:
    """For each batch: whether its interval holds the truth, lies below it, or lies above it."""
    batches = sample_batches(pool, n=RUNS, batches=MANY_BATCHES, seed=seed)
    low, high = batches.intervals()
    return [batches.covers(), high < batches.truth, low > batches.truth]


def tails(report: Report, seed: int, pools: dict[str, Array]) -> None:
    """How often a 95% interval keeps its promise when the regret has a heavy tail."""
    found = {}
    for key in "ucb20", "eps02", "ucb05":
        found[key] = shares(derive_seed(seed, "tails", key), judge_intervals, pools[key])
    titles = {"holds": "참값을 품은", "too_low": "낮게 빗나간", "too_high": "높게 빗나간"}
    for column, (name, title) in enumerate(titles.items()):
        report.value(name, f"구간이 {title} 비율", {key: row[column] for key, row in found.items()})

    batches = sample_batches(pools["ucb05"], n=RUNS, batches=MANY_BATCHES, seed=derive_seed(seed, "widths"))
    widths = 2 * z_score(0.95) * batches.errors
    held = batches.covers()
    by_outcome = {"held": Estimate.of(widths[held]), "lost": Estimate.of(widths[~held])}
    report.value("reach", f"{report.labels['ucb05']}의 구간 폭", by_outcome)
    report.labels |= {"held": "참값을 품은 구간", "lost": "빗나간 구간"}

    columns = {"방법": "", "참값을 품는다": ".1%", "낮게 빗나간다": ".1%", "높게 빗나간다": ".1%"}
    rows = [[report.labels[key], *row] for key, row in found.items()]
    caption = f"{RUNS}판으로 만든 95% 구간의 실제 성적과 표준오차. {POOL:,}판의 평균을 참값으로 삼았다."
    report.table("tails", Table(columns, rows, caption, settings(ARMS, HORIZON, POOL)))
