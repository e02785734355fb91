"""A table pasted as lines of tabs would come out as one run-on line, so it is refused."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

from mathnotes.publish.syntax.lines import mistake

ROWS = re.compile(r"^[ \t]*[^\t\n]*[^\s][ ]*\t+[^\s].*\n.*[^\s][ ]*\t+[^\s]", re.MULTILINE)
MEND = "these lines have tabs between cells; write a table with |, or let `mathnotes import` convert the text"


def plugin(md: MarkdownIt) -> None:
    md.core.ruler.after("inline", "tabbed_text", tabbed_text)


def tabbed_text(state: StateCore) -> None:
    for token in state.tokens:
        if (
            token.type == "inline"
            and "\t" in token.content
            and token.info != "html"
            and token.map
            and token.children
        ):
            prose = token.content
            for child in token.children:
                prose = (
                    prose.replace(child.markup, "\n" * child.markup.count("\n"), 1)
                    if child.type in ("math", "comment")
                    else prose
                )
            if found := ROWS.search(prose):
                token.children.append(mistake(MEND, token.map[0] + prose.count("\n", 0, found.start())))
