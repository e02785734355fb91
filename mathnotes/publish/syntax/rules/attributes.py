"""Attribute lists such as `{#id .class width=300}`, and Obsidian's `^block-id`.

One straight after a link, an image, code or emphasis belongs to that. One at the end of a heading, a
caption or a box's title, or on the last line of a paragraph, belongs to the block.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

ITEM = re.compile(r"""([#.])([\w:.^/-]+)|([A-Za-z][\w-]*)=("[^"{}]*"|'[^'{}]*'|[^\s{}"']+)""")
LIST = re.compile(rf"\{{:? *(?:(?:{ITEM.pattern})(?: +|(?=\}})))+\}}")
AT_END = re.compile(rf"(^|\s)({LIST.pattern})$|\s(?P<block>\^[A-Za-z0-9-]{{4,}})$")
INLINE = ("link_close", "em_close", "strong_close", "mark_close", "image", "code_inline")


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.push("attributes", inline)
    md.core.ruler.before("inline", "block_attributes", blocks)
    md.core.ruler.after("inline", "inline_attributes", attach)
    md.add_render_rule("attributes", lambda *_: "")


def inline(state: StateInline, silent: bool) -> bool:
    if (
        silent
        or state.pending
        or not state.tokens
        or not (found := LIST.match(state.src, state.pos, state.posMax))
    ):
        return False
    if state.tokens[-1].type not in INLINE and state.tokens[-1].content not in ("*", "_"):
        return False
    token = state.push("attributes", "", 0)  # emphasis is paired later, so its owner is found later too
    token.markup, state.pos = found[0], found.end()
    return True


def blocks(state: StateCore) -> None:
    opened: list[Token] = []
    for token in state.tokens:
        if token.nesting:
            opened.append(token) if token.nesting > 0 else opened.pop()
        elif (
            token.type == "inline"
            and opened
            and (found := AT_END.search(token.content, max(len(token.content) - 300, 0)))
        ):
            owner = opened[-2] if opened[-1].type == "box_title_open" or opened[-1].hidden else opened[-1]
            if found["block"] or found[1] == "\n" or opened[-1].type != "paragraph_open":
                token.content = token.content[: found.start()].rstrip()
                _apply(found[2] or f"#{found['block']}", owner)
                owner.meta["attributes"] = found[0]


def attach(state: StateCore) -> None:
    for block in state.tokens:
        opened, last = [], None  # type: list[Token], Token | None
        for token in block.children or ():
            if token.type == "attributes" and last and (last.nesting or last.type in INLINE):
                _apply(token.markup, last)
            elif token.type == "attributes":
                token.type, token.content = "text", token.markup
            if token.nesting > 0:
                opened.append(token)
            if token.nesting < 0 and opened:
                last = opened.pop()
            elif token.nesting:
                last = None
            elif token.type != "text" or token.content:
                last = token


def _apply(typed: str, token: Token) -> None:
    for mark, name, key, value in ITEM.findall(typed):
        if mark == ".":
            token.attrJoin("class", name)
        else:
            token.attrSet("id" if mark else key, name or value.strip("\"'"))
