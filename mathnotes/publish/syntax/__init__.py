"""The Markdown parser: CommonMark by markdown-it-py, and one module in `rules` for each addition.

A module there has a function `plugin(md)`, which adds its rule and says how its token is drawn. Every
token knows its line. What cannot be published as typed becomes a `mistake` token.
"""

import functools
import importlib
import pkgutil
from collections.abc import Iterator, Sequence
from typing import cast

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from mathnotes.publish.syntax import lines, rules


@functools.cache
def parser() -> MarkdownIt:
    md = MarkdownIt("commonmark", {"xhtmlOut": False, "tasklists": True, "maxNesting": 60})
    md.enable("strikethrough")
    lines.install(md)
    for found in pkgutil.iter_modules(rules.__path__):
        module = importlib.import_module(f"{rules.__name__}.{found.name}")
        module.plugin(md)
    return md


def parse(text: str, *, inline: bool = False, directives: bool = True) -> list[Token]:
    """Without `directives`, `{{ }}` is text, as it must be in what a program printed."""
    env = {"directives": directives}
    if inline:
        return parser().parseInline(text, env)
    return parser().parse(text, env)


def draw(tokens: Sequence[Token], at: int) -> str:
    """The HTML of one token, from the render rule of its type."""
    md = parser()
    renderer = cast(RendererHTML, md.renderer)
    rule = renderer.rules.get(tokens[at].type, renderer.renderToken)
    return str(rule(tokens, at, md.options, {}))


def walk(tokens: Sequence[Token]) -> Iterator[Token]:
    """Every token, with the inline ones inside the blocks."""
    for token in tokens:
        yield token
        yield from walk(token.children or ())
