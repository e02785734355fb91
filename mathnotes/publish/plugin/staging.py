"""A build goes into a folder of its own, and replaces the site only when it is whole."""

import os
import shutil
import tempfile
from pathlib import Path

import psutil
from filelock import FileLock

from mathnotes import cache

PREFIX = ".mathnotes-staged-"


class Stage:
    """MkDocs builds into `folder`. Once the build is marked `whole`, `close` moves it into the `site`.

    The folder lies inside the site, so it is on the same disk even where the site is a mount point.
    """

    def __init__(self, site: Path) -> None:
        self.site = site.resolve()
        self.whole = False
        self.work = self.site / f"{PREFIX}{os.getpid()}"
        self.folder = self.work / "new"
        self.old = self.work / "old"
        self.existed = self.site.exists()
        self.site.mkdir(parents=True, exist_ok=True)
        self._remove_what_killed_builds_left()

    def close(self) -> None:
        try:
            if self.whole:
                with FileLock(self._lock_file()):  # Another build may be publishing at this moment.
                    self._publish()
        finally:
            # If a failed move could not be undone, `old` holds the only copy of a part of the site.
            if self.whole or not any(self.old.glob("*")):
                shutil.rmtree(self.work, ignore_errors=True)
            if not self.existed and not any(self.site.iterdir()):
                self.site.rmdir()

    def _remove_what_killed_builds_left(self) -> None:
        for folder in self.site.glob(f"{PREFIX}*"):
            pid = folder.name.removeprefix(PREFIX)
            if pid.isdigit() and not psutil.pid_exists(int(pid)):
                shutil.rmtree(folder, ignore_errors=True)

    def _lock_file(self) -> Path:
        digest = cache.digest(os.fsencode(self.site))
        return Path(tempfile.gettempdir(), f"mathnotes-{digest}.lock")

    def _moves(self) -> list[tuple[Path, Path]]:
        """The old site goes out, and the new one comes in. Hidden files stay, as under MkDocs: one may be a .git."""
        moves = []
        for path in self.site.iterdir():
            if not path.name.startswith(".") or os.path.lexists(self.folder / path.name):
                moves.append((path, self.old / path.name))
        for path in self.folder.iterdir():
            moves.append((path, self.site / path.name))
        return moves

    def _publish(self) -> None:
        """If a move fails, those before it are undone."""
        self.old.mkdir()
        moves = self._moves()
        self.whole = False
        done = []
        try:
            for origin, target in moves:
                origin.replace(target)
                done.append((origin, target))
        except BaseException:
            for origin, target in reversed(done):
                target.replace(origin)
            raise
        self.whole = True
