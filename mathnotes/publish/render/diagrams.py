"""Draws a Mermaid diagram during the build, once for each theme. A reader's browser needs no script for it."""

import functools
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from mathnotes.problem import Mistake
from mathnotes.publish.javascript import Program
from mathnotes.publish.korean.breaks import Piece
from mathnotes.publish.theme import NPM

THEMES = {"light": "default", "dark": "dark"}  # ours, and Mermaid's
FORMULA_OR_COMMENT = re.compile(
    r"""
    ^ [ \t]* %% .*  # a comment, matched so that the dollars in it are skipped
    | \$\$ (?P<tex> .+? ) \$\$
    """,
    re.VERBOSE | re.MULTILINE,
)
PLACEHOLDER = re.compile(r"\$\$\d+\$\$")  # what Mermaid is given in place of the nth formula
SVG_TEXT = re.compile(r"<text\b.*?</text>", re.DOTALL)
STRUT_HEIGHT = re.compile(r'katex-strut" style="height:([\d.]+)em')
EM = 17  # pixels, in a formula; math.css says the same
LINE_HEIGHT = 1.2  # em
CHARACTER_WIDTH = 0.65  # em, a generous average
SMALLEST = 0.55  # of its own width, below which a diagram scrolls instead of shrinking

_mermaid = Program(NPM / "mermaid/dist/mermaid.min.js", Path(__file__).with_suffix(".js"))


class BadDiagram(Mistake):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(f"bad Mermaid diagram: {message}")
        self.line = line  # within the diagram, from 1; 0 if it is not known


class Room(NamedTuple):
    """The space that Mermaid leaves for a formula, in pixels."""

    width: int
    height: int
    baseline: int


def draw(name: str, text: str, typeset: Callable[[str, int], Piece]) -> str:
    """`name` is unique in the site. `typeset` draws the TeX of a label, and is told its line within the diagram."""
    formulas: list[Piece] = []

    def placeholder(found: re.Match[str]) -> str:
        if not found["tex"]:
            return found[0]
        number = len(formulas)
        line = text.count("\n", 0, found.start()) + 1
        formulas.append(typeset(found["tex"], line))
        return f"$${number}$$"

    with_placeholders = FORMULA_OR_COMMENT.sub(placeholder, text)
    return _draw_in_each_theme(name, with_placeholders, tuple(formulas))


def words(html: str) -> str:
    """The labels of a diagram that was drawn, each once, for search."""
    labels = [Markup(text).striptags() for text in SVG_TEXT.findall(html)]
    distinct = dict.fromkeys(label for label in labels if label)
    return " · ".join(distinct)


@functools.lru_cache(maxsize=256)
def _draw_in_each_theme(name: str, text: str, formulas: tuple[Piece, ...]) -> str:
    rooms = [_room(formula) for formula in formulas]
    rooms_as_json = [room._asdict() for room in rooms]
    drawings = []
    for theme, mermaid_theme in THEMES.items():
        answer = _mermaid.call("draw", f"{name}-{theme}", text, mermaid_theme, rooms_as_json)
        if "error" in answer:
            raise BadDiagram(answer["error"], int(answer.get("line", 0)))
        svg = _with_formulas(answer["svg"], formulas, rooms)
        min_width = round(int(answer["width"]) * SMALLEST)
        drawings.append(f'<div class="{theme}" style="min-width:{min_width}px">{svg}</div>')
    return f'<div class="diagram scroll">{"".join(drawings)}</div>'


def _with_formulas(svg: str, formulas: Sequence[Piece], rooms: Sequence[Room]) -> str:
    """Put each formula in the empty group that diagrams.js left for it."""
    for number, (formula, room) in enumerate(zip(formulas, rooms, strict=True)):
        size = f'width="{room.width}" height="{room.height}"'
        box = f"<foreignObject {size}><div>{formula.html}</div></foreignObject>"
        svg = svg.replace(f'<g class="formula-{number}"/>', box)
    if PLACEHOLDER.search(svg):
        raise BadDiagram("a formula cannot stand in this part of it; write it as text, such as x²", 0)
    return svg


def _room(formula: Piece) -> Room:
    """KaTeX knows heights but not widths, so the room is ample, and the formula is centred in it."""
    strut_heights = [float(height) for height in STRUT_HEIGHT.findall(formula.html)]
    height = max([LINE_HEIGHT, *strut_heights]) * EM
    width = (CHARACTER_WIDTH * len(formula.plain) + 0.3) * EM
    baseline = height / 2 + 0.3 * EM
    return Room(round(width), round(height), round(baseline))
