"""What admonitions, callouts and tabs share: the tokens of a titled box, and parsing an indented body."""

from typing import Literal, NamedTuple

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from mathnotes.publish.syntax.lines import inline_token

Fold = Literal["closed", "open"]
"""How a box that can be folded is first shown."""


class Box(NamedTuple):
    """A box's body goes between its `title` tokens and its `closer`."""

    opener: Token
    title: list[Token]
    closer: Token


def make_box(kind: str, title: str | None, fold: Fold | None, line: int) -> Box:
    """A box with a `fold` is a <details> element, and any other is a <div>."""
    tag = "details" if fold else "div"
    opener = Token("box_open", tag, 1, map=[line, line + 1], block=True)
    closer = Token("box_close", tag, -1, block=True)
    if fold:
        opener.attrSet("class", kind)
    else:
        opener.attrSet("class", f"admonition {kind}")
    if fold == "open":
        opener.attrSet("open", "")

    if title is None:
        return Box(opener, [], closer)
    return Box(opener, _title_tokens(title, fold, line), closer)


def _title_tokens(title: str, fold: Fold | None, line: int) -> list[Token]:
    tag = "summary" if fold else "p"
    opener = Token("box_title_open", tag, 1, block=True)
    closer = Token("box_title_close", tag, -1, block=True)
    if not fold:
        opener.attrSet("class", "admonition-title")
    return [opener, inline_token(title, line), closer]


def parse_indented(state: StateBlock, start: int, end: int) -> None:
    """Parse the lines after `start` that are indented four spaces further."""
    indent = state.sCount[start] + 4
    line = start + 1
    while line < end and (state.isEmpty(line) or state.sCount[line] >= indent):
        line += 1

    outer_indent = state.blkIndent
    outer_line_max = state.lineMax
    state.blkIndent = indent
    state.lineMax = line
    state.level += 1

    state.md.block.tokenize(state, start + 1, line)

    state.level -= 1
    state.lineMax = outer_line_max
    state.blkIndent = outer_indent
    state.line = line
