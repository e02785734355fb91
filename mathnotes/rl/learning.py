"""Q-learning and SARSA, many runs at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mathnotes.arguments import MAX_SEED, number, whole, within_memory
from mathnotes.estimate import Estimate
from mathnotes.kernels.compiler import compiled
from mathnotes.kernels.fingerprint import Parts
from mathnotes.kernels.streams import derive_seed, new_streams, threshold
from mathnotes.kernels.threads import in_parallel, split
from mathnotes.kernels.types import Floats
from mathnotes.rl import episodes as kernel
from mathnotes.rl.mdp import MDP
from mathnotes.rl.ucb_episodes import Bonuses, play_ucb_episodes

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

    q: Floats
    visits: NDArray[np.int64]
    returns: Floats
    endings: NDArray[np.int32]
    greedy_returns: Floats
    greedy_endings: NDArray[np.int32]

    def reaches(self, state: int) -> Estimate:
        """The share of runs whose greedy policy ends in `state`, a number such as `world.state("B")`."""
        states = self.q.shape[1]
        state = whole("state", state, 0, states - 1)
        return Estimate.share(self.greedy_endings == state)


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
    learner = _epsilon_greedy(OFF_POLICY, mdp, epsilon)
    return _learn(learner, mdp, episodes, alpha, initial, max_steps, runs, seed)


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
    learner = _epsilon_greedy(ON_POLICY, mdp, epsilon)
    return _learn(learner, mdp, episodes, alpha, initial, max_steps, runs, seed)


def ucb_q_learning(
    mdp: MDP,
    *,
    episodes: int,
    c: float = 1.0,
    target_bonus: float = 0.0,
    alpha: float = 0.5,
    initial: float = 0.0,
    max_steps: int = 1_000,
    runs: int = 1,
    seed: int = 0,
) -> Learning:
    """As `q_learning`, but take the action with the highest Q + c √(ln t / n), and untried ones first.

    t counts the steps taken from the state, and n those with this action. `target_bonus` / √n is added
    to each update's target, so that earlier states hear of what is little tried. It stays in `q`, and
    is no part of `returns`.
    """
    bonuses = Bonuses(number("c", c, 0), number("target_bonus", target_bonus, 0))
    play = compiled(play_ucb_episodes, actions=mdp.actions)
    greedy = compiled(kernel.play_episodes, actions=mdp.actions, **OFF_POLICY)
    learner = _Learner(play, bonuses, greedy, counts_tries=True)
    return _learn(learner, mdp, episodes, alpha, initial, max_steps, runs, seed)


class _Learner(NamedTuple):
    """A compiled kernel with its setting for exploration, and the ε-greedy kernel for the last episode."""

    play: Callable[..., None]
    exploration: kernel.Threshold | Bonuses
    play_greedily: Callable[..., None]
    counts_tries: bool


def _epsilon_greedy(rule: Parts, mdp: MDP, epsilon: float) -> _Learner:
    chance = threshold(number("epsilon", epsilon, 0, 1))
    play = compiled(kernel.play_episodes, actions=mdp.actions, **rule)
    return _Learner(play, chance, play, counts_tries=False)


class _Record(NamedTuple):
    """What each run did in a series of episodes. The arrays are those of `Learning`."""

    visits: NDArray[np.int64]
    returns: Floats
    endings: NDArray[np.int32]


def _learn(
    learner: _Learner,
    mdp: MDP,
    episodes: int,
    alpha: float,
    initial: float,
    max_steps: int,
    runs: int,
    seed: int,
) -> Learning:
    episodes = whole("episodes", episodes, 1, 10**9)
    runs = whole("runs", runs, 1, 10**7)
    alpha = number("alpha", alpha, 0, 1)
    bytes_per_run = 12 * episodes + 8 * (mdp.rewards.size + 2 * mdp.states)
    if learner.counts_tries:
        bytes_per_run += 8 * mdp.rewards.size
    within_memory(runs * bytes_per_run, "runs or episodes")
    max_steps = whole("max_steps", max_steps, 1, SLICE)
    initial = number("initial", initial)
    seed = whole("seed", seed, 0, MAX_SEED)

    world = _world(mdp, max_steps)
    q = np.full((runs, mdp.states, mdp.actions), initial)
    q[:, mdp.terminal] = 0
    tables = [q]
    if learner.counts_tries:
        tables.append(np.zeros_like(q))
    learning = _run(
        learner.play, learner.exploration, world, tables, episodes=episodes, alpha=alpha, seed=seed
    )
    never = threshold(0.0)
    last_seed = derive_seed(seed, "greedy")
    greedy = _run(learner.play_greedily, never, world, [q], episodes=1, alpha=0.0, seed=last_seed)
    return Learning(
        q=q,
        visits=learning.visits,
        returns=learning.returns,
        endings=learning.endings,
        greedy_returns=greedy.returns[:, 0],
        greedy_endings=greedy.endings[:, 0],
    )


def _run(
    play: Callable[..., None],
    exploration: kernel.Threshold | Bonuses,
    world: kernel.World,
    tables: list[Floats],
    *,
    episodes: int,
    alpha: float,
    seed: int,
) -> _Record:
    """Play the episodes of every run with a compiled kernel. Its `tables` (runs, S, A) change in place."""
    runs, states, _ = tables[0].shape
    visits = np.zeros((runs, states), np.int64)
    returns = np.empty((runs, episodes))
    endings = np.empty((runs, episodes), np.int32)

    def work(piece: slice) -> Iterator[int]:
        size = piece.stop - piece.start
        side_by_side = new_streams(seed, piece.start, size)
        streams = side_by_side.T.copy()[:, :, None]  # Each run gets a (4, 1) array of its own.
        own_tables = [table[piece] for table in tables]
        outputs = *own_tables, visits[piece], returns[piece], endings[piece]
        episodes_per_call = max(1, SLICE // (size * world.max_steps))
        for start in range(0, episodes, episodes_per_call):
            stop = min(episodes, start + episodes_per_call)
            play(world, alpha, exploration, streams, *outputs, start, stop)
            yield episodes_per_call

    steps_per_run = episodes * world.max_steps
    pieces = split(runs, most=SLICE // steps_per_run, steps=runs * steps_per_run)
    in_parallel(work, pieces)
    return _Record(visits, returns, endings)


def _world(mdp: MDP, max_steps: int) -> kernel.World:
    """List the possible outcomes of each state and action one after another, for the kernel to draw from."""
    possible = mdp.transitions > 0
    _, _, targets = possible.nonzero()
    list_lengths = possible.sum(axis=2)
    list_ends = list_lengths.cumsum()
    list_starts = list_ends.reshape(list_lengths.shape) - list_lengths

    cumulative = mdp.transitions.cumsum(axis=2)[possible]
    thresholds = threshold(np.minimum(cumulative, 1))
    thresholds[list_ends - 1] = kernel.CERTAIN
    return kernel.World(
        rewards=np.ascontiguousarray(mdp.rewards),
        outcomes=np.ascontiguousarray(list_starts, dtype=np.uint32),
        targets=targets.astype(np.uint32),
        thresholds=thresholds,
        terminal=mdp.terminal,
        start=mdp.start,
        discount=mdp.discount,
        max_steps=max_steps,
    )
