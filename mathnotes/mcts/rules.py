"""A game's rules as the search kernel takes them, once they have been held against plain Python."""

import random
from typing import Any

from mathnotes.kernels.compiler import compiled
from mathnotes.kernels.faults import explained, fault, refuse_randomness, replay
from mathnotes.kernels.fingerprint import is_fixed, slot
from mathnotes.mcts.position import Position

TRIAL_MOVES = 2_000

legal = place = won = slot()
_tried: set[Any] = set()


def rules(position: Position) -> dict[str, Any]:
    """The fillings for the kernel's slots."""
    game = type(position)
    parts = {"legal": game.legal, "place": game.place, "won": game.won}
    if not all(map(is_fixed, parts.values())) and (kernel := compiled(_one_move, **parts)) not in _tried:
        _try_out(position, kernel)
        _tried.add(kernel)
    return {"size": game.size, **parts}


def _try_out(start: Position, kernel: Any) -> None:
    """Play random games in Python, so that a fault in the rules shows at its own line."""
    game, rng = type(start), random.Random(0)
    own: tuple[Any, ...] = game.legal, game.place, game.won
    for function in own:
        refuse_randomness(function)
    state = first = start.mine, start.theirs
    for _ in range(TRIAL_MOVES):
        mask = replay(game.legal, *state)
        if not (moves := game._legal_moves(*state)):
            state = first
            continue
        move = rng.choice(moves)
        after = tuple(replay(game.place, *state, move))
        if not all(-(2**63) <= half < 2**63 for half in after):
            raise fault(game.place, f"move {move} from {state} gives {after}; keep both below 2^63")
        plain = mask, after, bool(replay(game.won, *after))
        with explained(*own):
            ours = kernel(*state, move)
        for culprit, expected, found in zip(own, plain, ours, strict=True):
            if expected != found:
                reason = f"near {state} Python gives {expected} and compiled code {found}"
                raise fault(culprit, f"{reason}; keep every whole number below 2^63")
        state = first if plain[2] else after[::-1]


def _one_move(mine: int, theirs: int, move: int) -> tuple[int, tuple[int, int], bool]:
    after = place(mine, theirs, move)
    return legal(mine, theirs), after, bool(won(after[0], after[1]))
