"""`$$…$$`, `\\[…\\]`, `\\(…\\)`, a bare environment, and a `math` fence. TeX outside all of them is refused."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from mathnotes.publish.syntax.lines import refuse, take
from mathnotes.publish.tex.formula import is_known

DOUBLE_DOLLARS = re.compile(r"\$\$ (?P<tex> (?: \\. | [^$\\] | \$(?!\$) )* ) \$\$", re.DOTALL | re.VERBOSE)
LABEL = re.compile(r"[ \t]*\{ *#(?P<name>[\w:.-]+) *\}")  # Quarto's {#name} after a formula
END_OF_LINE = re.compile(
    r"""
    [ \t]*
    (?: \{\{ \s* claim \b [^{}]* \}\} [ \t]* )?  # A claim may stand beside a display,
    (?: \^ [A-Za-z0-9-]+ [ \t]* )?               # and so may Obsidian's id of a block.
    (?: \n | $ )
    """,
    re.VERBOSE,
)
BRACKETS = re.compile(
    r"""
    \\\[
    (?P<tex> (?: (?! \\\[ \s ) . ){1,5000}? )  # It stops short of the start of another display.
    \\\]
    (?= [ \t]* (?: \n | $ ) )
    """,
    re.DOTALL | re.VERBOSE,
)
PARENTHESES = re.compile(
    r"""
    \\\(
    (?=                                         # Markdown escapes a parenthesis this way too, so it needs
        [^)\n]{0,200} (?: [_^=] | \\[A-Za-z] )  # a sign of TeX,
      | [A-Za-z] [^\s가-힣]{0,20} \\\)          # a short term such as f(x),
      | [ ] [A-Za-z] [ ] \\\)                   # or one letter between spaces.
    )
    (?P<tex> .{1,2000}? )
    \\\)
    """,
    re.VERBOSE,
)
SIGN_OF_TEX = re.compile(r"\\[A-Za-z]|[_^=]")
BEGIN = re.compile(r"\\begin\{(?P<name>\w+\*?)\}")
REFERENCE = re.compile(r"\\(?:eq)?ref\{[^{}]*\}")
COMMAND = re.compile(r"(?P<command>\\[A-Za-z]+)(?P<brace>\{?)")

OUTSIDE = "this line has TeX outside a formula; put it between $ or $$, or in backticks"


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("escape", "double_dollars", double_dollars)
    md.inline.ruler.before("escape", "backslash_math", backslash_math)
    md.core.ruler.after("block", "math_fences", math_fences)


def double_dollars(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("$$", state.pos):
        return False
    found = DOUBLE_DOLLARS.match(state.src, state.pos, state.posMax)
    if not found:
        return refuse(state, silent, state.posMax, "this $$ is never closed; add $$")

    tex = found["tex"]
    end = found.end()
    label = LABEL.match(state.src, end, state.posMax)
    if label:
        tex += "\n\\label{" + label["name"] + "}"
        end = label.end()

    ends_line = END_OF_LINE.match(state.src, end) is not None
    in_table_cell = state.src in state.env.get("cells", ())
    display = "\n" in tex or (ends_line and not in_table_cell)
    return take(state, silent, "math", end, tex, display=display)


def backslash_math(state: StateInline, silent: bool) -> bool:
    """Try each form that starts with a backslash."""
    if state.src[state.pos] != "\\":
        return False
    return (
        _parentheses(state, silent)
        or _brackets(state, silent)
        or _environment(state, silent)
        or _reference(state, silent)
        or _stray_command(state, silent)
    )


def _parentheses(state: StateInline, silent: bool) -> bool:
    found = PARENTHESES.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    return take(state, silent, "math", found.end(), found["tex"])


def _brackets(state: StateInline, silent: bool) -> bool:
    character_before = state.src[state.pos - 1 : state.pos]
    if character_before.strip():
        return False
    found = BRACKETS.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    line_start = state.src.rfind("\n", 0, state.pos) + 1
    text_before = state.src[line_start : state.pos].strip()
    if text_before and not SIGN_OF_TEX.search(found["tex"]):
        return False  # These are escaped brackets in a sentence.
    return take(state, silent, "math", found.end(), found["tex"], display=True)


def _environment(state: StateInline, silent: bool) -> bool:
    found = BEGIN.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    name = found["name"]
    end = _environment_end(state, name)
    if end is None:
        return refuse(state, silent, state.posMax, f"{found[0]} is never closed; add \\end{{{name}}}")
    return take(state, silent, "math", end, state.src[state.pos : end], display=True)


def _environment_end(state: StateInline, name: str) -> int | None:
    """The position after the `\\end` that pairs with the `\\begin` at the current position."""
    begin_or_end = re.compile(rf"\\(?P<command>begin|end)\{{{re.escape(name)}\}}")
    depth = 0
    for found in begin_or_end.finditer(state.src, state.pos, state.posMax):
        if found["command"] == "begin":
            depth += 1
        else:
            depth -= 1
        if depth == 0:
            return found.end()
    return None


def _reference(state: StateInline, silent: bool) -> bool:
    found = REFERENCE.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    return take(state, silent, "math", found.end(), found[0])


def _stray_command(state: StateInline, silent: bool) -> bool:
    """Refuse a command that has an argument, or that is known and has more than one letter."""
    found = COMMAND.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    command = found["command"]
    if found["brace"] or (len(command) > 2 and is_known(command)):
        return refuse(state, silent, found.end(), OUTSIDE)
    return False


def math_fences(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "fence" and token.info.strip() == "math":
            token.type = "math"
            token.markup = token.content
            token.meta = {"display": True}
