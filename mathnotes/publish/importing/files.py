"""The new files of one note. They are all written or none is, and nothing is ever overwritten."""

import contextlib
import filecmp
import itertools
import os
import shutil
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from mathnotes import atomic


class Batch:
    """Each file is given by its content, or by the path of the file to copy."""

    def __init__(self) -> None:
        self._files: dict[Path, bytes | Path] = {}

    def is_free(self, path: Path, origin: Path) -> bool:
        """Whether a copy of `origin` can have this path: nothing is there yet, or just such a copy."""
        planned = self._files.get(path)
        if planned is not None:
            return isinstance(planned, Path) and are_alike(planned, origin)
        return not os.path.lexists(path) or are_alike(path, origin)

    def add(self, path: Path, content: bytes | Path) -> None:
        self._files[path] = content

    def copy(self, origin: Path, wanted: Path) -> Path:
        """Under another name, if a different file has the wanted one."""
        for stem in numbered(wanted.stem):
            path = wanted.with_stem(stem)
            if self.is_free(path, origin):
                break
        self.add(path, origin)
        return path

    def write(self) -> list[Path]:
        """Returns the files that were created. After an error, none of them is left."""
        files: list[Path] = []
        folders: list[Path] = []
        try:
            for path, content in self._files.items():
                if isinstance(content, Path) and are_alike(path, content):
                    continue
                folders += reversed([folder for folder in path.parents if not folder.exists()])
                _create(path, content)
                files.append(path)
        except BaseException:
            for path in files:
                path.unlink()
            for folder in reversed(folders):
                with contextlib.suppress(OSError):
                    folder.rmdir()
            raise
        return files


def are_alike(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and filecmp.cmp(one, other, shallow=False)


def numbered(name: str) -> Iterator[str]:
    """name, name-2, name-3 and so on."""
    yield name
    for number in itertools.count(2):
        yield f"{name}-{number}"


def composed(name: str) -> str:
    """macOS spells the Hangul of a file's name letter by letter."""
    return unicodedata.normalize("NFC", name)


def _create(path: Path, content: bytes | Path) -> None:
    """The file gets its name only when it is whole, so not even a killed import leaves half of one."""
    if os.path.lexists(path):
        raise FileExistsError(f"{path} already exists")
    with atomic.replacing(path) as partial:
        if isinstance(content, Path):
            shutil.copyfile(content, partial)
        else:
            partial.write_bytes(content)
