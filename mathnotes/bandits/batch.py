"""A block of runs, and the kernel that moves it."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from mathnotes.bandits import block, scores
from mathnotes.bandits.arms import Arms
from mathnotes.bandits.policies import IndexPolicy, Policy, Rule
from mathnotes.bandits.records import LANES, layout
from mathnotes.kernels.compiler import compiled
from mathnotes.kernels.faults import Unfit, explained, fault, replay
from mathnotes.kernels.streams import new_streams
from mathnotes.kernels.threads import divide_up
from mathnotes.kernels.types import Floats

SLICE = 20_000_000  # arm visits between chances to report progress and to stop
COMPARED = 16  # states at which a user's compiled index is compared with plain Python, in each slice
CACHE_LINE = 64  # bytes
NO_TIMES = np.empty(0, np.int64)
NO_REGRETS = np.empty((0, 0))


class Batch:
    """`lanes` runs from run `first` on. Regret goes into `regrets` (times, runs) at the `times`."""

    def __init__(
        self,
        arms: Arms,
        policy: Policy,
        *,
        seed: int,
        first: int,
        lanes: int,
        times: NDArray[np.int64] = NO_TIMES,
        regrets: Floats = NO_REGRETS,
    ) -> None:
        self.arms = arms
        self.policy = policy
        self.first = first
        self.lanes = lanes
        self.times = times
        self.regrets = regrets
        self.t = 0  # the steps taken so far

        rule = policy._rule(arms)
        self.parameters = rule.typed_parameters()
        self.kernel = _compile(arms, rule, lanes)

        record_types = layout(rule.real, arms.total, arms.luck)
        blocks = divide_up(lanes, LANES)
        self.arm_records = _aligned_zeros(blocks * len(arms), record_types.arm).reshape(blocks, len(arms))
        if rule.first_memory:
            self.arm_records["memory"] = rule.first_memory
        self.runs_records = _aligned_zeros(blocks, record_types.runs)
        streams = new_streams(seed, first, blocks * LANES)
        self.phases = arms._phases(streams)  # This may draw from the streams, so it comes before their copy.
        self.runs_records["streams"] = _in_blocks(streams)
        self.runs_records["choice"] = block.UNDECIDED

    def field(self, name: str) -> np.ndarray:
        """One field of the arms' records, as (arms, runs)."""
        by_arm = self.arm_records[name].swapaxes(0, 1)
        return by_arm.reshape(len(self.arms), -1)[:, : self.lanes]

    def regret(self) -> Floats:
        """Each run's regret so far."""
        return (self.runs_records["lost"] + self._regret_at_current_gaps()).ravel()

    def advance_to(self, stop: int) -> Iterator[int]:
        """Go on to step `stop` in slices, yielding the steps in each."""
        steps_per_slice = max(1, SLICE // (self.lanes * len(self.arms)))
        while self.t < stop:
            start = self.t
            if start in self.phases:
                self._set_means(self.phases[start])
            later_changes = [change for change in self.phases if change > start]
            end = min(stop, start + steps_per_slice, *later_changes)
            if isinstance(self.policy, IndexPolicy) and end > len(self.arms):
                self._run(end - 1)
                self._compare_with_python(self.policy.index)
            self._run(end)
            yield end - start

    def _regret_at_current_gaps(self) -> Floats:
        counts: Floats = self.arm_records["counts"]
        return (counts * self.arm_records["gaps"]).sum(axis=1)

    def _set_means(self, means: Floats) -> None:
        """Give the arms new true means, and keep the regret so far as it is."""
        if self.t == 0:
            self._store_means(means)
            return
        before = self._regret_at_current_gaps()
        self._store_means(means)
        self.runs_records["lost"] += before - self._regret_at_current_gaps()

    def _store_means(self, means: Floats) -> None:
        self.arm_records["gaps"] = _in_blocks(means.max(axis=0) - means)
        self.arm_records["payoffs"] = _in_blocks(self.arms._payoffs(means))

    def _run(self, stop: int) -> None:
        """Go on to step `stop` in one call of the kernel."""
        if stop == self.t:
            return
        checkpoints_done = int(self.times.searchsorted(self.t, side="right"))
        user_functions = []
        if isinstance(self.policy, IndexPolicy):
            user_functions.append(self.policy.index)
        with explained(*user_functions):
            try:
                succeeded = self.kernel(
                    self.arm_records,
                    self.runs_records,
                    self.lanes,
                    (self.t + 1, stop),
                    self.parameters,
                    self.arms.scale,
                    self.times[checkpoints_done:],
                    self.regrets[checkpoints_done:],
                    self.first,
                )
            except (ArithmeticError, LookupError, AssertionError, ValueError):
                succeeded = False
        if not succeeded:
            raise self._find_fault(user_functions[0], stop)
        self.t = stop

    def _find_fault(self, index: Callable[..., float], stop: int) -> Unfit:
        """Repeat in plain Python the calls at which the kernel stopped. If one raises, so does this."""
        for arguments in self._index_arguments():
            t = arguments[2]
            if len(self.arms) < t <= stop and np.isnan(replay(index, *arguments)):
                return fault(index, f"the index was NaN at step {t:,.0f}, given {arguments}")
        return fault(index, "the index was NaN")

    def _index_arguments(self) -> Iterator[tuple[float, ...]]:
        """The (mean, n, t, *parameters) that the index gets at the next step, for each run and arm."""
        parameters = [float(parameter) for parameter in self.parameters]
        for means, counts in zip(self.field("means").T, self.field("counts").T, strict=True):
            t = float(counts.sum() + 1)
            for mean, n in zip(means.tolist(), counts.tolist(), strict=True):
                yield mean, float(n), t, *parameters

    def _compare_with_python(self, index: Callable[..., float]) -> None:
        """Machine code wraps large whole numbers, and passes over some errors, where Python does not."""
        score = compiled(scores.by_index, index=index, real=np.float64)
        sample = itertools.islice(self._index_arguments(), COMPARED)
        for position, arguments in enumerate(sample):
            lane, arm = divmod(position, len(self.arms))
            expected = replay(index, *arguments)
            with explained(index):
                found = score(self.arm_records[0, arm], lane, self.t + 1, self.parameters)
            if not _agrees(found, expected):
                message = f"at {arguments} Python gives {expected!r} and compiled code {found!r}"
                raise fault(index, f"{message}; compute in floats, since whole numbers wrap at 2^63")


def _compile(arms: Arms, rule: Rule, lanes: int) -> Callable[..., bool]:
    """`block.advance` for these arms and this rule."""
    count: Callable[..., int] = len
    if rule.choose is block.in_one_pass:
        count = block.always(len(arms))
    width: Callable[..., int] = block.up_to_a_block
    if lanes == 1:
        width = block.always(1)
    return compiled(block.advance, count=count, width=width, **arms.parts, **rule.parts())


def _agrees(found: float, expected: float) -> bool:
    """Whether two values are equal but for rounding. An expected NaN passes, since the kernel reports that."""
    if found == expected or abs(found - expected) <= 1e-6 * abs(expected):
        return True
    is_nan = expected != expected  # `math.isnan` would overflow on a very large int.
    return is_nan


def _aligned_zeros(count: int, record_type: np.dtype[np.void]) -> np.ndarray:
    """Records that start on a cache line, so that no vector lies across two."""
    size = count * record_type.itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(record_type)


def _in_blocks(values: NDArray[np.number]) -> NDArray[np.number]:
    """(rows, runs) as (blocks, rows, lanes). A single column stands for every run."""
    rows, runs = values.shape
    return values.reshape(rows, -1, min(runs, LANES)).swapaxes(0, 1)
