"""Sees what a job reads or probes, and writes each input to the job's journal just before it is used.

Python's audit events tell of files, processes and sockets; `os.stat`, its kin and the environment are
wrapped. Whatever could read without being seen makes the job *unseen*, and its result is not stored.
"""

import functools
import importlib.machinery
import json
import os
import sys
import sysconfig
import threading
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any

from mathnotes import cache
from mathnotes.jobs import inputs
from mathnotes.jobs.callers import KNOWN, Caller, caller, is_authors, is_installed, is_standard, within

OTHER_PROCESS = (
    "subprocess.Popen",
    "os.exec",
    "os.fork",
    "os.forkpty",
    "os.posix_spawn",
    "os.spawn",
    "os.system",
)
UNSEEN = {
    **dict.fromkeys((*OTHER_PROCESS, "os.startfile", "_winapi.CreateProcess"), "another process"),
    **dict.fromkeys(("socket.connect", "socket.getaddrinfo", "socket.sendto"), "the network"),
}
OPEN_BY_THEMSELVES = ("_dbm", "_gdbm", "_tkinter", "PIL._imagingft", "scipy.io._fast_matrix_market")
CHANGES = {"os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.truncate": 1, "os.rename": 2}  # how many paths
TIMES = {"now", "today", "utcnow", "localtime", "st_mtime", "st_mtime_ns", "st_ctime", "getmtime", "getctime"}
FOREIGN_CALLS = {"cffi", "_cffi_backend"}  # unlike ctypes, they raise no audit event
SITE_PACKAGES = sysconfig.get_path("purelib")
DEVICES = ("/proc", "/sys", "/dev")


class Tracker:
    """From its creation on, records the inputs of this process."""

    def __init__(self, journal: str, root: str) -> None:
        self.journal = os.open(journal, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self.root, self.cache, self.scratch = (
            Path(root),
            str(cache.folder(Path(root))),
            os.path.dirname(journal),
        )
        self.seen: set[tuple[str, str]] = set()
        self.made: set[str] = set()  # paths that the job itself has filled
        self.mirror: Any = None
        self.busy = threading.local()
        self.note_modules()
        sys.addaudithook(self._guarded(self._heard))
        sys.meta_path.insert(0, self)
        for name in "stat", "lstat", "access", "readlink":
            self._wrap(os, name, lambda path=None, *_, **__: self._use(inputs.ENTRY, path))
        for name in "exists", "lexists", "isfile", "isdir", "islink":  # written in C on Windows
            self._wrap(os.path, name, lambda path=None, *_, **__: self._use(inputs.ENTRY, path))
        self._wrap(type(os.environ), "__getitem__", lambda _, name: self._variable(name))
        self._wrap(type(os.environ), "__iter__", lambda _: self._variable(""))
        stats = importlib.machinery.SourceFileLoader.path_stats

        def path_stats(loader: Any, path: str) -> Any:
            # Python trusts a .pyc whose source has the same size and the same mtime in seconds.
            if not (is_installed(path) or is_standard(path)):
                raise OSError("read the source, not its bytecode")
            return stats(loader, path)

        importlib.machinery.SourceFileLoader.path_stats = path_stats  # type: ignore[method-assign,assignment]

    def write(self, *entry: str) -> None:
        os.write(self.journal, json.dumps(entry).encode() + b"\n")

    def note_modules(self) -> None:
        """Record the file of every module so far. A library's bytecode is opened in its place."""
        self.busy.on = True
        for module in list(sys.modules.values()):
            file = isinstance(module, type(sys)) and object.__getattribute__(module, "__dict__").get(
                "__file__"
            )
            if isinstance(file, str) and not is_standard(file) and os.path.isabs(file):
                self._note(inputs.CONTENT, file)
        self.busy.on = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        """An import probes each folder for the module, whether or not it is there."""
        if name.startswith("multiprocessing.popen"):
            self._guarded(self._unseen)("another process")
        if name.partition(".")[0] not in sys.stdlib_module_names:
            self._guarded(self._probe_module)(name.rpartition(".")[2], path)

    def _probe_module(self, name: str, path: Any) -> None:
        for folder in map(os.path.abspath, path or sys.path):
            if not is_standard(folder) and not (path and is_installed(folder)):
                for file in name, f"{name}.py":
                    self._note(inputs.ENTRY, os.path.join(folder, file))

    def _guarded(self, listener: Callable[..., None]) -> Callable[..., None]:
        def unless_our_own(*arguments: Any, **options: Any) -> None:
            if not getattr(self.busy, "on", False):
                self.busy.on = True
                try:
                    listener(*arguments, **options)
                finally:
                    self.busy.on = False

        return unless_our_own

    def _wrap(self, owner: Any, name: str, listener: Callable[..., None]) -> None:
        original, listen = getattr(owner, name), self._guarded(listener)

        @functools.wraps(original)
        def wrapped(*arguments: Any, **options: Any) -> Any:
            listen(*arguments, **options)
            return original(*arguments, **options)

        setattr(owner, name, wrapped)
        for able in os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks:
            able |= {wrapped} if original in able else set()

    def _heard(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            flags = arguments[2]
            if not flags & (os.O_TRUNC | os.O_EXCL) and (flags & os.O_RDWR or not flags & os.O_WRONLY):
                self._use(inputs.CONTENT, arguments[0])
            if flags & (os.O_WRONLY | os.O_RDWR):
                self._change(arguments[0], fills=bool(flags & (os.O_TRUNC | os.O_EXCL)))
        elif event in ("os.listdir", "os.scandir"):
            self._use(inputs.CONTENT, arguments[0] or ".")
            if event == "os.scandir" and (found := caller()).direct and os.path.isdir(arguments[0] or "."):
                for entry in os.scandir(arguments[0] or "."):  # each has a stat() of its own, in C
                    self._use(inputs.ENTRY, entry.path, found)
        elif event in CHANGES and arguments[-1] in (-1, None, *arguments[1:2]):  # not by a descriptor
            for path in arguments[: CHANGES[event]]:
                if self.mirror:
                    self._use(inputs.CONTENT if event == "os.rename" else inputs.ENTRY, path)
                self._change(path, fills=event == "os.mkdir" and not os.path.exists(path))
        elif event == "sqlite3.connect" and arguments[0] != ":memory:":
            self._unseen("an SQLite database")
            self._use(inputs.CONTENT, arguments[0])
        elif event in UNSEEN and not caller().setup:
            self._unseen(UNSEEN[event])
        elif event in ("ctypes.dlopen", "ctypes.dlsym") and caller().author:
            self._unseen("a C library")
        elif event == "import" and (file := arguments[1]):  # a compiled module
            known = is_standard(file) or arguments[0].partition(".")[0] in KNOWN or _library(file) in KNOWN
            if not known or arguments[0].startswith(OPEN_BY_THEMSELVES):
                self._unseen(f"the compiled module {arguments[0]}")
        elif event == "exec" and isinstance(code := arguments[0], CodeType):
            if is_authors(file := code.co_filename) and _names(code) & TIMES:
                self._unseen("the clock")
            if not is_standard(file) and _library(file) not in KNOWN and _names(code) & FOREIGN_CALLS:
                self._unseen("a C library")

    def _unseen(self, reason: str) -> None:
        self.write("unseen", reason)
        if self.mirror:
            self.mirror.fetch_all()

    def _variable(self, name: str | bytes) -> None:
        if (inputs.VARIABLE, name) in self.seen:
            return  # matplotlib asks for one at each piece of text
        found = caller()
        whole_by_a_library = not name and not found.author
        if not (found.setup or found.package == "mathnotes" or whole_by_a_library or found.listing):
            self._record(inputs.VARIABLE, os.fsdecode(name))

    def _use(self, kind: str, given: Any, found: Caller | None = None) -> None:
        if not (path := _absolute(given)) or is_standard(path):
            return
        if self.mirror:
            self.mirror.fetch(path, listed=kind == inputs.CONTENT)
        found = found or caller()
        if found.browser and (kind == inputs.ENTRY or path.endswith(".pyc") or os.path.isdir(path)):
            return
        if (found.browser == "importlib.metadata" and not found.author) or (
            found.setup and not within(path, str(self.root))
        ):
            return
        if any(within(path, device) for device in DEVICES):
            return self._unseen(path) if found.author and path != os.devnull else None
        self._note(kind, path)

    def _change(self, given: Any, fills: bool) -> None:
        if (path := _absolute(given)) and not within(path, self.cache):
            if self.mirror:
                self.mirror.write(path)
            elif within(path, self.scratch):
                return  # the mirror is being set up
            else:
                self.write("wrote", self._name(path))
            self.made |= {path} if fills else set()

    def _note(self, kind: str, path: str) -> None:
        if path in self.made or any(str(folder) in self.made for folder in Path(path).parents if self.made):
            return
        path = self.mirror.original(path) if self.mirror else path
        if within(path, self.cache) or within(path, self.scratch) or "ipykernel_" in path:
            return
        if is_installed(path):
            return self._record(inputs.LIBRARY if kind == inputs.CONTENT else kind, path)
        if kind == inputs.ENTRY and (within(str(self.root), path) or within(SITE_PACKAGES, path)):
            return  # a folder on the way to something else
        if not within(path, str(self.root)) and not within(path, sys.prefix):
            self._record(inputs.PLACE, "")
        self._record(kind, self._name(path))

    def _name(self, path: str) -> str:
        return os.path.relpath(path, self.root) if within(path, str(self.root)) else path

    def _record(self, kind: str, name: str) -> None:
        if (kind, name) not in self.seen:
            self.seen.add((kind, name))
            # The runner reads variables itself, since the job may have set them.
            self.write(kind, name, "" if kind == inputs.VARIABLE else inputs.state(self.root, kind, name))


def _absolute(path: Any) -> str:
    """Empty for a file descriptor."""
    return os.path.abspath(os.fsdecode(path)) if isinstance(path, str | bytes | os.PathLike) else ""


def _library(file: str) -> str:
    return file.rpartition(f"-packages{os.sep}")[2].partition(os.sep)[0]


def _names(code: CodeType) -> set[str]:
    return {*code.co_names}.union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))
