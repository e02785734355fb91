"""The tokens of a titled box, which admonitions and callouts share, and of what is indented under a line."""

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token


def box(kind: str, title: str | None, fold: str, line: int) -> tuple[list[Token], Token]:
    """The tokens before the body, and the one after it. `fold` is "", "closed" or "open"."""
    tag, heading, at = "details" if fold else "div", "summary" if fold else "p", [line, line + 1]
    attributes: dict[str, str | int | float] = {"class": kind if fold else f"admonition {kind}"}
    head = [Token("box_open", tag, 1, attributes | ({"open": ""} if fold == "open" else {}), at, block=True)]
    if title is not None:
        head += [
            Token("box_title_open", heading, 1, {} if fold else {"class": "admonition-title"}, block=True),
            Token("inline", "", 0, map=at, content=title, children=[]),
            Token("box_title_close", heading, -1, block=True),
        ]
    return head, Token("box_close", tag, -1, block=True)


def indented(state: StateBlock, start: int, end: int) -> None:
    """Parse the lines after `start` that are indented four spaces further."""
    line, indent = start + 1, state.sCount[start] + 4
    while line < end and (state.isEmpty(line) or state.sCount[line] >= indent):
        line += 1
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax, state.level = indent, line, state.level + 1
    state.md.block.tokenize(state, start + 1, line)
    (state.blkIndent, state.lineMax), state.level, state.line = outer, state.level - 1, line
