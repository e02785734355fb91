"""A game's rules as the search kernel takes them, once they have been compared with plain Python."""

import random
from collections.abc import Callable

from mathnotes.kernels.compiler import compiled
from mathnotes.kernels.faults import explained, fault, refuse_randomness, replay
from mathnotes.kernels.fingerprint import Parts, is_fixed, slot
from mathnotes.mcts.position import Position, State

TRIAL_MOVES = 2_000

Outcome = tuple[int, State, bool]
"""What `legal`, `place` and `won` return for one move."""
OneMove = Callable[[int, int, int], Outcome]

legal: Callable[[int, int], int] = slot()
place: Callable[[int, int, int], State] = slot()
won: Callable[[int, int], bool] = slot()

_checked: set[OneMove] = set()


def rules(position: Position) -> Parts:
    """The fillings for the kernel's slots. A user's rules are checked the first time that they are seen."""
    game = type(position)
    parts = {"legal": game.legal, "place": game.place, "won": game.won}
    is_built_in = all(is_fixed(function) for function in parts.values())
    if not is_built_in:
        kernel = compiled(_one_move, **parts)
        if kernel not in _checked:
            _try_out(position, kernel)
            _checked.add(kernel)
    return {"size": game.size, **parts}


def _try_out(start: Position, kernel: OneMove) -> None:
    """Play random games in Python, so that a fault in the rules shows at its own line."""
    game = type(start)
    for function in _functions(game):
        refuse_randomness(function)
    rng = random.Random(0)
    first_state = start.mine, start.theirs
    state = first_state
    for _ in range(TRIAL_MOVES):
        mask = replay(game.legal, *state)
        moves = game._legal_moves(*state)
        if not moves:
            state = first_state
            continue
        move = rng.choice(moves)
        after = tuple(replay(game.place, *state, move))
        if not all(-(2**63) <= half < 2**63 for half in after):
            raise fault(game.place, f"move {move} from {state} gives {after}; keep both below 2^63")
        has_won = bool(replay(game.won, *after))
        _compare(game, kernel, state, move, in_python=(mask, after, has_won))
        if has_won:
            state = first_state
        else:
            mover, other = after
            state = other, mover


def _compare(
    game: type[Position], kernel: OneMove, state: State, move: int, *, in_python: tuple[object, ...]
) -> None:
    """Raise at the first of the game's functions whose compiled code disagrees with Python."""
    functions = _functions(game)
    with explained(*functions):
        outcome = kernel(*state, move)
    for function, expected, found in zip(functions, in_python, outcome, strict=True):
        if expected != found:
            reason = f"near {state} Python gives {expected} and compiled code {found}"
            raise fault(function, f"{reason}; keep every whole number below 2^63")


def _functions(game: type[Position]) -> tuple[Callable[..., object], ...]:
    """The game's rules, in the order of an `Outcome`."""
    return game.legal, game.place, game.won


def _one_move(mine: int, theirs: int, move: int) -> Outcome:
    after = place(mine, theirs, move)
    return legal(mine, theirs), after, bool(won(after[0], after[1]))
