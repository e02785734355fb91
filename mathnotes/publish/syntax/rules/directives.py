"""`{{ … }}`. One that stands for a table, a figure or the like is a block, on a line of its own."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from mathnotes.publish.syntax.lines import INTERRUPTS, take, text_of

BLOCK = re.compile(
    r"\{\{\s*(table|figure|source|contents|api|output|recipe|play)(?:\s+([^\s{}+*/:-][^{}]*?))?\s*\}\}\s*"
)
INLINE = re.compile(r"\{\{([^{}]*)\}\}")
JEKYLL = re.compile(
    r"\{%[^{}]*%\}|\{\{-?\s*(?:(?:site|page|include)\.(?:baseurl|url|title|\w+_url)|[\"'][^{}]*\|)[^{}]*\}\}"
)
TEMPLATE = "this is Jekyll's template language, which is not run here; write what it stands for, such as a file's path"


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("fence", "directive_block", block, INTERRUPTS)
    md.inline.ruler.before("escape", "directive", inline)


def block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not (
        found := state.env["directives"] and BLOCK.fullmatch(text_of(state, start))
    ) or state.is_code_block(start):
        return False
    if not silent:
        token = state.push("directive_block", "", 0)
        token.info, token.content, token.markup, token.map = (
            found[1],
            found[2] or "",
            found[0],
            [start, start + 1],
        )
        state.line = start + 1
    return True


def inline(state: StateInline, silent: bool) -> bool:
    src, start = state.src, state.pos
    if src[start] != "{" or not state.env["directives"]:
        return False
    if found := JEKYLL.match(src, start, state.posMax):
        return take(state, silent, "mistake", found.end(), TEMPLATE)
    if not src.startswith("{{", start):
        return False
    if not (found := INLINE.match(src, start, state.posMax)):
        return take(
            state,
            silent,
            "mistake",
            start + 2,
            "this {{ is never closed; add }}, or put the text in backticks",
        )
    if (alone := BLOCK.fullmatch(found[0])) and alone[2]:
        return take(state, silent, "mistake", found.end(), f"{found[0]} needs a line of its own")
    word, *condition = found[1].split(maxsplit=1) or [""]
    if word == "claim" and condition:
        return take(state, silent, "claim", found.end(), condition[0].strip())
    return take(state, silent, "value", found.end(), found[1].strip())
