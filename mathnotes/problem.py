"""Mistakes that an author can mend."""

import difflib
from collections.abc import Iterable

MAX_CHOICES = 8  # that a message lists


class Mistake(ValueError):
    """Says what is wrong and how to mend it. Whoever catches it knows the place."""


class Problem(Exception):
    """A mistake at a place: `file:line: message`."""

    def __init__(self, file: str, line: int, message: str) -> None:
        super().__init__(file, line, message)
        self.file = file
        self.line = line
        self.message = message

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


def unknown(what: str, name: str, known: Iterable[str]) -> Mistake:
    return Mistake(f"unknown {what} {name!r}; {suggestion(name, known)}")


def suggestion(name: str, known: Iterable[str]) -> str:
    """What to do about a name that is not among the `known`."""
    choices = sorted(known)
    close = difflib.get_close_matches(name, choices, n=1)
    if close:
        return f"did you mean {close[0]!r}?"
    if not choices:
        return "add one"
    if len(choices) > MAX_CHOICES:
        choices = [*choices[:MAX_CHOICES], "…"]
    return f"choose from {', '.join(choices)}"
