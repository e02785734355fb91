"""Fenced code, highlighted, with Material's `title`, `hl_lines` and `linenums`. A fence must be closed."""

import functools
import re
from collections.abc import Sequence
from html import escape

import pygments
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock, fence
from markdown_it.token import Token
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from mathnotes.publish.syntax.lines import INTERRUPTS, mistake

LANGUAGE = re.compile(r"[\s{.]*(?P<name>[\w+#-]*)")  # `python`, `{python}` or `{.python}`
OPTION = re.compile(r"""(?P<name>\w+)=(?P<quote>["'])(?P<value>.*?)(?P=quote)""")
LINE_RANGE = re.compile(r"(?P<first>\d{1,5})(?:-(?P<last>\d{1,5}))?")
LINE_NUMBER = re.compile(r"\d{1,9}")

UNCLOSED = "this code block is never closed; end it with the same fence"


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.at("fence", closed_fence, INTERRUPTS)
    md.add_render_rule("fence", draw)


def closed_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not fence(state, start, end, silent):
        return False
    if silent:
        return True

    # If every line after the opening fence is code, there was no closing fence.
    code_lines = len(state.tokens[-1].content.splitlines())
    lines_after_opener = state.line - start - 1
    if state.level == 0 and code_lines == lines_after_opener:
        state.tokens.append(mistake(UNCLOSED, start))
    return True


def draw(renderer: RendererHTML, tokens: Sequence[Token], at: int, *_: object) -> str:
    return highlight(tokens[at].content, tokens[at].info)


@functools.lru_cache(maxsize=4096)
def highlight(code: str, info: str) -> str:
    """The HTML of a block of code. `info` is what follows its opening fence."""
    options = {found["name"]: found["value"] for found in OPTION.finditer(info)}
    html: str = pygments.highlight(code, _lexer(info), _formatter(options))
    if "title" not in options:
        return html
    title = f'<span class="filename">{escape(options["title"])}</span>'
    return html.replace(">", f">{title}", 1)  # It goes just inside the outermost element.


def _lexer(info: str) -> Lexer:
    found = LANGUAGE.match(info)
    assert found  # The pattern also matches an empty text.
    try:
        return get_lexer_by_name(found["name"] or "text", stripnl=False)
    except ClassNotFound:
        return get_lexer_by_name("text", stripnl=False)


def _formatter(options: dict[str, str]) -> "HtmlFormatter[str]":
    marked_lines: list[int] = []
    for found in LINE_RANGE.finditer(options.get("hl_lines", "")):
        first = int(found["first"])
        last = int(found["last"] or first)
        marked_lines.extend(range(first, last + 1))

    first_number = LINE_NUMBER.match(options.get("linenums", ""))
    if not first_number:
        return HtmlFormatter(wrapcode=True, hl_lines=marked_lines)
    return HtmlFormatter(
        wrapcode=True, hl_lines=marked_lines, linenos="table", linenostart=int(first_number[0])
    )
