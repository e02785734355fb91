"""Which files among those given to `import` are notes or labs, and which script belongs to each."""

import collections
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mathnotes.problem import Mistake
from mathnotes.publish.importing import run_line
from mathnotes.publish.importing.files import composed

PASTED = (".txt", "")
MARKDOWN = (".md", ".markdown")
NOTEBOOK = ".ipynb"
NO_NOTES = {"readme", "requirements", "license", "licence", "changelog", "contributing"}
OF_TOOLS = {"node_modules", "site-packages", "__pycache__", "_site", "_build"}
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
LAB_MARK = re.compile(rb"^(\s*jupytext:|```python +(alt|tags)=)", re.MULTILINE)
SENTENCE = re.compile(r"\w+ [^\n\t,]*(?:[가-힣]|[a-z]{2})[.?!](?:\s|$)|[가-힣]다\.")


class Found(NamedTuple):
    """A file, and its place below docs/. One that lay `in_folder` was not named by itself."""

    path: Path
    uri: str
    in_folder: bool


class Sources:
    """`pages` may become notes and labs. A folder keeps its subfolders."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.pages: list[Found] = []
        self._scripts: dict[str, set[Path]] = collections.defaultdict(set)  # by their names
        for path in paths:
            if path.is_dir():
                self._add_folder(path)
            elif _may_be_page(path):
                self.pages.append(Found(path, _uri(path, path.parent), in_folder=False))
            else:
                raise ValueError(f"{path} is not a .txt, .md or .ipynb file; a script goes after --script")
        for folder in {path.parent for path in paths if not path.is_dir()}:
            for script in folder.glob("*.py"):
                self._add_script(script)

    def script_of(self, note: Path, text: str, named: str) -> Path | None:
        """The one that is `named` in the front matter or the run line, or else one of the note's very name.

        It will be run, so it is no guess.
        """
        line = run_line.find(text)
        if line and not named:
            named = line.script
        wanted = named or f"{note.stem}.py"
        folders = note.resolve().parents if named else [note.parent]
        for folder in folders:
            if os.path.isfile(folder / wanted):
                return (folder / wanted).resolve()

        name = composed(Path(wanted).name)
        namesakes = self._scripts.get(name, set())
        if len(namesakes) > 1:
            raise Mistake(
                f"{len(namesakes)} scripts are called {name}; add `script: PATH` to the front matter"
            )
        if not namesakes and named:
            raise Mistake(f"the script {wanted} was not found; add `script: PATH` to the front matter")
        return next(iter(namesakes), None)

    def _add_folder(self, folder: Path) -> None:
        for path in _files_in(folder):
            if path.suffix == ".py":
                self._add_script(path)
            elif path.suffix and _may_be_page(path) and path.stem.lower() not in NO_NOTES:
                self.pages.append(Found(path, _uri(path, folder), in_folder=True))

    def _add_script(self, path: Path) -> None:
        self._scripts[composed(path.name)].add(path.resolve())


def is_pasted(path: Path) -> bool:
    return path.suffix.lower() in PASTED


def is_prose(text: str) -> bool:
    """Whether a text file reads as a note, and not as data or a log."""
    return bool(SENTENCE.search(text) or run_line.find(text))


def _files_in(folder: Path) -> Iterator[Path]:
    """Without hidden files, and without the folders that tools fill."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if _is_the_authors(Path(parent, name)))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _is_the_authors(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name in OF_TOOLS or folder.name in ("venv", "env"):
        return False
    return not any((folder / mark).exists() for mark in ENVIRONMENT_MARKS)


def _may_be_page(path: Path) -> bool:
    return path.suffix.lower() in (*PASTED, *MARKDOWN, NOTEBOOK)


def _uri(path: Path, top: Path) -> str:
    relative = path.relative_to(top)
    if path.suffix.lower() == NOTEBOOK:
        return composed(f"labs/{relative.with_suffix(NOTEBOOK).as_posix()}")
    is_lab = path.suffix.lower() in MARKDOWN and LAB_MARK.search(path.read_bytes())
    kind = "labs" if is_lab else "notes"
    return composed(f"{kind}/{relative.with_suffix('.md').as_posix()}")
