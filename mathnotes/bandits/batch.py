"""A block of runs, and the kernel that moves it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mathnotes.bandits import block, scores
from mathnotes.bandits.arms import Arms
from mathnotes.bandits.policies import IndexPolicy, Policy
from mathnotes.kernels.compiler import compiled
from mathnotes.kernels.faults import explained, fault, replay
from mathnotes.kernels.streams import new_streams

SLICE = 20_000_000  # arm visits between chances to report progress and to stop
COMPARED = 16  # states at which a user's compiled index is held against plain Python, in each slice
CACHE_LINE = 64  # bytes
NO_TIMES, NO_REGRETS = np.empty(0, np.int64), np.empty((0, 0))


class Batch:
    """`lanes` runs from run `first` on. Regret goes into `regrets` (times, runs) at the `times`."""

    def __init__(
        self,
        arms: Arms,
        policy: Policy,
        seed: int,
        first: int,
        lanes: int,
        times: NDArray[np.int64] = NO_TIMES,
        regrets: NDArray[np.float64] = NO_REGRETS,
    ) -> None:
        self.arms, self.policy, self.first, self.lanes, self.t = arms, policy, first, lanes, 0
        self.times, self.regrets = times, regrets
        rule = policy._rule(arms)
        self.parameters = rule.parameters
        self.kernel = compiled(
            block.advance,
            count=block.always(len(arms)) if rule.parts["choose"] is block.in_one_pass else len,
            width=block.always(1) if lanes == 1 else block.up_to_a_block,
            **arms.parts,
            **rule.parts,
        )
        arm, runs = block.layout(rule.parts["real"], arms.total, arms.luck)
        blocks = -(-lanes // block.LANES)
        self.records = _aligned_zeros(blocks * len(arms), arm).reshape(blocks, len(arms))
        self.state = _aligned_zeros(blocks, runs)
        streams = new_streams(seed, first, blocks * block.LANES)
        self.phases = arms._phases(streams)
        self.state["streams"], self.state["choice"] = _in_blocks(streams), block.UNDECIDED

    def field(self, name: str) -> NDArray[Any]:
        """One field of the records, as (arms, runs)."""
        return self.records[name].swapaxes(0, 1).reshape(len(self.arms), -1)[:, : self.lanes]

    def regret(self) -> NDArray[np.float64]:
        return (self.state["lost"] + self._counted()).ravel()

    def _counted(self) -> NDArray[np.float64]:
        return (self.records["counts"] * self.records["gaps"]).sum(axis=1)

    def advance_to(self, stop: int) -> Iterator[int]:
        """Go on to step `stop` in slices, yielding the steps in each."""
        while self.t < stop:
            if self.t in self.phases:
                self._set_means(self.phases[self.t])
            start, room = self.t, max(1, SLICE // (self.lanes * len(self.arms)))
            end = min(stop, start + room, *(change for change in self.phases if change > start))
            if isinstance(self.policy, IndexPolicy) and end > len(self.arms):
                self._run(end - 1)
                self._compare(self.policy)
            self._run(end)
            yield end - start

    def _set_means(self, means: NDArray[np.float64]) -> None:
        before = self._counted() if self.t else None
        self.records["gaps"] = _in_blocks(means.max(axis=0) - means)
        self.records["payoffs"] = _in_blocks(self.arms._payoffs(means))
        if before is not None:
            self.state["lost"] += before - self._counted()

    def _run(self, stop: int) -> None:
        if stop == self.t:
            return
        done = int(self.times.searchsorted(self.t, side="right"))
        ahead = self.arms.scale, self.times[done:], self.regrets[done:], self.first
        own = [self.policy.index] if isinstance(self.policy, IndexPolicy) else []
        with explained(*own):
            try:
                fine = self.kernel(
                    self.records, self.state, self.lanes, (self.t + 1, stop), self.parameters, *ahead
                )
            except (ArithmeticError, LookupError, AssertionError, ValueError):
                fine = False
        if not fine:
            states = (state for state in self._states() if len(self.arms) < state[2] <= stop)
            at = next((state for state in states if np.isnan(replay(own[0], *state))), None)
            raise fault(own[0], f"the index was NaN{f' at step {at[2]:,.0f}, given {at}' if at else ''}")
        self.t = stop

    def _states(self) -> Iterator[tuple[float, ...]]:
        """What the index is called with at the next step, for each run and arm."""
        for means, counts in zip(self.field("means").T, self.field("counts").T, strict=True):
            t = float(counts.sum() + 1)
            for mean, n in zip(means.tolist(), counts.tolist(), strict=True):
                yield mean, float(n), t, *map(float, self.parameters)

    def _compare(self, policy: IndexPolicy) -> None:
        """Machine code wraps large whole numbers, and passes over some errors, where Python does not."""
        index = compiled(scores.by_index, index=policy.index, real=np.float64)
        for at, arguments in zip(range(COMPARED), self._states(), strict=False):
            lane, arm = divmod(at, len(self.arms))
            plain = replay(policy.index, *arguments)
            with explained(policy.index):
                ours = index(self.records[0, arm], lane, self.t + 1, self.parameters)
            if not (ours == plain or abs(ours - plain) <= 1e-6 * abs(plain) or plain != plain):
                message = f"at {arguments} Python gives {plain!r} and compiled code {ours!r}"
                raise fault(policy.index, f"{message}; compute in floats, since whole numbers wrap at 2^63")


def _aligned_zeros(count: int, kind: np.dtype[Any]) -> NDArray[Any]:
    """Records that start on a cache line, so that no vector lies across two."""
    room = np.zeros(count * kind.itemsize + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    return room[start : start + count * kind.itemsize].view(kind)


def _in_blocks(values: NDArray[Any]) -> NDArray[Any]:
    """(rows, runs) as (blocks, rows, lanes). A single column stands for every run."""
    return values.reshape(len(values), -1, min(values.shape[1], block.LANES)).swapaxes(0, 1)
