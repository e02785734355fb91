"""What a simulation measured."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mathnotes.bandits.arms import Arms
from mathnotes.estimate import Estimate


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The runs of one policy.

    `regrets` is (runs, checkpoints), at the steps in `times`. `pulls` and `late_pulls` are (runs, arms):
    the pulls of each arm over the whole run and over its second half. `late_regrets` is each run's regret
    in its second half.
    """

    arms: Arms
    times: NDArray[np.int64]
    regrets: NDArray[np.float64]
    pulls: NDArray[np.int32]
    late_pulls: NDArray[np.int32]
    late_regrets: NDArray[np.float64]

    def __repr__(self) -> str:
        return f"<Result of {len(self.pulls):,} runs of {self.horizon:,} pulls: regret {self.regret()}>"

    @property
    def horizon(self) -> int:
        """The pulls in each run."""
        return int(self.times[-1])

    def per_run(self, t: int | None = None) -> NDArray[np.float64]:
        """Each run's regret at checkpoint `t`, by default the horizon."""
        if t is None:
            return self.regrets[:, -1]
        if t not in self.times:
            raise ValueError(f"t={t} is not a checkpoint; pass checkpoints=[{t}] to simulate")
        return self.regrets[:, np.searchsorted(self.times, t)]

    def regret(self, t: int | None = None) -> Estimate:
        """The mean regret at checkpoint `t`, by default the horizon."""
        return Estimate.of(self.per_run(t))

    def curve(self) -> list[Estimate]:
        """The mean regret at each of `times`."""
        return [Estimate.of(column) for column in self.regrets.T]

    def slope(self) -> Estimate:
        """The regret a pull over the second half."""
        return Estimate.of(self.late_regrets / self.late_pulls[0].sum())

    def shares(self) -> list[Estimate]:
        """Each arm's share of the pulls over the whole run."""
        return _shares(self.pulls)

    def late_shares(self) -> list[Estimate]:
        """Each arm's share of the pulls over the second half."""
        return _shares(self.late_pulls)


def _shares(pulls: NDArray[np.int32]) -> list[Estimate]:
    return [Estimate.of(column / pulls[0].sum()) for column in pulls.T]


@dataclass(frozen=True, eq=False)
class Trace:
    """One run from the inside: each arm's `counts` and observed `means`, as (times, arms), at `times`."""

    times: NDArray[np.int64]
    counts: NDArray[np.int32]
    means: NDArray[np.float64]
