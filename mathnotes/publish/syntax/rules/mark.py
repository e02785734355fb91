"""Obsidian's `==highlight==`."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from mathnotes.publish.syntax.lines import parse_span

MARK = re.compile(
    r"""
    (?<![A-Za-z0-9=]) == (?=[^\s=])            # Neither a==b nor a == b opens a highlight.
    (?P<text> (?: `[^`]*` | [^`] ){1,1000}? )  # A code span is passed over whole.
    (?<![\s=]) == (?!=)
    """,
    re.VERBOSE,
)


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("emphasis", "mark", mark)


def mark(state: StateInline, silent: bool) -> bool:
    if silent or state.src[state.pos] != "=":
        return False
    found = MARK.match(state.src, state.pos, state.posMax)
    if not found:
        return False

    state.push("mark_open", "mark", 1)
    parse_span(state, found.start("text"), found.end("text"))
    state.push("mark_close", "mark", -1)
    state.pos = found.end()
    return True
