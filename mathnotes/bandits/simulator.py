"""Runs of a policy, cut into blocks and spread over the cores."""

import itertools
from collections.abc import Iterable, Iterator, Sized

import numpy as np
from numpy.typing import NDArray

from mathnotes.arguments import MAX_SEED, whole, within_memory
from mathnotes.bandits.arms import Arms
from mathnotes.bandits.batch import Batch
from mathnotes.bandits.block import LANES, VECTOR
from mathnotes.bandits.policies import Policy
from mathnotes.bandits.result import Result, Trace
from mathnotes.kernels.threads import Progress, in_parallel, split

MAX_HORIZON = 10**9  # counts are int32
MAX_RUNS = MAX_CHECKPOINTS = 10**7
FEW_RUNS = 4  # up to here, runs of a long horizon go one at a time


def simulate(
    arms: Arms,
    policy: Policy,
    *,
    horizon: int,
    runs: int,
    seed: int = 0,
    checkpoints: Iterable[int] | None = None,
    progress: Progress | None = None,
) -> Result:
    """Play `runs` independent runs of `horizon` pulls (at most 10^9), on all cores.

    Regret is kept at the `checkpoints` and the horizon; by default at 100 even steps. Run i depends on
    the seed and i alone. `progress` is called with each batch of pulls done. A result that would take
    over 2 GB is refused.
    """
    _check(arms, policy)
    horizon = whole("horizon", horizon, 1, MAX_HORIZON)
    runs = whole("runs", runs, 1, MAX_RUNS)
    seed = whole("seed", seed, 0, MAX_SEED)
    times = _times(checkpoints, horizon)
    within_memory(result_size(arms, runs, len(times)), "runs or checkpoints")
    regrets, early_regrets = np.zeros((len(times), runs)), np.empty(runs)
    pulls, late_pulls = np.empty((2, len(arms), runs), np.int32)
    blocks = min(max(1, 50_000 // (horizon * len(arms))), 64)  # short runs share the cost of a call
    most, multiple = (1, 1) if runs <= FEW_RUNS and horizon > 100_000 else (blocks * LANES, VECTOR)

    def play(piece: slice) -> Iterator[int]:
        count = piece.stop - piece.start
        batch = Batch(arms, policy, seed, piece.start, -(-count // multiple) * multiple, times, regrets)
        yield from (steps * count for steps in batch.advance_to(horizon // 2))
        late_pulls[:, piece], early_regrets[piece] = batch.field("counts")[:, :count], batch.regret()[:count]
        yield from (steps * count for steps in batch.advance_to(horizon))
        pulls[:, piece] = batch.field("counts")[:, :count]

    in_parallel(play, split(runs, most=most, steps=runs * horizon, multiple=multiple), progress)
    np.subtract(pulls, late_pulls, out=late_pulls)
    return Result(arms, times, regrets.T, pulls.T, late_pulls.T, regrets[-1] - early_regrets)


def result_size(arms: Arms, runs: int, checkpoints: int) -> int:
    """The bytes in a Result."""
    return 8 * runs * (checkpoints + len(arms) + 1)


def trace(arms: Arms, policy: Policy, *, times: Iterable[int], seed: int = 0) -> Trace:
    """Follow the first run of `simulate` with this seed. No time may come before each arm's first pull."""
    _check(arms, policy)
    steps = _steps("time", times, len(arms), MAX_HORIZON)
    within_memory(12 * len(steps) * len(arms), "times")
    batch = Batch(arms, policy, whole("seed", seed, 0, MAX_SEED), 0, VECTOR)
    counts, totals = np.empty((len(steps), len(arms)), np.int32), np.empty((len(steps), len(arms)))
    for row, t in enumerate(steps.tolist()):
        list(batch.advance_to(t))
        counts[row], totals[row] = batch.field("counts")[:, 0], batch.field("totals")[:, 0]
    return Trace(steps, counts, totals / counts)


def _check(arms: Arms, policy: Policy) -> None:
    if not isinstance(arms, Arms):
        raise TypeError(f"arms must be Bernoulli([...]) or Gaussian([...]), not {arms!r}")
    if not isinstance(policy, Policy):
        raise TypeError(f"policy must be one such as UCB(c=0.5) or IndexPolicy(function), not {policy!r}")


def _times(checkpoints: Iterable[int] | None, horizon: int) -> NDArray[np.int64]:
    if checkpoints is None:
        count = min(horizon, 100)
        return np.arange(1, count + 1) * horizon // count
    return np.union1d(_steps("checkpoint", checkpoints, 1, horizon), [horizon])


def _steps(name: str, steps: Iterable[int], low: int, high: int) -> NDArray[np.int64]:
    listed = steps if isinstance(steps, Sized) else list(itertools.islice(steps, MAX_CHECKPOINTS + 1))
    if len(listed) > MAX_CHECKPOINTS:
        raise ValueError(f"there are over {MAX_CHECKPOINTS:,} {name}s; use fewer")
    return np.unique(np.array([whole(f"each {name}", t, low, high) for t in listed], np.int64))
