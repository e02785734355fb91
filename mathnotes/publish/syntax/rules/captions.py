"""`: A caption` under a figure, a table, an image or a diagram. What has one, and each computed one, is an *exhibit*."""

from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from mathnotes.publish.syntax.lines import ends_paragraph, push_inline, text_of, text_of_lines
from mathnotes.publish.syntax.rules.diagrams import is_diagram

MARKER = ": "


class Exhibit(NamedTuple):
    """`kind` is "figure" or "table", and `start` is the index of its first token."""

    kind: str
    start: int


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("fence", "caption", caption, {"alt": ["paragraph"]})
    md.core.ruler.after("block", "exhibits", exhibits)


def caption(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not text_of(state, start).startswith(MARKER) or state.is_code_block(start):
        return False
    if silent:  # A caption interrupts a paragraph only straight under an image.
        return text_of(state, start - 1).startswith("![")
    if not _exhibit_at_end(state.tokens):
        return False

    line = start + 1
    while line < end and not ends_paragraph(state, line):
        line += 1
    text = text_of_lines(state, start, line).lstrip()
    token = push_inline(state, text[len(MARKER) :], start, line)
    token.info = "caption"
    state.line = line
    return True


def exhibits(state: StateCore) -> None:
    """Put each exhibit, with its caption, between `exhibit_open` and `exhibit_close`."""
    done: list[Token] = []
    for at, token in enumerate(state.tokens):
        if _is_caption(token):
            continue  # It was added with the token before it.
        done.append(token)

        is_last = at + 1 == len(state.tokens)
        if not is_last and _is_caption(state.tokens[at + 1]):
            _wrap_exhibit(done, caption=state.tokens[at + 1])
        elif token.type == "directive_block":
            _wrap_exhibit(done, caption=None)
    state.tokens = done


def _wrap_exhibit(tokens: list[Token], caption: Token | None) -> None:
    """Wrap the exhibit that the tokens end in, if they end in one."""
    exhibit = _exhibit_at_end(tokens)
    if not exhibit:
        return
    opener = Token("exhibit_open", "figure", 1, map=tokens[exhibit.start].map, info=exhibit.kind)
    if tokens[-1].type == "directive_block":
        opener.content = tokens[-1].content  # This is the name of the figure or table.

    tokens.insert(exhibit.start, opener)
    if caption:
        tokens.append(caption)
    tokens.append(Token("exhibit_close", "figure", -1))


def _exhibit_at_end(tokens: list[Token]) -> Exhibit | None:
    if not tokens:
        return None
    at = len(tokens) - 1
    last = tokens[at]
    if last.type == "directive_block" and last.info in ("figure", "table"):
        return Exhibit(last.info, at)
    if last.type in ("fence", "diagram") and is_diagram(last.info):
        return Exhibit("figure", at)
    if last.type == "table_close":
        while tokens[at].type != "table_open":
            at -= 1
        return Exhibit("table", at)
    if last.type == "paragraph_close" and tokens[at - 1].content.startswith("!["):
        return Exhibit("figure", at - 2)
    return None


def _is_caption(token: Token) -> bool:
    return token.type == "inline" and token.info == "caption"
