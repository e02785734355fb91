"""Whose a path is: the author's, a library's or this tool's."""

import os
import re
import sysconfig
from pathlib import Path

from mathnotes import cache

PACKAGE = str(cache.ROOT / "mathnotes")
EXPERIMENTS = os.path.join(PACKAGE, "experiments")
STANDARD = sysconfig.get_path("stdlib")
LIBRARIES = re.compile(r"[/\\](site|dist)-packages([/\\]|$)")


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def path_from(root: str | Path, path: str | Path) -> str:
    """The relative path, with forward slashes on every system."""
    return Path(os.path.relpath(path, root)).as_posix()


def is_installed(path: str) -> bool:
    """Whether a path belongs to Python or to a library."""
    return within(path, STANDARD) or bool(LIBRARIES.search(path))


def is_authors(file: str) -> bool:
    """Whether code is an experiment, a script or a module beside them. Compiled code has no full path."""
    if not os.path.isabs(file) or is_installed(file):
        return False
    return within(file, EXPERIMENTS) or not within(file, PACKAGE)
