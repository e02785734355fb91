"""Measuring a chart's labels, and keeping them apart. Sizes are in points."""

import functools
import warnings
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axis import Axis
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from mathnotes.figures import style

LOWEST = 4  # A label is kept this far above the x axis.


def tick_labels(axis: Axis) -> list[str]:
    """The labels of the ticks that are in view."""
    low, high = sorted(axis.get_view_interval())
    visible = [tick for tick in axis.get_majorticklocs() if low <= tick <= high]
    return axis.get_major_formatter().format_ticks(visible)


def widest(labels: Iterable[str]) -> float:
    """The width of the widest label, or 0 if there is none."""
    return max(map(_width, labels), default=0)


@functools.cache
def _width(label: str) -> float:
    font = FontProperties(family=style.FONTS, size=style.SMALL)
    with warnings.catch_warnings(action="ignore"):  # A missing glyph is refused when it is drawn.
        width, _, _ = text_to_path.get_text_width_height_descent(label, font, ismath=False)
    return width


def spread(wanted: Sequence[float], gap: float, top: float) -> list[float]:
    """Ascending heights near the `wanted` ones, `gap` apart, and between 0 and `top` where they fit.

    A label's base is its height less the gaps below it, so labels overlap exactly where the bases descend.
    Neighbours that overlap are merged into a group, and all of a group take its mean base.
    """
    groups: list[list[float]] = []
    for i, height in enumerate(wanted):
        groups.append([height - i * gap])
        while len(groups) > 1 and np.mean(groups[-2]) > np.mean(groups[-1]):
            upper = groups.pop()
            groups[-1].extend(upper)

    highest_base = top - gap * (len(wanted) - 1)
    bases = []
    for group in groups:
        base = max(float(np.mean(group)), LOWEST)
        base = min(base, highest_base)
        bases += [base] * len(group)
    return [base + i * gap for i, base in enumerate(bases)]
