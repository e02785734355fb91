"""What the search needs to know of a game."""

import functools
from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Integral
from typing import ClassVar, Self

from mathnotes.kernels.faults import fault

State = tuple[int, int]
"""A position's (mine, theirs)."""


@dataclass(frozen=True)
class Position(ABC):
    """A position of a game in which two players take turns. Subclass it with the rules to add a game.

    The state is two whole numbers below 2^63: `mine` for the player to move, and `theirs`. Set `size`,
    the number of different moves (at most 62), and write three static methods in plain integer
    arithmetic. The same code runs in Python and, compiled, in the search.
    """

    mine: int = 0
    theirs: int = 0

    size: ClassVar[int]

    @staticmethod
    @abstractmethod
    def legal(mine: int, theirs: int) -> int:
        """A mask with bit m set if move m is legal. With no legal move and no winner, the game is drawn."""

    @staticmethod
    @abstractmethod
    def place(mine: int, theirs: int, move: int) -> tuple[int, int]:
        """(mine, theirs) after the move, still as the mover sees them."""

    @staticmethod
    @abstractmethod
    def won(mine: int, theirs: int) -> bool:
        """Whether the player who has just moved, and holds `mine`, has won."""

    @property
    def lost(self) -> bool:
        """Whether the last move won the game."""
        return bool(self.won(self.theirs, self.mine))

    @property
    def moves(self) -> list[int]:
        """The legal moves, counted from 0; none once the game is over."""
        if self.lost:
            return []
        return self._legal_moves(self.mine, self.theirs)

    @classmethod
    def _legal_moves(cls, mine: int, theirs: int) -> list[int]:
        mask = int(cls.legal(mine, theirs))
        # A negative mask, such as ~taken, means every move but those taken.
        if (mask >> cls.size) > 0:
            reason = f"move {mask.bit_length() - 1} is allowed at {mine, theirs}, but size is {cls.size}"
            raise fault(cls.legal, f"{reason}; moves count from 0 to size − 1")
        return list(_set_bits(mask, cls.size))

    def play(self, *moves: int) -> Self:
        """The position after these moves."""
        position = self
        for move in moves:
            legal = position.open_moves()
            is_whole = isinstance(move, int | Integral) and not isinstance(move, bool)
            if not is_whole or move not in legal:
                raise ValueError(f"move {move!r} is illegal here; the legal moves are {legal}")
            mine, theirs = self.place(position.mine, position.theirs, int(move))
            position = type(self)(theirs, mine)
        return position

    def open_moves(self) -> list[int]:
        """`moves`, but an error once the game is over."""
        moves = self.moves
        if moves:
            return moves
        if self.lost:
            raise ValueError("the game is over: the last move won it")
        raise ValueError("the game is over: it is drawn")


@functools.lru_cache(maxsize=4096)
def _set_bits(mask: int, size: int) -> tuple[int, ...]:
    return tuple(bit for bit in range(size) if (mask >> bit) & 1)
