"""Confidence intervals, and how often they are right."""

from collections.abc import Callable
from math import log, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from mathnotes.arguments import MAX_SEED, number, strictly_between_0_and_1, whole
from mathnotes.kernels.types import Floats

Interval = tuple[float | Floats, float | Floats]
"""The low and high ends: numbers for one count of successes, and arrays for several."""

MAX_TRIALS = 2**62


def z_score(level: float) -> float:
    """The z for which a standard normal lies within ±z with probability `level`."""
    strictly_between_0_and_1("level", level)
    return NormalDist().inv_cdf((1 + level) / 2)


def wald(successes: ArrayLike, n: int, level: float = 0.95) -> Interval:
    """The share, plus and minus z standard errors."""
    p, z = _share(successes, n), z_score(level)
    half = z * np.sqrt(p * (1 - p) / n)
    return p - half, p + half


def wilson(successes: ArrayLike, n: int, level: float = 0.95) -> Interval:
    """Every true share within z standard errors of p."""
    p, k = _share(successes, n), z_score(level) ** 2 / n
    centre = (p + k / 2) / (1 + k)
    half = np.sqrt(k * p * (1 - p) + k**2 / 4) / (1 + k)
    # Rounding must not push p = 0 or p = 1 out of its own interval.
    low = np.clip(centre - half, 0, p)
    high = np.maximum(centre + half, p)
    return low, high


def coverage(interval: Callable[..., Interval], n: int, p: float, level: float = 0.95) -> float:
    """The exact probability that `interval`, such as `wald`, holds p after n trials (at most 10^7)."""
    from scipy.stats import binom

    trials = whole("n", n, 1, 10**7)
    successes = np.arange(trials + 1)
    low, high = interval(successes, n, level)
    truth = number("p", p, 0, 1)
    holds_truth = (low <= truth) & (truth <= high)
    return float(binom.pmf(successes[holds_truth], n, p).sum())


def bootstrap(
    sample: ArrayLike,
    statistic: Callable[..., ArrayLike] = np.mean,
    *,
    level: float = 0.95,
    resamples: int = 9_999,
    seed: int = 0,
) -> tuple[float, float]:
    """The percentile bootstrap interval of `statistic`."""
    from scipy import stats

    values = finite_values("sample", sample, least=2)
    z_score(level)  # This checks the level.
    resamples = whole("resamples", resamples, 2, 10**7)
    seed = whole("seed", seed, 0, MAX_SEED)
    found = stats.bootstrap(
        (values,),
        statistic,
        n_resamples=resamples,
        batch=max(1, 10**6 // len(values)),
        confidence_level=level,
        method="percentile",
        rng=np.random.default_rng(seed),
    ).confidence_interval
    return float(found.low), float(found.high)


def hoeffding_radius(n: int, delta: float) -> float:
    """The h for which P(μ ≥ mean + h) ≤ delta, for any n independent draws from [0, 1]."""
    if number("delta", delta, 0, 1) == 0:
        raise ValueError("delta must be above 0")
    n = whole("n", n, 1, MAX_TRIALS)
    return sqrt(log(1 / delta) / (2 * n))


def finite_values(name: str, values: ArrayLike, *, least: int) -> Floats:
    """`values` as a flat array of at least `least` finite numbers."""
    array = np.array(values, dtype=float)
    if array.ndim != 1 or len(array) < least or not np.isfinite(array).all():
        raise ValueError(f"{name} must be a flat list of at least {least} finite number(s)")
    return array


def _share(successes: ArrayLike, n: int) -> Floats:
    counts = np.asarray(successes)
    n = whole("n", n, 1, MAX_TRIALS)
    if not np.all((counts >= 0) & (counts <= n) & (counts % 1 == 0)):
        raise ValueError(f"successes must be whole numbers from 0 to n = {n:,}, not {counts}")
    return counts / n
