"""The search kernel. The tree lives in arrays, and the children of a node stand side by side.

Children are added in random order, so "the first of the tied children" favours no move.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol, cast

import numpy as np
from numpy import uint32
from numpy.typing import NDArray

from mathnotes.kernels.bonus import ucb_index
from mathnotes.kernels.fingerprint import slot
from mathnotes.kernels.streams import Streams, below, threshold, ticket
from mathnotes.kernels.types import RecordArray, ToFloat

real = cast(ToFloat, np.float32)
NodeIndex = uint32

ROOT = uint32(0)
LOSS, DRAW, WIN = 0, 1, 2
MAX_PLIES = 100_000


class NodeRecord(Protocol):
    """A node as compiled code sees it. `NODE` is its layout in memory."""

    mean: float  # points / (2 visits), kept because selection reads it far more often
    visits: int
    points: int  # of the player who made `move`
    parent: NodeIndex
    first: NodeIndex  # its first child
    next: NodeIndex  # the child that selection will take, or ROOT if it stops here
    children: int  # how many have been added
    move: int  # the move that led here
    lost: bool  # whether that move won the game
    untried: int  # a mask of the legal moves that have no child yet


NODE = np.dtype(
    [
        ("mean", np.float32),
        ("visits", np.int32),
        ("points", np.int32),
        ("parent", np.uint32),
        ("first", np.uint32),
        ("next", np.uint32),
        ("children", np.uint8),
        ("move", np.uint8),
        ("lost", np.bool_),
        ("untried", np.int64),
    ],
    align=True,
)


class Tree(NamedTuple):
    """`free[0]` is the first node not yet set aside."""

    nodes: RecordArray[NodeRecord]
    free: NDArray[np.uint32]
    stream: Streams


# The game fills these slots, as `Position` describes them.
size: int = slot()
legal: Callable[[int, int], int] = slot()
place: Callable[[int, int, int], tuple[int, int]] = slot()
won: Callable[[int, int], bool] = slot()

# The player fills these.
choose: Callable[[Tree, NodeIndex, float], NodeIndex] = slot()  # the child to visit next
deepens: bool = slot()  # whether the tree grows below the root's children
merit: Callable[[NodeRecord], float] = slot()  # The root's child with the highest is played.


def simulate(tree: Tree, mine: int, theirs: int, c: float) -> None:
    """One simulation: the four steps."""
    node, mine, theirs = select(tree, mine, theirs)
    node, mine, theirs = expand(tree, node, mine, theirs)
    points = roll_out(tree, node, mine, theirs)
    back_up(tree, node, points, c)


def select(tree: Tree, mine: int, theirs: int) -> tuple[NodeIndex, int, int]:
    """Follow `next` down from the root. Returns the node where that stops, and its position."""
    node = ROOT
    while tree.nodes[node].next != ROOT:
        node = tree.nodes[node].next
        theirs, mine = place(mine, theirs, np.int64(tree.nodes[node].move))  # type: ignore[arg-type]
    return node, mine, theirs


def expand(tree: Tree, node: NodeIndex, mine: int, theirs: int) -> tuple[NodeIndex, int, int]:
    """Add a child for a random untried move. Returns it and its position, or `node` if none is added."""
    parent = tree.nodes[node]
    if parent.untried == 0 or not (deepens or node == ROOT):
        return node, mine, theirs
    if parent.children == 0:
        parent.first = tree.free[0]
        tree.free[0] += count_bits(parent.untried)
    move = random_move(parent.untried, tree.stream)
    child = uint32(parent.first + parent.children)
    parent.untried ^= 1 << move
    parent.children += 1
    theirs, mine = place(mine, theirs, move)
    reset(tree.nodes[child], mine, theirs)
    tree.nodes[child].parent, tree.nodes[child].move = node, move
    return child, mine, theirs


def roll_out(tree: Tree, node: NodeIndex, mine: int, theirs: int) -> int:
    """Play at random to the end. Returns the points of the player who moved into `node`."""
    if tree.nodes[node].lost:
        return WIN
    points = LOSS
    for _ in range(MAX_PLIES):
        moves = legal_moves(mine, theirs)
        if moves == 0:
            return DRAW
        theirs, mine = place(mine, theirs, random_move(moves, tree.stream))
        if won(theirs, mine):
            return points
        points = WIN - points
    raise ValueError("a random game did not end in 100,000 moves; check the game's rules")


def back_up(tree: Tree, node: NodeIndex, points: int, c: float) -> None:
    """Add the result to each node on the way to the root. One player's win is the other's loss.

    A node's next choice can change only here, so it is made here, where the levels need not wait
    for each other as they would on the way down.
    """
    while True:
        step = tree.nodes[node]
        step.visits += 1
        step.points += points
        step.mean = real(step.points) / real(WIN * step.visits)
        if step.untried == 0 and step.children:
            step.next = choose(tree, node, c)
        if node == ROOT:
            return
        node, points = step.parent, WIN - points


def highest_ucb(tree: Tree, node: NodeIndex, c: float) -> NodeIndex:
    """The child with the highest UCB index."""
    parent = tree.nodes[node]
    best, highest, total = ROOT, real(-1), real(parent.visits)
    for i in children(parent):
        child = tree.nodes[i]
        index = ucb_index(child.mean, real(child.visits), total, c)
        if index > highest:
            best, highest = uint32(i), index
    return best


def epsilon_greedy(tree: Tree, node: NodeIndex, epsilon: float) -> NodeIndex:
    """Any child with the chance `epsilon`, and otherwise one with the best mean."""
    if ticket(tree.stream, 0) < threshold(epsilon):
        return uint32(tree.nodes[node].first + below(tree.stream, 0, tree.nodes[node].children))
    # With no bonus a tie can last, so it is drawn afresh.
    best, highest, tied = ROOT, real(-1), 0
    for i in children(tree.nodes[node]):
        mean = tree.nodes[i].mean
        tied = 1 if mean > highest else tied + (mean == highest)
        if mean > highest or (mean == highest and below(tree.stream, 0, tied) == 0):
            best, highest = uint32(i), mean
    return best


def in_turn(tree: Tree, node: NodeIndex, unused: float) -> NodeIndex:
    """Each child in turn, so that all get an even share of the visits."""
    parent = tree.nodes[node]
    return uint32(parent.first + parent.visits % parent.children)


def most_visited(node: NodeRecord) -> float:
    """The mean only breaks ties."""
    return node.visits + node.mean / 2


def best_mean(node: NodeRecord) -> float:
    return node.mean


def children(node: NodeRecord) -> range:
    return range(node.first, uint32(node.first + node.children))


def reset(node: NodeRecord, mine: int, theirs: int) -> None:
    """Make `node` an unvisited leaf at this position."""
    node.visits = 0
    node.points = 0
    node.children = 0
    node.next = ROOT
    node.lost = won(theirs, mine)
    node.untried = 0 if node.lost else legal_moves(mine, theirs)


def legal_moves(mine: int, theirs: int) -> int:
    """The game's mask of legal moves, cut to `size` bits."""
    mask = legal(mine, theirs)
    if mask >> size > 0:
        raise ValueError("legal allowed a move beyond the game's size; moves count from 0 to size − 1")
    return mask & (1 << size) - 1


def random_move(moves: int, stream: Streams) -> int:
    """Where nearly all moves are legal, draw until one is. Otherwise skip to one, which needs no branch."""
    if count_bits(moves) >= size - 2:
        while True:
            move = np.int64(below(stream, 0, size))
            if moves >> move & 1:
                return move  # type: ignore[return-value]
    skipped = below(stream, 0, count_bits(moves))
    # `moves &= moves - 1` clears the lowest bit, and this does so `skipped` times. At most size − 3 moves are legal here.
    for i in range(size - 4):
        moves &= moves - (i < skipped)  # type: ignore[assignment]
    return count_bits((moves & -moves) - 1)


def count_bits(mask: int) -> int:
    count = 0
    while mask:
        mask &= mask - 1
        count += 1
    return count


def grow(tree: Tree, mine: int, theirs: int, parameter: float, start: int, stop: int) -> int:
    """Run simulations start to stop − 1 from the position, and return the best move so far."""
    if start == 0:
        reset(tree.nodes[ROOT], mine, theirs)
        tree.free[0] = 1
    for _ in range(start, stop):
        simulate(tree, mine, theirs, parameter)
    best, highest = 0, -np.inf
    for child in children(tree.nodes[ROOT]):
        if merit(tree.nodes[child]) > highest:
            best, highest = tree.nodes[child].move, merit(tree.nodes[child])
    return best


def grow_each(
    tree: Tree,
    positions: NDArray[np.int64],
    streams: Streams,
    parameter: float,
    start: int,
    stop: int,
    moves: NDArray[np.int64],
) -> None:
    """`grow` for each position in turn, in one tree's memory. Only a lone position can be resumed."""
    for i in range(len(positions)):
        if start == 0:
            for word in range(len(streams)):
                tree.stream[word, 0] = streams[word, i]
        moves[i] = grow(tree, positions[i, 0], positions[i, 1], parameter, start, stop)
