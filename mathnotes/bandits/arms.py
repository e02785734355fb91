"""What an arm pays."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from mathnotes.arguments import number, whole
from mathnotes.kernels.compiler import compiled
from mathnotes.kernels.fingerprint import Parts
from mathnotes.kernels.streams import Streams, normal, threshold, ticket
from mathnotes.kernels.types import Floats

MAX_ARMS = 10_000


class Arms:
    """A set of 1 to 10,000 arms, with their true `means` and their `gaps` to the best mean."""

    real: type  # the float type in which the built-in policies compute
    luck: type  # the type in which a pull's luck is drawn
    total: type  # the type in which pulls and rewards add up without loss
    parts: Parts  # `draw` makes one pull's luck; `reward` turns it into pay
    scale = 1.0

    def __init__(self, means: Iterable[float], low: float, high: float) -> None:
        if isinstance(means, str) or not isinstance(means, Iterable):
            raise ValueError(f"means must be a list of numbers, one for each arm, not {means!r}")
        checked = [number(f"means[{arm}]", mean, low, high) for arm, mean in enumerate(means)]
        self.means = np.array(checked)
        if not 1 <= len(self.means) <= MAX_ARMS:
            raise ValueError(f"a bandit needs from 1 to {MAX_ARMS:,} arms, not {len(self.means):,}")
        self.gaps = self.means.max() - self.means
        self.means.flags.writeable = False
        self.gaps.flags.writeable = False

    def __len__(self) -> int:
        return len(self.means)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.means.tolist()})"

    @property
    def _kind(self) -> "Arms":
        """The Bernoulli or Gaussian arms that these pay like."""
        return self

    def _phases(self, streams: Streams) -> dict[int, Floats]:
        """The true means, as (arms, runs) or (arms, 1), by the number of pulls after which they hold."""
        return {0: self.means[:, None]}

    def _payoffs(self, means: Floats) -> NDArray[np.number]:
        """The means in the form that `reward` takes."""
        return means

    def _divergence(self, mean: float, other: float) -> float:
        """The Kullback–Leibler divergence between two such arms."""
        raise NotImplementedError


def _success(payoff: int, luck: int, scale: float) -> np.int32:
    """A Bernoulli reward. `luck` is a ticket, and `payoff` is the highest ticket that wins."""
    return np.int32(np.int32(luck) <= payoff)


def _noisy(payoff: float, luck: float, scale: float) -> float:
    """A Gaussian reward. `luck` is a standard normal draw, and `payoff` is the mean."""
    return payoff + scale * luck


class Bernoulli(Arms):
    """Arms that pay 1 with the probabilities `means`, and otherwise 0."""

    real = np.float32
    total = np.int32
    luck = np.int32

    def __init__(self, means: Iterable[float]) -> None:
        super().__init__(means, 0, 1)
        self.parts = {"draw": ticket, "reward": _success}

    def _payoffs(self, means: Floats) -> NDArray[np.number]:
        # The threshold of certainty is 2^31, so one is taken off to fit an int32.
        return threshold(means).astype(np.int64) - 1

    def _divergence(self, mean: float, other: float) -> float:
        from scipy.special import rel_entr

        return float(rel_entr(mean, other) + rel_entr(1 - mean, 1 - other))


class Gaussian(Arms):
    """Arms that pay `means` plus normal noise with standard deviation `sd`."""

    real = np.float64
    total = np.float64
    luck = np.float32

    def __init__(self, means: Iterable[float], sd: float = 1.0) -> None:
        super().__init__(means, -1e9, 1e9)
        self.parts = {"draw": normal, "reward": _noisy}
        self.scale = number("sd", sd, 0, 1e9)

    def __repr__(self) -> str:
        return f"Gaussian({self.means.tolist()}, sd={self.scale})"

    def _divergence(self, mean: float, other: float) -> float:
        if self.scale == 0:
            return np.inf
        return (mean - other) ** 2 / (2 * self.scale**2)


class RandomGaussian(Gaussian):
    """Sutton and Barto's testbed: each run draws the means of its `count` arms from a standard normal.

    The arms of each run are numbered from its worst to its best.
    """

    def __init__(self, count: int = 10, sd: float = 1.0) -> None:
        count = whole("count", count, 1, MAX_ARMS)
        super().__init__([0] * count, sd)

    def __repr__(self) -> str:
        return f"RandomGaussian({len(self)}, sd={self.scale})"

    def _phases(self, streams: Streams) -> dict[int, Floats]:
        means = np.empty((len(self), streams.shape[1]))
        compiled(_draw_means)(means, streams)
        return {0: np.sort(means, axis=0)}


def _draw_means(means: Floats, streams: Streams) -> None:
    for arm in range(means.shape[0]):
        for lane in range(means.shape[1]):
            means[arm, lane] = normal(streams, lane)


class Changing(Arms):
    """The arms `before` for the first `at` pulls, and from then on `after`, with no word to the policy.

    Regret counts against whichever arm is the best at the time.
    """

    def __init__(self, before: Arms, after: Arms, *, at: int) -> None:
        if _all_but_means(before) != _all_but_means(after) or not isinstance(before, Bernoulli | Gaussian):
            raise ValueError(f"only the means may change, but {before!r} would become {after!r}")
        self.before = before
        self.after = after
        self.at = whole("at", at, 1, 10**9)
        self.means = before.means
        self.gaps = before.gaps
        self.parts = before.parts
        self.scale = before.scale
        self.real = before.real
        self.total = before.total
        self.luck = before.luck

    def __repr__(self) -> str:
        return f"Changing({self.before!r}, {self.after!r}, at={self.at})"

    @property
    def _kind(self) -> Arms:
        return self.before

    def _phases(self, streams: Streams) -> dict[int, Floats]:
        return {0: self.before._phases(streams)[0], self.at: self.after._phases(streams)[0]}

    def _payoffs(self, means: Floats) -> NDArray[np.number]:
        return self.before._payoffs(means)


def _all_but_means(arms: Arms) -> tuple[type, int, float]:
    """What must stay the same when arms change."""
    return type(arms), len(arms), getattr(arms, "scale", 0)
