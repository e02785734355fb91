"""Gives inline tokens their lines, which markdown-it keeps for blocks alone, and has helpers for the rules."""

from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.ruler import RuleOptionsType
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType

INTERRUPTS: RuleOptionsType = {"alt": ["paragraph", "reference", "blockquote", "list"]}
"""The options of a block rule that needs no blank line before it."""


class _StateWithLines(StateInline):
    """Gives each token that is pushed the line of the current position."""

    # Lines are counted on from the last position whose line is known, so a paragraph is scanned only once.
    known_position = 0
    known_line = 0

    def line(self) -> int:
        if self.pos > self.known_position:
            self.known_line += self.src.count("\n", self.known_position, self.pos)
        else:
            self.known_line -= self.src.count("\n", self.pos, self.known_position)
        self.known_position = self.pos
        return self.known_line

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        token = super().push(ttype, tag, nesting)
        line = self.line()
        token.map = [line, line + 1]
        return token


def install(md: MarkdownIt) -> None:
    """Replace markdown-it's inline parser by one that keeps track of lines."""
    md.inline.parse = _parse_inline  # type: ignore[method-assign]
    md.core.ruler.at("inline", _parse_inline_tokens)


def _parse_inline_tokens(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline":
            state.env["line"] = token.map[0] if token.map else 0
            token.children = []
            _parse_inline(token.content, state.md, state.env, token.children)


def _parse_inline(src: str, md: MarkdownIt, env: EnvType, tokens: list[Token]) -> list[Token]:
    # An image's text is parsed by a nested call, which starts on the line that the outer one has reached.
    outer = env.get("inside")
    state = _StateWithLines(src, md, env, tokens)
    state.known_line = outer.line() if outer else env["line"]

    env["inside"] = state
    md.inline.tokenize(state)
    for rule in md.inline.ruler2.getRules(""):
        rule(state)
    env["inside"] = outer
    return state.tokens


def line_of(token: Token) -> int:
    """The token's first line, counted from 1."""
    return token.map[0] + 1 if token.map else 1


def text_of(state: StateBlock, line: int) -> str:
    """A line without its indentation or the marks of the blocks that it lies in."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def ends_paragraph(state: StateBlock, line: int) -> bool:
    """Whether the line is blank, or starts a block that can interrupt a paragraph."""
    if state.isEmpty(line):
        return True
    if state.is_code_block(line) or state.sCount[line] < 0:
        return False

    outer_type = state.parentType
    state.parentType = "paragraph"
    rules = state.md.block.ruler.getRules("paragraph")
    ends = any(rule(state, line, state.lineMax, True) for rule in rules)
    state.parentType = outer_type
    return ends


def inline_token(text: str, line: int) -> Token:
    """A token for one line of text, which the inline rules will parse later."""
    return Token("inline", "", 0, map=[line, line + 1], content=text, children=[])


def text_of_lines(state: StateBlock, start: int, end: int) -> str:
    """The lines from `start` up to `end`, without the indentation of the block that they lie in."""
    return state.getLines(start, end, state.blkIndent, keepLastLF=False)


def push_inline(state: StateBlock, text: str, start: int, end: int) -> Token:
    """Push the text of the lines from `start` up to `end`, which the inline rules will parse later."""
    token = state.push("inline", "", 0)
    token.content = text.strip()
    token.map = [start, end]
    token.children = []
    return token


def take(state: StateInline, silent: bool, kind: str, end: int, content: str = "", **meta: object) -> bool:
    """Make the text up to `end` one token, whose `markup` is what was typed.

    Returns True, as an inline rule does when it has matched.
    """
    if not silent:
        token = state.push(kind, "", 0)
        token.content = content
        token.markup = state.src[state.pos : end]
        token.meta = meta
    state.pos = end
    return True


def refuse(state: StateInline, silent: bool, end: int, message: str) -> bool:
    """Make the text up to `end` a `mistake` token. Returns True, like `take`."""
    return take(state, silent, "mistake", end, message)


def parse_span(state: StateInline, start: int, end: int) -> None:
    """Parse a part of what a rule has matched as Markdown, and go on from its end."""
    whole_src = state.src
    outer_limit = state.posMax
    # markdown-it's rule for plain text takes no notice of posMax, so the rest is hidden from it.
    state.src = whole_src[:end]
    state.pos = start
    state.posMax = end

    state.md.inline.tokenize(state)

    state.src = whole_src
    state.pos = end
    state.posMax = outer_limit


def mistake(message: str, line: int, typed: str = "") -> Token:
    """A token for something that cannot be published. `line` is counted from 0."""
    return Token("mistake", "", 0, map=[line, line + 1], content=message, markup=typed)


def draw_nothing(*_: object) -> str:
    """The render rule of a token that leaves no trace on the page."""
    return ""
