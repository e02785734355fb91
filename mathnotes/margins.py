"""How far the truth may lie from what a sample shows, below and above, at one risk for every sample size.

Each function returns the value, its standard error, and the two margins.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from mathnotes.arguments import number

Measured = tuple[float, float, tuple[float, float]]

RISK = 0.0013498980316301  # that a normal draw falls over three standard deviations above its mean
ROUNDING = 1e-14  # of samples that differ only in their last bits
FEW = 10  # up to this many equal samples may be the luck of a coin


def of_mean(samples: ArrayLike) -> Measured:
    """The widest of Student's t, Hall's (1992) correction of it for skew, and for two values the binomial."""
    given = np.asarray(samples)
    values = _flat(given)
    n, low, high = len(values), float(values.min()), float(values.max())
    if given.dtype.kind in "biu" and low >= 0 and high <= 1:
        return of_share(values)
    mean = min(max(float(values.mean()), low), high)
    if n == 1 or not math.isfinite(mean):
        return mean, math.nan, (math.nan, math.nan)
    if high - low <= ROUNDING * abs(mean):
        se, candidates = 0.0, [(0.0, 0.0) if n > FEW else (math.inf, math.inf)]
    else:
        scaled = (values - mean) / (high - low)  # so that no power overflows or vanishes
        squares = scaled * scaled
        spread = math.sqrt(squares.sum() / (n - 1))
        se, t = (high - low) * spread / math.sqrt(n), float(special.stdtrit(n - 1, 1 - RISK))
        skew = float((squares * scaled).mean() / squares.mean() ** 1.5) / math.sqrt(n)
        candidates = [(t * se, t * se), (se * _hall(t, skew), -se * _hall(-t, skew))]
    if {low, high} <= {0, 1} or high - low > ROUNDING * abs(mean):
        low, high = (0, 1) if {low, high} <= {0, 1} else (low, high)
        if (hits := int((values == high).sum())) + (values == low).sum() == n:
            below, above = _binomial(hits, n)
            if not se:
                candidates = []
            candidates.append((below * (high - low), above * (high - low)))
    stored = abs(mean) * float(np.finfo(given.dtype).eps) if given.dtype in (np.float32, np.float16) else 0.0
    below, above = (max(*side, stored) for side in zip(*candidates, strict=True))
    return mean, se, (below, above)


def agreeing(samples: ArrayLike) -> int:
    """How many samples there are if they are all one value, and otherwise 0."""
    values = _flat(samples)
    if np.ptp(values) <= ROUNDING * abs(values[0]):
        return len(values)
    return 0


def of_share(outcomes: ArrayLike) -> Measured:
    """Clopper and Pearson's exact limits."""
    if not np.isin(outcomes, (0, 1)).all():
        raise ValueError("outcomes must be true or false; compare first, or take a mean with Estimate.of")
    values = _flat(outcomes)
    hits, n = int(values.sum()), len(values)
    adjusted = (hits + 2) / (n + 4)
    return hits / n, math.sqrt(adjusted * (1 - adjusted) / (n + 4)), _binomial(hits, n)


def of_quantile(samples: ArrayLike, q: float) -> Measured:
    """The limits are order statistics, so they hold for any distribution. The error is the bootstrap's."""
    values, q = np.sort(_flat(samples)), number("q", q, 0, 1)
    n, value = len(values), float(np.quantile(values, q))
    under = special.bdtr(np.arange(n), n, q)  # the chance that the truth is under each sorted value
    ends = np.concatenate([[-np.inf], values, [np.inf]])
    low, high = ends[(under <= RISK).sum()], ends[(under < 1 - RISK).sum() + 1]
    rank = 1 + q * (n - 1)
    weights = np.diff(special.betainc(rank, n + 1 - rank, np.arange(n + 1) / n))
    se = _root_mean_square(values - value, weights) if n > 1 else math.nan
    return value, se, (max(value - float(low), 0.0), max(float(high) - value, 0.0))


def of_sd(samples: ArrayLike) -> Measured:
    """The wider of the normal theory's limits and those of the mean squared deviation."""
    values = _flat(samples)
    n, (mean, error, _) = len(values), of_mean(values)
    if n < 2:
        return math.nan, math.nan, (0.0, 0.0)
    if not error > 0:
        above = 0.0 if n > FEW else math.inf
        return 0.0, 0.0, (0.0, above)
    sd = error * math.sqrt(n)
    _, se, (below, above) = of_mean(((values - mean) / sd) ** 2 * n / (n - 1))
    low, high = (n - 1) / special.chdtri(n - 1, [RISK, 1 - RISK])
    low, high = math.sqrt(max(min(low, 1 - below), 0)), math.sqrt(max(high, 1 + above))
    return sd, sd * (se or math.sqrt(2 / (n - 1))) / 2, (sd * (1 - low), sd * (high - 1))


def _flat(samples: ArrayLike) -> NDArray[np.float64]:
    values = np.asarray(samples, dtype=float)
    if values.ndim != 1 or not values.size:
        raise ValueError(f"samples must be a flat, non-empty list, not of shape {values.shape}")
    return values


def _hall(t: float, skew: float) -> float:
    """The inverse of t + skew t²/3 + skew² t³/27 + skew/6, in a form that holds at a skew of 0."""
    root = math.cbrt(1 + skew * (t - skew / 6))
    return 3 * (t - skew / 6) / (1 + root + root * root)


def _binomial(hits: int, n: int) -> tuple[float, float]:
    low = special.betaincinv(hits, n - hits + 1, RISK) if hits else 0
    high = special.betaincinv(hits + 1, n - hits, 1 - RISK) if hits < n else 1
    return float(hits / n - low), float(high - hits / n)


def _root_mean_square(values: NDArray[np.float64], weights: NDArray[np.float64]) -> float:
    size = float(abs(values).max())
    return size * math.sqrt((weights * (values / size) ** 2).sum()) if size else 0.0
