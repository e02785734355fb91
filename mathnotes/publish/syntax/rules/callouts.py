"""GitHub's alerts and Obsidian's callouts: `> [!note] Title`, folded by `-` or `+`. Theorems are among them."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from mathnotes.publish.syntax.boxes import box

START = re.compile(r"\[!([\w-]+)\]([-+]?)[ \t]*([^\n]*)\n?")
FOLDS = {"": "", "-": "closed", "+": "open"}
NUMBERED = {"theorem": "정리", "definition": "정의", "lemma": "보조정리", "corollary": "따름정리"}
NUMBERED |= {"proposition": "명제", "example": "예", "algorithm": "알고리즘", "exercise": "연습문제"}
LOOKS = {  # Material's kind, the usual title, and other names for it
    "note": ("참고", ""),
    "abstract": ("요약", "summary tldr"),
    "info": ("중요", "important todo"),
    "tip": ("요령", "hint"),
    "success": ("확인", "check done"),
    "question": ("질문", "help faq"),
    "warning": ("주의", "attention"),
    "failure": ("실패", "fail missing"),
    "danger": ("경고", "caution error"),
    "bug": ("오류", ""),
    "quote": ("인용", "cite"),
    "proof": ("증명", ""),
}
KINDS = {name: (kind, title) for kind, (title, others) in LOOKS.items() for name in (kind, *others.split())}
KINDS["solution"] = "proof", "풀이"
KINDS |= dict.fromkeys(NUMBERED, ("theorem", ""))


def plugin(md: MarkdownIt) -> None:
    md.core.ruler.after("block", "callouts", callouts)


def callouts(state: StateCore) -> None:
    tokens = state.tokens
    done: list[Token] = []
    closers: list[Token | None] = []  # for each open quotation, the end of its box if it is one
    skipped: set[int] = set()
    for i, token in enumerate(tokens):
        starts = token.type == "blockquote_open" and tokens[i + 1].type == "paragraph_open"
        if starts and (found := START.match((first := tokens[i + 2]).content)) and first.map:
            name, line = found[1].lower(), first.map[0]
            kind, usual = KINDS.get(name, ("note", found[1]))
            head, closer = box(kind, found[3] or usual, FOLDS[found[2]], line)
            head[0].info = NUMBERED.get(name, "")  # the word before its number
            first.content, first.map = first.content[found.end() :], [line + 1, first.map[1]]
            skipped |= set() if first.content else {i + 1, i + 2, i + 3}
            done += head
            closers.append(closer)
        elif token.type == "blockquote_close":
            done.append(closers.pop() or token)
        elif i not in skipped:
            done.append(token)
            if token.type == "blockquote_open":
                closers.append(None)
    state.tokens = done
