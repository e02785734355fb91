"""Tic-tac-toe and Connect Four, with a bit for each cell."""

import itertools
from typing import ClassVar, Self

from mathnotes.mcts.position import Position

MARKS = ".XO"


class Board(Position):
    """A game of placed stones. It prints as rows of `X` (who moves first), `O` and `.`."""

    cells: ClassVar[list[list[int]]]  # the bit of each cell, from the top left

    @classmethod
    def drawn(cls, drawing: str) -> Self:
        """The position that prints as `drawing`. Spaces and case are ignored."""
        marks = "".join(drawing.upper().split())
        bits = list(itertools.chain.from_iterable(cls.cells))
        if len(marks) != len(bits) or set(marks) - set("XO."):
            raise ValueError(f"draw {len(cls.cells)} rows of {len(cls.cells[0])} cells with X, O and .")
        x = _stones("X", marks, bits)
        o = _stones("O", marks, bits)
        lead = x.bit_count() - o.bit_count()
        if lead not in (0, 1):
            raise ValueError("X moves first, so X must have as many stones as O, or one more")
        position = cls(x, o) if lead == 0 else cls(o, x)
        if cls.won(position.mine, position.theirs) or not cls._supported(x | o):
            raise ValueError("no game reaches this position: a stone floats, or play went on after a win")
        return position

    @staticmethod
    def _supported(stones: int) -> bool:
        """Whether no stone floats above an empty cell, in a game where stones fall."""
        return True

    def __str__(self) -> str:
        if self.mine.bit_count() == self.theirs.bit_count():  # X is to move.
            x, o = self.mine, self.theirs
        else:
            x, o = self.theirs, self.mine
        lines = []
        for row in self.cells:
            lines.append(" ".join(_mark(x, o, bit) for bit in row))
        return "\n".join(lines)


def _stones(player: str, marks: str, bits: list[int]) -> int:
    """The mask of the cells that are marked for `player`."""
    return sum(1 << bit for bit, mark in zip(bits, marks, strict=True) if mark == player)


def _mark(x: int, o: int, bit: int) -> str:
    """What is printed for a cell, given the stones of X and of O."""
    has_x = (x >> bit) & 1
    has_o = (o >> bit) & 1
    return MARKS[has_x + 2 * has_o]


class TicTacToe(Board):
    """Three in a row. Moves 0 to 8 are the cells, row by row from the top left."""

    size = 9
    cells: ClassVar = [[0, 1, 2], [3, 4, 5], [6, 7, 8]]

    @staticmethod
    def legal(mine: int, theirs: int) -> int:
        return ~(mine | theirs) & 0o777  # Each octal digit is a row.

    @staticmethod
    def place(mine: int, theirs: int, move: int) -> tuple[int, int]:
        return mine | (1 << move), theirs

    @staticmethod
    def won(mine: int, theirs: int) -> bool:
        rows = mine & (mine >> 1) & (mine >> 2) & 0o111
        columns = mine & (mine >> 3) & (mine >> 6)
        has_line = (rows | columns) != 0
        has_diagonal = (mine & 0o421) == 0o421
        has_antidiagonal = (mine & 0o124) == 0o124
        return has_line | has_diagonal | has_antidiagonal  # Unlike `or`, this compiles without a branch.


def _fours(stones: int, stride: int) -> int:
    """A mask of the stones that start a line of four, in which each is `stride` bits from the next."""
    pairs = stones & (stones >> stride)
    return pairs & (pairs >> (2 * stride))


class ConnectFour(Board):
    """Four in a row on 7 columns of 6. Moves 0 to 6 are the columns, from the left."""

    size = 7
    # A byte for each row, from the bottom. Its spare eighth bit keeps lines from wrapping round.
    cells: ClassVar = [list(range(8 * row, 8 * row + 7)) for row in reversed(range(6))]

    @staticmethod
    def legal(mine: int, theirs: int) -> int:
        return (~(mine | theirs) >> 40) & 0x7F  # the empty cells of the top row

    @staticmethod
    def place(mine: int, theirs: int, move: int) -> tuple[int, int]:
        column = 0x010101010101 << move
        free = column & ~(mine | theirs)
        lowest_free = free & -free
        return mine | lowest_free, theirs

    @staticmethod
    def won(mine: int, theirs: int) -> bool:
        # A stride of 1 runs along a row, 8 up a column, and 7 and 9 along the diagonals.
        return (_fours(mine, 1) | _fours(mine, 7) | _fours(mine, 8) | _fours(mine, 9)) != 0

    @staticmethod
    def _supported(stones: int) -> bool:
        cells_below = stones >> 8
        return (cells_below & ~stones) == 0
