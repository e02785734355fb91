"""Fenced code, highlighted, with Material's `title`, `hl_lines` and `linenums`. A fence must be closed."""

import functools
import re
from collections.abc import Sequence
from html import escape
from typing import Any

import pygments
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence
from markdown_it.token import Token
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from mathnotes.publish.syntax.lines import INTERRUPTS, mistake


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.at("fence", closed_fence, INTERRUPTS)
    md.add_render_rule("fence", draw)


def closed_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not (found := fence(state, start, end, silent)) or silent:
        return found
    token = state.tokens[-1]
    if not state.level and len(token.content.splitlines()) == state.line - start - 1:
        state.tokens.append(mistake("this code block is never closed; end it with the same fence", start))
    return True


def draw(self: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    return highlight(tokens[at].content, tokens[at].info)


@functools.lru_cache(maxsize=4096)
def highlight(code: str, info: str) -> str:
    options = {name: value for name, _, value in re.findall(r"""(\w+)=(["'])(.*?)\2""", info)}
    try:
        lexer = get_lexer_by_name(re.match(r"[\s{.]*([\w+#-]*)", info)[1] or "text", stripnl=False)  # type: ignore[index]
    except ClassNotFound:
        lexer = get_lexer_by_name("text", stripnl=False)
    spans = re.findall(r"(\d{1,5})(?:-(\d{1,5}))?", options.get("hl_lines", ""))
    marked = [line for low, high in spans for line in range(int(low), int(high or low) + 1)]
    first = re.match(r"\d{1,9}", options.get("linenums", ""))
    numbers = {"linenos": "table", "linenostart": int(first[0])} if first else {}
    formatter = HtmlFormatter(wrapcode=True, hl_lines=marked, **numbers)  # type: ignore[call-overload]
    opening, _, rest = pygments.highlight(code, lexer, formatter).partition(">")
    title = f'<span class="filename">{escape(options["title"])}</span>' if "title" in options else ""
    return f"{opening}>{title}{rest}"
