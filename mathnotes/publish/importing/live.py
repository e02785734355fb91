"""A note's lines, as its typed tables and pasted figures give way to those of its script."""

import itertools
from collections.abc import Iterator, Sequence

from markdown_it.token import Token

from mathnotes.publish import syntax


class Draft:
    """`tokens` are those of the text as it came, so a replacement never moves another."""

    def __init__(self, text: str) -> None:
        self.original = text
        self.tokens = syntax.parse(text)
        self._lines = text.split("\n")
        self._replacements: dict[
            int, tuple[int, str]
        ] = {}  # by their first line: where each ends, and its text
        self._insertions: dict[int, str] = {}  # by the line that they go before

    def replace(self, token: Token, text: str) -> None:
        assert token.map
        first, end = token.map
        self._replacements[first] = end, text

    def insert(self, blocks: Sequence[str], before: Token | None) -> None:
        """Before a block, or else at the end."""
        if before and before.map:
            self._insertions[before.map[0]] = "\n\n".join(blocks) + "\n"
        else:
            self._insertions[len(self._lines)] = "\n" + "\n\n".join(blocks) + "\n"

    def text(self) -> str:
        lines = []
        index = 0
        while index <= len(self._lines):
            if index in self._insertions:
                lines.append(self._insertions[index])
            if index in self._replacements:
                index, replacement = self._replacements[index]
                lines.append(replacement)
                if "".join(self._lines[index : index + 1]).strip():
                    lines.append("")
            else:
                lines += self._lines[index : index + 1]
                index += 1
        return "\n".join(lines)


def paragraphs(tokens: Sequence[Token]) -> Iterator[Token]:
    """The text of those at the top level."""
    for before, token in itertools.pairwise(tokens):
        if before.type == "paragraph_open" and not before.level:
            yield token


def directive(kind: str, name: str, caption: str) -> str:
    line = f"{{{{ {kind} {name} }}}}"
    if caption.strip():
        return f"{line}\n: {caption}"
    return line
