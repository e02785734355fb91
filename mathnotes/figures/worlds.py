"""Maps of grid worlds."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.text import Text
from numpy.typing import NDArray

from mathnotes.figures import style
from mathnotes.rl.grid import MOVES, GridWorld

ARROW = np.array([(0.26, 0), (-0.18, 0.17), (-0.08, 0), (-0.18, -0.17)])
SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


class Map:
    """A world drawn on a sheet, `width` points wide, with its upper left corner at (left, top)."""

    def __init__(self, sheet: Axes, world: GridWorld, left: float, top: float, width: float) -> None:
        self.sheet, self.world, self.cell = sheet, world, width / world.shape[1]
        rows, columns = np.divmod(np.arange(world.states), world.shape[1])
        self.centres = (np.column_stack([columns, rows]) + 0.5) * self.cell + (left, top)
        xs, ys = (
            start + self.cell * np.arange(n + 1)
            for start, n in ((left, world.shape[1]), (top, world.shape[0]))
        )
        lines = [[(x, ys[0]), (x, ys[-1])] for x in xs] + [[(xs[0], y), (xs[-1], y)] for y in ys]
        sheet.add_collection(LineCollection(lines, colors=style.MUTED, linewidths=0.4, alpha=0.6), False)
        self._rewards: dict[int, Text] = {}
        for state, cell in enumerate("".join(world.rows)):
            if cell in world.goals:
                self._rewards[state] = self.write(state, f"{world.goals[cell]:+g}", style.RED)
            elif cell == "S":
                self._squares([state], facecolors="none", edgecolors=style.INK, linewidths=1.6)

    def shade(self, strength: NDArray[np.float64]) -> None:
        """Colour each cell by a strength from 0 to 1. A goal's reward turns to ink where red would not show."""
        states = np.flatnonzero(strength).tolist()
        for state, reward in self._rewards.items():
            reward.set_color(style.INK if strength[state] > 0.3 else style.RED)
        self._squares(states, facecolors=[to_rgba(style.BLUE, 0.62 * strength[s]) for s in states], zorder=0)

    def arrows(self, q: NDArray[np.float64]) -> None:
        """Point each state's way to its best action. A goal, or a state whose actions all tie, stays blank."""
        shapes = []
        for state in np.flatnonzero((np.ptp(q, axis=1) > 0) & ~self.world.terminal):
            down, right = MOVES[q[state].argmax()]
            shapes.append(self.centres[state] + self.cell * ARROW @ [(right, down), (-down, right)])
        self.sheet.add_collection(PolyCollection(shapes, facecolors=style.INK, linewidths=0), False)

    def write(self, state: int, text: str, colour: str = style.INK) -> Text:
        x, y = self.centres[state]
        return self.sheet.text(x, y, text, color=colour, size=style.SMALL, ha="center", va="center_baseline")

    def _squares(self, states: list[int], **look: object) -> None:
        squares = [self.centres[state] + self.cell * SQUARE for state in states]
        self.sheet.add_collection(PolyCollection(squares, **look), False)  # type: ignore[arg-type]


def draw_scale(sheet: Axes, left: float, top: float, title: str, steps: dict[str, float]) -> None:
    """A key to `Map.shade`: a swatch for each label and strength."""
    sheet.text(left, top, title, color=style.MUTED, size=style.SMALL, va="center_baseline")
    for i, (label, strength) in enumerate(steps.items()):
        x = left + 72 + 54 * i
        look = {
            "facecolors": [to_rgba(style.BLUE, 0.62 * strength)],
            "edgecolors": style.MUTED,
            "linewidths": 0.4,
        }
        sheet.add_collection(PolyCollection([(x, top) + 12 * SQUARE], **look), False)  # type: ignore[arg-type]
        sheet.text(x + 10, top, label, color=style.MUTED, size=style.SMALL, va="center_baseline")
