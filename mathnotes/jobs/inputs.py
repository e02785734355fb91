"""The inputs of a job, each a kind and a name, and the state that each is in now."""

import hashlib
import os
import stat
import time
from pathlib import Path

from mathnotes import cache

CONTENT = "content"  # a file's bytes, or the names in a folder
ENTRY = "entry"  # whether a path exists, as what, how large, and where it points
LIBRARY = "library"  # an installed file, by its size and times
VARIABLE = "variable"  # one environment variable, or with no name all of them
PLACE = "place"  # where the checkout is, which decides what a path that leaves it means

Input = tuple[str, str]

SETTLED = 2 * 10**9  # nanoseconds after which no further write can leave a file's times as they are
_hashes: dict[str, tuple[str, str]] = {}


def state(root: Path, kind: str, name: str) -> str:
    """Text that changes when the input does; empty for one that is missing."""
    if kind == PLACE:
        return str(root)
    if kind == VARIABLE:  # hashed, since it may be a secret
        return cache.digest(ascii(os.environ.get(name) if name else sorted(os.environ.items())))
    path = os.path.join(root, name)
    try:
        if kind == ENTRY:
            return _entry(path)
        found = os.stat(path)
        stamp = f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns} {found.st_ino}"
        if kind == LIBRARY:
            return stamp
        if _hashes.get(path, ("",))[0] == stamp:
            return _hashes[path][1]
        content = _content(path, found.st_mode)
        if time.time_ns() - max(found.st_ctime_ns, found.st_mtime_ns) > SETTLED:
            _hashes[path] = stamp, content
        return content
    except (OSError, ValueError):
        return ""


def _entry(path: str) -> str:
    target = os.readlink(path) if os.path.islink(path) else ""
    if not os.path.exists(path):
        return target
    return f"{target} {'folder' if os.path.isdir(path) else os.path.getsize(path)}"


def _content(path: str, mode: int) -> str:
    if stat.S_ISDIR(mode):
        entries = (entry for entry in os.scandir(path) if entry.name != "__pycache__")
        return cache.digest(*sorted(os.fsencode(entry.name) + b"/" * entry.is_dir() for entry in entries))
    if not stat.S_ISREG(mode):
        return "special"
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
