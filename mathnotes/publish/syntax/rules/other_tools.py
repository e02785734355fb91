"""Markup of other tools is refused, since it would be printed raw. `mathnotes import` converts it."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from pygments.lexers import find_lexer_class_by_name
from pygments.util import ClassNotFound

from mathnotes.publish.syntax.lines import INTERRUPTS, line_of, mistake, refuse, text_of
from mathnotes.publish.syntax.rules.attributes import ATTRIBUTE_LIST

INLINE = {
    "d2l or Sphinx": re.compile(r"(?<![A-Za-z0-9]):[a-z_]{2,}:`[^`\n]+`|:end_tab:"),
    "MyST": re.compile(r"\{[a-z][a-z:-]+\}`[^`]+`"),
    "Quarto or Hugo": re.compile(r"\{\{<[^\n]*?>\}\}"),
    "kramdown": re.compile(r"\{:(?::\w|:/|\s*[a-z.#])[^{}\n]*\}"),
}
COLON_FENCE = re.compile(r":{3,}(?P<opens>\s*[\w{].*)?\s*")
TARGET = re.compile(r"\([^\s()]+\)=\s*")
DIRECTIVE = re.compile(r"\{(?P<name>[a-z][\w:-]*)\}")
OWN_DIRECTIVES = ("code-cell", "mermaid")
FENCES = {"Obsidian": re.compile(r"ad-\w+|dataview(js)?\b"), "d2l": re.compile(r"eval_rst\b")}


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("directive", "other_tools", inline)
    md.block.ruler.before("fence", "other_tools", block, INTERRUPTS)
    md.core.ruler.after("block", "other_fences", fences)


def message(typed: str, tool: str) -> str:
    return f"{typed.strip()[:60]} is markup of {tool}; `mathnotes import` converts it, or put it in backticks"


def inline(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in ":{" or not state.env["directives"]:
        return False
    if ATTRIBUTE_LIST.match(state.src, state.pos):
        return False  # This form of kramdown's is ours too.
    for tool, pattern in INLINE.items():
        found = pattern.match(state.src, state.pos, state.posMax)
        if found:
            return refuse(state, silent, found.end(), message(found[0], tool))
    return False


def block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    text = text_of(state, start)
    colons = COLON_FENCE.fullmatch(text)
    if not colons and not TARGET.fullmatch(text):
        return False
    if state.is_code_block(start) or not state.env["directives"]:
        return False
    if silent:
        return True

    state.line = start + 1
    if not colons:
        state.tokens.append(mistake(message(text, "MyST"), start, text))
    elif colons["opens"] or not state.env.get("has_colon_fence"):  # Its end needs no message of its own.
        state.env["has_colon_fence"] = True
        state.tokens.append(mistake(message(text, "MyST or Quarto"), start, text))
    return True


def fences(state: StateCore) -> None:
    if not state.env["directives"]:
        return
    for at, token in enumerate(state.tokens):
        if token.type != "fence":
            continue
        tool = tool_of_fence(token.info.strip())
        if tool:
            typed = token.markup + token.info
            state.tokens[at] = mistake(message(typed, tool), line_of(token) - 1, typed)


def tool_of_fence(info: str) -> str | None:
    """The tool for which a fence with this `info` holds something other than code."""
    for tool, pattern in FENCES.items():
        if pattern.match(info):
            return tool
    directive = DIRECTIVE.match(info)
    if not directive or directive["name"] in OWN_DIRECTIVES:
        return None
    try:
        find_lexer_class_by_name(directive["name"])
    except ClassNotFound:
        return "MyST"
    return None
