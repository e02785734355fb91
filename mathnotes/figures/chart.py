"""Curves and bars that carry their own labels."""

import functools
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator, NullLocator
from numpy.typing import NDArray

from mathnotes.estimate import Estimate, as_estimate
from mathnotes.exhibits.picture import Picture
from mathnotes.exhibits.table import Table, plain
from mathnotes.figures import style
from mathnotes.figures.canvas import Canvas
from mathnotes.figures.plot import svg_size
from mathnotes.figures.remembering import remembered
from mathnotes.figures.ticks import Ticks

Limits = tuple[float, float] | None
Values = Iterable[Estimate | float]

Z_95 = 1.959964
LEFT, BOTTOM, TOP = 44, 38, 26
TALLER = 1.15  # the desktop layout
LINE = 14  # between labels


class Chart(Canvas):
    """One pair of `axes`, titled `x` and `y`, that remembers its data for the CSV.

    `log` names the logarithmic axes ("x", "y" or "xy"). `percent` shows y as a percentage. `room` fixes
    the width, in points, kept for the labels at the curves' ends.
    """

    def __init__(
        self,
        x: str,
        y: str,
        *,
        xlim: Limits = None,
        ylim: Limits = None,
        xticks: Sequence[float] | None = None,
        log: str = "",
        percent: bool = False,
        room: float | None = None,
        height: float = 250,
    ) -> None:
        super().__init__(height)
        self._calls: list[object] = [x, y, xlim, ylim, log, percent, room]  # with `_rows`, all that was asked
        self._titles, self._limits, self._room = (x, y), (xlim, ylim), room
        self._rows: list[list[Any]] = []
        self._ends: list[tuple[float, str, str]] = []
        self._labels: list[Any] = []
        with style.styled():
            self._axes = self._figure.add_axes(
                self._box(LEFT, BOTTOM, style.WIDTH - LEFT, height - BOTTOM - TOP)
            )
            self._axes.set(xlabel=x, xmargin=0.02, **{f"{axis}scale": "log" for axis in log})
            self._heading = self._figure.text(0, 0, y, color=style.MUTED)
            for name, axis in ("x", self._axes.xaxis), ("y", self._axes.yaxis):
                axis.set_minor_locator(NullLocator())
                if name not in log:
                    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
                axis.set_major_formatter(Ticks(percent and name == "y"))
            if xticks is not None:
                self._axes.set_xticks(xticks)
                self._calls.append(self._axes.get_xticks().tolist())

    @property
    def axes(self) -> Axes:
        self._handed_out = True
        return self._axes

    def curve(
        self,
        x: Iterable[float],
        y: Values,
        label: str = "",
        *,
        look: int | None = None,
        dots: bool = False,
        label_at: tuple[float, float] | None = None,
    ) -> None:
        """A line with its `label` at the end. Estimates get a 95% band, or with `dots` 95% error bars.

        `look` picks the colour and dashes; by default each curve takes the next. `label_at` puts the label
        beside that point instead.
        """
        look = len(self._ends) if look is None else look
        colour, dashes = style.COLOURS[look % len(style.COLOURS)], style.DASHES[look % len(style.DASHES)]
        xs, mean, half = self._record(label, x, y)
        self._calls.append(("curve", len(xs), look, dots, label_at))
        marker = style.MARKERS[look % len(style.MARKERS)] if dots or len(xs) == 1 else ""
        with style.styled():
            self._axes.plot(xs, mean, color=colour, linestyle=dashes, marker=marker, markersize=4)
            if half.any() and dots:
                self._axes.vlines(xs, mean - half, mean + half, color=colour, linewidth=1)
            elif half.any():
                self._axes.fill_between(xs, mean - half, mean + half, color=colour, alpha=0.18, linewidth=0)
            if label_at:
                self._axes.annotate(
                    label,
                    label_at,
                    (5, 3),
                    "data",
                    "offset points",
                    None,
                    False,
                    color=colour,
                    size=style.SMALL,
                )
        self._ends.append((mean[-1], "" if label_at else label, colour))

    def bars(
        self, x: Iterable[float], y: Values, label: str = "", *, look: int = 0, width: float = 0.8
    ) -> None:
        """A bar at each x. Estimates get 95% error bars."""
        xs, mean, half = self._record(label, x, y)
        self._calls.append(("bars", len(xs), look, np.asarray(width).tolist()))
        with style.styled():
            self._axes.bar(xs, mean, width, color=style.COLOURS[look % len(style.COLOURS)], alpha=0.6)
            if half.any():
                self._axes.vlines(xs, mean - half, mean + half, color=style.INK, linewidth=1)

    def level(self, y: float, label: str) -> None:
        """A thin horizontal line to compare against."""
        self._axes.axhline(plain(y, label), color=style.MUTED, linewidth=0.9, zorder=1.5)
        self._calls.append("level")
        self._rows.append([label, "", y])
        self._ends.append((y, label, style.MUTED))

    def moment(self, x: float, label: str) -> None:
        """A thin vertical line, with its label at the top."""
        self._axes.axvline(plain(x, label), color=style.MUTED, linewidth=0.9, zorder=1.5)
        place = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points", "ha": "center"}
        self._axes.annotate(label, (x, 1), (0, 3), color=style.MUTED, size=style.SMALL, **place)  # type: ignore[arg-type]
        self._calls.append("moment")
        self._rows.append([label, x, ""])

    def data(self) -> Table | None:
        """Everything that was drawn by the methods above."""
        x, y = (title.replace(" (로그 눈금)", "") for title in self._titles)  # the numbers are not logarithms
        return Table({"계열": "", f"x: {x}": "", f"y: {y}": ""}, self._rows) if self._rows else super().data()

    def render(self, *, png: bool = False) -> Picture:
        """Finish the chart, for a phone and again for a desktop."""
        if self._handed_out or type(self) is not Chart:
            return self._draw(png)
        with np.printoptions(floatmode="unique", legacy=False):
            calls = repr((self._calls, self._rows, self.height, png))
        picture = remembered(calls, lambda: self._draw(png))
        with style.styled():
            self._finish()  # Whether it was drawn or remembered, the chart is left in one state.
        return picture

    def _draw(self, png: bool) -> Picture:
        self._figure.set_size_inches(np.array([style.WIDE, TALLER * self.height]) / 72)
        with style.styled():
            self._finish()
            wide = self._svg()
        self._figure.set_size_inches(np.array([style.WIDTH, self.height]) / 72)
        picture = super().render(png=png)
        series = ", ".join(label for _, label, _ in self._ends if label)
        if series:
            picture.alt += f". 계열: {series}"
        picture.wide = wide
        picture.wide_size = svg_size(wide)
        return picture

    def _record(self, label: str, x: Iterable[float], y: Values) -> tuple[NDArray[Any], ...]:
        xs, ys = plain(list(x), f"x of {label!r}"), plain(list(y), f"y of {label!r}")
        if len(xs) != len(ys) or not xs:
            raise ValueError(f"{label!r} has {len(xs)} x values and {len(ys)} y values")
        self._rows += [[label, *point] for point in zip(xs, ys, strict=True)]
        mean, se = np.array([(value.mean, value.se) for value in map(as_estimate, ys)]).T
        return np.array(xs), mean, Z_95 * se

    def _finish(self) -> None:
        ends = sorted(end for end in self._ends if end[1])
        across, up = 72 * self._figure.get_size_inches()
        self._heading.set_position((2 / across, 1 - 13 / up))
        if self._limits[0]:
            self._axes.set_xlim(self._limits[0])
        if self._limits[1]:
            self._axes.set_ylim(self._limits[1])
        left = max(LEFT, _widest(_tick_labels(self._axes.yaxis)) + 7)
        last_tick = _widest(_tick_labels(self._axes.xaxis)[-1:]) / 2
        room = self._room or min(
            max(_widest(label for _, label, _ in ends) + 9, last_tick, 15), style.WIDTH / 2
        )
        tall = up - BOTTOM - TOP
        self._axes.set_position(self._box(left, BOTTOM, across - left - room, tall))
        if isinstance(locator := self._axes.xaxis.get_major_locator(), MaxNLocator):
            fit = (across - left - room) // (_widest(_tick_labels(self._axes.xaxis)) + 8)
            locator.set_params(nbins=int(min(max(fit, 1), 5)))
        while self._labels:
            self._labels.pop().remove()
        to_axes = self._axes.transData + self._axes.transAxes.inverted()
        wanted = [tall * to_axes.transform((self._axes.get_xlim()[1], y))[1] for y, _, _ in ends]
        for y, (_, label, colour) in zip(spread(wanted, LINE, tall), ends, strict=True):
            text = self._axes.annotate(
                label, (1, y / tall), (4, 0), "axes fraction", "offset points", va="center"
            )
            text.set(color=colour, size=style.SMALL)
            self._labels.append(text)
        super()._finish()


def _tick_labels(axis: Any) -> list[str]:
    low, high = sorted(axis.get_view_interval())
    return axis.get_major_formatter().format_ticks(
        [at for at in axis.get_majorticklocs() if low <= at <= high]
    )


def _widest(labels: Iterable[str]) -> float:
    return max(map(_width, labels), default=0)


@functools.cache
def _width(label: str) -> float:
    font = FontProperties(family=style.FONTS, size=style.SMALL)
    with warnings.catch_warnings(action="ignore"):  # A missing glyph is refused when it is drawn.
        return text_to_path.get_text_width_height_descent(label, font, False)[0]


def spread(wanted: Sequence[float], gap: float, top: float) -> list[float]:
    """Ascending heights near the `wanted` ones, `gap` apart, and between 0 and `top` where they fit."""
    groups: list[list[float]] = []  # each label's height, less the gaps below it; equal within a group
    for i, height in enumerate(wanted):
        groups.append([height - i * gap])
        while len(groups) > 1 and np.mean(groups[-2]) > np.mean(groups[-1]):
            groups[-2:] = [groups[-2] + groups[-1]]
    bases = [min(max(float(np.mean(g)), 4), top - gap * (len(wanted) - 1)) for g in groups for _ in g]
    return [base + i * gap for i, base in enumerate(bases)]
