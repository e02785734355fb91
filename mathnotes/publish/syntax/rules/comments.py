"""Obsidian's `%% comment %%`, which is never published."""

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from mathnotes.publish.syntax.lines import draw_nothing, refuse, take

UNCLOSED = "this %% comment is never closed; add %%, or use backticks"


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("escape", "comment", comment)
    md.add_render_rule("comment", draw_nothing)


def comment(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("%%", state.pos):
        return False
    text_start = state.pos + len("%%")
    text_end = state.src.find("%%", text_start, state.posMax)
    if text_end < 0:
        return refuse(state, silent, text_start, UNCLOSED)
    return take(state, silent, "comment", text_end + len("%%"))
