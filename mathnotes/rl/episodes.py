"""The learning kernel: episodes of temporal-difference control on a table of action values."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy import uint32
from numpy.typing import NDArray

from mathnotes.kernels.fingerprint import slot
from mathnotes.kernels.streams import Streams, below, ticket

Table = NDArray[np.float64]


class World(NamedTuple):
    """An MDP for sampling. The outcomes of (s, a) are listed from `outcomes[s, a]` on."""

    rewards: Table
    outcomes: NDArray[np.uint32]
    targets: NDArray[np.uint32]
    thresholds: NDArray[np.uint32]  # cumulative; the last of each list is CERTAIN
    terminal: NDArray[np.bool_]
    start: int
    discount: float
    max_steps: int


CERTAIN = uint32(2**31)

actions: int = slot()  # As a constant, it lets the loops over actions be unrolled.
look_ahead: Callable[..., tuple[float, Any]] = slot()
follow_up: Callable[..., Any] = slot()


def td_update(
    q: float,
    reward: float,
    future: float,
    alpha: float,
    gamma: float,
) -> float:
    """Move q a share alpha of the way to its target."""
    return q + alpha * (reward + gamma * future - q)


def best_value(q: Table, state: Any) -> float:
    best = q[state, 0]
    for action in range(1, actions):
        best = q[state, action] if q[state, action] > best else best
    return best


def epsilon_greedy(q: Table, state: Any, chance: Any, stream: Streams) -> Any:
    """Any action with the given chance; otherwise a best one, with ties drawn at random."""
    if ticket(stream, 0) < chance:
        return uint32(below(stream, 0, actions))
    best, chosen, ties = q[state, 0], 0, 0
    for action in range(1, actions):
        if q[state, action] > best:
            best, chosen = q[state, action], action
    for action in range(actions):
        ties += q[state, action] == best
    if ties > 1:
        skip = below(stream, 0, ties)
        for action in range(actions):
            tied = q[state, action] == best
            chosen = action if tied & (skip == 0) else chosen
            skip -= tied
    return uint32(chosen)


def best_future(q: Table, state: Any, chance: Any, stream: Streams) -> tuple[float, Any]:
    """Q-learning looks ahead to the best action, and chooses what to do only after the update."""
    return best_value(q, state), uint32(0)


def choose_afresh(q: Table, state: Any, planned: Any, chance: Any, stream: Streams) -> Any:
    return epsilon_greedy(q, state, chance, stream)


def planned_future(q: Table, state: Any, chance: Any, stream: Streams) -> tuple[float, Any]:
    """SARSA looks ahead to the action that it will take."""
    action = epsilon_greedy(q, state, chance, stream)
    return q[state, action], action


def keep_plan(q: Table, state: Any, planned: Any, chance: Any, stream: Streams) -> Any:
    return planned


def next_state(world: World, state: Any, action: Any, stream: Streams) -> Any:
    outcome = world.outcomes[state, action]
    if world.thresholds[outcome] != CERTAIN:
        luck = ticket(stream, 0)
        while luck >= world.thresholds[outcome]:
            outcome = uint32(outcome + uint32(1))
    return world.targets[outcome]


def play_episodes(
    world: World,
    alpha: float,
    chance: Any,
    streams: NDArray[np.uint32],
    tables: Table,
    visits: NDArray[np.int64],
    returns: Table,
    endings: NDArray[np.int32],
    start: int,
    stop: int,
) -> None:
    """Play episodes start to stop − 1 of each run. A terminal state's row of the table stays 0."""
    for run in range(len(tables)):
        q, stream = tables[run], streams[run]
        for episode in range(start, stop):
            state, total = uint32(world.start), 0.0
            action = epsilon_greedy(q, state, chance, stream)
            for _ in range(world.max_steps):
                if world.terminal[state]:
                    break
                visits[run, state] += 1
                reward = world.rewards[state, action]
                after = next_state(world, state, action, stream)
                future, planned = look_ahead(q, after, chance, stream)
                q[state, action] = td_update(q[state, action], reward, future, alpha, world.discount)
                state, action = after, follow_up(q, after, planned, chance, stream)
                total += reward
            returns[run, episode], endings[run, episode] = total, state
