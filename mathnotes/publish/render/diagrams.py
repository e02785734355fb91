"""Draws a Mermaid diagram during the build, once for each theme. A reader's browser needs no script for it."""

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from mathnotes.problem import Mistake
from mathnotes.publish.javascript import Program
from mathnotes.publish.korean.breaks import Piece
from mathnotes.publish.theme import NPM

THEMES = {"light": "default", "dark": "dark"}  # ours, and Mermaid's
FORMULA_OR_COMMENT = re.compile(r"^[ \t]*%%.*|\$\$(?P<tex>.+?)\$\$", re.MULTILINE)
EM = 17  # pixels, in a formula; math.css says the same
SMALLEST = 0.55  # of its own width, below which a diagram scrolls instead of shrinking

_mermaid = Program(NPM / "mermaid/dist/mermaid.min.js", Path(__file__).with_suffix(".js"))


class BadDiagram(Mistake):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(f"bad Mermaid diagram: {message}")
        self.line = line  # within the diagram, from 1; 0 if it is not known


class Room(NamedTuple):
    """For a formula, in pixels."""

    width: int
    height: int
    baseline: int


def draw(name: str, text: str, typeset: Callable[[str, int], Piece]) -> str:
    """`name` is unique in the site. `typeset` draws the TeX of a label, and is told its line within the diagram."""
    formulas: list[Piece] = []

    def numbered(found: re.Match[str]) -> str:
        if not found["tex"]:
            return found[0]
        formulas.append(typeset(found["tex"], text.count("\n", 0, found.start()) + 1))
        return f"$${len(formulas) - 1}$$"

    with_numbers = FORMULA_OR_COMMENT.sub(numbered, text)
    return _drawn(name, with_numbers, tuple(formulas))


def words(html: str) -> str:
    """The labels of a diagram that was drawn, for search."""
    labels = (Markup(text).striptags() for text in re.findall(r"<text\b.*?</text>", html, re.DOTALL))
    return " · ".join(dict.fromkeys(filter(None, labels)))


@functools.lru_cache(maxsize=256)
def _drawn(name: str, text: str, formulas: tuple[Piece, ...]) -> str:
    rooms = [_room(formula) for formula in formulas]
    drawings = []
    for ours, theirs in THEMES.items():
        answer = _mermaid.call("draw", f"{name}-{ours}", text, theirs, [room._asdict() for room in rooms])
        if "error" in answer:
            raise BadDiagram(answer["error"], int(answer.get("line", 0)))
        svg = answer["svg"]
        for number, (formula, room) in enumerate(zip(formulas, rooms, strict=True)):
            size = f'width="{room.width}" height="{room.height}"'
            box = f"<foreignObject {size}><div>{formula.html}</div></foreignObject>"
            svg = svg.replace(f'<g class="formula-{number}"/>', box)
        if re.search(r"\$\$\d+\$\$", svg):
            raise BadDiagram("a formula cannot stand in this part of it; write it as text, such as x²", 0)
        least = round(int(answer["width"]) * SMALLEST)
        drawings.append(f'<div class="{ours}" style="min-width:{least}px">{svg}</div>')
    return f'<div class="diagram scroll">{"".join(drawings)}</div>'


def _room(formula: Piece) -> Room:
    """KaTeX knows heights but not widths, so the room is ample, and the formula is centred in it."""
    heights = re.findall(r'katex-strut" style="height:([\d.]+)em', formula.html)
    height = max([1.2, *map(float, heights)]) * EM
    width = (0.65 * len(formula.plain) + 0.3) * EM
    return Room(round(width), round(height), round(height / 2 + 0.3 * EM))
