"""The kernel of Q-learning that chooses its actions by UCB, as if each state were a bandit."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np
from numpy import uint32
from numpy.typing import NDArray

from mathnotes.kernels.bonus import ucb_index
from mathnotes.kernels.fingerprint import slot
from mathnotes.kernels.streams import Streams, below
from mathnotes.kernels.types import Floats
from mathnotes.rl.episodes import Action, State, Table, World, best_value, next_state, td_update


class Bonuses(NamedTuple):
    """The sizes of the bonus in the choice of an action, and of the one in the target of its update."""

    c: float
    target: float


actions: int = slot()


def highest_index(q: Table, tries: Table, state: State, visits: int, c: float, stream: Streams) -> Action:
    """An untried action if there is one, or else the one with the highest index. Ties are drawn at random."""
    best = -inf
    chosen = 0
    ties = 0
    for action in range(actions):
        index = inf
        if tries[state, action] > 0:
            index = ucb_index(q[state, action], tries[state, action], visits, c)
        if index > best:
            best = index
            chosen = action
            ties = 1
        elif index == best:
            # The k-th of equals takes over with chance 1/k, which leaves each of them equally likely.
            ties += 1
            if below(stream, 0, ties) == 0:
                chosen = action
    return uint32(chosen)


def play_ucb_episodes(
    world: World,
    alpha: float,
    bonuses: Bonuses,
    streams: NDArray[np.uint32],
    tables: Floats,
    counts: Floats,
    visits: NDArray[np.int64],
    returns: Floats,
    endings: NDArray[np.int32],
    start: int,
    stop: int,
) -> None:
    """Play episodes start to stop − 1 of each run. `counts` holds how often each action was tried."""
    for run in range(len(tables)):
        q = tables[run]
        tries = counts[run]
        stream = streams[run]
        for episode in range(start, stop):
            state = uint32(world.start)
            total = 0.0
            for _ in range(world.max_steps):
                if world.terminal[state]:
                    break
                action = highest_index(q, tries, state, visits[run, state], bonuses.c, stream)
                visits[run, state] += 1
                tries[state, action] += 1
                reward = world.rewards[state, action]
                after = next_state(world, state, action, stream)
                hoped = reward + bonuses.target / sqrt(tries[state, action])
                future = best_value(q, after)
                q[state, action] = td_update(q[state, action], hoped, future, alpha, world.discount)
                state = after
                total += reward
            returns[run, episode] = total
            endings[run, episode] = state
