"""What the author is told of one imported file."""

from dataclasses import dataclass, field


@dataclass
class Account:
    """`done` is what was certain, and `left` is what the author has yet to look at."""

    done: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
