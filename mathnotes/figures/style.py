"""The one figure style. Sizes are in points.

A figure is drawn for a light page, on no background; the dark theme inverts its lightness and keeps
its hues. It is narrow, so that its text is still legible when it is scaled to a phone.
"""

import functools
from contextlib import AbstractContextManager
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.typing import LineStyleType

from mathnotes.hangul import KOREAN

WIDTH = 360  # This fits a phone.
WIDE = 520  # A chart is laid out a second time at this width, for a desktop.
TEXT = 12
SMALL = 11.25

INK = "#1f2328"
MUTED = "#48505a"
FAINT = "#dfe3e8"
PAPER = "#ffffff"

BLUE = "#0b62b8"
RED = "#c2410c"
GREEN = "#0a7a55"
PURPLE = "#8a3fb8"
BROWN = "#8a6100"

COLOURS = (BLUE, RED, GREEN, PURPLE, BROWN, MUTED)
DASHES: tuple[LineStyleType, ...] = (
    "-",
    (0, (4, 1.6)),
    (0, (1, 1.3)),
    (0, (5, 1.3, 1, 1.3)),
    (0, (2.2, 1.2)),
)
MARKERS = "osD^v"

FONTS = [KOREAN, "DejaVu Sans"]


@functools.cache
def parameters() -> dict[Any, Any]:
    """The style as rcParams, over matplotlib's defaults so that no matplotlibrc changes a figure."""
    groups = (
        "axes.",
        "font.",
        "grid.",
        "hatch.",
        "lines.",
        "patch.",
        "path.",
        "savefig.",
        "svg.",
        "text.",
        "xtick.",
        "ytick.",
    )
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key.startswith(groups)}
    return defaults | {
        "font.family": FONTS,
        "font.size": TEXT,
        "text.color": INK,
        "text.parse_math": False,
        "axes.edgecolor": MUTED,
        "axes.facecolor": "none",
        "axes.labelcolor": MUTED,
        "axes.spines.left": False,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.axisbelow": True,
        "axes.grid": True,
        "axes.grid.axis": "y",
        "axes.prop_cycle": cycler(color=COLOURS),
        "grid.color": FAINT,
        "grid.linewidth": 0.6,
        "lines.linewidth": 1.8,
        "xtick.color": MUTED,
        "xtick.labelsize": SMALL,
        "ytick.color": MUTED,
        "ytick.labelsize": SMALL,
        "ytick.left": False,
        "ytick.major.pad": 1,
    }


def styled() -> AbstractContextManager[None]:
    """A context in which matplotlib uses the style."""
    return matplotlib.rc_context(parameters())
