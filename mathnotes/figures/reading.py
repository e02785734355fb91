"""Reads the words and the plotted numbers back out of a matplotlib figure."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PathCollection
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Polygon, StepPatch
from matplotlib.ticker import FixedFormatter, FixedLocator, FuncFormatter
from numpy.typing import ArrayLike, NDArray

from mathnotes.exhibits.table import Cell, Table

Floats = NDArray[np.float64]
Drawn = TypeVar("Drawn", bound=Artist)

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
    """One thing that was plotted. Each row of `points` is x and y, and for a heatmap also the value.

    `places` names the axes, of x and y, that say where a value belongs. The other one measures it.
    """

    label: str
    points: Floats
    places: str = "x"
    is_bars: bool = False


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
    """The points of each line, scatter, bar chart, histogram and heatmap. None if there are none, or too many."""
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
            rows += [[plot_name, name, *cells] for cells in _point_cells(axes, series)]
    if not rows:
        return None
    return Table(dict.fromkeys(COLUMNS, ""), rows)


def _point_cells(axes: Axes, series: Series) -> Iterator[tuple[Cell, Cell, Cell]]:
    """The x, y and value of each finite point. The value is empty except in a heatmap."""
    finite = series.points[np.isfinite(series.points).all(axis=1)]
    xs = _as_labelled(axes.xaxis, finite[:, 0].tolist())
    ys = _as_labelled(axes.yaxis, finite[:, 1].tolist())
    if "x" in series.places:
        xs = _tick_labels(axes.xaxis, finite[:, 0], is_bars=series.is_bars) or xs
    if "y" in series.places:
        ys = _tick_labels(axes.yaxis, finite[:, 1], is_bars=series.is_bars) or ys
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


def _tick_labels(axis: Axis, places: Floats, *, is_bars: bool) -> list[str]:
    """The label that the author gave to each place, or none unless all have one.

    The bars of a group stand beside their tick, so there it is enough that each tick has one bar near it.
    """
    formatter = axis.get_major_formatter()
    if not isinstance(axis.get_major_locator(), FixedLocator):
        return []
    if not isinstance(formatter, FixedFormatter | FuncFormatter):
        return []
    ticks = _floats(axis.get_majorticklocs())
    if not len(ticks):
        return []
    distances = np.abs(places[:, np.newaxis] - ticks)
    nearest = distances.argmin(axis=1)
    reach = 1e-9 * np.abs(ticks).max()
    if is_bars and sorted(nearest) == list(range(len(ticks))):
        reach = 0.499 * min(np.diff(np.sort(ticks)), default=1.0)
    if (distances.min(axis=1) > reach).any():
        return []
    all_labels = formatter.format_ticks(ticks.tolist())
    labels = [str(all_labels[index]) for index in nearest]
    if not all(labels):
        return []
    return labels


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


def _visible(artists: Iterable[Drawn]) -> list[Drawn]:
    """An animation may hold all its frames in one figure, and hide all but one."""
    return [artist for artist in artists if artist.get_visible()]


def _series(axes: Axes) -> Iterator[Series]:
    """What is plotted in data coordinates. A guide such as `axhline` is not, and is left out."""
    for line in _visible(axes.lines):
        if line.get_transform() is axes.transData:
            yield Series(str(line.get_label() or ""), _floats(line.get_xydata()))
    for dots in _visible(axes.collections):
        if isinstance(dots, PathCollection) and dots.get_offset_transform() is axes.transData:
            yield Series(str(dots.get_label()), _floats(dots.get_offsets()))
    for bars in axes.containers:
        if isinstance(bars, BarContainer) and bars.datavalues is not None and _visible(bars):
            yield _bars(bars, _floats(bars.datavalues))
    for patch in _visible(axes.patches):
        if patch.get_data_transform() is not axes.transData:
            continue
        if isinstance(patch, StepPatch):
            yield _stairs(patch)
        elif isinstance(patch, Polygon):
            yield from _step_histogram(patch)
    for image in _visible(axes.images):
        values = image.get_array()
        if values is not None and values.ndim == 2:  # A colour photograph has a third dimension.
            yield Series(str(image.get_label() or ""), _heatmap_points(image, _floats(values)), "xy")


def _columns(label: object, centres: Floats, lengths: Floats, *, is_lying: bool) -> Series:
    if is_lying:
        return Series(str(label or ""), np.column_stack([lengths, centres]), "y", is_bars=True)
    return Series(str(label or ""), np.column_stack([centres, lengths]), "x", is_bars=True)


def _bars(bars: BarContainer, lengths: Floats) -> Series:
    label = str(bars.get_label())
    labelled = [bar for bar in bars if bar.get_label() not in ("", "_nolegend_")]
    if labelled == [bars[0]]:  # `hist` puts the label on the first bar alone.
        label = str(bars[0].get_label())
    is_lying = bars.orientation == "horizontal"
    centres = np.array([bar.get_center() for bar in bars])
    return _columns(label, centres[:, int(is_lying)], lengths, is_lying=is_lying)


def _stairs(patch: StepPatch) -> Series:
    values, edges, _ = patch.get_data()
    centres = (_floats(edges[:-1]) + _floats(edges[1:])) / 2
    return _columns(patch.get_label(), centres, _floats(values), is_lying=patch.orientation == "horizontal")


def _step_histogram(outline: Polygon) -> Iterator[Series]:
    """`hist` leaves only an outline, so a histogram of two or more bins is known by its shape.

    The outline starts at the bottom, and has two corners on top of each bin. A filled one returns along
    the bottom, with two more for each.
    """
    corners = _floats(outline.get_xy())
    if outline.get_closed():
        bins, spare = divmod(len(corners) - 1, 4)
    else:
        bins, spare = divmod(len(corners) - 2, 2)
    if spare or bins < 2:
        return
    for is_lying in False, True:
        along, heights = corners.T[::-1] if is_lying else corners.T
        top = slice(0, 2 * bins + 2)
        edges = along[top][::2]
        tops = heights[1 : 2 * bins : 2]
        has_upright_sides = np.array_equal(edges, along[top][1::2])
        has_flat_tops = np.array_equal(tops, heights[2 : 2 * bins + 1 : 2], equal_nan=True)
        if not (has_upright_sides and has_flat_tops and (np.diff(edges) > 0).all()):
            continue
        if outline.get_closed():  # It may be stacked on another.
            tops = tops - heights[2 * bins + 1 :: 2][::-1]
        yield _columns(outline.get_label(), (edges[:-1] + edges[1:]) / 2, tops, is_lying=is_lying)
        return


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
