"""Ways to choose a move, and matches between them."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from mathnotes.arguments import MAX_SEED, number, whole, within_memory
from mathnotes.kernels.compiler import compiled
from mathnotes.kernels.streams import derive_seed, new_streams
from mathnotes.kernels.threads import in_parallel, split
from mathnotes.mcts import tree as kernel
from mathnotes.mcts.position import Position
from mathnotes.mcts.rules import rules

MAX_SIMULATIONS = 5_000_000
SLICE = 200_000  # simulations between chances to stop
STEPS_PER_SIMULATION = 10  # a rough cost, for deciding whether threads are worth starting


class Player:
    """The base of the players below. Each spends `simulations` (at most 5,000,000) on a move."""

    def __init__(self, simulations: int, parameter: float, **parts: object) -> None:
        self.simulations = whole("simulations", simulations, 1, MAX_SIMULATIONS)
        self._parameter = kernel.real(parameter)
        self._parts = parts

    def choose(self, positions: Sequence[Position], *, seed: int = 0) -> list[int]:
        """A move for each position of one game, from independent searches on all cores."""
        if len({type(position) for position in positions}) > 1:
            raise ValueError("positions must all belong to one game")
        moves = np.empty(len(positions), np.int64)

        def work(piece: slice) -> Iterator[int]:
            tree = self._new_tree(positions[0])
            yield from self._grow(tree, positions[piece], seed=seed, first=piece.start, moves=moves[piece])

        if positions:
            steps = STEPS_PER_SIMULATION * len(positions) * self.simulations
            pieces = split(len(positions), most=SLICE // self.simulations, steps=steps)
            in_parallel(work, pieces)
        return moves.tolist()

    def _new_tree(self, position: Position) -> kernel.Tree:
        if not isinstance(position, Position):
            raise TypeError(f"position must be one such as TicTacToe() or ConnectFour(), not {position!r}")
        size = whole("a game's size", position.size, 1, 62)
        # A simulation sets aside at most one node's children. Pages that stay unused cost nothing.
        room = 1 + self.simulations * size
        within_memory(room * kernel.NODE.itemsize, "simulations")
        return kernel.Tree(
            nodes=np.empty(room, kernel.NODE),
            free=np.empty(1, np.uint32),
            stream=np.empty((4, 1), np.uint32),
        )

    def _grow(
        self,
        tree: kernel.Tree,
        positions: Sequence[Position],
        *,
        seed: int,
        first: int,
        moves: NDArray[np.int64],
    ) -> Iterator[int]:
        """Search from each position, with the streams from run `first` on, and put its best move in `moves`."""
        for position in positions:
            position.open_moves()  # This raises if the game is over.
        grow = compiled(kernel.grow_each, **rules(positions[0]), **self._parts)
        states = np.array([(position.mine, position.theirs) for position in positions], np.int64)
        seed = whole("seed", seed, 0, MAX_SEED)
        streams = new_streams(seed, first, len(positions))
        for start in range(0, self.simulations, SLICE):
            stop = min(start + SLICE, self.simulations)
            grow(tree, states, streams, self._parameter, start, stop, moves)
            yield stop - start


class UCT(Player):
    """Tree search that selects by mean + `c` √(ln N / n), and plays the most visited move."""

    def __init__(self, simulations: int, c: float = 1.0) -> None:
        c = number("c", c, 0, 1e12)
        # With c = 0 ties can last, and `epsilon_greedy` with ε = 0 draws them afresh.
        choose = kernel.highest_ucb if c > 0 else kernel.epsilon_greedy
        super().__init__(simulations, c, choose=choose, deepens=True, merit=kernel.most_visited)


class EpsilonTree(Player):
    """The same search, but it selects a random child with probability `epsilon`, else the best mean."""

    def __init__(self, simulations: int, epsilon: float = 0.1) -> None:
        epsilon = number("epsilon", epsilon, 0, 1)
        super().__init__(
            simulations, epsilon, choose=kernel.epsilon_greedy, deepens=True, merit=kernel.most_visited
        )


class FlatMonteCarlo(Player):
    """No tree: every move gets an even share of random games, and the best mean is played."""

    def __init__(self, simulations: int) -> None:
        super().__init__(simulations, 0, choose=kernel.in_turn, deepens=False, merit=kernel.best_mean)


def match(
    start: Position, player: Player, opponent: Player, *, games: int, seed: int = 0
) -> NDArray[np.float64]:
    """`player`'s score (1, ½ or 0) in each game. It moves first in games 0, 2, 4, …"""
    start.open_moves()  # This raises if the game is over.
    games = whole("games", games, 1, 10**6)
    scores = np.full(games, 0.5)
    unfinished = dict.fromkeys(range(games), start)
    ply = 0
    while unfinished:
        for side, mover in enumerate((player, opponent)):
            games_to_move = [game for game in unfinished if (game + ply) % 2 == side]
            positions = [unfinished[game] for game in games_to_move]
            moves = mover.choose(positions, seed=derive_seed(seed, ply, side))
            for game, move in zip(games_to_move, moves, strict=True):
                unfinished[game] = unfinished[game].play(move)
                if unfinished[game].lost:  # The mover has won.
                    scores[game] = 1 - side
        unfinished = {game: position for game, position in unfinished.items() if position.moves}
        ply += 1
    return scores
