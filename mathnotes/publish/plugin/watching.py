"""Tells the preview what has changed: the author's files, this package's own code, or what is installed."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mathnotes.publish.jobs import inputs, store
from mathnotes.publish.read.source import META_FILE

PAGE_ENDINGS = (".md", ".ipynb", ".bib", META_FILE)
PACKAGE_INTERVAL = 2  # seconds between looks at what is installed


class FileStates(NamedTuple):
    """The state of each file that is watched, by its path."""

    pages: dict[str, str]  # with mkdocs.yml and this package's own code
    others: dict[str, str]


def file_states(files: Iterable[str | Path], folders: Iterable[str]) -> FileStates:
    """The states of the `files`, which count as pages, and of all that lies in or below the `folders`."""
    pages = {str(file): inputs.state(str(file)) for file in files}
    others = {}
    for top in folders:
        for folder, subfolders, names in os.walk(top, followlinks=True):
            subfolders[:] = [name for name in subfolders if inputs.is_content(name)]
            for name in names:
                path = os.path.join(folder, name)
                if name.endswith(PAGE_ENDINGS) and not name.startswith(
                    ".#"
                ):  # Emacs locks a file by that name.
                    pages[path] = inputs.state(path)
                elif inputs.is_content(name):
                    others[path] = inputs.state(path)
    return FileStates(pages, others)


def changed_at(path: str) -> float:
    """When a file last changed. One that is gone counts as having changed now."""
    try:
        return max(os.path.getctime(path), os.path.getmtime(path))
    except OSError:
        return time.time()


class LoadedCode:
    """The `files` of this package that MkDocs has imported. An edit to one has no effect until a restart."""

    def __init__(self) -> None:
        self.files: list[str] = []
        for name, module in sys.modules.items():
            package, _, _ = name.partition(".")
            if package == "mathnotes" and module.__file__:
                self.files.append(module.__file__)
        self._states = {file: inputs.state(file) for file in self.files}
        self._contents = {file: Path(file).read_bytes() for file in self.files}

    def edited(self) -> Iterator[str]:
        """The files that no longer hold what was imported."""
        for file, content in self._contents.items():
            if inputs.state(file) == self._states[file]:
                continue
            if not os.path.isfile(file) or Path(file).read_bytes() != content:
                yield file


class InstalledPackages:
    def __init__(self) -> None:
        self._packages = store.packages()
        self._seen_at = time.monotonic()

    def have_changed(self) -> bool:
        """Whether they differ from the last look. Looking is slow, so most calls only answer False."""
        now = time.monotonic()
        if now - self._seen_at <= PACKAGE_INTERVAL:
            return False
        before = self._packages
        self._packages = store.packages()
        self._seen_at = now
        return self._packages != before
