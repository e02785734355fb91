"""Obsidian's `^block-id` after a formula or on a line of its own. `attributes` takes one that ends a text."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from mathnotes.publish.syntax.lines import take

BLOCK_ID = re.compile(r"(?P<id>\^[A-Za-z0-9-]+)[ \t]*(?=\n|$)")
BREAKS = ("softbreak", "hardbreak")
OWNERS = (
    "paragraph_open",
    "blockquote_open",
    "box_open",
    "table_open",
    "bullet_list_open",
    "ordered_list_open",
)


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.push("block_id", block_id)
    md.core.ruler.before("inline", "lone_block_ids", attach_to_block_above)


def block_id(state: StateInline, silent: bool) -> bool:
    if silent or state.pending.strip():
        return False
    found = BLOCK_ID.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if state.tokens and state.tokens[-1].type not in ("math", *BREAKS):
        return False

    at = len(state.tokens)
    while at and state.tokens[at - 1].type in BREAKS:
        at -= 1
    if at and state.tokens[at - 1].type == "math":
        state.tokens[at - 1].attrSet("id", found["id"])
    else:
        state.push("anchor_open", "span", 1).attrSet("id", found["id"])
        state.push("anchor_close", "span", -1)
    return take(state, silent, "comment", found.end())


def attach_to_block_above(state: StateCore) -> None:
    """A paragraph that is only an id names the block before it."""
    openers: list[Token] = []
    above: Token | None = None
    for at, token in enumerate(state.tokens):
        if token.type == "paragraph_open" and above and above.type in OWNERS and "id" not in above.attrs:
            inline = state.tokens[at + 1]
            found = BLOCK_ID.fullmatch(inline.content)
            if found and not above.hidden:
                above.attrSet("id", found["id"])
                token.meta["attributes"] = inline.content
                inline.content = ""
        above = None
        if token.nesting > 0:
            openers.append(token)
        elif token.nesting < 0:
            above = openers.pop()
