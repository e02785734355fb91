"""Material's `!!! note "Title"`, and its folds `???` and `???+`."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from mathnotes.publish.syntax.boxes import box, indented
from mathnotes.publish.syntax.lines import INTERRUPTS, text_of

START = re.compile(r'(!!!|\?\?\?\+?) ?(?=[\w"])([\w-]+(?: +[\w-]+)*)? *(?:"(.*)")? *')
FOLDS = {"!!!": "", "???": "closed", "???+": "open"}


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("fence", "admonition", admonition, INTERRUPTS)


def admonition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not (found := START.fullmatch(text_of(state, start))) or state.is_code_block(start):
        return False
    if not silent:
        kind, fold = (found[2] or "note").lower(), FOLDS[found[1]]
        title: str | None = found[3]
        if title is None:
            title = kind.split()[0].capitalize()
        elif not title and not fold:
            title = None  # A box that folds needs its line, even with no words on it.
        head, closer = box(kind, title, fold, start)
        state.tokens += head
        indented(state, start, end)
        head[0].map, head[0].markup = [start, state.line], found[1]
        state.tokens.append(closer)
    return True
