"""Any matplotlib figure, finished as SVG and PNG at its own size."""

import base64
import io
import re
from typing import Any

import matplotlib
from matplotlib import _text_helpers
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from mathnotes import hangul
from mathnotes.exhibits.picture import Picture
from mathnotes.exhibits.table import Table
from mathnotes.figures import reading
from mathnotes.problem import Mistake

PIXELS = 4 / 3  # to a point
DPI = 200
MANY = 3_000  # shapes from which a collection is stored as pixels, to keep its SVG small
REPEATABLE = {"svg.hashsalt": "mathnotes", "svg.fonttype": "path", "svg.image_inline": True}

_savefig = Figure.savefig  # as it is before a script's job replaces it


class Plot:
    """A `figure` that keeps its own style, size and colours."""

    def __init__(self, figure: Figure) -> None:
        hangul.use_korean()
        self._figure = figure
        self._handed_out = False  # If so, anything may have been drawn on it.

    @property
    def figure(self) -> Figure:
        self._handed_out = True
        return self._figure

    def data(self) -> Table | None:
        """What was drawn, where it can be read from the figure."""
        return reading.data(self._figure)

    def render(self, *, png: bool = False) -> Picture:
        """Finish the figure. A character that the fonts lack is an error."""
        for axes in self._figure.axes:
            for shapes in axes.collections:
                values: Any = shapes.get_array()
                count = max(len(shapes.get_offsets()), 0 if values is None else values.size)  # type: ignore[arg-type]
                shapes.set_rasterized(shapes.get_rasterized() or count > MANY)
        return self._picture(png, bbox_inches="tight")

    def _picture(self, png: bool, **options: Any) -> Picture:
        svg = self._svg(**options)
        paper = "auto" if to_rgba(self._figure.get_facecolor())[3] else "white"
        image = self._save("png", facecolor=paper, **options) if png else b""
        axes = [
            [*map(float, (*a.get_position().bounds, *a.get_xlim(), *a.get_ylim()))] for a in self._figure.axes
        ]
        width, height = svg_size(svg)
        return Picture(
            svg, base64.b64encode(image).decode(), width, height, axes, reading.words(self._figure)
        )

    def _svg(self, **options: Any) -> str:
        svg = self._save("svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")), **options)
        return _compact(svg.decode())

    def _save(self, kind: str, **options: Any) -> bytes:
        file, usual = io.BytesIO(), _text_helpers.warn_on_missing_glyph
        hangul.refuse_missing_glyphs()
        try:
            with matplotlib.rc_context(REPEATABLE):  # type: ignore[arg-type]
                _savefig(self._figure, file, format=kind, dpi=DPI, **options)
        finally:
            _text_helpers.warn_on_missing_glyph = usual
        return file.getvalue()


def as_drawing(drawing: Any) -> Plot:
    """A Chart or Canvas as it is, or the Plot of a Figure or of what lies in one."""
    if isinstance(drawing, Plot):
        return drawing
    if not isinstance(figure := getattr(drawing, "figure", drawing), Figure):
        raise Mistake(
            f"a figure must be a matplotlib Figure, a Chart or a Canvas, not a {type(drawing).__name__}"
        )
    return Plot(figure)


def svg_size(svg: str) -> tuple[int, int]:
    """In CSS pixels, for an SVG that matplotlib measured in points."""
    width, height = re.findall(r'viewBox="\S+ \S+ ([\d.]+) ([\d.]+)"', svg)[0]
    return round(float(width) * PIXELS), round(float(height) * PIXELS)


def _compact(svg: str) -> str:
    """Drop the prologue, and the digits and line breaks in paths that no screen can show."""

    def path(found: re.Match[str]) -> str:
        return " " + " ".join(re.sub(r"(?<=\.\d\d)\d+", "", found[0]).split())

    return re.sub(r' d="[^"]*"', path, svg[svg.index("<svg") :])
