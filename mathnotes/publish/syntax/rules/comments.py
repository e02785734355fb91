"""Obsidian's `%% comment %%`, which is never published."""

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from mathnotes.publish.syntax.lines import take


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("escape", "comment", comment)
    md.add_render_rule("comment", lambda *_: "")


def comment(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("%%", state.pos):
        return False
    if (end := state.src.find("%%", state.pos + 2, state.posMax)) < 0:
        return take(
            state,
            silent,
            "mistake",
            state.pos + 2,
            "this %% comment is never closed; add %%, or use backticks",
        )
    return take(state, silent, "comment", end + 2)
