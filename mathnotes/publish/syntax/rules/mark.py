"""Obsidian's `==highlight==`."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from mathnotes.publish.syntax.lines import as_markdown

MARK = re.compile(r"(?<![A-Za-z0-9=])==(?=[^\s=])(?:`[^`]*`|[^`]){1,1000}?(?<![\s=])==(?!=)")


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("emphasis", "mark", mark)


def mark(state: StateInline, silent: bool) -> bool:
    if silent or state.src[state.pos] != "=" or not (found := MARK.match(state.src, state.pos, state.posMax)):
        return False
    state.push("mark_open", "mark", 1)
    as_markdown(state, found.start() + 2, found.end() - 2)
    state.push("mark_close", "mark", -1)
    state.pos = found.end()
    return True
