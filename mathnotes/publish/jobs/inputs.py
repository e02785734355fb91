"""The files that a job opened or listed, and whether they are still as they were."""

import os
import stat
from collections.abc import Iterable

Inputs = dict[str, str]
"""The `state` of each input when it was used, by its full path."""

MISSING = ""
FOLDER = "folder:"


def state(path: str) -> str:
    """Text that changes when a file does, or when a folder gains or loses a name."""
    try:
        found = os.stat(path)
        if stat.S_ISDIR(found.st_mode):
            return listing(os.listdir(path))
        return stamp(found)
    except (OSError, ValueError):
        return MISSING


def stamp(found: os.stat_result) -> str:
    return f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns} {found.st_ino}"


def listing(names: Iterable[str]) -> str:
    return FOLDER + "/".join(sorted(filter(is_content, names)))


def is_content(name: str) -> bool:
    """Whether a name in a folder is more than what an editor, git or Python leaves there."""
    return not name.startswith(".") and not name.endswith("~") and name != "__pycache__"
