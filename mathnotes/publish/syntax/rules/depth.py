"""Refuses blocks that are nested so deeply that markdown-it would drop the rest of the page."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from mathnotes.publish.syntax.lines import mistake, text_of

LEVELS_PER_LIST = 2  # A list opens two levels at once: itself and its item.
TOO_DEEP = "this is nested too deeply; use fewer levels"


def plugin(md: MarkdownIt) -> None:
    first_rule = md.block.ruler.get_all_rules()[0]
    md.block.ruler.before(first_rule, "depth", too_deep)


def too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.level + 2 * LEVELS_PER_LIST < state.md.options["maxNesting"]:
        return False
    state.tokens.append(mistake(TOO_DEEP, start, text_of(state, start)))

    # The rest of the block is skipped, so that it is reported once.
    state.line = start + 1
    while state.line < end and state.sCount[state.line] >= state.blkIndent:
        state.line += 1
    return True
