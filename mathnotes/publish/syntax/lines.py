"""Gives inline tokens their lines, which markdown-it keeps for blocks alone, and helps rules to read lines."""

from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

INTERRUPTS: Any = {"alt": ["paragraph", "reference", "blockquote", "list"]}
"""For a block rule that needs no blank line before it."""


class _State(StateInline):
    first = counted = 0  # the line of the position `counted`

    def line(self) -> int:
        low, high = sorted((self.counted, self.pos))
        self.first += self.src.count("\n", low, high) * (1 if self.pos > self.counted else -1)
        self.counted = self.pos
        return self.first

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        token = super().push(ttype, tag, nesting)
        token.map = [line := self.line(), line + 1]
        return token


def install(md: MarkdownIt) -> None:
    def parse(src: str, md: MarkdownIt, env: Any, tokens: list[Token]) -> list[Token]:
        state, outer = _State(src, md, env, tokens), env.get("inside")  # an image's text is parsed on its own
        state.first, env["inside"] = outer.line() if outer else env["line"], state
        md.inline.tokenize(state)
        for rule in md.inline.ruler2.getRules(""):
            rule(state)
        env["inside"] = outer
        return state.tokens

    def inline(state: StateCore) -> None:
        for token in state.tokens:
            if token.type == "inline":
                state.env["line"], token.children = token.map[0] if token.map else 0, []
                parse(token.content, md, state.env, token.children)

    md.inline.parse = parse  # type: ignore[method-assign]
    md.core.ruler.at("inline", inline)


def line_of(token: Token) -> int:
    """Counted from 1."""
    return token.map[0] + 1 if token.map else 1


def text_of(state: StateBlock, line: int) -> str:
    """A line without its indentation or the marks of the blocks that it lies in."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def ends_paragraph(state: StateBlock, line: int) -> bool:
    if state.isEmpty(line) or state.is_code_block(line) or state.sCount[line] < 0:
        return state.isEmpty(line)
    outer, state.parentType = state.parentType, "paragraph"
    ends = any(rule(state, line, state.lineMax, True) for rule in state.md.block.ruler.getRules("paragraph"))
    state.parentType = outer
    return ends


def push_inline(state: StateBlock, text: str, line: int, end: int = 0) -> Token:
    token = state.push("inline", "", 0)
    token.content, token.map, token.children = text.strip(), [line, end or line + 1], []
    return token


def take(state: StateInline, silent: bool, kind: str, end: int, content: str = "", **meta: Any) -> bool:
    """Make the text up to `end` one token, whose `markup` is what was typed."""
    if not silent:
        token = state.push(kind, "", 0)
        token.content, token.markup, token.meta = content, state.src[state.pos : end], meta
    state.pos = end
    return True


def as_markdown(state: StateInline, start: int, end: int) -> None:
    """Read a part of what a rule has matched as Markdown, and go on from its end."""
    whole, limit = state.src, state.posMax
    # markdown-it's rule for plain text takes no notice of posMax, so the rest is hidden from it.
    state.src, state.pos, state.posMax = whole[:end], start, end
    state.md.inline.tokenize(state)
    state.src, state.pos, state.posMax = whole, end, limit


def mistake(message: str, line: int, typed: str = "") -> Token:
    return Token("mistake", "", 0, map=[line, line + 1], content=message, markup=typed)
