"""The bandit kernel: a block of runs that take each step together, one to a vector lane.

`records` describes the memory that it works on. Many loops select a value instead of branching, which
lets the compiler vectorise them.
"""

import functools
from collections.abc import Callable

import numpy as np
from numpy import int32, uint32
from numpy.typing import NDArray

from mathnotes.bandits.records import LANES, VECTOR, ArmRecord, ArmRecords, RunsRecord
from mathnotes.kernels.compiler import optimised_alone
from mathnotes.kernels.fingerprint import slot
from mathnotes.kernels.streams import Streams, below, threshold, ticket
from mathnotes.kernels.types import Floats, Integer, RecordArray, ToFloat

GROUP = 4  # arms to a pass over the runs
UNDECIDED = int32(
    -1
)  # as a choice: none is waiting to be recorded, because arms are tied or it was recorded early

Parameters = tuple[float, ...]
"""A policy's numbers, such as UCB's c."""
Choose = Callable[[ArmRecords, RunsRecord, int, int, Parameters, float], bool]
"""Records the last pull, and picks each run's next arm or leaves a tie UNDECIDED. False if a score was NaN."""
Prepare = Callable[[ArmRecords, RunsRecord, int, int, Parameters], None]
"""Does a policy's work on all the arms before they are scored."""
Score = Callable[[ArmRecord, int, int, Parameters], float]
"""An arm's score in one lane at step t. The arm with the highest is pulled."""
Learn = Callable[[ArmRecord, int, float, Parameters], None]
"""Updates what a policy remembers of an arm, in one lane, after a reward."""

# The batch fills these slots.
count: Callable[[ArmRecords], int] = slot()  # the number of arms
width: Callable[[int], int] = slot()  # how many of the remaining runs a block takes

# The arms fill these.
draw: Callable[[Streams, int], float] = slot()
reward: Callable[[float, float, float], float] = slot()

# The policy fills these.
real: ToFloat = slot()
choose: Choose = slot()
prepare: Prepare = slot()
score: Score = slot()
learn: Learn = slot()
in_groups: bool = slot()  # for a short score that is never NaN
tries_each_first: bool = slot()
explores: bool = slot()
exploration: Callable[..., float] = slot()


def advance(
    blocks: RecordArray[ArmRecords],
    state: RecordArray[RunsRecord],
    lanes: int,
    steps: tuple[int, int],
    parameters: Parameters,
    scale: float,
    times: NDArray[np.int64],
    regrets: Floats,
    first: int,
) -> bool:
    """Take the `steps` in `lanes` runs, adding up the regret at `times` from column `first` on.

    Returns False, at once, if a score was NaN.
    """
    for i in range(len(blocks)):
        used = width(lanes - i * LANES)
        columns = regrets[:, first + i * LANES :]
        if not advance_block(blocks[i], state[i], used, steps, parameters, scale, times, columns):
            return False
    return True


def advance_block(
    arms: ArmRecords,
    runs: RunsRecord,
    lanes: int,
    steps: tuple[int, int],
    parameters: Parameters,
    scale: float,
    times: NDArray[np.int64],
    regrets: Floats,
) -> bool:
    """One step of every run goes as follows.

    1. `choose` records the pull of the step before, while it passes over the arms to score them.
    2. `decide` settles ties, and draws the luck of this pull.
    3. This pull normally waits for the next `choose`. If none comes, or the regret is needed now, `record` takes it.
    """
    checkpoint = 0
    for t in range(steps[0], steps[1] + 1):
        if t <= opening(arms):
            for lane in range(lanes):
                runs.choice[lane] = t - 1
        elif not choose(arms, runs, lanes, t, parameters, scale):
            return False
        decide(arms, runs, lanes, t, parameters)
        is_checkpoint = checkpoint < len(times) and t == times[checkpoint]
        if is_checkpoint or t <= opening(arms) or t == steps[1]:
            record(arms, runs, lanes, parameters, scale)
        if is_checkpoint:
            add_regret(arms, runs, min(lanes, regrets.shape[1]), regrets[checkpoint])
            checkpoint += 1
    return True


def opening(arms: ArmRecords) -> int:
    """The steps in which the arms are pulled in turn, before the policy has a say."""
    return count(arms) if tries_each_first else 0


def decide(arms: ArmRecords, runs: RunsRecord, lanes: int, t: int, parameters: Parameters) -> None:
    """Explore where the policy does, draw the luck of the pull, and draw lots where arms are tied."""
    chance = threshold(exploration(t, *parameters) if explores and t > opening(arms) else 0.0)
    signs = int32(0)  # It turns negative if any run is UNDECIDED.
    for lane in range(lanes):
        choice = runs.choice[lane]
        if explores:
            at_random = below(runs.streams, lane, count(arms))
            choice = at_random if ticket(runs.streams, lane) < chance else choice
        runs.choice[lane], runs.luck[lane] = choice, draw(runs.streams, lane)
        signs = int32(signs | choice)
    for lane in range(lanes if signs < 0 else 0):
        if runs.choice[lane] == UNDECIDED:
            tied = 0
            for arm in range(len(arms)):
                if score(arms[uint32(arm)], lane, t, parameters) == runs.best[lane]:
                    tied += 1
                    if below(runs.streams, lane, tied) == 0:
                        runs.choice[lane] = arm


def in_one_pass(
    arms: ArmRecords, runs: RunsRecord, lanes: int, t: int, parameters: Parameters, scale: float
) -> bool:
    """For a few arms and a short score: the loop over arms is unrolled, and the best stays in registers."""
    for lane in range(lanes):
        pulled, luck, best, choice = runs.choice[lane], runs.luck[lane], real(-np.inf), UNDECIDED
        for arm in range(count(arms)):
            add_pulls(arms[arm], lane, int32(pulled == arm), reward(arms[arm].payoffs[lane], luck, scale))
            best, choice = keep_best(best, choice, score(arms[arm], lane, t, parameters), arm)
        runs.best[lane], runs.choice[lane] = best, choice
    return True


@optimised_alone
def arm_by_arm(
    arms: ArmRecords, runs: RunsRecord, lanes: int, t: int, parameters: Parameters, scale: float
) -> bool:
    """For any arms and any score: one pass over the runs for each arm, or for each group of arms."""
    record(arms, runs, lanes, parameters, scale)
    prepare(arms, runs, lanes, t, parameters)
    for lane in range(lanes):
        runs.best[lane] = -np.inf
    invalid = int32(0)
    grouped = len(arms) - len(arms) % GROUP if in_groups else 0
    for arm in range(0, grouped, GROUP):
        compare(arms, runs, lanes, t, parameters, arm, GROUP)
    for arm in range(grouped, len(arms)):
        invalid |= compare(arms, runs, lanes, t, parameters, arm, 1)
    return invalid == 0


def compare(
    arms: ArmRecords, runs: RunsRecord, lanes: int, t: int, parameters: Parameters, first: int, size: int
) -> int32:
    """Compare `size` arms with the best so far. Not zero if a score was NaN."""
    invalid = int32(0)
    for lane in range(lanes):
        best, choice = runs.best[lane], runs.choice[lane]
        for i in range(size):
            value = score(arms[uint32(first + i)], lane, t, parameters)
            invalid = int32(invalid | int32(value != value))
            best, choice = keep_best(best, choice, value, first + i)
        runs.best[lane], runs.choice[lane] = best, choice
    return invalid


def keep_best(best: float, choice: int32, value: float, arm: int) -> tuple[float, int32]:
    """The best score and its arm, once `arm` has scored `value`. A tie makes the choice UNDECIDED."""
    otherwise = int32(choice | -int32(value == best))  # UNDECIDED has every bit set
    kept = best + real(0)  # storing `best` itself becomes a masked store, which is very slow on AMD
    return value if value > best else kept, int32(arm) if value > best else otherwise


def record(arms: ArmRecords, runs: RunsRecord, lanes: int, parameters: Parameters, scale: float) -> None:
    """Pay each run for the arm that it chose, unless that is already done."""
    for lane in range(lanes if runs.choice[0] != UNDECIDED else 0):
        arm = arms[uint32(runs.choice[lane])]
        pay = reward(arm.payoffs[lane], runs.luck[lane], scale)
        add_pulls(arm, lane, int32(1), pay)
        learn(arm, lane, pay, parameters)
        runs.pay[lane], runs.last[lane], runs.choice[lane] = pay, runs.choice[lane], UNDECIDED


def add_pulls(arm: ArmRecord, lane: int, pulls: Integer, pay: float) -> None:
    """Count `pulls`, which is 0 or 1, so that a caller can visit every arm without a branch."""
    arm.counts[lane] += pulls
    arm.totals[lane] += pulls * pay
    arm.means[lane] = real(arm.totals[lane]) / real(arm.counts[lane])


def add_regret(arms: ArmRecords, runs: RunsRecord, lanes: int, regrets: Floats) -> None:
    """`lost` corrects for the pulls that were made while the arms had other gaps."""
    for lane in range(lanes):
        regrets[lane] = runs.lost[lane]
    for arm in range(len(arms)):
        for lane in range(lanes):
            regrets[lane] += arms[arm].counts[lane] * arms[arm].gaps[lane]


def up_to_a_block(lanes: int) -> int:
    """`lanes` is whole vectors already. Rounding it tells the compiler so, which spares each loop a remainder."""
    return min(lanes, LANES) & -VECTOR


@functools.cache
def always(number: int) -> Callable[[object], int]:
    """A filling for `count` or `width` that the compiler sees as a constant."""
    return lambda _: number
