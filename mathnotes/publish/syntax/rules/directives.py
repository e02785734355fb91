"""`{{ … }}`. One that stands for a table, a figure or the like is a block, on a line of its own."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from mathnotes.publish.syntax.lines import INTERRUPTS, refuse, take, text_of

BLOCK = re.compile(
    r"""
    \{\{ \s*
    (?P<name> table | figure | source | contents | api | output | recipe | play )
    (?: \s+ (?P<argument> [^\s{}+*/:-] [^{}]*? ) )?  # Before an operator, the name is that of a value.
    \s* \}\} \s*
    """,
    re.VERBOSE,
)
INLINE = re.compile(r"\{\{(?P<inside>[^{}]*)\}\}")
JEKYLL = re.compile(
    r"""
      \{% [^{}]* %\}  # a tag
    | \{\{ -? \s*
      (?:
          (?: site | page | include ) \. (?: baseurl | url | title | \w+_url )  # a variable
        | ["'] [^{}]* \|                                                        # a string with a filter
      )
      [^{}]* \}\}
    """,
    re.VERBOSE,
)

TEMPLATE = "this is Jekyll's template language, which is not run here; write what it stands for, such as a file's path"
UNCLOSED = "this {{ is never closed; add }}, or put the text in backticks"


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("fence", "directive_block", block, INTERRUPTS)
    md.inline.ruler.before("escape", "directive", inline)


def block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not state.env["directives"]:
        return False
    found = BLOCK.fullmatch(text_of(state, start))
    if not found or state.is_code_block(start):
        return False
    if silent:
        return True

    token = state.push("directive_block", "", 0)
    token.info = found["name"]
    token.content = found["argument"] or ""
    token.markup = found[0]
    token.map = [start, start + 1]
    state.line = start + 1
    return True


def inline(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "{" or not state.env["directives"]:
        return False
    jekyll = JEKYLL.match(state.src, state.pos, state.posMax)
    if jekyll:
        return refuse(state, silent, jekyll.end(), TEMPLATE)
    if not state.src.startswith("{{", state.pos):
        return False
    found = INLINE.match(state.src, state.pos, state.posMax)
    if not found:
        return refuse(state, silent, state.pos + len("{{"), UNCLOSED)
    as_block = BLOCK.fullmatch(found[0])
    if as_block and as_block["argument"]:
        return refuse(state, silent, found.end(), f"{found[0]} needs a line of its own")

    inside = found["inside"].strip()
    match inside.split(maxsplit=1):
        case ["claim", condition]:
            return take(state, silent, "claim", found.end(), condition)
        case _:
            return take(state, silent, "value", found.end(), inside)
