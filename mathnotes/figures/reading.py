"""Reads the words and the plotted numbers back out of a matplotlib figure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PathCollection
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike, NDArray

from mathnotes.exhibits.table import Cell, Table

Floats = NDArray[np.float64]

MAX_POINTS = 100_000
COLUMNS = ("그래프", "계열", "x", "y", "값")
TEX_MARKUP = re.compile(
    r"""
    \\math\w+   # a font command, such as \mathrm
    | [$\\{}]
    """,
    re.VERBOSE,
)


class Series(NamedTuple):
    """One thing that was plotted. Each row of `points` is x and y, and for a heatmap also the value."""

    label: str
    points: Floats


def words(figure: Figure) -> str:
    """Alt text from the titles, the axes' labels and the legends."""
    parts = [text.get_text() for text in figure.texts]
    for axes in _plots(figure):
        parts.append(_title(axes))
        roles = {"가로축": axes.get_xlabel(), "세로축": axes.get_ylabel(), "계열": _legend_text(axes)}
        parts += [f"{role}: {text}" for role, text in roles.items() if text]

    sentences = []
    for part in parts:
        sentence = " ".join(TEX_MARKUP.sub("", part).split())
        if sentence and sentence not in sentences:
            sentences.append(sentence)
    return ". ".join(sentences)


def has_colour_scale(figure: Figure) -> bool:
    """Whether lightness stands for a value somewhere, as in a heatmap."""
    for axes in figure.axes:
        if axes.images:
            return True
        if any(shapes.get_array() is not None for shapes in axes.collections):
            return True
    return False


def data(figure: Figure) -> Table | None:
    """The points of each line, scatter, bar chart and heatmap. None if there are none, or too many."""
    rows: list[list[Cell]] = []
    for plot_number, axes in enumerate(_plots(figure), 1):
        if axes.name == "3d":
            continue
        plot_name = _title(axes) or str(plot_number)
        for series_number, series in enumerate(_series(axes), 1):
            if len(rows) + len(series.points) > MAX_POINTS:
                return None
            name = series.label
            if not name or name.startswith("_"):  # matplotlib calls an unlabelled line "_child0".
                name = str(series_number)
            rows += [[plot_name, name, *cells] for cells in _point_cells(axes, series.points)]
    if not rows:
        return None
    return Table(dict.fromkeys(COLUMNS, ""), rows)


def _point_cells(axes: Axes, points: Floats) -> Iterator[tuple[Cell, Cell, Cell]]:
    """The x, y and value of each finite point. The value is empty except in a heatmap."""
    finite = points[np.isfinite(points).all(axis=1)]
    xs = _as_labelled(axes.xaxis, finite[:, 0].tolist())
    ys = _as_labelled(axes.yaxis, finite[:, 1].tolist())
    if finite.shape[1] > 2:
        values = finite[:, 2].tolist()
    else:
        values = [""] * len(finite)
    return zip(xs, ys, values, strict=True)


def _as_labelled(axis: Axis, places: list[float]) -> list[float] | list[str]:
    """Dates and categories are drawn at numbers that mean nothing to a reader, so their labels are given."""
    if axis.get_converter() is None:
        return places
    formatter = axis.get_major_formatter()
    return [formatter.format_data_short(place) for place in places]


def _plots(figure: Figure) -> list[Axes]:
    """All axes except colour bars."""
    return [axes for axes in figure.axes if not hasattr(axes, "_colorbar")]


def _title(axes: Axes) -> str:
    titles = [axes.get_title("left"), axes.get_title("center"), axes.get_title("right")]
    return " ".join(title for title in titles if title)


def _legend_text(axes: Axes) -> str:
    legend = axes.get_legend()
    if not legend:
        return ""
    return ", ".join(text.get_text() for text in legend.get_texts())


def _series(axes: Axes) -> Iterator[Series]:
    """What is plotted in data coordinates. A guide such as `axhline` is not, and is left out."""
    for line in axes.lines:
        if line.get_transform() is axes.transData:
            yield Series(str(line.get_label() or ""), _floats(line.get_xydata()))
    for dots in axes.collections:
        if isinstance(dots, PathCollection) and dots.get_offset_transform() is axes.transData:
            yield Series(str(dots.get_label()), _floats(dots.get_offsets()))
    for bars in axes.containers:
        if isinstance(bars, BarContainer) and bars.datavalues is not None and len(bars):
            yield Series(str(bars.get_label()), _bar_points(bars, _floats(bars.datavalues)))
    for image in axes.images:
        values = image.get_array()
        if values is not None and values.ndim == 2:  # A colour photograph has a third dimension.
            yield Series(str(image.get_label() or ""), _heatmap_points(image, _floats(values)))


def _bar_points(bars: BarContainer, lengths: Floats) -> Floats:
    centres = np.array([bar.get_center() for bar in bars])
    if bars.orientation == "horizontal":
        return np.column_stack([lengths, centres[:, 1]])
    return np.column_stack([centres[:, 0], lengths])


def _heatmap_points(image: AxesImage, values: Floats) -> Floats:
    """The centre and the value of each cell."""
    left, right, bottom, top = image.get_extent()
    if image.origin == "upper":
        first_y, last_y = top, bottom
    else:
        first_y, last_y = bottom, top
    row_count, column_count = values.shape
    rows, columns = np.indices(values.shape) + 0.5
    x = left + columns * (right - left) / column_count
    y = first_y + rows * (last_y - first_y) / row_count
    return np.column_stack([x.ravel(), y.ravel(), values.ravel()])


def _floats(values: ArrayLike) -> Floats:
    """A masked value becomes NaN."""
    return np.ma.filled(np.ma.asarray(values, float), np.nan)
