"""A scratch copy of the file system for a plain script to run in, so that it overwrites nothing.

The copy starts empty, and each path is fetched just before the script first uses it.
"""

import os
import shutil

from mathnotes.jobs.callers import is_installed, within
from mathnotes.report.problem import Mistake


class Mirror:
    """Stands below `scratch` for the drive that holds `home`, the script's folder."""

    def __init__(self, scratch: str, home: str, checkout: str) -> None:
        self.drive, self.scratch = os.path.splitdrive(home)[0] + os.sep, os.path.realpath(scratch)
        self.checkout, self.original_home = checkout, home
        self.home = os.path.join(self.scratch, os.path.relpath(home, self.drive))
        self.fetched: set[str] = set()
        self.listed: set[str] = set()
        os.makedirs(self.home)

    def original(self, path: str) -> str:
        """The path that `path` stands for."""
        inside = within(path, self.scratch)
        return (
            os.path.normpath(os.path.join(self.drive, os.path.relpath(path, self.scratch)))
            if inside
            else path
        )

    def fetch(self, path: str, listed: bool = False) -> None:
        """Copy a file, or make a folder; with what lies directly in it, if it is being `listed`."""
        if not within(path, self.scratch):
            return
        original = self.original(path)
        if path not in self.fetched:
            self.fetched.add(path)
            self.fetch(os.path.dirname(path))
            if os.path.isdir(original):
                os.makedirs(path, exist_ok=True)
            elif os.path.isfile(original) and not os.path.exists(path):
                shutil.copy2(original, path)
        if listed and path not in self.listed and os.path.isdir(original):
            self.listed.add(path)
            for name in os.listdir(original):
                self.fetch(os.path.join(path, name))

    def fetch_all(self) -> None:
        """For code that opens files unseen: the script's folder and all below it, apart from hidden ones."""
        for folder, inner, _ in os.walk(self.original_home):
            inner[:] = [name for name in inner if not name.startswith(".")]
            self.fetch(
                os.path.normpath(os.path.join(self.home, os.path.relpath(folder, self.original_home))), True
            )

    def write(self, path: str) -> None:
        """Called before `path` is changed."""
        self.fetch(path)
        if (
            within(os.path.realpath(path), self.checkout)
            and not within(path, self.scratch)
            and "__pycache__" not in path
            and not is_installed(path)
        ):
            raise Mistake(
                f"a script may not change {path} in the checkout; write to a path from the script's folder"
            )
