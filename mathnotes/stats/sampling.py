"""The same measurement, made again and again."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mathnotes.arguments import MAX_SEED, whole
from mathnotes.estimate import Estimate
from mathnotes.kernels.compiler import compiled
from mathnotes.kernels.streams import Streams, below, new_streams
from mathnotes.kernels.threads import in_parallel, split
from mathnotes.kernels.types import Floats
from mathnotes.stats.intervals import finite_values, z_score


@dataclass(frozen=True, eq=False, repr=False)
class Batches:
    """Each batch's `means` and standard `errors`, and the population's mean, `truth`."""

    means: Floats
    errors: Floats
    truth: float

    def intervals(self, level: float = 0.95) -> tuple[Floats, Floats]:
        """Each batch's usual interval: its mean, plus and minus z standard errors."""
        half = z_score(level) * self.errors
        return self.means - half, self.means + half

    def covers(self, level: float = 0.95) -> NDArray[np.bool_]:
        """Whether each interval holds the truth."""
        low, high = self.intervals(level)
        return (low <= self.truth) & (self.truth <= high)

    def spread(self) -> Estimate:
        """The standard deviation of the means about the truth."""
        variance = Estimate.of((self.means - self.truth) ** 2)
        deviation = variance.mean**0.5
        if not variance.mean:
            return Estimate(deviation, 0.0)
        return Estimate(deviation, variance.se / (2 * deviation))  # The error is by the delta method.


def sample_batches(population: ArrayLike, *, n: int, batches: int, seed: int = 0) -> Batches:
    """Draw `batches` samples of n values each, with replacement, from `population`."""
    values = finite_values("population", population, least=1)
    n = whole("n", n, 1, 10**8)
    batches = whole("batches", batches, 1, 10**7)
    seed = whole("seed", seed, 0, MAX_SEED)
    truth = float(values.mean())
    sums, squares = np.zeros((2, batches))
    centred = values - truth  # so that the sums of squares do not cancel

    def work(piece: slice) -> Iterator[int]:
        streams = new_streams(seed, piece.start, piece.stop - piece.start)
        compiled(_add_up)(centred, n, streams, sums[piece], squares[piece])
        yield n

    in_parallel(work, split(batches, most=10**7 // n, steps=n * batches))
    if n > 1:
        variances = np.maximum(squares - sums**2 / n, 0) / (n - 1)
    else:
        variances = np.full(batches, np.nan)
    return Batches(means=truth + sums / n, errors=np.sqrt(variances / n), truth=truth)


def _add_up(values: Floats, n: int, streams: Streams, sums: Floats, squares: Floats) -> None:
    """For each batch, draw n of the `values`, and store their sum and the sum of their squares."""
    for batch in range(len(sums)):
        total = square = 0.0
        for _ in range(n):
            value = values[below(streams, batch, len(values))]
            total += value
            square += value * value
        sums[batch], squares[batch] = total, square
