"""Figures in the site's one style. Text is drawn as outlines, so Korean needs no system font."""

from mathnotes.figures.canvas import Canvas
from mathnotes.figures.chart import Chart
from mathnotes.hangul import use_korean

__all__ = ["Chart", "Canvas", "use_korean"]  # noqa: RUF022 - the order of the manual
