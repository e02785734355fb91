"""Hears of each file just before Python opens, lists or changes it, through Python's audit events.

What is read goes into the journal. A change lands in the job's copy, or is refused if the file was there before.
"""

import functools
import importlib.util
import os
import re
import sys
import threading
from pathlib import Path
from typing import Any

import platformdirs

from mathnotes import cache
from mathnotes.jobs import inputs, journal, workspace
from mathnotes.jobs.job import current
from mathnotes.jobs.paths import is_installed, within

CACHE_VARIABLES = ("MPLCONFIGDIR", "NUMBA_CACHE_DIR", "HF_HOME", "TORCH_HOME", "PYTHONPYCACHEPREFIX")
DEVICE = re.compile(r"/(dev|proc|sys)(/|$)")
MODULE_SEARCHERS = ("importlib", "_frozen_importlib", "pkgutil")  # They list folders on their own behalf.

_hearing = threading.local()
_used: set[str] = set()


class Refusal(PermissionError):
    """A library that can do without writing takes this as it takes a read-only disk."""


def install() -> None:
    for module in list(sys.modules.values()):
        if module.__name__.startswith("mathnotes") and module.__file__:
            _use(module.__file__)
    sys.addaudithook(_hear)


def make_workspace(home: str) -> str:
    """`workspace.make`, unheard: copying a file is not the job's use of it."""
    _hearing.busy = True
    try:
        return workspace.make(home)
    finally:
        _hearing.busy = False


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event in HANDLERS and not getattr(_hearing, "busy", False):
        _hearing.busy = True
        try:
            HANDLERS[event](*arguments)
        finally:
            _hearing.busy = False


def _open(given: object, mode: str | None, flags: int) -> None:
    path = _path(given)
    if not path or DEVICE.match(path):
        return
    if not flags & (os.O_WRONLY | os.O_RDWR | os.O_TRUNC):
        _read(path)
    elif not os.path.exists(path) or (os.path.isfile(path) and not flags & os.O_EXCL):
        _change(path, keeps_content=not flags & (os.O_TRUNC | os.O_EXCL), follows_link=True)


def _read(path: str) -> None:
    if is_installed(path):
        return
    if not path.endswith(".pyc") or "__pycache__" not in path:
        _use(path)
        return
    source = importlib.util.source_from_cache(path)
    _use(source)
    if os.path.getctime(source) >= os.path.getctime(path):
        # Python would trust the bytecode after an edit of the same length within the same second.
        raise OSError("this bytecode is older than its source")


def _list(given: object) -> None:
    caller = sys._getframe(2).f_globals.get("__name__", "")
    path = _path(given or ".")
    if path and not caller.startswith(MODULE_SEARCHERS):
        workspace.take_folders_in(os.path.abspath(path))
        _use(path)


def _enter(given: object) -> None:
    if path := _path(given):
        workspace.take(os.path.abspath(path))


def _create(given: object, folder: int | None = None) -> None:
    path = _path(given, folder)
    if path and not os.path.lexists(path):
        _change(path, keeps_content=False)


def _remove(given: object, folder: int | None = None) -> None:
    if path := _path(given, folder):
        _change(path, keeps_content=False)


def _alter(given: object, folder: int | None = None) -> None:
    if path := _path(given, folder):
        _change(path, keeps_content=True, follows_link=True)


def _rename(source: object, target: object, source_folder: int, target_folder: int) -> None:
    if path := _path(source, source_folder):
        _change(path, keeps_content=True)
    _remove(target, target_folder)


def _hard_link(source: object, target: object, source_folder: int, target_folder: int) -> None:
    _alter(source, source_folder)  # The new name would be a way to change it.
    _create(target, target_folder)


HANDLERS: dict[str, Any] = {
    "open": _open,
    "sqlite3.connect": lambda database: _open(database, None, os.O_RDONLY),
    "os.listdir": _list,
    "os.scandir": _list,
    "os.chdir": _enter,
    "os.mkdir": lambda path, mode, folder: _create(path, folder),
    "os.symlink": lambda target, path, folder: _create(path, folder),
    "os.remove": _remove,
    "os.rmdir": _remove,
    "shutil.rmtree": _remove,
    "os.truncate": lambda path, length: _alter(path),
    "os.chmod": lambda path, mode, folder: _alter(path, folder),
    "os.chown": lambda path, user, group, folder: _alter(path, folder),
    "os.utime": lambda path, times, nanoseconds, folder: _alter(path, folder),
    "os.rename": _rename,
    "os.link": _hard_link,
    "_winapi.CopyFile2": lambda source, target, flags: _alter(target),
}


def _path(given: object, folder: int | None = None) -> str:
    """The full path, with any `..` left for the system to follow. Empty for an open file's descriptor."""
    if not isinstance(given, str | bytes | os.PathLike):
        return ""
    if folder in (None, -1):
        return os.path.join(os.getcwd(), os.fsdecode(given))
    return os.path.join(os.path.realpath(f"/dev/fd/{folder}"), os.fsdecode(given))


def _use(path: str) -> None:
    if path in _used:
        return
    _used.add(path)
    path = os.path.abspath(path)
    source = workspace.original(path)
    if not (is_installed(source) or DEVICE.match(source) or _is_disposable(source) or _was_made(path)):
        journal.write("used", source, inputs.state(source))


def _change(path: str, *, keeps_content: bool, follows_link: bool = False) -> None:
    if keeps_content and os.path.isfile(path):
        _use(path)
    workspace.take(os.path.abspath(path), with_content=keeps_content)
    folder, name = os.path.split(path.rstrip(os.sep))
    real = os.path.realpath(path) if follows_link else os.path.normpath(Path(folder).resolve() / name)
    if within(real, workspace.top()):
        if not keeps_content and not os.path.isdir(real):
            _mark(real).touch()
    elif _is_disposable(real) or _was_made(real):
        return
    elif not os.path.lexists(real):
        _mark(real).touch()
        journal.write("made", real)
    elif not _is_temporary_file(real):
        raise Refusal(
            f"this would change or remove {real}, which was there before; "
            "use a relative path, which leads into the job's own copy"
        )


def _is_disposable(path: str) -> bool:
    """Whether a path lies in a cache or in the scratch folder. A project that is kept in one is not disposable."""
    if "__pycache__" in path.split(os.sep):
        return True
    root = current().root
    folders = (folder for folder in _disposable_folders() if within(path, folder))
    return any(
        not (within(root, folder) and (within(path, root) or within(root, path))) for folder in folders
    )


@functools.cache
def _disposable_folders() -> list[str]:
    named = [os.environ.get(variable) for variable in CACHE_VARIABLES]
    folders = [current().scratch, cache.folder(), os.path.expanduser("~/.cache"), *named]
    if sys.platform != "win32":  # There the caches share their folder with other data.
        folders.append(platformdirs.user_cache_dir())
    return [os.path.realpath(folder) for folder in folders if folder]


def _is_temporary_file(path: str) -> bool:
    """Only a file directly in the temporary folder: a folder there may be someone's work."""
    folders = os.path.dirname(current().scratch), os.path.realpath("/tmp")
    return (
        os.path.dirname(path) in folders and os.path.dirname(path) != current().root and os.path.isfile(path)
    )


def _was_made(path: str) -> bool:
    """Whether some process of this job made the path, or a folder above it."""
    return any(_mark(str(each)).exists() for each in (path, *Path(path).parents))


def _mark(path: str) -> Path:
    return Path(current().scratch, "made", cache.digest(os.fsencode(path)))
