"""`: A caption` under a figure, a table, an image or a diagram. What has one, and each computed one, is an *exhibit*."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from mathnotes.publish.syntax.lines import ends_paragraph, push_inline, text_of
from mathnotes.publish.syntax.rules.diagrams import is_diagram


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("fence", "caption", caption, {"alt": ["paragraph"]})
    md.core.ruler.after("block", "exhibits", exhibits)


def caption(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not text_of(state, start).startswith(": ") or state.is_code_block(start):
        return False
    if silent:
        return text_of(state, start - 1).startswith("![")
    if not _exhibit(state.tokens):
        return False
    line = start + 1
    while line < end and not ends_paragraph(state, line):
        line += 1
    push_inline(
        state, state.getLines(start, line, state.blkIndent, False).lstrip()[2:], start, line
    ).info = "caption"
    state.line = line
    return True


def _exhibit(tokens: list[Token]) -> tuple[str, int] | None:
    """The kind of exhibit that the tokens end in, and where it starts."""
    last = len(tokens) - 1
    if tokens and tokens[last].type == "directive_block" and tokens[last].info in ("figure", "table"):
        return tokens[last].info, last
    if tokens and tokens[last].type in ("fence", "diagram") and is_diagram(tokens[last].info):
        return "figure", last
    if tokens and tokens[last].type == "table_close":
        return "table", next(i for i in reversed(range(last)) if tokens[i].type == "table_open")
    if tokens and tokens[last].type == "paragraph_close" and tokens[last - 1].content.startswith("!["):
        return "figure", last - 2
    return None


def exhibits(state: StateCore) -> None:
    done: list[Token] = []
    for token, following in zip(state.tokens, [*state.tokens[1:], None], strict=False):
        if token.info == "caption" and token.type == "inline":
            continue
        done.append(token)
        captions = (
            [following] if following and following.type == "inline" and following.info == "caption" else []
        )
        if (captions or token.type == "directive_block") and (found := _exhibit(done)):
            kind, start = found
            name = token.content if token.type == "directive_block" else ""
            done.insert(
                start, Token("exhibit_open", "figure", 1, map=done[start].map, info=kind, content=name)
            )
            done += [*captions, Token("exhibit_close", "figure", -1)]
    state.tokens = done
