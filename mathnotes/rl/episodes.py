"""The learning kernel: episodes of temporal-difference control on a table of action values."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy import uint32
from numpy.typing import NDArray

from mathnotes.kernels.fingerprint import slot
from mathnotes.kernels.streams import Streams, below, ticket
from mathnotes.kernels.types import Floats

Table = Floats  # a number for each state and action
State = uint32
Action = uint32
Threshold = uint32  # a probability, as `streams.threshold` gives it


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
look_ahead: Callable[[Table, State, Threshold, Streams], tuple[float, Action]] = slot()
"""Before the update: the value of the next state, and the action planned there."""
follow_up: Callable[[Table, State, Action, Threshold, Streams], Action] = slot()
"""After the update: the action that is taken in the next state."""


def td_update(
    q: float,
    reward: float,
    future: float,
    alpha: float,
    gamma: float,
) -> float:
    """Move q a share alpha of the way to its target."""
    return q + alpha * (reward + gamma * future - q)


def best_value(q: Table, state: State) -> float:
    best = q[state, 0]
    for action in range(1, actions):
        best = q[state, action] if q[state, action] > best else best
    return best


def epsilon_greedy(q: Table, state: State, chance: Threshold, stream: Streams) -> Action:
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


def best_future(q: Table, state: State, chance: Threshold, stream: Streams) -> tuple[float, Action]:
    """Q-learning looks ahead to the best action, and chooses what to do only after the update."""
    return best_value(q, state), uint32(0)


def choose_afresh(q: Table, state: State, planned: Action, chance: Threshold, stream: Streams) -> Action:
    return epsilon_greedy(q, state, chance, stream)


def planned_future(q: Table, state: State, chance: Threshold, stream: Streams) -> tuple[float, Action]:
    """SARSA looks ahead to the action that it will take."""
    action = epsilon_greedy(q, state, chance, stream)
    return q[state, action], action


def keep_plan(q: Table, state: State, planned: Action, chance: Threshold, stream: Streams) -> Action:
    return planned


def next_state(world: World, state: State, action: Action, stream: Streams) -> State:
    """Draw where the action leads. An action with one outcome uses no random number."""
    outcome = world.outcomes[state, action]
    if world.thresholds[outcome] != CERTAIN:
        luck = ticket(stream, 0)
        while luck >= world.thresholds[outcome]:
            outcome = uint32(outcome + uint32(1))
    return world.targets[outcome]


def play_episodes(
    world: World,
    alpha: float,
    chance: Threshold,
    streams: NDArray[np.uint32],
    tables: Floats,
    visits: NDArray[np.int64],
    returns: Floats,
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
