"""Grid worlds drawn as text."""

from collections.abc import Mapping

import numpy as np

from mathnotes.rl.mdp import MDP

START, FLOOR, WALL = "S", ".", "#"
MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # up, right, down and left, as changes of row and column
MAX_CELLS = 2_500  # the transitions are a dense array


class GridWorld(MDP):
    """An MDP drawn with one character a cell: `S` the start, `.` floor, `#` wall. Spaces are ignored.

    Entering a cell named in `goals` pays its reward and ends the episode. Entering one in `pits` pays
    its reward and leads back to the start. Any other move pays `step`; a wall or the edge leaves the
    agent where it was. Actions 0 to 3 are up, right, down and left, and cell (row, column) is state
    row × columns + column. A world has at most 2,500 cells.
    """

    def __init__(
        self,
        drawing: str,
        *,
        goals: Mapping[str, float],
        discount: float,
        pits: Mapping[str, float] | None = None,
        step: float = 0.0,
    ) -> None:
        if not isinstance(drawing, str):
            raise TypeError(f"drawing must be one string with a line for each row, not {drawing!r}")
        self.goals = dict(goals)
        self.pits = dict(pits or {})
        self.rows = ["".join(line.split()) for line in drawing.splitlines() if line.strip()]
        self._check()
        self.shape = len(self.rows), len(self.rows[0])

        cells = self._cells
        start = self.state(START)
        special_rewards = self.goals | self.pits
        transitions = np.zeros((len(cells), len(MOVES), len(cells)))
        rewards = np.zeros((len(cells), len(MOVES)))
        for state, cell in enumerate(cells):
            if cell not in (START, FLOOR):
                transitions[state, :, state] = 1  # This makes the state terminal.
                continue
            for action in range(len(MOVES)):
                target = self._neighbour(state, action)
                rewards[state, action] = special_rewards.get(cells[target], step)
                if cells[target] in self.pits:
                    target = start
                transitions[state, action, target] = 1
        super().__init__(transitions, rewards, discount, start)

    def state(self, cell: str) -> int:
        """The state of the first cell drawn with this character."""
        if cell not in self._cells:
            raise ValueError(f"the world has no cell {cell!r}")
        return self._cells.index(cell)

    @property
    def _cells(self) -> str:
        """The character of each state."""
        return "".join(self.rows)

    def _neighbour(self, state: int, action: int) -> int:
        """The cell that the action enters, or `state` itself if a wall or the edge is in the way."""
        height, width = self.shape
        down, right = MOVES[action]
        row = state // width + down
        column = state % width + right
        is_inside = 0 <= row < height and 0 <= column < width
        if not is_inside or self.rows[row][column] == WALL:
            return state
        return row * width + column

    def _check(self) -> None:
        cells = self._cells
        if len(cells) > MAX_CELLS:
            raise ValueError(f"a world has at most {MAX_CELLS:,} cells, not {len(cells):,}")
        if cells.count(START) != 1:
            raise ValueError(f"a world needs exactly one start S, not {cells.count(START)}")
        reserved = START + FLOOR + WALL
        named = [*self.goals, *self.pits]
        for name in named:
            if len(name) != 1 or name in reserved or name not in cells or named.count(name) > 1:
                raise ValueError(f"the goal or pit {name!r} needs a character of its own in the drawing")
        for number, row in enumerate(self.rows, 1):
            if len(row) != len(self.rows[0]):
                raise ValueError(f"row {number} has {len(row)} cells, but row 1 has {len(self.rows[0])}")
            unknown = set(row) - {*reserved, *named}
            if unknown:
                raise ValueError(f"row {number} has {min(unknown)!r}, which is not in goals or pits")
