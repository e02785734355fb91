"""A measured value with its error, and what it takes for one to beat another."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mathnotes.numerals import number_text

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from mathnotes.margins import Measured

__all__ = ["Estimate"]

SIGMAS = 3
"""Standard errors by which a comparison must hold, on a large sample with no skew."""

ROUNDING = 1e-12
"""The share of two numbers' size within which their difference is only rounding."""


@dataclass(frozen=True)
class Estimate:
    """A `mean` and its standard error `se`.

    `a < b` is true only when b exceeds a by more than the margin of the difference, so `a < b` and
    `a > b` can both be false. The margin is about three standard errors. It follows the sample's size and
    skew, so that a false comparison passes about 0.13% of the time. Arithmetic and comparisons take
    their two sides to be independent; for two measures of the same runs, pass the per-run differences
    to `Estimate.of`.
    """

    mean: float
    se: float
    margins: tuple[float, float] | None = field(default=None, repr=False, compare=False)
    # If all the runs gave one value, this is how many there were. Otherwise it is 0.
    agreed: int = field(default=0, repr=False, compare=False)

    @classmethod
    def of(cls, samples: ArrayLike) -> Estimate:
        """The mean of independent samples, with standard error s/√n (NaN for a single sample)."""
        from mathnotes import margins  # It loads NumPy and SciPy, which are slow to import.

        return cls._from(margins.of_mean(samples), margins.agreeing(samples))

    @classmethod
    def share(cls, outcomes: ArrayLike) -> Estimate:
        """The share of true outcomes. The error is Agresti and Coull's, so 0 of 200 is not certainty."""
        from mathnotes import margins

        return cls._from(margins.of_share(outcomes))

    @classmethod
    def quantile(cls, samples: ArrayLike, q: float) -> Estimate:
        """The value below which a share q of the population lies. With q = 1, the maximum."""
        from mathnotes import margins

        return cls._from(margins.of_quantile(samples, q), margins.agreeing(samples))

    @classmethod
    def median(cls, samples: ArrayLike) -> Estimate:
        """The quantile at one half."""
        return cls.quantile(samples, 0.5)

    @classmethod
    def sd(cls, samples: ArrayLike) -> Estimate:
        """The standard deviation of the population."""
        from mathnotes import margins

        return cls._from(margins.of_sd(samples), margins.agreeing(samples))

    @classmethod
    def _from(cls, measured: Measured, agreed: int = 0) -> Estimate:
        below, above = measured.margins
        return cls(measured.value, measured.se, (below, above), agreed)

    @property
    def below(self) -> float:
        """How far under the mean the truth may lie."""
        if not self.margins:
            return SIGMAS * self.se
        return self.margins[0]

    @property
    def above(self) -> float:
        """How far over the mean the truth may lie."""
        if not self.margins:
            return SIGMAS * self.se
        return self.margins[1]

    @property
    def reach(self) -> float:
        """How far from 0 the truth may lie."""
        return max(self.mean + self.above, self.below - self.mean)

    def near(self, other: Estimate | float, *, within: float) -> bool:
        """Whether the difference, with its margin added, is at most `within`."""
        difference = self - other
        return exact_sum(within, -difference.reach) >= 0

    def __lt__(self, other: Estimate | float) -> bool:
        difference = other - self
        return difference.mean > difference.below

    def __gt__(self, other: Estimate | float) -> bool:
        return as_estimate(other) < self

    def __neg__(self) -> Estimate:
        return Estimate(-self.mean, self.se, (self.above, self.below), self.agreed)

    def __add__(self, other: Estimate | float) -> Estimate:
        # Adding margins in quadrature is Banerjee's rule for means, and Newcombe's for shares.
        other = as_estimate(other)
        mean = exact_sum(self.mean, other.mean)
        se = math.hypot(self.se, other.se)
        below = math.hypot(self.below, other.below)
        above = math.hypot(self.above, other.above)
        return Estimate(mean, se, (below, above), _fewest_agreeing(self, other))

    def __sub__(self, other: Estimate | float) -> Estimate:
        return self + -other

    def __rsub__(self, other: float) -> Estimate:
        return -self + other

    def __mul__(self, other: Estimate | float) -> Estimate:
        other = as_estimate(other)
        # Each factor's error is scaled by the other's mean. The joint term matters when both means are near 0.
        mine = self._times(other.mean)
        theirs = other._times(self.mean)
        jointly = _product(min(self.below, self.above), min(other.below, other.above))
        se = math.hypot(mine.se, theirs.se)
        below = math.hypot(mine.below, theirs.below, jointly)
        above = math.hypot(mine.above, theirs.above, jointly)
        return Estimate(mine.mean, se, (below, above), _fewest_agreeing(self, other))

    def __truediv__(self, other: Estimate | float) -> Estimate:
        other = as_estimate(other)
        ratio = self * other._inverse()
        return Estimate(self.mean / other.mean, ratio.se, ratio.margins, _fewest_agreeing(self, other))

    def __rtruediv__(self, other: float) -> Estimate:
        return as_estimate(other) / self

    __radd__ = __add__
    __rmul__ = __mul__

    def _times(self, factor: float) -> Estimate:
        signed = -self if factor < 0 else self
        size = abs(factor)
        below = _product(signed.below, size)
        above = _product(signed.above, size)
        return Estimate(self.mean * factor, self.se * size, (below, above))

    def _inverse(self) -> Estimate:
        """1 / self, whose margins are infinite if the truth may be 0."""
        low = self.mean - self.below
        high = self.mean + self.above
        inverse = 1 / self.mean
        se = self.se * abs(inverse) * abs(inverse)
        if low <= 0 <= high:
            return Estimate(inverse, se, (math.inf, math.inf))
        return Estimate(inverse, se, (inverse - 1 / high, 1 / low - inverse))

    def __format__(self, spec: str) -> str:
        """`mean ± se`, by default to the second significant digit of the error."""
        if spec:
            return f"{self.mean:{spec}} ± {self.se:{spec}}"
        if not math.isfinite(self.mean + self.se):
            return f"{self.mean:g} ± {self.se:g}"
        text = number_text(self.mean, self.se)
        if not self.se:
            return f"{text.value} ± 0"
        return f"{text.value} ± {text.error}"

    def __str__(self) -> str:
        return format(self)


def as_estimate(value: Estimate | float) -> Estimate:
    """An exact number is an estimate without error."""
    if isinstance(value, Estimate):
        return value
    return Estimate(float(value), 0.0)


def exact_sum(a: float, b: float) -> float:
    """a + b, or 0 where nothing but rounding is left of it."""
    total = a + b
    if isinstance(total, float) and abs(total) < ROUNDING * min(abs(a), abs(b)):
        return 0.0
    return total


def _fewest_agreeing(a: Estimate, b: Estimate) -> int:
    counts = [each.agreed for each in (a, b) if each.agreed]
    return min(counts, default=0)


def _product(a: float, b: float) -> float:
    """a × b, except that 0 times an infinite margin is 0 rather than NaN."""
    if not a or not b:
        return 0.0
    return a * b
