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
    """The folder lies inside the site, so it is on the same disk even where the site is a mount point."""

    def __init__(self, site: Path) -> None:
        self.site, self.whole = site.resolve(), False
        self.work = self.site / f"{PREFIX}{os.getpid()}"
        self.folder, self.old = self.work / "new", self.work / "old"
        self.existed = self.site.exists()
        self.site.mkdir(parents=True, exist_ok=True)
        for left in self.site.glob(f"{PREFIX}*"):
            if (owner := left.name.removeprefix(PREFIX)).isdigit() and not psutil.pid_exists(int(owner)):
                shutil.rmtree(left, ignore_errors=True)  # of a build that was killed

    def close(self) -> None:
        try:
            if self.whole:
                # Another build may be publishing at this moment.
                with FileLock(
                    Path(tempfile.gettempdir(), f"mathnotes-{cache.digest(os.fsencode(self.site))}.lock")
                ):
                    self._publish()
        finally:
            if not any(self.old.glob("*")) or self.whole:
                shutil.rmtree(self.work, ignore_errors=True)
            if not self.existed and not any(self.site.iterdir()):
                self.site.rmdir()

    def _publish(self) -> None:
        """Hidden files stay, as under MkDocs: one may be a .git. If a move fails, those before it are undone."""
        self.old.mkdir()
        arriving = list(self.folder.iterdir())
        leaving = [
            path
            for path in self.site.iterdir()
            if path.name[0] != "." or os.path.lexists(self.folder / path.name)
        ]
        moves = [(path, self.old / path.name) for path in leaving] + [
            (path, self.site / path.name) for path in arriving
        ]
        self.whole, done = False, []
        try:
            for origin, target in moves:
                origin.replace(target)
                done.append((origin, target))
        except BaseException:
            for origin, target in reversed(done):
                target.replace(origin)
            raise
        self.whole = True
