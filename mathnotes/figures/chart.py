"""Curves and bars that carry their own labels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.text import Annotation
from matplotlib.ticker import MaxNLocator, NullLocator
from numpy.typing import NDArray

from mathnotes.estimate import Estimate, as_estimate
from mathnotes.exhibits.picture import Picture
from mathnotes.exhibits.table import Cell, Table, plain
from mathnotes.figures import style
from mathnotes.figures.canvas import Canvas
from mathnotes.figures.labels import spread, tick_labels, widest
from mathnotes.figures.plot import svg_size
from mathnotes.figures.remembering import remembered
from mathnotes.figures.ticks import Ticks

Limits = tuple[float, float] | None
Values = Iterable[Estimate | float]
Option = TypeVar("Option")

Z_95 = 1.959964  # A 95% interval reaches this many standard errors to each side.
MAX_TICK_INTERVALS = 5
DESKTOP_HEIGHT_FACTOR = 1.15

# These are in points: the margins around the axes, and the distance between the labels at the curves' ends.
LEFT = 44
BOTTOM = 38
TOP = 26
LINE_HEIGHT = 14


class Series(NamedTuple):
    """The points of a curve or of bars. `half_width` is that of each point's 95% interval."""

    x: NDArray[np.float64]
    mean: NDArray[np.float64]
    half_width: NDArray[np.float64]

    @property
    def low(self) -> NDArray[np.float64]:
        return self.mean - self.half_width

    @property
    def high(self) -> NDArray[np.float64]:
        return self.mean + self.half_width


class LineEnd(NamedTuple):
    """Where a curve or a level ends, and the label to put there. The label may be empty."""

    y: float
    label: str
    colour: str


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
        self._x_title = x
        self._y_title = y
        self._xlim = xlim
        self._ylim = ylim
        self._room = room
        # `_calls` and `_rows` together record everything that was asked for. They key the cache of pictures.
        self._calls: list[object] = [x, y, xlim, ylim, log, percent, room]
        self._rows: list[list[Cell]] = []
        self._ends: list[LineEnd] = []
        self._end_labels: list[Annotation] = []
        with style.styled():
            box = self._box(LEFT, BOTTOM, style.WIDTH - LEFT, height - BOTTOM - TOP)
            self._axes = self._figure.add_axes(box)
            log_scales = {f"{axis}scale": "log" for axis in log}
            self._axes.set(xlabel=x, xmargin=0.02, **log_scales)
            self._heading = self._figure.text(0, 0, y, color=style.MUTED)
            _set_up_ticks(self._axes.xaxis, log="x" in log, percent=False)
            _set_up_ticks(self._axes.yaxis, log="y" in log, percent=percent)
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
        if look is None:
            look = len(self._ends)
        colour = _cycle(style.COLOURS, look)
        dashes = _cycle(style.DASHES, look)
        series = self._record(label, x, y)
        self._calls.append(("curve", len(series.x), look, dots, label_at))
        marker = ""
        if dots or len(series.x) == 1:
            marker = _cycle(style.MARKERS, look)

        with style.styled():
            self._axes.plot(
                series.x, series.mean, color=colour, linestyle=dashes, marker=marker, markersize=4
            )
            if dots:
                self._draw_error_bars(series, colour)
            else:
                self._draw_band(series, colour)
            if label_at:
                self._axes.annotate(
                    label,
                    label_at,
                    xytext=(5, 3),
                    textcoords="offset points",
                    annotation_clip=False,
                    color=colour,
                    size=style.SMALL,
                )
        end_label = "" if label_at else label
        self._ends.append(LineEnd(series.mean[-1], end_label, colour))

    def bars(
        self, x: Iterable[float], y: Values, label: str = "", *, look: int = 0, width: float = 0.8
    ) -> None:
        """A bar at each x. Estimates get 95% error bars."""
        series = self._record(label, x, y)
        self._calls.append(("bars", len(series.x), look, np.asarray(width).tolist()))
        with style.styled():
            self._axes.bar(series.x, series.mean, width, color=_cycle(style.COLOURS, look), alpha=0.6)
            self._draw_error_bars(series, style.INK)

    def level(self, y: float, label: str) -> None:
        """A thin horizontal line to compare against."""
        self._axes.axhline(plain(y, label), color=style.MUTED, linewidth=0.9, zorder=1.5)
        self._calls.append("level")
        self._rows.append([label, "", y])
        self._ends.append(LineEnd(y, label, style.MUTED))

    def moment(self, x: float, label: str) -> None:
        """A thin vertical line, with its label at the top."""
        self._axes.axvline(plain(x, label), color=style.MUTED, linewidth=0.9, zorder=1.5)
        self._axes.annotate(
            label,
            (x, 1),
            xytext=(0, 3),
            xycoords=("data", "axes fraction"),
            textcoords="offset points",
            ha="center",
            color=style.MUTED,
            size=style.SMALL,
        )
        self._calls.append("moment")
        self._rows.append([label, x, ""])

    def data(self) -> Table | None:
        """Everything that was drawn by the methods above."""
        if not self._rows:
            return super().data()
        x = _without_log_note(self._x_title)
        y = _without_log_note(self._y_title)
        return Table({"계열": "", f"x: {x}": "", f"y: {y}": ""}, self._rows)

    def render(self, *, png: bool = False) -> Picture:
        """Finish the chart, for a phone and again for a desktop."""
        # The cache cannot be used if something may have been drawn that `_calls` does not record.
        if self._handed_out or type(self) is not Chart:
            return self._draw(png=png)
        with np.printoptions(floatmode="unique", legacy=False):
            calls = repr((self._calls, self._rows, self.height, png))
        picture = remembered(calls, lambda: self._draw(png=png))
        with style.styled():
            self._finish()  # Whether it was drawn or remembered, the chart is left in one state.
        return picture

    def _draw(self, *, png: bool) -> Picture:
        self._resize(style.WIDE, DESKTOP_HEIGHT_FACTOR * self.height)
        with style.styled():
            self._finish()
            wide = self._svg()

        self._resize(style.WIDTH, self.height)
        picture = super().render(png=png)
        names = ", ".join(end.label for end in self._ends if end.label)
        if names:
            picture.alt += f". 계열: {names}"
        picture.wide = wide
        picture.wide_size = svg_size(wide)
        return picture

    def _record(self, label: str, x: Iterable[float], y: Values) -> Series:
        """Check the points, and keep them for the CSV."""
        xs = plain(list(x), f"x of {label!r}")
        ys = plain(list(y), f"y of {label!r}")
        if len(xs) != len(ys) or not xs:
            raise ValueError(f"{label!r} has {len(xs)} x values and {len(ys)} y values")
        self._rows += [[label, *point] for point in zip(xs, ys, strict=True)]
        estimates = [as_estimate(value) for value in ys]
        means = np.array([estimate.mean for estimate in estimates])
        errors = np.array([estimate.se for estimate in estimates])
        return Series(np.array(xs), means, Z_95 * errors)

    def _draw_error_bars(self, series: Series, colour: str) -> None:
        if series.half_width.any():
            self._axes.vlines(series.x, series.low, series.high, color=colour, linewidth=1)

    def _draw_band(self, series: Series, colour: str) -> None:
        if series.half_width.any():
            self._axes.fill_between(series.x, series.low, series.high, color=colour, alpha=0.18, linewidth=0)

    def _finish(self) -> None:
        """Lay the chart out for the figure's present size. This may be done any number of times."""
        ends = sorted(end for end in self._ends if end.label)
        figure_width, figure_height = self._size()
        self._heading.set_position((2 / figure_width, 1 - 13 / figure_height))
        if self._xlim:
            self._axes.set_xlim(self._xlim)
        if self._ylim:
            self._axes.set_ylim(self._ylim)

        left = max(LEFT, widest(tick_labels(self._axes.yaxis)) + 7)
        width = figure_width - left - self._right_margin(ends)
        height = figure_height - BOTTOM - TOP
        self._axes.set_position(self._box(left, BOTTOM, width, height))
        self._fit_x_ticks(width)
        self._label_ends(ends, height)
        super()._finish()

    def _right_margin(self, ends: list[LineEnd]) -> float:
        """Room for the labels at the curves' ends, and for the half of the last tick's label that sticks out."""
        if self._room:
            return self._room
        last_tick = tick_labels(self._axes.xaxis)[-1:]
        for_labels = widest(end.label for end in ends) + 9
        needed = max(for_labels, widest(last_tick) / 2, 15)
        return min(needed, style.WIDTH / 2)

    def _fit_x_ticks(self, axes_width: float) -> None:
        """Use fewer ticks if their labels would touch."""
        locator = self._axes.xaxis.get_major_locator()
        if not isinstance(locator, MaxNLocator):
            return
        label_width = widest(tick_labels(self._axes.xaxis)) + 8
        fitting = max(axes_width // label_width, 1)
        locator.set_params(nbins=int(min(fitting, MAX_TICK_INTERVALS)))

    def _label_ends(self, ends: list[LineEnd], axes_height: float) -> None:
        """Put each label beside the end of its line, in place of the labels of an earlier layout."""
        while self._end_labels:
            self._end_labels.pop().remove()

        data_to_fraction = self._axes.transData + self._axes.transAxes.inverted()
        wanted = []
        for end in ends:
            _, right = self._axes.get_xlim()
            _, fraction = data_to_fraction.transform((right, end.y))
            wanted.append(axes_height * fraction)

        heights = spread(wanted, LINE_HEIGHT, axes_height)
        for end, height in zip(ends, heights, strict=True):
            text = self._axes.annotate(
                end.label,
                (1, height / axes_height),
                xytext=(4, 0),
                xycoords="axes fraction",
                textcoords="offset points",
                va="center",
            )
            text.set(color=end.colour, size=style.SMALL)
            self._end_labels.append(text)


def _set_up_ticks(axis: Axis, *, log: bool, percent: bool) -> None:
    axis.set_minor_locator(NullLocator())
    if not log:
        axis.set_major_locator(MaxNLocator(MAX_TICK_INTERVALS, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(Ticks(percent=percent))


def _cycle(options: Sequence[Option], index: int) -> Option:
    """The option at `index`, starting over when they run out."""
    return options[index % len(options)]


def _without_log_note(title: str) -> str:
    """An axis may be titled as logarithmic, but the numbers in the CSV are not logarithms."""
    return title.replace(" (로그 눈금)", "")
