"""Choosing among many arms whose scores are often tied, as those of Bernoulli arms are under UCB."""

import numpy as np
from numpy import int32, uint32

from mathnotes.bandits.block import GROUP, Parameters, Score, record
from mathnotes.bandits.records import ArmRecords, RunsRecord
from mathnotes.kernels.compiler import optimised_alone
from mathnotes.kernels.fingerprint import slot
from mathnotes.kernels.streams import below
from mathnotes.kernels.types import ToFloat

real: ToFloat = slot()
score: Score = slot()


@optimised_alone
def by_lot(
    arms: ArmRecords, runs: RunsRecord, lanes: int, t: int, parameters: Parameters, scale: float
) -> bool:
    """Find the best score, count in `weights` the arms so far that have it, and bisect for the one that is drawn."""
    record(arms, runs, lanes, parameters, scale)
    for lane in range(lanes):
        runs.best[lane], runs.spare[0, lane] = -np.inf, 0
    grouped = len(arms) - len(arms) % GROUP
    for arm in range(0, len(arms), GROUP):
        find_best(arms, runs, lanes, t, parameters, min(arm, len(arms) - GROUP))
    for arm in range(0, grouped, GROUP):
        count_ties(arms, runs, lanes, t, parameters, arm, GROUP)
    for arm in range(grouped, len(arms)):
        count_ties(arms, runs, lanes, t, parameters, arm, 1)
    # `spare[0]` holds the number of tied arms. It now becomes the rank of the one that is drawn.
    for lane in range(lanes):
        runs.spare[0, lane], runs.choice[lane] = below(runs.streams, lane, int32(runs.spare[0, lane])), 0
    size = len(arms)
    while size > 1:
        half = size >> 1
        for lane in range(lanes):
            is_later = arms[uint32(runs.choice[lane] + half - 1)].weights[lane] <= runs.spare[0, lane]
            runs.choice[lane] += half * is_later
        size -= half
    return True


def find_best(
    arms: ArmRecords, runs: RunsRecord, lanes: int, t: int, parameters: Parameters, first: int
) -> None:
    """Raise each run's `best` to the highest score in the group of arms that starts at `first`."""
    for lane in range(lanes):
        best = runs.best[lane]
        for i in range(GROUP):
            value = score(arms[uint32(first + i)], lane, t, parameters)
            best = best if best > value else value
        runs.best[lane] = best


def count_ties(
    arms: ArmRecords, runs: RunsRecord, lanes: int, t: int, parameters: Parameters, first: int, size: int
) -> None:
    """Continue, over `size` arms, the running count of those that have the best score."""
    for lane in range(lanes):
        tied, best = runs.spare[0, lane], runs.best[lane]
        for i in range(size):
            arm = arms[uint32(first + i)]
            tied = arm.weights[lane] = tied + (
                real(1) if score(arm, lane, t, parameters) == best else real(0)
            )
        runs.spare[0, lane] = tied
