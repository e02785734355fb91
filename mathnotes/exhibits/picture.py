"""A drawing, as a page shows it."""

from dataclasses import dataclass


@dataclass
class Picture:
    """A finished drawing. `png` is base64, or empty; `axes` gives each axes' place and limits.

    `wide` is the same drawing laid out for a desktop, or empty. One that is `themed` may have its
    lightness inverted by the dark theme; any other keeps its colours, on white paper.
    """

    svg: str
    png: str
    width: int
    height: int
    axes: list[list[float]]
    alt: str = ""
    themed: bool = False
    wide: str = ""
    wide_size: tuple[int, int] = (0, 0)
