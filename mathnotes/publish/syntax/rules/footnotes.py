"""`[^name]` and Obsidian's `^[a footnote]`, drawn as Material styles them."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from mathnotes.publish.syntax.lines import refuse

REFERENCE = re.compile(r"\[\^[\w-]+\]")

# By the type of token. `n` is the footnote's number, and `repeat` tells apart several references to it.
TEMPLATES = {
    "footnote_ref": '<sup id="fnref:{n}{repeat}"><a class="footnote-ref" href="#fn:{n}">{n}</a></sup>',
    "footnote_block_open": '<div class="footnote"><hr><ol>',
    "footnote_block_close": "</ol></div>",
    "footnote_open": '<li id="fn:{n}">',
    "footnote_close": "</li>",
    "footnote_anchor": ' <a class="footnote-backref" href="#fnref:{n}{repeat}" title="본문으로">↩</a>',
}


def plugin(md: MarkdownIt) -> None:
    footnote_plugin(md)
    md.inline.ruler.after("footnote_ref", "undefined_footnote", undefined)
    for token_type in TEMPLATES:
        md.add_render_rule(token_type, draw)


def draw(renderer: RendererHTML, tokens: Sequence[Token], at: int, *_: object) -> str:
    token = tokens[at]
    number = token.meta.get("id", 0) + 1
    repeat = ""
    if token.meta.get("subId"):
        repeat = f":{token.meta['subId']}"
    return TEMPLATES[token.type].format(n=number, repeat=repeat)


def undefined(state: StateInline, silent: bool) -> bool:
    """Refuse a reference that the rule before this one has found no footnote for."""
    if silent:
        return False
    found = REFERENCE.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    message = f"the footnote {found[0]} has no text; add a line `{found[0]}: …`"
    return refuse(state, silent, found.end(), message)
