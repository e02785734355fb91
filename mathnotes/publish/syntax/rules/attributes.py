"""Attribute lists such as `{#id .class width=300}`, and Obsidian's `^block-id`.

One straight after a link, an image, code or emphasis belongs to that. One at the end of a heading, a
caption or a box's title, or on the last line of a paragraph, belongs to the block.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from mathnotes.publish.syntax.lines import draw_nothing

ATTRIBUTE = re.compile(
    r"""
      (?P<sign> [#.] ) (?P<name> [\w:.^/-]+ )
    | (?P<key> [A-Za-z][\w-]* ) = (?P<value> "[^"{}]*" | '[^'{}]*' | [^\s{}"']+ )
    """,
    re.VERBOSE,
)
ATTRIBUTE_LIST = re.compile(
    rf"""
    \{{ :? [ ]*
    (?: (?:{ATTRIBUTE.pattern}) (?: [ ]+ | (?=\}}) ) )+
    \}}
    """,
    re.VERBOSE,
)
AT_END = re.compile(
    rf"""
      (?P<space> ^ | \s ) (?P<list> {ATTRIBUTE_LIST.pattern} ) $
    | \s (?P<block_id> \^ [A-Za-z0-9-]{{4,}} ) $
    """,
    re.VERBOSE,
)
SEARCHED_TAIL = 300  # characters at the end of a block in which its attributes are looked for
INLINE_OWNERS = ("link_close", "em_close", "strong_close", "mark_close", "image", "code_inline")


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.push("attributes", attribute_list)
    md.core.ruler.before("inline", "block_attributes", attach_to_blocks)
    md.core.ruler.after("inline", "inline_attributes", attach_to_inlines)
    md.add_render_rule("attributes", draw_nothing)


def attribute_list(state: StateInline, silent: bool) -> bool:
    """Emphasis is paired only after the inline rules, so `attach_to_inlines` finds the list's owner later."""
    if silent or state.pending or not state.tokens:
        return False
    found = ATTRIBUTE_LIST.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    previous = state.tokens[-1]
    if previous.type not in INLINE_OWNERS and previous.content not in ("*", "_"):
        return False

    token = state.push("attributes", "", 0)
    token.markup = found[0]
    state.pos = found.end()
    return True


def attach_to_blocks(state: StateCore) -> None:
    open_blocks: list[Token] = []
    for token in state.tokens:
        if token.nesting > 0:
            open_blocks.append(token)
        elif token.nesting < 0:
            open_blocks.pop()
        elif token.type == "inline" and open_blocks:
            _move_to_block(token, open_blocks)


def _move_to_block(inline: Token, open_blocks: list[Token]) -> None:
    """Move the attributes at the end of a block's text, if it has any, to the block."""
    tail_start = max(len(inline.content) - SEARCHED_TAIL, 0)
    found = AT_END.search(inline.content, tail_start)
    if not found:
        return
    owner = open_blocks[-1]
    if owner.type == "paragraph_open" and found["list"] and found["space"] != "\n":
        return  # A paragraph's list needs a line of its own.
    if owner.type == "box_title_open" or owner.hidden:
        owner = open_blocks[-2]  # This is the box, or the item of a tight list.

    inline.content = inline.content[: found.start()].rstrip()
    _apply(found["list"] or f"#{found['block_id']}", owner)
    owner.meta["attributes"] = found[0]


def attach_to_inlines(state: StateCore) -> None:
    for block in state.tokens:
        if block.children:
            _attach_to_previous(block.children)


def _attach_to_previous(tokens: list[Token]) -> None:
    """Give each list to the element before it. A list that follows no element becomes text again."""
    openers: list[Token] = []
    previous: Token | None = None  # After a closing token, this is the token that opened the element.
    for token in tokens:
        if token.type == "attributes":
            if previous and (previous.nesting or previous.type in INLINE_OWNERS):
                _apply(token.markup, previous)
            else:
                token.type = "text"
                token.content = token.markup

        if token.nesting > 0:
            openers.append(token)
            previous = None
        elif token.nesting < 0:
            previous = openers.pop() if openers else None
        elif token.type != "text" or token.content:
            previous = token


def _apply(typed: str, token: Token) -> None:
    for found in ATTRIBUTE.finditer(typed):
        if found["sign"] == ".":
            token.attrJoin("class", found["name"])
        elif found["sign"] == "#":
            token.attrSet("id", found["name"])
        else:
            token.attrSet(found["key"], found["value"].strip("\"'"))
