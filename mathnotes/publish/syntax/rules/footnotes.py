"""`[^name]` and Obsidian's `^[a footnote]`, drawn as Material styles them."""

import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from mathnotes.publish.syntax.lines import take

REFERENCE = re.compile(r"\[\^([\w-]+)\]")


def plugin(md: MarkdownIt) -> None:
    footnote_plugin(md)
    md.inline.ruler.after("footnote_ref", "undefined_footnote", undefined)
    drawn = {
        "footnote_ref": '<sup id="fnref:{n}{again}"><a class="footnote-ref" href="#fn:{n}">{n}</a></sup>',
        "footnote_block_open": '<div class="footnote"><hr><ol>',
        "footnote_block_close": "</ol></div>",
        "footnote_open": '<li id="fn:{n}">',
        "footnote_close": "</li>",
        "footnote_anchor": ' <a class="footnote-backref" href="#fnref:{n}{again}" title="본문으로">↩</a>',
    }

    def draw(self: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
        meta = tokens[at].meta
        again = f":{meta['subId']}" if meta.get("subId") else ""
        return drawn[tokens[at].type].format(n=meta.get("id", 0) + 1, again=again)

    for kind in drawn:
        md.add_render_rule(kind, draw)


def undefined(state: StateInline, silent: bool) -> bool:
    if silent or not (found := REFERENCE.match(state.src, state.pos, state.posMax)):
        return False
    return take(
        state,
        silent,
        "mistake",
        found.end(),
        f"the footnote {found[0]} has no text; add a line `{found[0]}: …`",
    )
