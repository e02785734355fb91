"""Q-learning and SARSA, many runs at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mathnotes.arguments import MAX_SEED, number, whole, within_memory
from mathnotes.estimate import Estimate
from mathnotes.kernels.compiler import compiled
from mathnotes.kernels.streams import derive_seed, new_streams, threshold
from mathnotes.kernels.threads import in_parallel, split
from mathnotes.rl import episodes as kernel
from mathnotes.rl.mdp import MDP

OFF_POLICY = {"look_ahead": kernel.best_future, "follow_up": kernel.choose_afresh}
ON_POLICY = {"look_ahead": kernel.planned_future, "follow_up": kernel.keep_plan}
SLICE = 10_000_000  # steps between chances to stop


@dataclass(frozen=True, eq=False, repr=False)
class Learning:
    """What the runs learned and did.

    `q` (runs, S, A) holds the final tables and `visits` (runs, S) the steps taken from each state.
    `returns` and `endings` (runs, episodes) are each episode's undiscounted reward and last state.
    `greedy_returns` and `greedy_endings` (runs,) are those of one more episode that neither explores
    nor learns.
    """

    q: NDArray[np.float64]
    visits: NDArray[np.int64]
    returns: NDArray[np.float64]
    endings: NDArray[np.int32]
    greedy_returns: NDArray[np.float64]
    greedy_endings: NDArray[np.int32]

    def reaches(self, state: int) -> Estimate:
        """The share of runs whose greedy policy ends in `state`, a number such as `world.state("B")`."""
        return Estimate.share(self.greedy_endings == whole("state", state, 0, self.q.shape[1] - 1))


def q_learning(
    mdp: MDP,
    *,
    episodes: int,
    epsilon: float = 0.1,
    alpha: float = 0.5,
    initial: float = 0.0,
    max_steps: int = 1_000,
    runs: int = 1,
    seed: int = 0,
) -> Learning:
    """Learn towards r + γ max Q(s′, ·) while acting ε-greedily, from a table filled with `initial`.

    An episode is cut after `max_steps` (at most 10^7); the state where it is cut keeps its future.
    """
    return _learn(OFF_POLICY, mdp, episodes, epsilon, alpha, initial, max_steps, runs, seed)


def sarsa(
    mdp: MDP,
    *,
    episodes: int,
    epsilon: float = 0.1,
    alpha: float = 0.5,
    initial: float = 0.0,
    max_steps: int = 1_000,
    runs: int = 1,
    seed: int = 0,
) -> Learning:
    """As `q_learning`, but towards r + γ Q(s′, a′) for the action a′ that is really taken next."""
    return _learn(ON_POLICY, mdp, episodes, epsilon, alpha, initial, max_steps, runs, seed)


def _learn(
    rule: dict[str, Any],
    mdp: MDP,
    episodes: int,
    epsilon: float,
    alpha: float,
    initial: float,
    max_steps: int,
    runs: int,
    seed: int,
) -> Learning:
    episodes, runs = whole("episodes", episodes, 1, 10**9), whole("runs", runs, 1, 10**7)
    epsilon, alpha = number("epsilon", epsilon, 0, 1), number("alpha", alpha, 0, 1)
    within_memory(runs * (12 * episodes + 8 * (mdp.rewards.size + 2 * mdp.states)), "runs or episodes")
    world = _world(mdp, whole("max_steps", max_steps, 1, SLICE))
    q = np.full((runs, mdp.states, mdp.actions), number("initial", initial))
    q[:, mdp.terminal] = 0
    play = compiled(kernel.play_episodes, actions=mdp.actions, **rule)

    def act(count: int, alpha: float, epsilon: float, seed: int) -> tuple[Any, Any, Any]:
        visits = np.zeros((runs, mdp.states), np.int64)
        returns, endings = np.empty((runs, count)), np.empty((runs, count), np.int32)

        def work(piece: slice) -> Iterator[int]:
            size = piece.stop - piece.start
            streams = new_streams(seed, piece.start, size).T.copy()[:, :, None]
            state = streams, q[piece], visits[piece], returns[piece], endings[piece]
            stride = max(1, SLICE // (size * world.max_steps))
            for start in range(0, count, stride):
                play(world, alpha, threshold(epsilon), *state, start, min(count, start + stride))
                yield stride

        steps = count * world.max_steps
        in_parallel(work, split(runs, most=SLICE // steps, steps=runs * steps))
        return visits, returns, endings

    learned = act(episodes, alpha, epsilon, whole("seed", seed, 0, MAX_SEED))
    _, returns, endings = act(1, 0.0, 0.0, derive_seed(seed, "greedy"))
    return Learning(q, *learned, returns[:, 0], endings[:, 0])


def _world(mdp: MDP, max_steps: int) -> kernel.World:
    possible = mdp.transitions > 0
    counts = possible.sum(axis=2)
    ends = counts.cumsum()
    thresholds = threshold(np.minimum(mdp.transitions.cumsum(axis=2)[possible], 1))
    thresholds[ends - 1] = kernel.CERTAIN
    outcomes = (ends.reshape(counts.shape) - counts).astype(np.uint32)
    targets = possible.nonzero()[2].astype(np.uint32)
    tables = np.ascontiguousarray(mdp.rewards), np.ascontiguousarray(outcomes), targets, thresholds
    return kernel.World(*tables, mdp.terminal, mdp.start, mdp.discount, max_steps)
