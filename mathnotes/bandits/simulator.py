"""Runs of a policy, cut into blocks and spread over the cores."""

import itertools
from collections.abc import Iterable, Iterator, Sized

import numpy as np
from numpy.typing import NDArray

from mathnotes.arguments import MAX_SEED, whole, within_memory
from mathnotes.bandits.arms import Arms
from mathnotes.bandits.batch import Batch
from mathnotes.bandits.policies import Policy
from mathnotes.bandits.records import LANES, VECTOR
from mathnotes.bandits.result import Result, Trace
from mathnotes.kernels.threads import Progress, in_parallel, round_up, split

MAX_HORIZON = 10**9  # counts are int32
MAX_RUNS = 10**7
MAX_CHECKPOINTS = 10**7
FEW_RUNS = 4  # up to here, runs of a long horizon go one at a time
LONG_HORIZON = 100_000
VISITS_PER_CALL = 50_000  # Runs with fewer arm visits share a call of the kernel with other blocks.
MAX_BLOCKS_PER_CALL = 64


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

    regrets = np.zeros((len(times), runs))
    early_regrets = np.empty(runs)
    pulls, late_pulls = np.empty((2, len(arms), runs), np.int32)

    if runs <= FEW_RUNS and horizon > LONG_HORIZON:
        vector = 1
        runs_per_batch = 1
    else:
        vector = VECTOR
        runs_per_batch = _blocks_per_call(arms, horizon) * LANES

    def play(piece: slice) -> Iterator[int]:
        count = piece.stop - piece.start
        lanes = round_up(count, vector)
        batch = Batch(arms, policy, seed=seed, first=piece.start, lanes=lanes, times=times, regrets=regrets)
        for steps in batch.advance_to(horizon // 2):
            yield steps * count
        early_pulls = batch.field("counts")[:, :count].copy()
        early_regrets[piece] = batch.regret()[:count]
        for steps in batch.advance_to(horizon):
            yield steps * count
        pulls[:, piece] = batch.field("counts")[:, :count]
        late_pulls[:, piece] = pulls[:, piece] - early_pulls

    pieces = split(runs, most=runs_per_batch, steps=runs * horizon, multiple=vector)
    in_parallel(play, pieces, progress)
    return Result(
        arms=arms,
        times=times,
        regrets=regrets.T,
        pulls=pulls.T,
        late_pulls=late_pulls.T,
        late_regrets=regrets[-1] - early_regrets,
    )


def _blocks_per_call(arms: Arms, horizon: int) -> int:
    blocks = VISITS_PER_CALL // (horizon * len(arms))
    return min(max(1, blocks), MAX_BLOCKS_PER_CALL)


def result_size(arms: Arms, runs: int, checkpoints: int) -> int:
    """The bytes in a Result."""
    return 8 * runs * (checkpoints + len(arms) + 1)


def trace(arms: Arms, policy: Policy, *, times: Iterable[int], seed: int = 0) -> Trace:
    """Follow the first run of `simulate` with this seed. No time may come before each arm's first pull."""
    _check(arms, policy)
    steps = _steps("time", times, len(arms), MAX_HORIZON)
    within_memory(12 * len(steps) * len(arms), "times")
    seed = whole("seed", seed, 0, MAX_SEED)
    batch = Batch(arms, policy, seed=seed, first=0, lanes=VECTOR)
    counts = np.empty((len(steps), len(arms)), np.int32)
    totals = np.empty((len(steps), len(arms)))
    for row, t in enumerate(steps.tolist()):
        for _ in batch.advance_to(t):
            pass
        counts[row] = batch.field("counts")[:, 0]
        totals[row] = batch.field("totals")[:, 0]
    return Trace(steps, counts, totals / np.maximum(counts, 1))


def _check(arms: Arms, policy: Policy) -> None:
    if not isinstance(arms, Arms):
        raise TypeError(f"arms must be Bernoulli([...]) or Gaussian([...]), not {arms!r}")
    if not isinstance(policy, Policy):
        raise TypeError(f"policy must be one such as UCB(c=0.5) or IndexPolicy(function), not {policy!r}")


def _times(checkpoints: Iterable[int] | None, horizon: int) -> NDArray[np.int64]:
    """The steps at which regret is kept, which end with the horizon."""
    if checkpoints is None:
        count = min(horizon, 100)
        return np.arange(1, count + 1) * horizon // count
    return np.union1d(_steps("checkpoint", checkpoints, 1, horizon), [horizon])


def _steps(name: str, steps: Iterable[int], low: int, high: int) -> NDArray[np.int64]:
    """The `steps` checked, sorted and without repeats."""
    if not isinstance(steps, Sized):
        steps = list(itertools.islice(steps, MAX_CHECKPOINTS + 1))  # An iterator may be endless.
    if len(steps) > MAX_CHECKPOINTS:
        raise ValueError(f"there are over {MAX_CHECKPOINTS:,} {name}s; use fewer")
    checked = [whole(f"each {name}", t, low, high) for t in steps]
    return np.unique(np.array(checked, np.int64))
