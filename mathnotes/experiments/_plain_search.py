"""Tree search as the note prints it: slow, and short enough to read. Its steps are what the first figure draws."""

import random
from dataclasses import dataclass, field

from mathnotes.kernels.bonus import ucb_index
from mathnotes.mcts import Position

C = 1.0


@dataclass
class Node:
    position: Position
    move: int | None = None
    visits: int = 0
    points: float = 0  # These are the points of the player who made the move.
    children: list["Node"] = field(default_factory=list)

    @property
    def score(self) -> float:
        return self.points / max(self.visits, 1)

    def untried(self) -> list[int]:
        tried = {child.move for child in self.children}
        return [move for move in self.position.moves if move not in tried]

    def add_child(self, move: int) -> "Node":
        child = Node(self.position.play(move), move)
        self.children.append(child)
        self.children.sort(key=lambda each: each.move or 0)
        return child


def best_child(node: Node) -> Node:
    def index(child: Node) -> float:
        return ucb_index(child.score, child.visits, node.visits, C)

    return max(node.children, key=index)


def roll_out(position: Position, rng: random.Random) -> float:
    """The points of the player who has just moved."""
    if not position.moves:
        return 1 if position.lost else 0.5
    return 1 - roll_out(position.play(rng.choice(position.moves)), rng)


def simulate(node: Node, rng: random.Random) -> None:
    path = [node]
    # 1. 선택
    while node.children and not node.untried():
        node = best_child(node)
        path.append(node)
    # 2. 확장
    if node.untried():
        node = node.add_child(rng.choice(node.untried()))
        path.append(node)
    # 3. 롤아웃
    points = roll_out(node.position, rng)
    # 4. 역전파
    for node in reversed(path):
        node.visits += 1
        node.points += points
        points = 1 - points
