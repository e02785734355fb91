"""Hears of each file just before Python opens, lists or changes it, through Python's audit events.

What is read goes into the journal. A change lands in the job's copy, or is refused if the file was there before.
"""

import functools
import importlib.util
import os
import re
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import platformdirs

from mathnotes import cache
from mathnotes.publish.jobs import inputs, journal, workspace
from mathnotes.publish.jobs.job import current
from mathnotes.publish.jobs.paths import is_installed, within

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
    _audit_stat()


def _audit_stat() -> None:
    """`exists` and its kin rest on `os.stat`, which is the one use of a file that raises no audit event."""
    plain = os.stat

    @functools.wraps(plain)
    def stat(path: Any, **options: Any) -> os.stat_result:  # noqa: ANN401 - They are only passed on.
        sys.audit("mathnotes.stat", path, options.get("dir_fd"))
        return plain(path, **options)

    os.stat = stat
    for functions in os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks:
        if plain in functions:
            functions.add(stat)


def make_workspace(home: str) -> str:
    """Call `workspace.make` with the audit hook off, since copying a file is not the job's use of it."""
    _hearing.busy = True
    try:
        return workspace.make(home)
    finally:
        _hearing.busy = False


def _hear(event: str, arguments: tuple[object, ...]) -> None:
    """The audit hook. The handlers use files too, so it is off in this thread while one runs."""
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
        return
    if os.path.exists(path) and (not os.path.isfile(path) or flags & os.O_EXCL):
        return  # It is a pipe or the like, or the call is about to fail.
    if flags & (os.O_TRUNC | os.O_EXCL):
        _overwrite(path)
        return
    if flags & os.O_RDWR:
        _use(path)
    _alter(path)


def _overwrite(path: str) -> None:
    """The old content is never seen, so the file counts as one that the job made."""
    workspace.take(os.path.abspath(path), with_content=False)
    real_path = os.path.realpath(path)
    _permit(real_path)
    _mark(real_path).touch()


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
        # An import takes this error to mean that there is no bytecode, and reads the source.
        raise OSError("this bytecode is older than its source")


def _probe(given: object, folder: int | None) -> None:
    path = _path(given, folder)
    if path and not is_installed(path) and not os.path.isdir(path):
        _use(path)


def _list(given: object) -> None:
    # Frame 1 is the audit hook, and frame 2 is the code that lists the folder.
    caller = sys._getframe(2).f_globals.get("__name__", "")
    path = _path(given or ".")
    if path and not caller.startswith(MODULE_SEARCHERS):
        workspace.take_folders_in(os.path.abspath(path))
        _use(path)


def _enter(given: object) -> None:
    path = _path(given)
    if path:
        workspace.take(os.path.abspath(path))


def _create(given: object, folder: int | None = None) -> None:
    path = _path(given, folder)
    if path and not os.path.lexists(path):
        _remove(path)


def _remove(given: object, folder: int | None = None) -> None:
    """A link in the copy is simply removed, so only the folder that holds it is taken."""
    path = _path(given, folder)
    if path:
        workspace.take(os.path.dirname(os.path.abspath(path)))
        _permit(_entry(path))


def _remove_folder(given: object, folder: int | None = None) -> None:
    path = _path(given, folder)
    if path:
        workspace.take(os.path.abspath(path))
        _permit(_entry(path))


def _alter(given: object, folder: int | None = None) -> None:
    path = _path(given, folder)
    if path:
        workspace.take(os.path.abspath(path))
        _permit(os.path.realpath(path))


def _rename(source: object, target: object, source_folder: int, target_folder: int) -> None:
    """What is moved may be read under its new name, so it counts as read now."""
    path = _path(source, source_folder)
    if path:
        _remove_folder(path)
        _use(path)
        for folder, _, names in os.walk(workspace.original(os.path.abspath(path))):
            for name in names:
                _use(os.path.join(folder, name))
    _remove(target, target_folder)


def _connect(database: object) -> None:
    """SQLite opens the file itself, to read and write, so a linked one is copied first."""
    path = _path(database)
    if path:
        _use(path)
        workspace.take(os.path.abspath(path))


def _hard_link(source: object, target: object, source_folder: int, target_folder: int) -> None:
    _alter(source, source_folder)  # The new name would be a way to change it.
    _probe(source, source_folder)
    _create(target, target_folder)


HANDLERS: dict[str, Callable[..., None]] = {
    "open": _open,
    "mathnotes.stat": _probe,
    "sqlite3.connect": _connect,
    "os.listdir": _list,
    "os.scandir": _list,
    "os.chdir": _enter,
    "os.mkdir": lambda path, mode, folder: _create(path, folder),
    "os.symlink": lambda target, path, folder: _create(path, folder),
    "os.remove": _remove,
    "os.rmdir": _remove_folder,
    "shutil.rmtree": _remove_folder,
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


def _entry(path: str) -> str:
    """Where the name itself lies, which for a link is not where it leads."""
    folder, name = os.path.split(path.rstrip(os.sep))
    return os.path.normpath(os.path.join(os.path.realpath(folder), name))


def _use(path: str) -> None:
    """Record an input, and also what it leads to if it is a link."""
    if path in _used or is_installed(path):
        return
    _used.add(path)
    for each in {os.path.abspath(path), os.path.realpath(path)}:
        source = workspace.original(each)
        if not (is_installed(source) or DEVICE.match(source) or _is_disposable(source) or _was_made(each)):
            journal.write("used", source, inputs.state(source))


def _permit(path: str) -> None:
    """Let the job change this path, or refuse."""
    if _is_disposable(path) or _was_made(path) or _is_temporary_file(path):
        return
    if os.path.lexists(path):
        raise Refusal(
            f"this would change or remove {path}, which was there before this run; "
            "use a relative path, which leads into the job's own copy"
        )
    _mark(path).touch()
    journal.write("made", path)


def _is_disposable(path: str) -> bool:
    """Whether a path lies in a cache or in the scratch folder, which holds the copy."""
    if "__pycache__" in path.split(os.sep):
        return True
    root = current().root
    touches_project = within(path, root) or within(root, path)
    for folder in _disposable_folders():
        holds_project = within(root, folder)
        if within(path, folder) and not (holds_project and touches_project):
            return True
    return False


@functools.cache
def _disposable_folders() -> list[str]:
    named = [os.environ.get(variable) for variable in CACHE_VARIABLES]
    folders = [current().scratch, cache.folder(), os.path.expanduser("~/.cache"), *named]
    if sys.platform != "win32":  # There the caches share their folder with other data.
        folders.append(platformdirs.user_cache_dir())
    return [os.path.realpath(folder) for folder in folders if folder]


def _is_temporary_file(path: str) -> bool:
    """Only a file directly in the temporary folder: a folder there may be someone's work."""
    temporary_folders = os.path.dirname(current().scratch), os.path.realpath("/tmp")
    folder = os.path.dirname(path)
    return folder in temporary_folders and folder != current().root and os.path.isfile(path)


def _was_made(path: str) -> bool:
    """Whether some process of this job made the path, or a folder above it."""
    return any(_mark(str(each)).exists() for each in (path, *Path(path).parents))


def _mark(path: str) -> Path:
    """An empty file that says that the job made this path. It is on disk so that every worker sees it."""
    return Path(current().scratch, "made", cache.digest(os.fsencode(path)))
