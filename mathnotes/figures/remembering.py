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

IGNORED_SETTINGS = ("backend", "interactive")  # Settings whose names start so change no picture.
# Besides this folder, these files of the package have a part in what a picture looks like.
OTHER_SOURCES = ("hangul.py", "numerals.py", "exhibits/picture.py")


def remembered(calls: str, draw: Callable[[], Picture]) -> Picture:
    """The picture from the cache, or else from `draw`.

    `calls` must say all that goes into the drawing, apart from the style and matplotlib's settings.
    """
    key = cache.digest(calls, _matplotlib_settings(), _style_constants(), _version())
    path = cache.folder() / "pictures" / key
    stored = cache.read(path)
    if stored:
        picture = Picture(**json.loads(stored))
        width, height = picture.wide_size  # JSON has made a list of the tuple.
        picture.wide_size = (width, height)
        return picture
    picture = draw()
    cache.write(path, json.dumps(vars(picture)).encode())
    return picture


def _matplotlib_settings() -> str:
    names = [name for name in matplotlib.rcParams if not name.startswith(IGNORED_SETTINGS)]
    return repr([matplotlib.rcParams[name] for name in names])


def _style_constants() -> str:
    """An author's code may have changed them, so the source of `style` is not enough."""
    return repr([value for name, value in vars(style).items() if name.isupper()])


@functools.cache
def _version() -> str:
    """A digest of the code, the libraries and the font that draw a picture."""
    package = Path(__file__).parent.parent
    sources = sorted(package.glob("figures/*.py"))
    sources += [package / name for name in OTHER_SOURCES]
    code = [path.read_bytes() for path in sources]
    font_file_size = str(pylopdf_fonts_ko.sans_path().stat().st_size)
    return cache.digest(*code, matplotlib.__version__, np.__version__, PIL.__version__, font_file_size)
