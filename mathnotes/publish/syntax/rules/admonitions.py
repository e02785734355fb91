"""Material's `!!! note "Title"`, and its folds `???` and `???+`."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from mathnotes.publish.syntax.boxes import Fold, make_box, parse_indented
from mathnotes.publish.syntax.lines import INTERRUPTS, text_of
from mathnotes.publish.syntax.rules.callouts import STYLES

START = re.compile(
    r"""
    (?P<marker> !!! | \?\?\?\+? ) [ ]?
    (?= [\w"] )                                # A kind or a title must follow.
    (?P<kind> [\w-]+ (?: [ ]+ [\w-]+ )* )? [ ]*
    (?: " (?P<title> .* ) " )? [ ]*
    """,
    re.VERBOSE,
)
FOLDS: dict[str, Fold] = {"???": "closed", "???+": "open"}
LAYOUT_CLASSES = ("inline", "end")


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("fence", "admonition", admonition, INTERRUPTS)


def admonition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    found = START.fullmatch(text_of(state, start))
    if not found or state.is_code_block(start):
        return False
    if silent:
        return True

    kind = (found["kind"] or "note").lower()
    fold = FOLDS.get(found["marker"])
    title: str | None = found["title"]
    if title is None:
        title = _title_of(found["kind"] or kind)
    elif not title and not fold:
        title = None  # "" removes the title bar, except from a folding box, which is opened by it.

    box = make_box(kind, title, fold, start)
    state.tokens += [box.opener, *box.title]
    parse_indented(state, start, end)
    state.tokens.append(box.closer)
    box.opener.map = [start, state.line]
    box.opener.markup = found["marker"]
    return True


def _title_of(header: str) -> str:
    """The title of a box that has none in quotes. Material would show its first word alone."""
    first, *others = header.split()
    if all(word in LAYOUT_CLASSES for word in others):
        return first.capitalize()
    if any(first in style.names for style in STYLES):
        return " ".join(others)
    return header
