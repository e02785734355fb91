"""One line of pasted text as Markdown that reads just the same, with its formulas between dollars."""

import re
from collections.abc import Callable, Mapping

from mathnotes.publish.tex.formula import is_known

KEPT = re.compile(
    r"""(
      `[^`\n]+`
    | \$\$ .+? \$\$
    | (?<!\d) \$ [^$\n]+ \$ (?!\d)      # but not $5 or 9$
    | \$ \\ [^$\n]+ \$                  # which no command starts
    | https?:// [!-~]+
    )""",
    re.VERBOSE,
)
IN_BRACKETS = re.compile(r"\\\((?P<inline>.+?)\\\)|\\\[(?P<display>.+?)\\\]")
BARE_TEX = re.compile(
    r"""(?:
      (?<=[\w^}]) \{ [^{}]* \}          # a command's argument, which may hold Hangul
    | [!-\#%-~]                         # any sign of ASCII but the dollar
    | [ ] (?=[!-~])
    )+""",
    re.VERBOSE,
)
COMMAND = re.compile(r"(?<![:\w]:)\\[A-Za-z]+")  # but not the \U of C:\Users
MARKUP = re.compile(
    r"""
      [\\*_`$[^]
    | < (?=[A-Za-z/!?])
    | & (?=\#?\w+;)
    | \{ (?=[{%\#.:\w])
    | (?P<sign>[=%~]) (?=(?P=sign))
    | (?<=\ ) \# (?=\#*$)               # which would close a heading
    """,
    re.VERBOSE,
)
STARTS_A_BLOCK = re.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=[-+#>:!?=|~(]))")


def prose(line: str, notes: Mapping[str, str]) -> str:
    """`notes` has the path of each note by its title, and each `제목 편` becomes a link to it."""
    text = _outside_formulas(line, lambda part: IN_BRACKETS.sub(_between_dollars, part))
    text = _outside_formulas(text, lambda part: BARE_TEX.sub(_with_dollars, part))
    return _outside_formulas(text, lambda part: _with_links(MARKUP.sub(r"\\\g<0>", part), notes))


def paragraph(line: str, notes: Mapping[str, str]) -> str:
    """Like `prose`, for a line whose start must not be taken for a list, a heading or a box."""
    return STARTS_A_BLOCK.sub(r"\g<0>\\", prose(line, notes), count=1)


def cell(text: str) -> str:
    """A bar outside a formula would end the cell, and a lone `\\|` inside one would be ambiguous."""
    parts = []
    for index, part in enumerate(KEPT.split(prose(text, {}))):
        if index % 2 == 0 or not part.startswith("$"):
            part = part.replace("|", "\\|")
        elif part.count("\\|") == 1:
            part = part.replace("\\|", "\\Vert ")
        parts.append(part)
    return "".join(parts)


def link(title: str, path: str) -> str:
    return f"[{prose(title, {})}](<{path}>)"


def has_command(text: str) -> bool:
    return any(map(is_known, COMMAND.findall(text)))


def _outside_formulas(text: str, change: Callable[[str], str]) -> str:
    parts = KEPT.split(text)
    parts[::2] = map(change, parts[::2])
    return "".join(parts)


def _between_dollars(found: re.Match[str]) -> str:
    if found["inline"]:
        return f"${found['inline'].strip()}$"
    return f"$${found['display'].strip()}$$"


def _with_dollars(found: re.Match[str]) -> str:
    """The punctuation around bare TeX belongs to its sentence."""
    tex = found[0].lstrip(" .,:;)]}").rstrip(" .,:;")
    if tex.endswith(")") and tex.count(")") > tex.count("("):
        tex = tex[:-1]
    if not has_command(tex):
        return found[0]
    return found[0].replace(tex, f"${tex}$", 1)


def _with_links(text: str, notes: Mapping[str, str]) -> str:
    """A title is one or more words before 편, and the longest that is known wins."""
    parts = re.split(r"(?= 편)", text)
    for index, part in enumerate(parts[:-1]):
        for start in re.finditer(r"(?<!\w)\w", part):
            title = part[start.start() :]
            if title in notes:
                parts[index] = part[: start.start()] + link(title, notes[title])
                break
    return "".join(parts)
