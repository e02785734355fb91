"""Game boards and search trees."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, Self, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

from mathnotes.figures import style
from mathnotes.mcts import Position

Path = tuple[int | None, ...]  # These are the moves that lead from the root to a node.

# A board's lines are measured in cells from its centre.
BOARD_LINES = np.array(
    [
        [(-0.5, -1.5), (-0.5, 1.5)],
        [(-1.5, -0.5), (1.5, -0.5)],
        [(0.5, -1.5), (0.5, 1.5)],
        [(-1.5, 0.5), (1.5, 0.5)],
    ]
)
ANGLES = np.linspace(0, 2 * np.pi, 21)
RING = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
CROSS = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])
MARKS = {"X": list(CROSS), "O": [RING], ".": []}


class Node(Protocol):
    """What is needed of a search tree's node to draw it."""

    @property
    def position(self) -> Position: ...

    @property
    def move(self) -> int | None: ...

    @property
    def visits(self) -> int: ...

    @property
    def score(self) -> float: ...

    @property
    def children(self) -> Sequence[Self]: ...


SomeNode = TypeVar("SomeNode", bound=Node)


class Point(NamedTuple):
    x: float
    y: float


class Stroke(NamedTuple):
    points: NDArray[np.float64]
    colour: str
    width: float


def draw_board(
    sheet: Axes, position: Position, x: float, y: float, size: float, last: int | None = None
) -> None:
    """Draw a tic-tac-toe board centred on (x, y), with the `last` move in colour."""
    cell = size / 3
    centre = np.array((x, y))
    strokes = [Stroke(centre + cell * line, style.MUTED, 0.5) for line in BOARD_LINES]
    for move, mark in enumerate(str(position).split()):
        row, column = divmod(move, 3)
        middle = centre + cell * np.array((column - 1, row - 1))
        if move == last:
            colour = style.RED
            width = size / 16
        else:
            colour = style.INK
            width = size / 30
        for line in MARKS[mark]:
            strokes.append(Stroke(middle + 0.29 * cell * line, colour, width))
    lines, colours, widths = zip(*strokes, strict=True)
    board = LineCollection(lines, colors=colours, linewidths=widths, capstyle="round")
    sheet.add_collection(board, autolim=False)


def walk(node: SomeNode, path: Path = ()) -> Iterator[tuple[Path, SomeNode]]:
    """Every node, parents first, with the moves that lead to it."""
    yield path, node
    for child in node.children:
        yield from walk(child, (*path, child.move))


def draw_tree(
    sheet: Axes, nodes: Mapping[Path, Node], shown: Mapping[Path, Node], marked: Path, rise: float = 72
) -> dict[Path, Point]:
    """Lay out all the `nodes`, draw those `shown` as boards over their tallies, and return their places.

    The `marked` path is drawn in bold. `rise` is the distance between two levels.
    """
    leaves = [path for path, node in nodes.items() if not node.children]
    leaf_width = (style.WIDTH - 4) / len(leaves)
    size = min(33, 0.8 * leaf_width)
    places = {}
    for path in nodes:
        # A node is centred over the leaves that descend from it.
        descendants = [i for i, leaf in enumerate(leaves) if _starts_with(leaf, path)]
        column = float(np.mean(descendants)) + 0.5
        places[path] = Point(2 + leaf_width * column, 20 + rise * len(path))

    for path, node in shown.items():
        x, y = places[path]
        is_marked = _starts_with(marked, path)
        colour = style.BLUE if is_marked else style.MUTED
        draw_board(sheet, node.position, x, y, size, node.move)
        tally = _tally(node, is_root=not path)
        sheet.text(x, y + size / 2 + 12, tally, color=colour, size=style.SMALL, ha="center")
        if path:
            parent = places[path[:-1]]
            under_parent = parent.y + size / 2 + 16
            over_node = y - size / 2 - 3
            width = 2.4 if is_marked else 0.6
            sheet.plot((parent.x, x), (under_parent, over_node), color=colour, linewidth=width)
    return places


def _starts_with(path: Path, start: Path) -> bool:
    return path[: len(start)] == start


def _tally(node: Node, *, is_root: bool) -> str:
    """A node's points over its visits. The root shows only its visits."""
    if is_root:
        return f"{node.visits}번"
    return f"{node.score * node.visits:g}/{node.visits}"
