"""Whose code is running: the author's, or that of a library whose ways are known."""

import functools
import os
import sys
import sysconfig
from types import FrameType
from typing import NamedTuple

from mathnotes import cache

KNOWN = {
    *("numpy", "scipy", "pandas", "sklearn", "sympy", "mpmath", "numba", "llvmlite", "threadpoolctl"),
    *("matplotlib", "mpl_toolkits", "PIL", "contourpy", "kiwisolver", "fontTools", "_brotli", "zopfli"),
    *("IPython", "ipykernel", "matplotlib_inline", "zmq", "tornado", "psutil", "markupsafe", "yaml", "rpds"),
    *("charset_normalizer", "cffi", "_cffi_backend"),  # Numba loads cffi; any other use of it is looked for
}
"""Libraries whose compiled code opens files only through Python, and whose start-up reads nothing of the author's."""

BROWSERS = (
    "importlib.metadata",
    "importlib",
    "linecache",
    "inspect",
)  # they look through folders on their own behalf
STANDARD = {sysconfig.get_path("stdlib"), os.path.join(sys.base_prefix, "DLLs")}
STANDARD |= {path for path in sys.path if path.startswith(sys.base_prefix) and path.endswith(".zip")}
PACKAGE = str(cache.ROOT / "mathnotes")


class Caller(NamedTuple):
    """`package` is that of the nearest code outside the standard library, and `author` says it is no known one.

    `direct`: no standard function lies between. `setup`: a known library is being imported. `browser`: the
    module of `BROWSERS` that acts for it. `listing`: it is going through the whole environment.
    """

    package: str
    author: bool
    direct: bool
    setup: bool
    browser: str
    listing: bool


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


@functools.cache
def is_installed(path: str) -> bool:
    return any(f"{os.sep}{folder}{os.sep}" in path + os.sep for folder in ("site-packages", "dist-packages"))


def is_standard(path: str) -> bool:
    return path.startswith("<frozen ") or (not is_installed(path) and any(within(path, s) for s in STANDARD))


@functools.cache
def is_authors(file: str) -> bool:
    """Whether a file is an experiment, a script, a cell or a module beside them."""
    ours = within(file, PACKAGE) and not within(file, os.path.join(PACKAGE, "experiments"))
    return not (ours or is_installed(file) or is_standard(file) or file.startswith("<"))


def caller() -> Caller:
    """Who is behind the event that is being heard."""
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_globals.get("__name__") in ("mathnotes.jobs.tracking", "mathnotes.jobs.hooks"):
        frame = frame.f_back
    between = []
    while frame and frame.f_back and _is_between(frame.f_code.co_filename):
        between.append((str(frame.f_globals.get("__name__")), frame.f_code.co_name))
        frame = frame.f_back
    assert frame
    package = _package(frame)
    author = is_authors(frame.f_code.co_filename) or package not in (*KNOWN, "mathnotes")
    modules = [name.removeprefix("_frozen_") for name, _ in between]
    browser = next((known for known in BROWSERS if any(name.startswith(known) for name in modules)), "")
    listing = any(name.endswith("collections.abc") and function == "__iter__" for name, function in between)
    return Caller(package, author, author and not between, _in_setup(frame), browser, listing)


@functools.cache
def _is_between(file: str) -> bool:
    return is_standard(file) or file.endswith(os.path.join("jobs", "tracking.py"))


def _package(frame: FrameType) -> str:
    name = str(frame.f_globals.get("__package__") or frame.f_globals.get("__name__")).partition(".")[0]
    return "" if is_authors(frame.f_code.co_filename) else name


def _in_setup(frame: FrameType | None) -> bool:
    while frame and not is_authors(frame.f_code.co_filename):
        is_import = frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__"
        if is_import and _package(frame) in KNOWN:
            return True
        frame = frame.f_back
    return False
