"""A paragraph goes on while a display formula or a comment in it is open, whatever its lines look like."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from mathnotes.publish.syntax.lines import ends_paragraph, push_inline, text_of

OPENER = re.compile(r"(`+).*?\1|\$\$|%%|<!--|^\\\[|\\begin\{\w+\*?\}|\\.|\$(?=\S)(?:\\.|[^$\\])+\$")
CLOSERS = {"$$": "$$", "%%": "%%", "<!--": "-->", "\\[": "\\]"}
NO_FORMULA = re.compile(r"#{1,6} |```|~~~")
MAX_LINES = 500  # of one formula


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("lheading", "spanning", spanning)


def spanning(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    line, closer, opened = start, "", -1
    while line < end and (closer or line == start or not ends_paragraph(state, line)):
        text = text_of(state, line)
        if closer not in ("", "%%", "-->"):
            # Prose after a blank line shows that the formula was left open.
            is_prose = state.isEmpty(line - 1) and "가" <= text[:1] <= "힣"
            if is_prose or NO_FORMULA.match(text) or line - opened > MAX_LINES:
                return False
        was, closer = closer, _still_open(text, closer)
        opened, line = line if closer and closer != was else opened, line + 1
    if closer or opened < 0:
        return False
    state.push("paragraph_open", "p", 1).map = [start, line]
    push_inline(state, state.getLines(start, line, state.blkIndent, False), start, line)
    state.push("paragraph_close", "p", -1)
    state.line = line
    return True


def _still_open(text: str, closer: str) -> str:
    """What is awaited at the end of this line, given what was at its start."""
    at = 0
    while True:
        if closer:
            if (at := text.find(closer, at)) < 0:
                return closer
            at += len(closer)
        if not (found := OPENER.search(text, at)):
            return ""
        at, typed = found.end(), found[0]
        closer = typed.replace("begin", "end", 1) if typed.startswith("\\begin{") else CLOSERS.get(typed, "")
        if typed == "\\[" and found.start():
            closer = ""
