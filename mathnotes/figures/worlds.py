"""Maps of grid worlds."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.text import Text
from numpy.typing import NDArray

from mathnotes.figures import style
from mathnotes.rl.grid import MOVES, GridWorld

# The corners of these shapes are measured in cells from a cell's centre. The arrow points right.
ARROW = np.array([(0.26, 0), (-0.18, 0.17), (-0.08, 0), (-0.18, -0.17)])
SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
MAX_OPACITY = 0.62  # Text on a cell that is shaded this much can still be read.


class Map:
    """A world drawn on a sheet, `width` points wide, with its upper left corner at (left, top)."""

    def __init__(self, sheet: Axes, world: GridWorld, left: float, top: float, width: float) -> None:
        self.sheet = sheet
        self.world = world
        _, column_count = world.shape
        self.cell = width / column_count
        rows, columns = np.divmod(np.arange(world.states), column_count)
        self.centres = (np.column_stack([columns, rows]) + 0.5) * self.cell + (left, top)
        self._draw_grid(left, top)
        self._rewards: dict[int, Text] = {}
        for state, letter in enumerate("".join(world.rows)):
            if letter in world.goals:
                self._rewards[state] = self.write(state, f"{world.goals[letter]:+g}", style.RED)
            elif letter == "S":
                self._squares([state], facecolors="none", edgecolors=style.INK, linewidths=1.6)

    def shade(self, strength: NDArray[np.float64]) -> None:
        """Colour each cell by a strength from 0 to 1. A goal's reward turns to ink where red would not show."""
        for state, reward in self._rewards.items():
            colour = style.INK if strength[state] > 0.3 else style.RED
            reward.set_color(colour)
        states = np.flatnonzero(strength).tolist()
        self._squares(states, facecolors=[_shade(strength[state]) for state in states], zorder=0)

    def arrows(self, q: NDArray[np.float64]) -> None:
        """Point each state's way to its best action. A goal, or a state whose actions all tie, stays blank."""
        has_preference = np.ptp(q, axis=1) > 0
        shapes = []
        for state in np.flatnonzero(has_preference & ~self.world.terminal):
            down, right = MOVES[q[state].argmax()]
            rotation = [(right, down), (-down, right)]
            shapes.append(self.centres[state] + self.cell * ARROW @ rotation)
        self.sheet.add_collection(PolyCollection(shapes, facecolors=style.INK, linewidths=0), autolim=False)

    def write(self, state: int, text: str, colour: str = style.INK) -> Text:
        x, y = self.centres[state]
        return self.sheet.text(x, y, text, color=colour, size=style.SMALL, ha="center", va="center_baseline")

    def _draw_grid(self, left: float, top: float) -> None:
        row_count, column_count = self.world.shape
        xs = left + self.cell * np.arange(column_count + 1)
        ys = top + self.cell * np.arange(row_count + 1)
        vertical = [[(x, ys[0]), (x, ys[-1])] for x in xs]
        horizontal = [[(xs[0], y), (xs[-1], y)] for y in ys]
        grid = LineCollection(vertical + horizontal, colors=style.MUTED, linewidths=0.4, alpha=0.6)
        self.sheet.add_collection(grid, autolim=False)

    def _squares(self, states: list[int], **look: object) -> None:
        squares = [self.centres[state] + self.cell * SQUARE for state in states]
        self.sheet.add_collection(PolyCollection(squares, **look), autolim=False)  # type: ignore[arg-type]


def draw_scale(sheet: Axes, left: float, top: float, title: str, steps: dict[str, float]) -> None:
    """A key to `Map.shade`: a swatch for each label and strength."""
    sheet.text(left, top, title, color=style.MUTED, size=style.SMALL, va="center_baseline")
    for i, (label, strength) in enumerate(steps.items()):
        x = left + 72 + 54 * i
        square = (x, top) + 12 * SQUARE
        swatch = PolyCollection(
            [square], facecolors=[_shade(strength)], edgecolors=style.MUTED, linewidths=0.4
        )
        sheet.add_collection(swatch, autolim=False)
        sheet.text(x + 10, top, label, color=style.MUTED, size=style.SMALL, va="center_baseline")


def _shade(strength: float) -> tuple[float, float, float, float]:
    return to_rgba(style.BLUE, MAX_OPACITY * strength)
