"""One search, with its tree open to inspection."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

from mathnotes.mcts.players import UCT
from mathnotes.mcts.position import Position
from mathnotes.mcts.tree import WIN


class Node:
    """A `position` in the tree, the `move` that led to it (None at the root), its `visits`, and its
    mean `score` for the player who made that move."""

    def __init__(self, nodes: NDArray[np.void], at: int, position: Position) -> None:
        self._nodes = nodes
        self._record = nodes[at]
        self.position = position
        self.move = None if at == 0 else int(self._record["move"])
        self.visits = int(self._record["visits"])
        self.score = int(self._record["points"]) / (WIN * self.visits)

    def __repr__(self) -> str:
        return f"<Node move={self.move} visits={self.visits} score={self.score:.3f}>"

    @property
    def children(self) -> list["Node"]:
        """The moves tried from here, in the order of their numbers."""
        first = int(self._record["first"])
        count = int(self._record["children"])
        moves = self._nodes["move"][first : first + count].tolist()
        children = []
        for move in sorted(moves):
            at = first + moves.index(move)
            children.append(Node(self._nodes, at, self.position.play(move)))
        return children


@dataclass(frozen=True, eq=False)
class Search:
    """The `best_move`, which is the most visited, and the `root` of the tree."""

    best_move: int
    root: Node

    @property
    def visits(self) -> dict[int | None, int]:
        """The visits of each move that was tried at the root."""
        return {child.move: child.visits for child in self.root.children}


def search(position: Position, *, simulations: int, c: float = 1.0, seed: int = 0) -> Search:
    """Run UCT from an unfinished position. A longer search with the same seed continues a shorter one."""
    player = UCT(simulations, c)
    tree = player._new_tree(position)
    best_moves = np.empty(1, np.int64)
    for _ in player._grow(tree, [position], seed=seed, first=0, moves=best_moves):
        pass
    nodes = cast("NDArray[np.void]", tree.nodes)
    return Search(best_move=int(best_moves[0]), root=Node(nodes, 0, position))
