"""The cache of pictures: a Chart that was made by the same calls is drawn once."""

import functools
import json
from collections.abc import Callable
from pathlib import Path

import matplotlib
import numpy as np
import PIL
import pylopdf_fonts_ko

from mathnotes import cache
from mathnotes.exhibits.picture import Picture
from mathnotes.figures import style

UNSEEN = ("backend", "interactive")  # settings that change no picture


def remembered(calls: str, draw: Callable[[], Picture]) -> Picture:
    """`calls` must say all that went into the drawing, apart from the style and matplotlib's settings."""
    settings = repr(
        [matplotlib.rcParams[name] for name in matplotlib.rcParams if not name.startswith(UNSEEN)]
    )
    look = repr([value for name, value in vars(style).items() if name.isupper()])
    path = cache.folder() / "pictures" / cache.digest(calls, settings, look, _version())
    if stored := cache.read(path):
        picture = Picture(**json.loads(stored))
        picture.wide_size = (picture.wide_size[0], picture.wide_size[1])
        return picture
    picture = draw()
    cache.write(path, json.dumps(vars(picture)).encode())
    return picture


@functools.cache
def _version() -> str:
    package = Path(__file__).parent.parent
    own = [
        *sorted(package.glob("figures/*.py")),
        *(package / name for name in ("hangul.py", "numerals.py", "exhibits/picture.py")),
    ]
    font_size = str(pylopdf_fonts_ko.sans_path().stat().st_size)
    return cache.digest(
        *(path.read_bytes() for path in own),
        matplotlib.__version__,
        np.__version__,
        PIL.__version__,
        font_size,
    )
