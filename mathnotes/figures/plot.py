"""Any matplotlib figure, finished as SVG and PNG at its own size."""

import base64
import hashlib
import io
import re

import matplotlib
import numpy as np
from matplotlib import _text_helpers
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from mathnotes import hangul
from mathnotes.exhibits.picture import Picture
from mathnotes.exhibits.table import Table
from mathnotes.figures import reading
from mathnotes.problem import Mistake

PIXELS_PER_POINT = 4 / 3
DPI = 200
MAX_SHAPES = 3_000  # A collection of more shapes is stored as pixels, to keep its SVG small.
# With these settings and without metadata, the same figure always gives the same SVG.
REPEATABLE = {"svg.hashsalt": "mathnotes", "svg.fonttype": "path", "svg.image_inline": True}
NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))

VIEW_BOX = re.compile(r'viewBox="\S+ \S+ (?P<width>[\d.]+) (?P<height>[\d.]+)"')
PATH_DATA = re.compile(r' d="[^"]*"')
DIGITS_AFTER_SECOND_DECIMAL = re.compile(r"(?<=\.\d\d)\d+")


class Plot:
    """A `figure` that keeps its own style, size and colours."""

    def __init__(self, figure: Figure) -> None:
        hangul.use_korean()
        self._figure = figure
        self._handed_out = False  # Once the caller has had the figure, anything may have been drawn on it.

    @property
    def figure(self) -> Figure:
        self._handed_out = True
        return self._figure

    def data(self) -> Table | None:
        """What was drawn, where it can be read from the figure."""
        return reading.data(self._figure)

    def render(self, *, png: bool = False) -> Picture:
        """Finish the figure. A character that the fonts lack is an error."""
        _rasterize_crowds(self._figure)
        return self._picture(png=png, bbox_inches="tight")

    def _picture(self, *, png: bool, **options: object) -> Picture:
        """The `options` are those of matplotlib's `savefig`."""
        svg = self._svg(**options)
        image = self._png(**options) if png else b""
        width, height = svg_size(svg)
        return Picture(
            svg=svg,
            png=base64.b64encode(image).decode(),
            width=width,
            height=height,
            axes=[_place_and_limits(axes) for axes in self._figure.axes],
            alt=reading.words(self._figure),
        )

    def _svg(self, **options: object) -> str:
        svg = self._save("svg", metadata=NO_METADATA, **options)
        return _compact(svg.decode())

    def _png(self, **options: object) -> bytes:
        """A figure with no background of its own is put on white."""
        _, _, _, opacity = to_rgba(self._figure.get_facecolor())
        background = "auto" if opacity else "white"
        return self._save("png", facecolor=background, **options)

    def _save(self, kind: str, **options: object) -> bytes:
        file = io.BytesIO()
        usual_warning = _text_helpers.warn_on_missing_glyph
        hangul.refuse_missing_glyphs()
        try:
            with matplotlib.rc_context(REPEATABLE):  # type: ignore[arg-type]
                self._figure.savefig(file, format=kind, dpi=DPI, **options)  # type: ignore[arg-type]
        finally:
            _text_helpers.warn_on_missing_glyph = usual_warning
        return file.getvalue()


class Whole(Plot):
    """A figure with all its margins, as the frames of an animation have them."""

    def render(self, *, png: bool = False) -> Picture:
        _rasterize_crowds(self._figure)
        with matplotlib.rc_context({"savefig.bbox": None}):
            return self._picture(png=png)


def look(figure: Figure) -> str:
    """A digest of the figure's SVG. The layout is held still, since an automatic one moves at every drawing."""
    engine = figure.get_layout_engine()
    if engine:
        figure.set_layout_engine("none")
    try:
        svg = Whole(figure).render().svg
    finally:
        if engine:
            figure.set_layout_engine(engine)
    return hashlib.sha256(svg.encode()).hexdigest()


def as_drawing(drawing: object) -> Plot:
    """A Chart or Canvas as it is, or the Plot of a Figure or of what lies in one."""
    if isinstance(drawing, Plot):
        return drawing
    figure = getattr(drawing, "figure", drawing)
    if not isinstance(figure, Figure):
        raise Mistake(
            f"a figure must be a matplotlib Figure, a Chart or a Canvas, not a {type(drawing).__name__}"
        )
    return Plot(figure)


def svg_size(svg: str) -> tuple[int, int]:
    """The width and height in CSS pixels of an SVG that matplotlib measured in points."""
    width, height = VIEW_BOX.findall(svg)[0]
    return round(float(width) * PIXELS_PER_POINT), round(float(height) * PIXELS_PER_POINT)


def _rasterize_crowds(figure: Figure) -> None:
    for axes in figure.axes:
        for shapes in axes.collections:
            if _count_shapes(shapes) > MAX_SHAPES:
                shapes.set_rasterized(True)


def _count_shapes(shapes: Collection) -> int:
    """A scatter has an offset for each shape, and a mesh has a value for each."""
    offsets = len(np.asarray(shapes.get_offsets()))
    values = shapes.get_array()
    if values is None:
        return offsets
    return max(offsets, values.size)


def _place_and_limits(axes: Axes) -> list[float]:
    numbers = (*axes.get_position().bounds, *axes.get_xlim(), *axes.get_ylim())
    return [float(number) for number in numbers]


def _compact(svg: str) -> str:
    """Drop the prologue, and the digits and line breaks in paths that no screen can show."""
    without_prologue = svg[svg.index("<svg") :]
    return PATH_DATA.sub(_compact_path, without_prologue)


def _compact_path(found: re.Match[str]) -> str:
    shortened = DIGITS_AFTER_SECOND_DECIMAL.sub("", found[0])
    return " " + " ".join(shortened.split())
