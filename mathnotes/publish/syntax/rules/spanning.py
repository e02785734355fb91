"""A paragraph goes on while a display formula or a comment in it is open, whatever its lines look like."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from mathnotes.publish.korean.syllables import starts_with_hangul
from mathnotes.publish.syntax.lines import ends_paragraph, push_inline, text_of, text_of_lines

# Code, escapes and inline formulas are matched only so that an opener inside them is passed over.
OPENER = re.compile(
    r"""
      (?P<ticks> `+ ) .*? (?P=ticks)    # code
    | \$\$ | %% | <!-- | ^\\\[
    | \\begin \{ \w+ \*? \}
    | \\.                               # an escape
    | \$ (?=\S) (?: \\. | [^$\\] )+ \$  # an inline formula
    """,
    re.VERBOSE,
)
CLOSERS = {"$$": "$$", "%%": "%%", "<!--": "-->", "\\[": "\\]"}
COMMENT_CLOSERS = ("%%", "-->")
HEADING_OR_FENCE = re.compile(r"#{1,6} |```|~~~")
MAX_FORMULA_LINES = 500


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("lheading", "spanning", spanning)


def spanning(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    closer = ""  # what will close the formula or comment that is open
    opened_at = -1  # the last line that left one open, if any has
    line = start
    while line < end:
        if not closer and line > start and ends_paragraph(state, line):
            break
        in_formula = closer and closer not in COMMENT_CLOSERS
        if in_formula and _is_beyond_formula(state, line, opened_at):
            return False
        next_closer = _closer_after(text_of(state, line), closer)
        if next_closer and next_closer != closer:
            opened_at = line
        closer = next_closer
        line += 1
    if closer or opened_at < 0:
        return False  # The usual rule for paragraphs will do.

    opener = state.push("paragraph_open", "p", 1)
    opener.map = [start, line]
    push_inline(state, text_of_lines(state, start, line), start, line)
    state.push("paragraph_close", "p", -1)
    state.line = line
    return True


def _is_beyond_formula(state: StateBlock, line: int, opened_at: int) -> bool:
    """Whether the line cannot be part of a formula, which shows that the author left the formula open."""
    text = text_of(state, line)
    if state.isEmpty(line - 1) and starts_with_hangul(text):
        return True
    if HEADING_OR_FENCE.match(text):
        return True
    return line - opened_at > MAX_FORMULA_LINES


def _closer_after(text: str, closer: str) -> str:
    """The closer that is awaited at the end of a line, given the one that was awaited at its start."""
    at = 0
    while True:
        if closer:
            closer_start = text.find(closer, at)
            if closer_start < 0:
                return closer
            at = closer_start + len(closer)
        opener = OPENER.search(text, at)
        if not opener:
            return ""
        at = opener.end()
        closer = _closer_of(opener)


def _closer_of(opener: re.Match[str]) -> str:
    """Empty for a match that opens nothing."""
    typed = opener[0]
    if typed.startswith("\\begin{"):
        return typed.replace("begin", "end", 1)
    if typed == "\\[" and opener.start() > 0:
        return ""  # In the middle of a line it is an escaped bracket.
    return CLOSERS.get(typed, "")
