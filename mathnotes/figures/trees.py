"""Game boards and search trees."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from mathnotes.figures import style
from mathnotes.mcts import Position

Path = tuple[int | None, ...]

RING = np.column_stack([np.cos(np.linspace(0, 2 * np.pi, 21)), np.sin(np.linspace(0, 2 * np.pi, 21))])
CROSS = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])
MARKS = {"X": list(CROSS), "O": [RING], ".": []}


def draw_board(
    sheet: Axes, position: Position, x: float, y: float, size: float, last: int | None = None
) -> None:
    """A tic-tac-toe board centred on (x, y), with the `last` move in colour."""
    cell, centre = size / 3, np.array((x, y))
    rules = [np.array([(a, -1.5), (a, 1.5)])[:, ::turn] for a in (-0.5, 0.5) for turn in (1, -1)]
    strokes = [(centre + cell * rule, style.MUTED, 0.5) for rule in rules]
    for move, mark in enumerate(str(position).split()):
        middle = centre + cell * np.array((move % 3 - 1, move // 3 - 1))
        look = (style.RED, size / 16) if move == last else (style.INK, size / 30)
        strokes += [(middle + 0.29 * cell * line, *look) for line in MARKS[mark]]
    lines, colours, widths = zip(*strokes, strict=True)
    sheet.add_collection(LineCollection(lines, colors=colours, linewidths=widths, capstyle="round"), False)


def walk(node: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Every node, parents first, with the moves that lead to it."""
    yield path, node
    for child in node.children:
        yield from walk(child, (*path, child.move))


def draw_tree(
    sheet: Axes, nodes: Mapping[Path, Any], shown: Mapping[Path, Any], marked: Path, rise: float = 72
) -> dict[Path, tuple[float, float]]:
    """Lay out the `nodes`, and draw those `shown` as boards over their tallies, with the `marked` path in bold."""
    leaves = [path for path, node in nodes.items() if not node.children]
    pitch = (style.WIDTH - 4) / len(leaves)
    size = min(33, 0.8 * pitch)
    places = {}
    for path in nodes:
        under = [i for i, leaf in enumerate(leaves) if leaf[: len(path)] == path]
        places[path] = 2 + pitch * (float(np.mean(under)) + 0.5), 20 + rise * len(path)
    for path, node in shown.items():
        (x, y), bold = places[path], marked[: len(path)] == path
        draw_board(sheet, node.position, x, y, size, node.move)
        tally = f"{node.score * node.visits:g}/{node.visits}" if path else f"{node.visits}번"
        colour = style.BLUE if bold else style.MUTED
        sheet.text(x, y + size / 2 + 12, tally, color=colour, size=style.SMALL, ha="center")
        if path:
            from_x, from_y = places[path[:-1]]
            ys = from_y + size / 2 + 16, y - size / 2 - 3
            sheet.plot((from_x, x), ys, color=colour, linewidth=2.4 if bold else 0.6)
    return places
