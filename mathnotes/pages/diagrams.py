"""Draws a Mermaid diagram during the build, once for each theme. A reader's browser needs no script for it."""

import functools
import re
from pathlib import Path
from typing import NamedTuple

from mathnotes import cache
from mathnotes.javascript import NPM, Program
from mathnotes.pages.outline import bad_tex
from mathnotes.report.problem import Mistake
from mathnotes.tex.formula import Formula, typeset
from mathnotes.tex.macros import expand
from mathnotes.tex.tokens import source

THEMES = {"light": "default", "dark": "dark"}  # ours, and Mermaid's
FORMULA = re.compile(r"\$\$(.+?)\$\$")
EM = 17  # pixels, in a formula; math.css says the same
SMALLEST = 0.55  # of its own width, below which a diagram scrolls instead of shrinking

_mermaid = Program(NPM / "mermaid/dist/mermaid.min.js", Path(__file__).with_suffix(".js"))


class BadDiagram(Mistake):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(f"bad Mermaid diagram: {message}")
        self.line = line  # within the diagram, from 1; 0 if it is not known


class Room(NamedTuple):
    """For the formula of this `number`, in pixels."""

    number: int
    width: float
    height: float
    baseline: float


@functools.lru_cache(maxsize=256)
def draw(text: str) -> str:
    formulas = {found[1]: _formula(found) for found in FORMULA.finditer(text)}
    rooms = {tex: _room(number, formula) for number, (tex, formula) in enumerate(formulas.items())}
    sizes = {tex: room._asdict() for tex, room in rooms.items()}
    drawings = []
    for ours, theirs in THEMES.items():
        answer = _mermaid.call("draw", f"diagram-{cache.digest(text)[:8]}-{ours}", text, theirs, sizes)
        if "error" in answer:
            raise BadDiagram(answer["error"], int(answer.get("line", 0)))
        svg = answer["svg"]
        for tex, room in rooms.items():
            size = f'width="{room.width}" height="{room.height}"'
            box = f"<foreignObject {size}><div>{formulas[tex].html}</div></foreignObject>"
            svg = svg.replace(f'<g class="formula-{room.number}"/>', box)
        least = round(int(answer["width"]) * SMALLEST)
        drawings.append(f'<div class="{ours}" style="min-width:{least}px">{svg}</div>')
    return f'<div class="diagram scroll">{"".join(drawings)}</div>'


def _formula(found: re.Match[str]) -> Formula:
    try:
        return typeset(source(expand(found[1], {})), False)
    except Mistake as mistake:
        raise BadDiagram(bad_tex(found[1], mistake), found.string.count("\n", 0, found.start()) + 1) from None


def _room(number: int, formula: Formula) -> Room:
    """KaTeX knows heights but not widths, so the room is ample, and the formula is centred in it."""
    heights = re.findall(r'katex-strut" style="height:([\d.]+)em', formula.html)
    height = max([1.2, *map(float, heights)]) * EM
    width = (0.65 * len(formula.plain) + 0.3) * EM
    return Room(number, round(width), round(height), round(height / 2 + 0.3 * EM))
