"""How far a mean can be trusted: in general, and then in the UCB note's table."""

import statistics
from typing import NamedTuple

import numpy as np
from scipy import stats

from mathnotes.estimate import Estimate
from mathnotes.experiments._table_audit import audit
from mathnotes.figures import Canvas, Chart, style
from mathnotes.kernels.streams import derive_seed
from mathnotes.report import Report, Table
from mathnotes.stats import Batches, bootstrap, coverage, hoeffding_radius, sample_batches, wald, wilson


class Coin(NamedTuple):
    """A coin that is tossed n times, and shows heads with chance p."""

    n: int
    p: float

    @property
    def label(self) -> str:
        return f"n={self.n}, p={self.p}"


MEAN_WAIT = 10
# The population is an exponential distribution, given by evenly spaced quantiles.
POPULATION = 100_000
QUANTILES = (np.arange(POPULATION) + 0.5) / POPULATION
WAITS = -MEAN_WAIT * np.log1p(-QUANTILES)
BATCHES = 20_000
SIZES = (1, 4, 16, 64, 256)
INTERVAL_SIZES = (5, 10, 20, 30, 50, 100, 200, 1_000)
SHOWN = 100
PROMISED = 95  # This many of the intervals shown should hold the truth.
TOP = 25  # The picture of the intervals ends at this many minutes.
HARD_SIZE = 1_000
HARD_BATCHES = 2_000
COPIES = 4
PARETO_SHAPE = 1.5  # Up to 2 the variance is infinite.
COINS = (Coin(17, 0.5), Coin(18, 0.5), Coin(40, 0.5), Coin(40, 0.05), Coin(592, 0.005))
METHODS = {"wald": wald, "wilson": wilson}
TOSSES = 40
BOOTSTRAP_SIZE = 200
RESAMPLES = 9_999
FRESH_SAMPLES = 40
DELTA = 0.05
HOEFFDING_SIZES = (10, 100, 1_000)


def run(seed: int) -> Report:
    report = Report()
    report.value("wait", "평균 대기 시간", MEAN_WAIT)
    report.value("sigma", "대기 시간의 표준편차", WAITS.std())
    report.value("batches", "표본을 뽑은 횟수", BATCHES)
    coin_sizes = [coin.n for coin in COINS]
    report.labels |= {str(n): f"n={n:,}" for n in (*SIZES, *INTERVAL_SIZES, *coin_sizes)}
    root_n(report, derive_seed(seed, "root_n"))
    hundred_intervals(report, derive_seed(seed, "hundred_intervals"))
    broken_premises(report, derive_seed(seed, "broken_premises"))
    proportions(report)
    coverage_curves(report)
    resampling(report, derive_seed(seed, "resampling"))
    fresh_samples(report, derive_seed(seed, "resampling"))
    hoeffding(report)
    audit(report, seed)
    return report


def sample_waits(sizes: tuple[int, ...], seed: int) -> dict[int, Batches]:
    """Many samples of each size."""
    return {n: sample_batches(WAITS, n=n, batches=BATCHES, seed=derive_seed(seed, n)) for n in sizes}


def standard_error(n: int) -> float:
    return WAITS.std() / n**0.5


def root_n(report: Report, seed: int) -> None:
    """The spread of the sample mean against σ/√n."""
    samples = sample_waits(SIZES, seed)
    spread = {n: batches.spread() for n, batches in samples.items()}
    # A sum of n exponential waits has a gamma distribution.
    below = {n: float(stats.gamma.cdf(n, n)) for n in SIZES}
    report.value("spread", "표본평균의 표준편차", spread)
    report.value("below", "표본평균이 모평균보다 작을 확률", below, exact=True)
    settings = {"평균 대기 시간": MEAN_WAIT, "표본을 뽑은 횟수": BATCHES}
    rows = [[n, standard_error(n), spread[n]] for n in SIZES]
    caption = "표본평균이 흔들리는 폭(분). 잰 값에는 그 값의 표준오차를 붙였다."
    report.table("spread", Table({"n": "", "공식의 값": ".3f", "직접 잰 값": ".3f"}, rows, caption, settings))
    bell(report, samples, settings)


def bell(report: Report, samples: dict[int, Batches], settings: dict[str, int]) -> None:
    """Four histograms of the sample mean, each under the normal curve."""
    canvas = Canvas(height=250)
    rows = []
    edges = np.linspace(-4, 4, 33)
    middles = (edges[1:] + edges[:-1]) / 2
    normal = np.exp(-(middles**2) / 2) / np.sqrt(2 * np.pi)
    for i, n in enumerate(SIZES[:4]):
        scores = (samples[n].means - samples[n].truth) / standard_error(n)
        counts, _ = np.histogram(scores, edges)
        density = counts / BATCHES / np.diff(edges)
        row, column = divmod(i, 2)
        x_title = "참값과의 차이 ÷ 표준오차" if row == 1 else ""
        with style.styled():
            axes = canvas.add_axes(8 + 178 * column, 150 - 112 * row, 166, 94)
            axes.stairs(density, edges, fill=True, color=style.BLUE, alpha=0.55)
            axes.plot(middles, normal, color=style.RED, linewidth=1.4)
            axes.text(3.9, 0.62, f"n = {n}", ha="right")
            axes.set(xlim=(-4, 4), ylim=(0, 0.95), yticks=[], xticks=[-3, 0, 3])
            axes.set_xlabel(x_title)
        rows += [[n, *bar] for bar in zip(middles, density, strict=True)]
    report.figure(
        "bell",
        canvas,
        caption="표본평균의 분포(막대)와 정규분포(선). 모양만 비교하려고 가로축을 표준오차 단위로 맞췄다.",
        alt="히스토그램 네 개. n이 1일 때는 한쪽으로 치우쳐 있고, n이 커질수록 종 모양의 선에 겹쳐진다.",
        data=Table({"n": "", "표준화한 표본평균": "", "밀도": ""}, rows),
        settings=settings,
    )


def typical_group(batches: Batches) -> Batches:
    """Of the groups of SHOWN batches in a row, the first in which the median number of intervals hold the truth."""
    hits = batches.covers().reshape(-1, SHOWN).sum(axis=1).tolist()
    start = SHOWN * hits.index(statistics.median_low(hits))
    group = slice(start, start + SHOWN)
    return Batches(batches.means[group], batches.errors[group], batches.truth)


def intervals_chart(group: Batches) -> Chart:
    low, high = group.intervals()
    hit = group.covers()
    miss = ~hit
    places = np.arange(1, SHOWN + 1)
    title = f"평균 대기 시간의 95% 구간: {SHOWN}개 중 {hit.sum()}개가 참값을 품었다"
    chart = Chart("표본 번호", title, xlim=(0, SHOWN + 1), ylim=(0, TOP))
    chart.axes.vlines(places[hit], low[hit], high[hit], color=style.BLUE, linewidth=1.1, alpha=0.7)
    chart.axes.vlines(places[miss], low[miss], high[miss], color=style.RED, linewidth=2)
    chart.axes.plot(places[miss], np.full(miss.sum(), 0.96 * TOP), "v", color=style.RED, markersize=4)
    chart.level(group.truth, "참값")
    return chart


def hundred_intervals(report: Report, seed: int) -> None:
    """A slider over the sample size, with a hundred intervals in each frame."""
    samples = sample_waits(INTERVAL_SIZES, seed)
    frames = {}
    rows = []
    covered = {}
    hits = {}
    for n, batches in samples.items():
        covered[n] = Estimate.share(batches.covers())
        group = typical_group(batches)
        hits[n] = int(group.covers().sum())
        frames[f"{n:,}"] = intervals_chart(group)
        lows, highs = group.intervals()
        for number, (low, high) in enumerate(zip(lows, highs, strict=True), 1):
            rows.append([n, number, low, high])
    report.value("covered", "구간이 참값을 품은 비율", covered)
    start = min(INTERVAL_SIZES, key=lambda n: abs(hits[n] - PROMISED))
    report.slider(
        "intervals",
        "표본 크기 n",
        frames,
        start=f"{start:,}",
        caption=f"구간 {SHOWN}개짜리 묶음 {BATCHES // SHOWN}개 가운데, 참값을 품은 수가 중앙값인 첫 묶음. "
        f"그 수가 {PROMISED}에 가장 가까운 n부터 보여 준다. ▼는 놓친 구간이고, 긴 구간은 끝을 잘랐다.",
        alt="참값을 나타내는 가로선과 세로 구간 백 개. n이 커지면 구간이 짧아지지만 몇 개는 여전히 가로선을 비껴간다.",
        data=Table(dict.fromkeys(("n", "표본 번호", "아래쪽 끝", "위쪽 끝"), ""), rows),
        settings={"평균 대기 시간": MEAN_WAIT},
    )


def covered_share(samples: np.ndarray, truth: float) -> Estimate:
    """The share of rows whose usual interval holds the truth."""
    errors = samples.std(axis=1, ddof=1) / samples.shape[1] ** 0.5
    return Estimate.share(Batches(samples.mean(axis=1), errors, truth).covers())


def broken_premises(report: Report, seed: int) -> None:
    """The coverage of large samples whose values are not independent, or have no finite variance."""
    rng = np.random.default_rng(seed)
    waits = rng.exponential(MEAN_WAIT, (HARD_BATCHES, HARD_SIZE // COPIES))
    copied = np.repeat(waits, COPIES, axis=1)
    wild = rng.pareto(PARETO_SHAPE, (HARD_BATCHES, HARD_SIZE))
    broken = {
        "copied": covered_share(copied, MEAN_WAIT),
        "wild": covered_share(wild, 1 / (PARETO_SHAPE - 1)),
    }
    report.labels |= {"copied": "같은 기록이 겹칠 때", "wild": "분산이 무한할 때"}
    report.value("broken", "구간이 참값을 품은 비율", broken)
    report.value("hard", "설정", {"n": HARD_SIZE, "copies": COPIES, "shape": PARETO_SHAPE})


def proportions(report: Report) -> None:
    """The exact coverage of Wald's and Wilson's intervals for a few coins."""
    report.source("intervals", wald, wilson)
    report.labels |= {"wald": "왈드", "wilson": "윌슨"}
    exact = {}
    for key, method in METHODS.items():
        exact[key] = [coverage(method, coin.n, coin.p) for coin in COINS]
    report.value("coins", "동전", [{"n": coin.n, "p": coin.p} for coin in COINS])
    report.value("exact", "포함 확률", exact, exact=True)
    for key in METHODS:
        report.labels |= {f"exact.{key}.{i}": coin.label for i, coin in enumerate(COINS)}
    rows = [[coin.label, exact["wald"][i], exact["wilson"][i]] for i, coin in enumerate(COINS)]
    caption = "95% 구간이 참값을 품을 확률. 시뮬레이션이 아니라 이항분포로 정확히 계산했다."
    report.table("coverage", Table({"경우": "", "왈드": ".1%", "윌슨": ".1%"}, rows, caption))


def coverage_curves(report: Report) -> None:
    """The exact coverage of both intervals against the coin's chance."""
    chances = np.linspace(0.01, 0.99, 197)
    chart = Chart("참 성공률 p", "95% 구간이 참값을 품을 확률", percent=True, ylim=(0.75, 1), xlim=(0, 1))
    curves = {}
    for key, method in METHODS.items():
        curves[key] = np.array([coverage(method, TOSSES, p) for p in chances])
    for key in "wilson", "wald":
        chart.curve(chances, curves[key], report.labels[key])
    chart.level(0.95, "약속")
    for line in chart.axes.lines[:2]:
        line.set_linewidth(1.1)
    averages = {key: curve.mean() for key, curve in curves.items()}
    report.value("average", "포함 확률 곡선의 평균", averages, exact=True)
    # Wilson's interval does worst for a chance just too small for the interval of a single success.
    lowest_end, _ = wilson(1, TOSSES)
    worst = Coin(TOSSES, float(lowest_end) * (1 - 1e-9))
    report.value("worst_chance", "윌슨에 가장 불리한 성공률", worst.p, exact=True)
    report.value("worst_wilson", "윌슨의 가장 낮은 포함 확률", coverage(wilson, worst.n, worst.p), exact=True)
    report.figure(
        "coverage",
        chart,
        caption=f"n = {TOSSES}일 때의 정확한 포함 확률. 왈드(점선)는 양 끝에서 그림 아래로 벗어난다.",
        alt="톱니 모양의 곡선 둘. 윌슨은 95% 선을 오르내리고, 왈드는 대부분 그 아래에 있다가 양 끝에서 크게 떨어진다.",
        settings={"n": TOSSES},
    )


def resampling(report: Report, seed: int) -> None:
    """The bootstrap's intervals beside the formula's, on one sample."""
    sample = np.random.default_rng(seed).choice(WAITS, BOOTSTRAP_SIZE)
    mean = Estimate.of(sample)
    found = {
        "formula": (mean.mean - 1.96 * mean.se, mean.mean + 1.96 * mean.se),
        "mean": bootstrap(sample, resamples=RESAMPLES, seed=derive_seed(seed, "mean")),
        "median": bootstrap(sample, np.median, resamples=RESAMPLES, seed=derive_seed(seed, "median")),
    }
    report.labels |= {"formula": "평균, 공식", "mean": "평균, 부트스트랩", "median": "중앙값, 부트스트랩"}
    truths = {"formula": WAITS.mean(), "mean": WAITS.mean(), "median": np.median(WAITS)}
    rows = [[report.labels[key], low, high, truths[key]] for key, (low, high) in found.items()]
    columns = {"구간": "", "아래쪽 끝": ".2f", "위쪽 끝": ".2f", "참값": ".2f"}
    settings = {"표본 크기": BOOTSTRAP_SIZE, "다시 뽑은 횟수": RESAMPLES}
    report.table("bootstrap", Table(columns, rows, "표본 하나로 만든 95% 구간(분).", settings))
    report.value("resample", "설정", {"n": BOOTSTRAP_SIZE, "times": RESAMPLES})
    report.value("width", "구간의 폭", {key: high - low for key, (low, high) in found.items()})


def fresh_samples(report: Report, seed: int) -> None:
    """How far the widths of the bootstrap's and the formula's intervals differ, over many samples."""
    rng = np.random.default_rng(derive_seed(seed, "fresh samples"))
    gaps = []
    for i in range(FRESH_SAMPLES):
        fresh = rng.choice(WAITS, BOOTSTRAP_SIZE)
        low, high = bootstrap(fresh, resamples=RESAMPLES // 10, seed=derive_seed(seed, "fresh", i))
        formula_width = 2 * 1.96 * Estimate.of(fresh).se
        gaps.append(abs(high - low - formula_width))
    report.value("fresh", "새로 뽑은 표본", FRESH_SAMPLES, exact=True)
    report.value("width_gap", "두 구간의 폭이 어긋난 크기", Estimate.of(gaps))


def miss_chance(coin: Coin, h: float) -> float:
    """The chance that the share of heads plus h does not pass the coin's p."""
    heads = np.arange(coin.n + 1)
    missing = heads[heads / coin.n + h <= coin.p]
    return float(stats.binom.pmf(missing, coin.n, coin.p).sum())


def worst_miss_chance(n: int, h: float) -> float:
    """The largest `miss_chance` of any coin. It peaks wherever one more count of heads begins to miss."""
    heads = np.arange(n + 1)
    chances = heads / n + h
    possible = chances <= 1
    return float(stats.binom.cdf(heads[possible], n, chances[possible]).max())


def hoeffding(report: Report) -> None:
    """The exact chance that a fair coin, and the worst coin, fall outside Hoeffding's radius."""
    rows = []
    worst = []
    for n in HOEFFDING_SIZES:
        h = hoeffding_radius(n, DELTA)
        worst.append(worst_miss_chance(n, h))
        rows.append([n, h, miss_chance(Coin(n, 0.5), h), worst[-1]])
    report.value("delta", "허용한 확률 δ", DELTA, exact=True)
    report.value("missed", "가장 불리한 동전이 빗나갈 확률", max(worst), exact=True)
    columns = {"n": "", "h": ".3f", "공정한 동전": ".2%", "가장 불리한 동전": ".2%"}
    caption = f"δ = {DELTA:.0%}일 때 참값이 평균 + h 이상일 확률. 이항분포로 정확히 계산했다."
    report.table("hoeffding", Table(columns, rows, caption))
