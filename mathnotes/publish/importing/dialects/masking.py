"""Hides code, formulas and comments behind marks, so that a pattern for prose cannot match inside them.

Each hidden line has a mark of its own, so lines can still be indented or quoted.
"""

import re
from typing import NamedTuple

from mathnotes.publish import syntax
from mathnotes.publish.syntax.rules import dollars
from mathnotes.publish.syntax.rules.other_tools import tool_of_fence

# The marks are made of noncharacters, which Unicode keeps for a program's own use.
CODE_SIGN = "\ufdd0"
FORMULA_SIGN = "\ufdd1"
OTHER_SIGN = "\ufdd2"
END_SIGN = "\ufdd3"
CODE = rf"{CODE_SIGN}\d+{END_SIGN}"
FORMULA = rf"{FORMULA_SIGN}\d+{END_SIGN}"
ANY_MARK = re.compile(rf"[{CODE_SIGN}-{OTHER_SIGN}](?P<number>\d+){END_SIGN}")

FENCE = re.compile(
    r"(?P<prefix>[ \t>]*(?:(?:[-+*]|\d+[.)]) +)?)(?P<fence>`{3,}(?!.*`)|~{3,}|:{3,})(?P<info>.*)"
)
HOLDS_NO_PROSE = re.compile(
    r"\{(math|code|code-block|code-cell|sourcecode|raw|eval-rst|toctree)\}|eval_rst|dataview|toc$"
)
CELL = re.compile(r"\{[a-z][\w-]*[ ,}]")
INLINE = re.compile(
    r"""
      (?P<code> (?<!`) (?P<ticks> `+ ) (?!`) (?: (?!\n\s*\n) . )+? (?<!`) (?P=ticks) (?!`) )
    | (?P<other>
          <!-- .*? --> | %% .*? %%
        | < (?P<element> pre | code | style | textarea | script (?! [^<>]* \s src \s* = ) ) \b .*? </ (?P=element) >
      )
    | (?P<formula>
          \$\$ .+? \$\$
        | \\\( [^\n]+? \\\)
        | \\\[ (?: (?!\n\s*\n) . )+? \\\]
        | \\begin \{ (?P<environment> \w+ \*? ) \} .*? \\end \{ (?P=environment) \}
      )
    | \$ (?P<dollars> (?: \\. | (?!\n\s*\n) [^$\\] )+ ) \$
    | \\.
    """,
    re.DOTALL | re.VERBOSE,
)


class _Fence(NamedTuple):
    """A fence that is open. Its own two lines stay in sight if it `is_directive`."""

    typed: str
    is_directive: bool
    holds_prose: bool


class Mask:
    def __init__(self) -> None:
        self._hidden: list[str] = []

    def cover(self, markdown: str) -> str:
        return self._cover_inline(self._cover_blocks(markdown))

    def uncover(self, text: str) -> str:
        return ANY_MARK.sub(lambda mark: self.uncover(self._hidden[int(mark["number"])]), text)

    def hide(self, text: str, sign: str = OTHER_SIGN) -> str:
        marks = []
        for line in text.split("\n"):
            marks.append(f"{sign}{len(self._hidden)}{END_SIGN}")
            self._hidden.append(line)
        return "\n".join(marks)

    def code(self, marks: str) -> str:
        """What stands between the backticks of a hidden code span."""
        return " ".join(self.uncover(marks).strip("`").split())

    def _cover_blocks(self, markdown: str) -> str:
        indented = _lines_of_indented_code(markdown)
        lines = []
        fences: list[_Fence] = []
        for number, line in enumerate(markdown.split("\n")):
            found = FENCE.fullmatch(line)
            if found and fences and closes(found, fences[-1].typed):
                is_hidden = not fences.pop().is_directive
            elif fences and not fences[-1].holds_prose:
                is_hidden = True
            elif number in indented and not fences:
                is_hidden = bool(line.strip())
            elif found and (found["info"].strip() or found["fence"][0] != ":"):
                fences.append(_opened(found))
                is_hidden = not fences[-1].is_directive
            else:
                is_hidden = False
            lines.append(self.hide(line) if is_hidden else line)
        return "\n".join(lines)

    def _cover_inline(self, text: str) -> str:
        parts = []
        done = 0
        found = INLINE.search(text)
        while found:
            sign = _sign_of(found)
            if sign:
                parts += [text[done : found.start()], self.hide(found[0], sign)]
                done = found.end()
            found = INLINE.search(text, found.end() if sign else found.start() + 2)
        return "".join(parts) + text[done:]


def closes(line: re.Match[str], fence: str) -> bool:
    """Whether a match of FENCE ends the block that `fence` began."""
    return line["fence"].startswith(fence) and not line["info"].strip()


def is_cell(fence: str, info: str) -> bool:
    """Whether it opens a cell of MyST or Quarto that a page here can show as it stands."""
    if fence[0] == ":" or not CELL.match(info):
        return False
    return info.startswith("{code-cell}") or not (tool_of_fence(info) or HOLDS_NO_PROSE.match(info))


def _opened(line: re.Match[str]) -> _Fence:
    info = line["info"].strip()
    if is_cell(line["fence"], info):
        return _Fence(line["fence"], is_directive=True, holds_prose=False)
    is_directive = line["fence"][0] == ":" or tool_of_fence(info) is not None
    is_directive = is_directive or HOLDS_NO_PROSE.match(info) is not None
    return _Fence(line["fence"], is_directive, is_directive and not HOLDS_NO_PROSE.match(info))


def _sign_of(found: re.Match[str]) -> str:
    """Empty for an escape, for money, and for the fences of a directive, which all stay in sight."""
    if found["code"]:
        is_fence = len(found["ticks"]) >= len("```") and "\n" in found["code"]
        return "" if is_fence else CODE_SIGN
    if found["other"]:
        return OTHER_SIGN
    if found["formula"]:
        return FORMULA_SIGN
    after = found.string[found.end() : found.end() + 2]
    if found["dollars"] and dollars.reading(found["dollars"], after) == "formula":
        return FORMULA_SIGN
    return ""


def _lines_of_indented_code(markdown: str) -> set[int]:
    lines: set[int] = set()
    if "    " not in markdown and "\t" not in markdown:
        return lines
    for token in syntax.parse(markdown, directives=False):
        if token.type == "code_block" and token.map:
            lines.update(range(*token.map))
    return lines
