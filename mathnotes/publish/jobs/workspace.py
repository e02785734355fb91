"""The copy of the file system that a job works in, so that what it writes by a relative path harms nothing.

Every path has its counterpart there. In and below the job's own folder the files are real copies. Large files
and other folders are links, and a link is replaced by a copy before Python changes what it leads to.
"""

import collections
import contextlib
import functools
import os
import shutil
import sys
from collections.abc import Collection
from pathlib import Path

from mathnotes.publish.jobs import inputs, journal
from mathnotes.publish.jobs.job import current
from mathnotes.publish.jobs.paths import within

LARGE = 8 * 2**20  # bytes from which a file is linked
MAX_BYTES = 256 * 2**20  # that are copied before a job starts
MAX_ENTRIES = 3_000  # likewise


@functools.cache
def top() -> str:
    """The counterpart of the project's drive."""
    return os.path.join(current().scratch, "copy")


def counterpart(path: str) -> str:
    return os.path.join(top(), *Path(path).parts[1:])


def original(path: str) -> str:
    """The path that a path in the copy stands for. Any other stands for itself."""
    if not within(path, top()):
        return path
    return Path(current().root).anchor + path[len(top()) + 1 :]


def make(home: str) -> str:
    """Make the copy, with real files in and below `home` as far as the limits allow. Returns home's counterpart."""
    _link(original(top()), top())
    _replace_links_to(os.path.dirname(counterpart(home)))
    built_site = os.path.join(current().root, "site")
    bytes_left, entries_left = MAX_BYTES, MAX_ENTRIES
    waiting = collections.deque([home])
    while waiting:
        folder = waiting.popleft()
        entries = _entries(folder)
        if len(entries) > entries_left and folder != home:
            continue
        near = [each for each in entries[:entries_left] if not each.name.startswith(".")]
        entries_left -= len(near)
        copied = set()
        for entry in near:
            if entry.is_dir(follow_symlinks=False) and entry.path not in (built_site, current().scratch):
                waiting.append(entry.path)
            elif entry.is_file() and entry.stat().st_size < min(LARGE, bytes_left):
                bytes_left -= entry.stat().st_size
                copied.add(entry.name)
        _replace_link(counterpart(folder), copied=copied)
    return counterpart(home)


def take(path: str, *, with_content: bool = True) -> None:
    """Replace each link on the way to a path in the copy, so that changing the path leaves its original alone."""
    if not within(path, top()):
        return
    folder = os.path.dirname(path)
    if os.path.isdir(folder) and os.path.realpath(folder) == folder and not _is_link(path):
        return
    from filelock import FileLock  # It is slow to import, and most jobs never get here.

    with FileLock(os.path.join(current().scratch, "lock")):  # Workers and threads share the copy.
        _replace_links_to(path, with_content)


def take_folders_in(path: str) -> None:
    """Called before a folder is listed, since `os.walk` and `rglob` do not enter links."""
    if within(path, top()):
        take(path)
        for entry in _entries(path):
            if entry.is_dir() and entry.name != ".git" and not os.path.islink(original(entry.path)):
                take(entry.path)


def _replace_links_to(path: str, with_content: bool = True) -> None:
    if within(path, top()):
        _replace_links_to(os.path.dirname(path))
        _replace_link(path, with_content)


def _replace_link(path: str, with_content: bool = True, copied: Collection[str] = ()) -> None:
    """A file is copied. A folder becomes a folder of links, apart from the files to be `copied`."""
    if not _is_link(path):
        return
    source, own = original(path), os.path.join(current().scratch, "partial")
    if os.path.isdir(source):
        _fill(source, own, copied)
        os.unlink(path)
    elif not os.path.isfile(source):
        return
    elif with_content:
        shutil.copy2(source, own)
    else:
        Path(own).touch()
    os.replace(own, path)


def _is_link(path: str) -> bool:
    try:
        return os.path.samefile(path, original(path))
    except OSError:
        return False


def _fill(source: str, folder: str, copied: Collection[str]) -> None:
    os.mkdir(folder)
    stamps = {}
    for entry in _entries(source):
        with contextlib.suppress(OSError):
            stamps[entry.name] = inputs.stamp(entry.stat())
            place = shutil.copy2 if entry.name in copied and os.access(entry, os.R_OK) else _link
            place(entry.path, os.path.join(folder, entry.name))
    journal.write("copied", source, stamps)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    """Bytecode and Numba's own cache are left behind, since both can be older than their source."""
    try:
        return [entry for entry in os.scandir(folder) if entry.name != "__pycache__"]
    except OSError:
        return []


def _link(source: str, path: str) -> None:
    if sys.platform != "win32":
        os.symlink(source, path)
    elif os.path.isdir(source):  # A symbolic link takes a privilege there.
        import _winapi

        _winapi.CreateJunction(source, path)
    else:
        os.link(source, path)
