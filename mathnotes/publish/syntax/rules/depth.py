"""Refuses blocks that are nested so deeply that markdown-it would drop the rest of the page."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from mathnotes.publish.syntax.lines import mistake, text_of

STEP = 2  # A list opens two levels at once: itself and its item.


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before(md.block.ruler.get_all_rules()[0], "depth", block)


def block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.level + 2 * STEP < state.md.options["maxNesting"]:
        return False
    state.tokens.append(mistake("this is nested too deeply; use fewer levels", start, text_of(state, start)))
    state.line = start + 1
    while state.line < end and state.sCount[state.line] >= state.blkIndent:
        state.line += 1
    return True
