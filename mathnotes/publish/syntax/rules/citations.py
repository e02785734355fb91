"""Pandoc's citations: `[see @a, p. 3; -@b]`, `@a` and `@a [p. 3]`.

Each key is a `cited` token, whose `info` says how the work is named. Brackets become `citation_open` and
`citation_close`. Whether a bare `@name` is a citation is left to the page, which may have no bibliography.
"""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from mathnotes.publish.syntax.lines import as_markdown, take

KEY = r"@(?:\{(?P<braced>[^{}\s]+)\}|(?P<key>[^\W_]+(?:[_:.#$%&+?<>~/-]+[^\W_]+)*))"
NOT_AFTER = r"(?<![A-Za-z0-9./\\@=])"  # as in an e-mail address, or in a path
BARE = re.compile(rf"{NOT_AFTER}{KEY}(?: ?\[(?P<locator>\w[^][@$*`\n]*)\](?![(\[]))?")
ITEM = re.compile(rf"{NOT_AFTER}(?<!\w)(?P<year_only>-?){KEY}")
BRACKETS = re.compile(r"\[((?:[^][`]|\[[^][]*\]){1,1000})\]")
SEPARATOR = re.compile(r";\s*(?=[^;]*@)|,\s*(?=-?@)")


class Item(NamedTuple):
    """One work in brackets. What stands between `start` and `end`, round its key, is Markdown."""

    start: int
    key: re.Match[str]
    end: int


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.after("link", "bracketed_citation", bracketed)
    md.inline.ruler.after("link", "bare_citation", bare)
    md.add_render_rule("citation_open", lambda *_: "")
    md.add_render_rule("citation_close", lambda *_: "")


def bare(state: StateInline, silent: bool) -> bool:
    if not _may_cite(state, "@", silent):
        return False
    found = BARE.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    follows_word = state.src[: state.pos][-1:].isalpha()  # Korean runs on, but so does 정밀도@10.
    key = found["braced"] or found["key"]
    take(state, silent, "cited", found.end(), key, locator=found["locator"] or "", follows_word=follows_word)
    state.tokens[-1].info = "narrative"
    return True


def bracketed(state: StateInline, silent: bool) -> bool:
    if not _may_cite(state, "[", silent):
        return False
    found = BRACKETS.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    items = _items(state.src, *found.span(1))
    if not items:
        return False

    state.push("citation_open", "", 1).markup = found[0]
    state.pending += "("
    for number, (start, key, end) in enumerate(items):
        if number:
            state.pending += "; "
        as_markdown(state, start, key.start())
        take(state, silent, "cited", key.end(), key["braced"] or key["key"])
        state.tokens[-1].info = "year" if key["year_only"] else "bracketed"
        as_markdown(state, key.end(), end)
    state.push("citation_close", "", -1)
    state.pending += ")"  # It starts the next text, so that it stays on one line with a particle there.
    state.pos = found.end()
    return True


def _items(src: str, start: int, end: int) -> list[Item]:
    """None unless each part between the semicolons has a key."""
    items = []
    while start < end:
        separator = SEPARATOR.search(src, start, end)
        stop = separator.start() if separator else end
        key = ITEM.search(src, start, stop)
        if not key:
            return []
        items.append(Item(start, key, stop))
        start = separator.end() if separator else end
    return items


def _may_cite(state: StateInline, opener: str, silent: bool) -> bool:
    """Not in a link's text, nor in what a program printed."""
    if silent or state.linkLevel or not state.env.get("directives"):
        return False
    return state.src[state.pos] == opener
