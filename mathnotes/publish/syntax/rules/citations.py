"""Pandoc's citations: `[see @a, p. 3; -@b]`, `@a` and `@a [p. 3]`.

Each key is a `cited` token, whose `info` says how the work is named. Brackets become `citation_open` and
`citation_close`. Whether a bare `@name` is a citation is left to the page, which may have no bibliography.
"""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from mathnotes.publish.syntax.lines import draw_nothing, parse_span, take

KEY = r"""
    @ (?:
        \{ (?P<braced> [^{}\s]+ ) \}
      | (?P<key> [^\W_]+ (?: [_:.#$%&+?<>~/-]+ [^\W_]+ )* )  # Punctuation counts only inside a key.
    )
"""
NOT_IN_ADDRESS = r"(?<![A-Za-z0-9./\\@=])"  # The @ of an e-mail address or of a path cites nothing.
BARE = re.compile(
    rf"""
    {NOT_IN_ADDRESS} {KEY}
    (?:
        [ ]? \[ (?P<locator> \w [^][@$*`\n]* ) \]  # such as [p. 3],
        (?! [(\[] )                                # unless it is the text of a link
    )?
    """,
    re.VERBOSE,
)
KEY_IN_BRACKETS = re.compile(rf"{NOT_IN_ADDRESS} (?<!\w) (?P<year_only> -? ) {KEY}", re.VERBOSE)
BRACKETS = re.compile(
    r"""
    \[
    (?P<inside> (?: [^][`] | \[ [^][]* \] ){1,1000} )  # It may hold one more level of brackets.
    \]
    """,
    re.VERBOSE,
)
SEPARATOR = re.compile(
    r"""
      ; \s* (?= [^;]* @ )  # a semicolon with a key somewhere after it
    | , \s* (?= -? @ )     # a comma with a key straight after it
    """,
    re.VERBOSE,
)


class Item(NamedTuple):
    """One work in brackets. What stands between `start` and `end`, round its key, is Markdown."""

    start: int
    key: re.Match[str]
    end: int


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.after("link", "bracketed_citation", bracketed)
    md.inline.ruler.after("link", "bare_citation", bare)
    md.add_render_rule("citation_open", draw_nothing)
    md.add_render_rule("citation_close", draw_nothing)


def bare(state: StateInline, silent: bool) -> bool:
    if not _may_cite(state, "@", silent):
        return False
    found = BARE.match(state.src, state.pos, state.posMax)
    if not found:
        return False

    # Korean may cite straight after a word, but 정밀도@10 is no citation. The page decides which this is.
    follows_word = state.src[state.pos - 1 : state.pos].isalpha()
    locator = found["locator"] or ""
    take(state, silent, "cited", found.end(), _key(found), locator=locator, follows_word=follows_word)
    state.tokens[-1].info = "narrative"
    return True


def bracketed(state: StateInline, silent: bool) -> bool:
    if not _may_cite(state, "[", silent):
        return False
    found = BRACKETS.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    items = _items(state.src, found.start("inside"), found.end("inside"))
    if not items:
        return False

    opener = state.push("citation_open", "", 1)
    opener.markup = found[0]
    state.pending += "("
    for number, item in enumerate(items):
        if number > 0:
            state.pending += "; "
        parse_span(state, item.start, item.key.start())
        take(state, silent, "cited", item.key.end(), _key(item.key))
        state.tokens[-1].info = "year" if item.key["year_only"] else "bracketed"
        parse_span(state, item.key.end(), item.end)
    state.push("citation_close", "", -1)
    state.pending += ")"  # It starts the next text, so that it stays on one line with a particle there.
    state.pos = found.end()
    return True


def _items(src: str, start: int, end: int) -> list[Item]:
    """The works between two brackets. The list is empty unless every part has a key."""
    items = []
    while start < end:
        separator = SEPARATOR.search(src, start, end)
        stop = separator.start() if separator else end
        key = KEY_IN_BRACKETS.search(src, start, stop)
        if not key:
            return []
        items.append(Item(start, key, stop))
        if not separator:
            break
        start = separator.end()
    return items


def _key(found: re.Match[str]) -> str:
    return found["braced"] or found["key"]


def _may_cite(state: StateInline, opener: str, silent: bool) -> bool:
    """Nothing is cited in a link's text, nor in what a program printed."""
    if silent or state.linkLevel or not state.env.get("directives"):
        return False
    return state.src[state.pos] == opener
