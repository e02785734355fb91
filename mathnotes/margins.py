"""How far the truth may lie from what a sample shows, below and above, at one risk for every sample size."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from mathnotes.arguments import number

Floats = NDArray[np.float64]

RISK = 0.0013498980316301  # The chance that a normal draw is over three standard deviations above its mean.
ROUNDING = 1e-14  # Samples that differ by no more than this share of their size count as equal.
FEW = 10  # Up to this many samples may all be equal by luck, as tosses of a coin may.


class Margins(NamedTuple):
    """How far below and above a measured value the truth may lie."""

    below: float
    above: float


class Measured(NamedTuple):
    """A statistic of a sample, with its standard error and its margins."""

    value: float
    se: float
    margins: Margins


def of_mean(samples: ArrayLike) -> Measured:
    """The widest of Student's t, Hall's (1992) correction of it for skew, and for two values the binomial."""
    given = np.asarray(samples)
    values = _flat(given)
    low = float(values.min())
    high = float(values.max())
    is_integral = given.dtype.kind in "biu"
    if is_integral and low >= 0 and high <= 1:
        return of_share(values)
    mean = min(max(float(values.mean()), low), high)  # Rounding can put the mean outside the samples.
    if len(values) == 1 or not math.isfinite(mean):
        return Measured(mean, math.nan, Margins(math.nan, math.nan))

    is_constant = high - low <= ROUNDING * abs(mean)
    if is_constant:
        se = 0.0
        margin = _margin_of_equal_samples(len(values))
        candidates = [Margins(margin, margin)]
    else:
        se, candidates = _student_and_hall(values, mean, span=high - low)

    # Samples with just two values also get the binomial's margin. If they are all 0 or all 1, it is the only one.
    if {low, high} <= {0, 1}:
        binomial = _two_valued(values, 0, 1)
    elif is_constant:
        binomial = None
    else:
        binomial = _two_valued(values, low, high)
    if binomial is not None:
        if se:
            candidates.append(binomial)
        else:
            candidates = [binomial]

    precision = _storage_precision(mean, given.dtype)
    below = max(*(each.below for each in candidates), precision)
    above = max(*(each.above for each in candidates), precision)
    return Measured(mean, se, Margins(below, above))


def agreeing(samples: ArrayLike) -> int:
    """How many samples there are if they are all one value, and otherwise 0."""
    values = _flat(samples)
    if np.ptp(values) <= ROUNDING * abs(values[0]):
        return len(values)
    return 0


def of_share(outcomes: ArrayLike) -> Measured:
    """The margins are Clopper and Pearson's exact limits, and the error is Agresti and Coull's."""
    if not np.isin(outcomes, (0, 1)).all():
        raise ValueError("outcomes must be true or false; compare first, or take a mean with Estimate.of")
    values = _flat(outcomes)
    n = len(values)
    hits = int(values.sum())
    adjusted = (hits + 2) / (n + 4)
    se = math.sqrt(adjusted * (1 - adjusted) / (n + 4))
    return Measured(hits / n, se, _clopper_pearson(hits, n))


def of_quantile(samples: ArrayLike, q: float) -> Measured:
    """The limits are order statistics, so they hold for any distribution. The error is the bootstrap's."""
    values = np.sort(_flat(samples))
    q = number("q", q, 0, 1)
    value = float(np.quantile(values, q))

    n = len(values)
    chance_truth_is_under = special.bdtr(np.arange(n), n, q)  # There is one for each sorted value.
    limits = np.concatenate([[-np.inf], values, [np.inf]])
    low = float(limits[(chance_truth_is_under <= RISK).sum()])
    high = float(limits[(chance_truth_is_under < 1 - RISK).sum() + 1])
    margins = Margins(max(value - low, 0.0), max(high - value, 0.0))
    return Measured(value, _quantile_error(values, q, value), margins)


def of_sd(samples: ArrayLike) -> Measured:
    """The wider of the normal theory's limits and those of the mean squared deviation."""
    values = _flat(samples)
    n = len(values)
    mean = of_mean(values)
    if n < 2:
        return Measured(math.nan, math.nan, Margins(0.0, 0.0))
    if not mean.se > 0:
        return Measured(0.0, 0.0, Margins(0.0, _margin_of_equal_samples(n)))
    sd = mean.se * math.sqrt(n)

    # From here on, variances and limits are relative to the sample's own, which is therefore 1.
    variance = of_mean(((values - mean.value) / sd) ** 2 * n / (n - 1))
    normal_low, normal_high = (n - 1) / special.chdtri(n - 1, [RISK, 1 - RISK])
    lowest_variance = min(normal_low, 1 - variance.margins.below)
    highest_variance = max(normal_high, 1 + variance.margins.above)
    low = math.sqrt(max(lowest_variance, 0))
    high = math.sqrt(highest_variance)
    variance_se = variance.se or math.sqrt(2 / (n - 1))
    return Measured(sd, sd * variance_se / 2, Margins(sd * (1 - low), sd * (high - 1)))


def _flat(samples: ArrayLike) -> Floats:
    values = np.asarray(samples, dtype=float)
    if values.ndim != 1 or not values.size:
        raise ValueError(f"samples must be a flat, non-empty list, not of shape {values.shape}")
    return values


def _margin_of_equal_samples(n: int) -> float:
    """Many equal samples are taken to be exact, while a few of them prove nothing."""
    if n > FEW:
        return 0.0
    return math.inf


def _student_and_hall(values: Floats, mean: float, span: float) -> tuple[float, list[Margins]]:
    """The mean's standard error, and its margins by Student's t and by Hall's correction."""
    n = len(values)
    scaled = (values - mean) / span  # Scaling keeps the powers below from overflowing or vanishing.
    squares = scaled * scaled
    spread = math.sqrt(squares.sum() / (n - 1))
    se = span * spread / math.sqrt(n)
    t = float(special.stdtrit(n - 1, 1 - RISK))
    skew = float((squares * scaled).mean() / squares.mean() ** 1.5) / math.sqrt(n)
    student = Margins(t * se, t * se)
    hall = Margins(se * _hall(t, skew), -se * _hall(-t, skew))
    return se, [student, hall]


def _hall(t: float, skew: float) -> float:
    """The inverse of t + skew t²/3 + skew² t³/27 + skew/6, in a form that holds at a skew of 0."""
    root = math.cbrt(1 + skew * (t - skew / 6))
    return 3 * (t - skew / 6) / (1 + root + root * root)


def _two_valued(values: Floats, low: float, high: float) -> Margins | None:
    """The binomial margins of the mean, or None unless every value is either `low` or `high`."""
    hits = int((values == high).sum())
    misses = int((values == low).sum())
    if hits + misses != len(values):
        return None
    share = _clopper_pearson(hits, len(values))
    return Margins(share.below * (high - low), share.above * (high - low))


def _clopper_pearson(hits: int, n: int) -> Margins:
    low = 0.0
    if hits:
        low = special.betaincinv(hits, n - hits + 1, RISK)
    high = 1.0
    if hits < n:
        high = special.betaincinv(hits + 1, n - hits, 1 - RISK)
    share = hits / n
    return Margins(float(share - low), float(high - share))


def _storage_precision(mean: float, dtype: np.dtype) -> float:
    """How far the mean may be off only because the samples were stored as short floats."""
    if dtype not in (np.float32, np.float16):
        return 0.0
    return abs(mean) * float(np.finfo(dtype).eps)


def _quantile_error(sorted_values: Floats, q: float, quantile: float) -> float:
    """The bootstrap's error without resampling: each value is weighted by its chance of being the quantile."""
    n = len(sorted_values)
    if n == 1:
        return math.nan
    rank = 1 + q * (n - 1)
    weights = np.diff(special.betainc(rank, n + 1 - rank, np.arange(n + 1) / n))
    return _root_mean_square(sorted_values - quantile, weights)


def _root_mean_square(values: Floats, weights: Floats) -> float:
    size = float(abs(values).max())
    if not size:
        return 0.0
    return size * math.sqrt((weights * (values / size) ** 2).sum())
