"""GitHub's alerts and Obsidian's callouts: `> [!note] Title`, folded by `-` or `+`. Theorems are among them."""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from mathnotes.publish.syntax.boxes import Box, Fold, make_box


class Style(NamedTuple):
    """Material's `kind` of box, the `title` that it has if none is typed, and the `names` that ask for it."""

    kind: str
    title: str
    names: tuple[str, ...] = ()


START = re.compile(r"\[!(?P<name>[\w-]+)\](?P<fold>[-+]?)[ \t]*(?P<title>[^\n]*)\n?")
FOLDS: dict[str, Fold] = {"-": "closed", "+": "open"}
PARAGRAPH_TOKENS = 3  # paragraph_open, inline and paragraph_close

# The callouts that are numbered, each with the word before its number.
NUMBERED = {
    "theorem": "정리",
    "definition": "정의",
    "lemma": "보조정리",
    "corollary": "따름정리",
    "proposition": "명제",
    "example": "예",
    "algorithm": "알고리즘",
    "exercise": "연습문제",
}
STYLES = [
    Style("note", "참고", ("note",)),
    Style("abstract", "요약", ("abstract", "summary", "tldr")),
    Style("info", "중요", ("info", "important", "todo")),
    Style("tip", "요령", ("tip", "hint")),
    Style("success", "확인", ("success", "check", "done")),
    Style("question", "질문", ("question", "help", "faq")),
    Style("warning", "주의", ("warning", "attention")),
    Style("failure", "실패", ("failure", "fail", "missing")),
    Style("danger", "경고", ("danger", "caution", "error")),
    Style("bug", "오류", ("bug",)),
    Style("quote", "인용", ("quote", "cite")),
    Style("proof", "증명", ("proof",)),
    Style("proof", "풀이", ("solution",)),
    Style("theorem", "", tuple(NUMBERED)),
]


def plugin(md: MarkdownIt) -> None:
    md.core.ruler.after("block", "callouts", callouts)


def callouts(state: StateCore) -> None:
    """Turn each quotation that starts with `[!name]` into a box."""
    done: list[Token] = []
    closers: list[Token | None] = []  # For each open quotation, the end of its box if it is one.
    at = 0
    while at < len(state.tokens):
        token = state.tokens[at]
        at += 1
        if token.type == "blockquote_close":
            done.append(closers.pop() or token)
            continue
        if token.type != "blockquote_open":
            done.append(token)
            continue

        box = None
        if state.tokens[at].type == "paragraph_open":
            box = _take_first_line(state.tokens[at + 1])
        if box is None:
            done.append(token)
            closers.append(None)
            continue
        done += [box.opener, *box.title]
        closers.append(box.closer)
        if not state.tokens[at + 1].content:  # The paragraph had no other line, so it is dropped.
            at += PARAGRAPH_TOKENS
    state.tokens = done


def _take_first_line(inline: Token) -> Box | None:
    """If a paragraph's text starts with `[!name]`, remove that line and return the box that it asks for."""
    found = START.match(inline.content)
    if not found or not inline.map:
        return None
    start, end = inline.map
    inline.content = inline.content[found.end() :]
    inline.map = [start + 1, end]

    style = _style(found["name"])
    box = make_box(style.kind, found["title"] or style.title, FOLDS.get(found["fold"]), start)
    box.opener.info = NUMBERED.get(found["name"].lower(), "")
    return box


def _style(name: str) -> Style:
    """An unknown name is the title of a note."""
    for style in STYLES:
        if name.lower() in style.names:
            return style
    return Style("note", name)
