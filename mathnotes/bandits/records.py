"""The memory of a block of runs: a record for each arm, and one for the runs themselves.

Each field of a record holds one number for each run. The records have a fixed size, so the compiler
knows that no two fields overlap, and vectorises the loops over runs.
"""

import functools
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mathnotes.kernels.streams import Streams
from mathnotes.kernels.types import Floats, RecordArray

# A block is whole vectors, or the compiler halves the widest ones. A power of two would crowd the fields into a
# few sets of the processor's cache.
VECTOR = 16
LANES = 9 * VECTOR


class ArmRecord(Protocol):
    """What each run of a block knows of one arm."""

    gaps: Floats  # from the arm's true mean to the best one
    totals: NDArray[np.number]  # the sum of its rewards
    payoffs: NDArray[np.number]  # its true mean, in the form that `reward` takes
    counts: NDArray[np.number]  # its pulls
    means: NDArray[np.floating]  # totals / counts
    # The rest are for the policy's own use.
    memory: NDArray[np.floating]
    weights: NDArray[np.floating]
    budgets: NDArray[np.floating]


class RunsRecord(Protocol):
    """What each run of a block holds besides its arms."""

    lost: Floats  # a correction to the regret, for pulls made while the arms had other gaps
    pay: Floats  # the last reward
    luck: NDArray[np.number]  # the random part of the reward that is not yet recorded
    best: NDArray[np.floating]  # the highest score at this step
    choice: NDArray[np.int32]  # the arm whose pull is not yet recorded, or UNDECIDED
    last: NDArray[np.int32]  # the arm that gave `pay`
    spare: NDArray[np.floating]  # two rows for the policy's own use
    streams: Streams


ArmRecords = RecordArray[ArmRecord]


class Layout(NamedTuple):
    """The NumPy types of an `ArmRecord` and a `RunsRecord`."""

    arm: np.dtype[np.void]
    runs: np.dtype[np.void]


@functools.cache
def layout(real: type, total: type, luck: type) -> Layout:
    """The records for these number types, which `Arms` describes."""
    row = (LANES,)
    arm_fields = [
        ("gaps", np.float64, row),
        ("totals", total, row),
        ("payoffs", total, row),
        ("counts", total, row),
        ("means", real, row),
        ("memory", real, row),
        ("weights", real, row),
        ("budgets", real, row),
    ]
    runs_fields = [
        ("lost", np.float64, row),
        ("pay", np.float64, row),
        ("luck", luck, row),
        ("best", real, row),
        ("choice", np.int32, row),
        ("last", np.int32, row),
        ("spare", real, (2, LANES)),
        ("streams", np.uint32, (4, LANES)),
    ]
    return Layout(arm=np.dtype(arm_fields, align=True), runs=np.dtype(runs_fields, align=True))
