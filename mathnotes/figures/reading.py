"""What a matplotlib figure says of itself: its words, and the numbers that it draws."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.container import BarContainer
from matplotlib.figure import Figure

from mathnotes.exhibits.table import Table

MAX_POINTS = 100_000


def words(figure: Figure) -> str:
    """Alt text from the titles, the axes' labels and the legends."""
    parts = [text.get_text() for text in figure.texts]
    for axes in _plots(figure):
        legend = axes.get_legend()
        series = ", ".join(text.get_text() for text in legend.get_texts()) if legend else ""
        named = {"가로축": axes.get_xlabel(), "세로축": axes.get_ylabel(), "계열": series}
        parts += [_title(axes), *(f"{role}: {text}" for role, text in named.items() if text)]
    spoken = (" ".join(re.sub(r"\\math\w+|[$\\{}]", "", part).split()) for part in parts)
    return ". ".join(dict.fromkeys(filter(None, spoken)))


def has_colour_scale(figure: Figure) -> bool:
    """Whether lightness stands for a value somewhere, as in a heatmap."""
    return any(a.images or any(c.get_array() is not None for c in a.collections) for a in figure.axes)


def data(figure: Figure) -> Table | None:
    """The points of each line, scatter, bar chart and heatmap. None if there are none, or too many."""
    rows: list[list[Any]] = []
    for number, axes in enumerate(_plots(figure), 1):
        for count, (label, points) in enumerate(_series(axes) if axes.name != "3d" else (), 1):
            if len(rows) + len(points) > MAX_POINTS:
                return None
            names = [_title(axes) or str(number), label if label and label[0] != "_" else str(count)]
            finite = points[np.isfinite(points).all(axis=1)].tolist()
            xs, ys = (
                _as_labelled(axis, [p[i] for p in finite]) for i, axis in enumerate([axes.xaxis, axes.yaxis])
            )
            rows += [[*names, x, y, *(point[2:] or [""])] for x, y, point in zip(xs, ys, finite, strict=True)]
    return Table(dict.fromkeys(("그래프", "계열", "x", "y", "값"), ""), rows) if rows else None


def _as_labelled(axis: Any, places: list[float]) -> list[Any]:
    """Dates and categories are drawn at numbers that mean nothing to a reader."""
    return list(
        places if axis.get_converter() is None else map(axis.get_major_formatter().format_data_short, places)
    )


def _plots(figure: Figure) -> list[Axes]:
    return [axes for axes in figure.axes if not hasattr(axes, "_colorbar")]


def _title(axes: Axes) -> str:
    return " ".join(filter(None, (axes.get_title(side) for side in ("left", "center", "right"))))


def _series(axes: Any) -> Iterator[tuple[str, Any]]:
    def floats(values: Any) -> Any:
        return np.ma.filled(np.ma.asarray(values, float), np.nan)

    for line in axes.lines:
        if line.get_transform() is axes.transData:
            yield line.get_label(), floats(line.get_xydata())
    for dots in axes.collections:
        if isinstance(dots, PathCollection) and dots.get_offset_transform() is axes.transData:
            yield str(dots.get_label()), floats(dots.get_offsets())
    for bars in axes.containers:
        if isinstance(bars, BarContainer) and bars.datavalues is not None and len(bars):
            flat = int(bars.orientation == "horizontal")
            points = np.column_stack([[bar.get_center()[flat] for bar in bars], floats(bars.datavalues)])
            yield str(bars.get_label()), points[:, ::-1] if flat else points
    for image in axes.images:
        if (values := image.get_array()).ndim == 2:
            (left, right, bottom, top), (rows, columns) = image.get_extent(), np.indices(values.shape) + 0.5
            first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
            x, y = (
                left + columns * (right - left) / values.shape[1],
                first + rows * (last - first) / len(values),
            )
            yield image.get_label(), np.column_stack([x.ravel(), y.ravel(), floats(values).ravel()])
