"""A table pasted as lines of tabs would come out as one run-on line, so it is refused."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from mathnotes.publish.syntax.lines import mistake

TWO_ROWS = re.compile(
    r"""
    ^ [ \t]* [^\t\n]* \S [ ]* \t+ \S .* \n  # a line with a tab between two cells
    .* \S [ ]* \t+ \S                       # and another straight after it
    """,
    re.MULTILINE | re.VERBOSE,
)
MESSAGE = (
    "these lines have tabs between cells; write a table with |, or let `mathnotes import` convert the text"
)


def plugin(md: MarkdownIt) -> None:
    md.core.ruler.after("inline", "tabbed_text", tabbed_text)


def tabbed_text(state: StateCore) -> None:
    for token in state.tokens:
        if token.type != "inline" or token.info == "html" or "\t" not in token.content:
            continue
        if not token.map or not token.children:
            continue
        prose = _without_formulas_and_comments(token)
        found = TWO_ROWS.search(prose)
        if found:
            line = token.map[0] + prose.count("\n", 0, found.start())
            token.children.append(mistake(MESSAGE, line))


def _without_formulas_and_comments(inline: Token) -> str:
    """Their line breaks are kept, so that lines can still be counted."""
    text = inline.content
    for child in inline.children or ():
        if child.type in ("math", "comment"):
            line_breaks = "\n" * child.markup.count("\n")
            text = text.replace(child.markup, line_breaks, 1)
    return text
