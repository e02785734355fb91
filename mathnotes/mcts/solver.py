"""The referee: exact values by negamax."""

from collections.abc import Iterator
from typing import TypeVar

from mathnotes.mcts.games import ConnectFour, TicTacToe
from mathnotes.mcts.position import Position, State

Game = TypeVar("Game", bound=Position)

MAX_POSITIONS = 300_000

# The rules of any other game may read a global that changes between calls, so its values are not kept.
_known: dict[type[Position], dict[State, int]] = {TicTacToe: {}, ConnectFour: {}}


def solve(position: Position) -> int:
    """1, 0 or −1: the result under perfect play for the player to move.

    This suits tic-tac-toe and the endings of Connect Four. It gives up after 300,000 new positions.
    """
    return _solve(position, _known.get(type(position), {}))


def best_moves(position: Position) -> list[int]:
    """The moves that keep the position's exact value."""
    known = _known.get(type(position), {})
    values = {move: -_solve(position.play(move), known) for move in position.open_moves()}
    highest = max(values.values())
    return [move for move, value in values.items() if value == highest]


def positions(start: Game) -> Iterator[list[Game]]:
    """The distinct positions after 0, 1, 2, … moves, a list for each."""
    layer = [start]
    while layer:
        yield layer
        successors: dict[Game, None] = {}  # A dict drops repeats and keeps the order.
        for position in layer:
            for move in position.moves:
                successors[position.play(move)] = None
        layer = list(successors)


def _solve(position: Position, known: dict[State, int]) -> int:
    """Depth first, on a stack of its own, so that a game may be longer than Python's recursion limit."""
    if position.lost:
        return -1
    if len(known) > MAX_POSITIONS:
        known.clear()
    start = position.mine, position.theirs
    if start in known:
        return known[start]

    game = type(position)
    limit = len(known) + MAX_POSITIONS
    # The stack holds each state from the start down, with its paused evaluation.
    path = {start: _evaluate(game, start, known)}
    while path:
        deepest = next(reversed(path))
        needed = next(path[deepest], None)
        if needed is None:
            path.popitem()
        elif needed in path:
            raise ValueError(f"{game.__name__} can return to the position {needed}, so it has no exact value")
        elif len(known) + len(path) > limit:
            raise ValueError(f"the position is too deep to solve within {MAX_POSITIONS:,} positions")
        else:
            path[needed] = _evaluate(game, needed, known)
    return known[start]


def _evaluate(game: type[Position], state: State, known: dict[State, int]) -> Iterator[State]:
    """Put the value of `state` into `known`, yielding each position that must be there first."""
    results = [game.place(*state, move) for move in game._legal_moves(*state)]
    highest = -1
    if not results:
        highest = 0
    elif any(game.won(*result) for result in results):
        highest = 1
    for mover, other in results:
        if highest == 1:
            break
        if (other, mover) not in known:
            yield other, mover
        highest = max(highest, -known[other, mover])
    known[state] = highest
