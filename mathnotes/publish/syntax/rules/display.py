"""`$$…$$`, `\\[…\\]`, `\\(…\\)`, a bare environment, and a `math` fence. TeX outside all of them is refused."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from mathnotes.publish.syntax.lines import take
from mathnotes.publish.tex.formula import is_known

DOUBLE = re.compile(r"\$\$((?:\\.|[^$\\]|\$(?!\$))*)\$\$", re.DOTALL)
LABEL = re.compile(r"[ \t]*\{ *#([\w:.-]+) *\}")
ENDS_LINE = re.compile(r"[ \t]*(?:\{\{\s*claim\b[^{}]*\}\}[ \t]*)?(?:\n|$)")
BRACKETS = re.compile(r"\\\[((?:(?!\\\[\s).){1,5000}?)\\\](?=[ \t]*(?:\n|$))", re.DOTALL)
PARENTHESES = re.compile(
    r"\\\((?=[^)\n]{0,200}(?:[_^=]|\\[A-Za-z])|[A-Za-z][^\s가-힣]{0,20}\\\)| [A-Za-z] \\\))(.{1,2000}?)\\\)"
)
BEGIN = re.compile(r"\\begin\{(\w+\*?)\}")
COMMAND = re.compile(r"(\\[A-Za-z]+)(\{?)")
OUTSIDE = "this line has TeX outside a formula; put it between $ or $$, or in backticks"


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("escape", "double_dollars", double_dollars)
    md.inline.ruler.before("escape", "backslash_math", backslash_math)
    md.core.ruler.after("block", "math_fences", math_fences)


def double_dollars(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("$$", state.pos):
        return False
    if not (found := DOUBLE.match(state.src, state.pos, state.posMax)):
        return take(state, silent, "mistake", state.posMax, "this $$ is never closed; add $$")
    tex, end = found[1], found.end()
    if label := LABEL.match(state.src, end, state.posMax):
        tex, end = f"{tex}\n\\label{{{label[1]}}}", label.end()
    in_running_text = state.env.get("cells", ()) and state.src in state.env["cells"]
    display = "\n" in tex or (bool(ENDS_LINE.match(state.src, end)) and not in_running_text)
    return take(state, silent, "math", end, tex, display=display)


def backslash_math(state: StateInline, silent: bool) -> bool:
    src, start = state.src, state.pos
    if src[start] != "\\":
        return False
    if found := PARENTHESES.match(src, start, state.posMax):
        return take(state, silent, "math", found.end(), found[1])
    if not src[start - 1 : start].strip() and (found := BRACKETS.match(src, start, state.posMax)):
        starts_line = not src[src.rfind("\n", 0, start) + 1 : start].strip()
        if starts_line or re.search(r"\\[A-Za-z]|[_^=]", found[1]):
            return take(state, silent, "math", found.end(), found[1], display=True)
    if found := BEGIN.match(src, start, state.posMax):
        if end := environment_end(src, start, found[1], state.posMax):
            return take(state, silent, "math", end, src[start:end], display=True)
        return take(
            state, silent, "mistake", state.posMax, f"{found[0]} is never closed; add \\end{{{found[1]}}}"
        )
    if found := re.compile(r"\\(?:eq)?ref\{[^{}]*\}").match(src, start, state.posMax):
        return take(state, silent, "math", found.end(), found[0])
    if (found := COMMAND.match(src, start, state.posMax)) and (
        found[2] or (len(found[1]) > 2 and is_known(found[1]))
    ):
        return take(state, silent, "mistake", found.end(), OUTSIDE)
    return False


def environment_end(src: str, start: int, name: str, limit: int) -> int:
    depth = 0
    for found in re.compile(rf"\\(begin|end)\{{{re.escape(name)}\}}").finditer(src, start, limit):
        if not (depth := depth + (1 if found[1] == "begin" else -1)):
            return found.end()
    return 0


def math_fences(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "fence" and token.info.strip() == "math":
            token.type, token.markup, token.meta = "math", token.content, {"display": True}
