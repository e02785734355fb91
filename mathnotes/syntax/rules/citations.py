"""Pandoc's citations: `[see @a, p. 3; -@b]`, `@a` and `@a [p. 3]`.

Each key is a `cited` token, whose `info` says how the work is named. Brackets become `citation_open` and
`citation_close`. Whether a bare `@name` is a citation is left to the page, which may have no bibliography.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from mathnotes.syntax.lines import as_markdown, take

KEY = r"@(?:\{(?P<braced>[^{}\s]+)\}|(?P<key>[^\W_]+(?:[_:.#$%&+?<>~/-]+[^\W_]+)*))"
NOT_AFTER = r"(?<![^\W_])(?<![./\\@=])"  # as in an e-mail address, or in a path
BARE = re.compile(rf"{NOT_AFTER}{KEY}(?: ?\[(?P<place>[^][@^\n]+)\](?![(\[]))?")
ITEM = re.compile(rf"{NOT_AFTER}(?P<year_only>-?){KEY}")
BRACKETS = re.compile(r"\[((?:[^][`]|\[[^][]*\]){1,1000})\]")
SEPARATOR = re.compile(r";\s*(?=[^;]*@)")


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
    take(state, silent, "cited", found.end(), found["braced"] or found["key"], place=found["place"] or "")
    state.tokens[-1].info = "narrative"
    return True


def bracketed(state: StateInline, silent: bool) -> bool:
    if not _may_cite(state, "[", silent):
        return False
    found = BRACKETS.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    separators = list(SEPARATOR.finditer(state.src, *found.span(1)))
    starts = [found.start(1), *(each.end() for each in separators)]
    ends = [*(each.start() for each in separators), found.end(1)]
    items = [ITEM.search(state.src, start, end) for start, end in zip(starts, ends, strict=True)]
    if not all(items):
        return False

    state.push("citation_open", "", 1).markup = found[0]
    state.pending += "("
    for item in filter(None, items):
        if item is not items[0]:
            state.pending += "; "
        as_markdown(state, item.pos, item.start())
        take(state, silent, "cited", item.end(), item["braced"] or item["key"])
        state.tokens[-1].info = "year" if item["year_only"] else "bracketed"
        as_markdown(state, item.end(), item.endpos)
    state.push("citation_close", "", -1)
    state.pending += ")"  # It starts the next text, so that it stays on one line with a particle there.
    state.pos = found.end()
    return True


def _may_cite(state: StateInline, opener: str, silent: bool) -> bool:
    """Not in a link's text, nor in what a program printed."""
    if silent or state.linkLevel or not state.env.get("directives"):
        return False
    return state.src[state.pos] == opener
