"""The modules and data that some code needs, and where they go so that it still finds them.

The code has been run where it lay, so what Python opened is known. Its text is searched only for the rest: files that
C code reads, and those that a failed run never reached.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mathnotes import cache
from mathnotes.problem import Problem
from mathnotes.publish.importing.account import Account
from mathnotes.publish.importing.files import Batch, are_alike, numbered
from mathnotes.publish.jobs.process import Finished

CODE_FOLDER = "code"  # among the notes
MAX_CLIMB = 3  # folders above the code, within which a file counts as its own
KEEP = ".gitkeep"  # holds a folder that the code writes into
QUOTED = re.compile(r"""["']([^"'\n*?<>|\0]{1,200})["']""")
IMPORTED = re.compile(r"^\s*(?:from|import) +(\w+)", re.MULTILINE)
WRITES = re.compile(r"""save|dump|write|to_\w+\(|["'][wx]b?["']""")
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf")


@dataclass
class Needs:
    """What the code in `main` needs besides itself: `files` to read, and `folders` to write into."""

    main: Path
    files: set[Path] = field(default_factory=set)
    folders: set[Path] = field(default_factory=set)

    @property
    def base(self) -> Path:
        """The lowest folder that holds them all."""
        parents = [path.parent for path in (self.main, *self.files, *self.folders)]
        return Path(os.path.commonpath(parents))


def needs_of(main: Path, code: str, run: Finished, account: Account) -> Needs:
    needs = Needs(main)
    opened = {Path(path) for path in run.inputs if os.path.isfile(path)}
    for installed in cache.ROOT / "mathnotes", Path(sys.prefix).resolve():
        opened = {path for path in opened if not path.is_relative_to(installed)}
    named = _named_by(code, main.parent, needs)
    if isinstance(run.outcome, Problem):
        named |= _imported_by(code, main.parent, needs)
    else:
        named = {path for path in named if path.suffix.lower() not in PICTURES or "imread" in code}

    for path in sorted((opened | named) - {main}):
        if not _is_near(path, main):
            if path.name in code:  # Libraries read files of the system too.
                account.left.append(
                    f"the code reads {path}, which was not copied; another machine will miss it"
                )
        elif _is_hidden(path, main):
            account.left.append(f"the code reads {path}, which may be a secret and was not copied")
        else:
            needs.files.add(path)
    return needs


class Placer:
    """Chooses the places of code, and remembers which folders of the site mirror which of the author's."""

    def __init__(self, notes: Path) -> None:
        self._code = notes / CODE_FOLDER
        self._mirrors: dict[Path, Path] = {}  # by the author's folder

    def place_script(self, needs: Needs, note_folder: Path, batch: Batch) -> Path:
        """A script that needs nothing goes beside its note. Any other keeps its surroundings, in a folder apart."""
        script = needs.main
        beside = note_folder / script.name
        if not needs.files and not needs.folders and batch.is_free(beside, script):
            batch.add(beside, script)
            return beside
        mirror = self._mirror_of(needs.base, self._code)
        _add(needs, needs.base, mirror, batch)
        batch.add(mirror / script.relative_to(needs.base), script)
        return mirror / script.relative_to(needs.base)

    def place_lab(self, needs: Needs, wanted: Path, batch: Batch) -> Path:
        """A lab runs in its own folder, so it is the lab that moves if its files cannot lie beside it."""
        base = needs.base
        folders = (wanted.parent / name for name in numbered(base.name or CODE_FOLDER))
        folder = wanted.parent if base == needs.main.parent else next(folders)
        while not all(batch.is_free(folder / path.relative_to(base), path) for path in needs.files):
            folder = next(folders)
        _add(needs, base, folder, batch)
        return folder / needs.main.parent.relative_to(base) / wanted.name

    def _mirror_of(self, base: Path, parent: Path) -> Path:
        """A folder that holds nothing but copies of what `base` holds, so no code there can meet another's data."""
        if base not in self._mirrors:
            for name in numbered(base.name or CODE_FOLDER):
                if parent / name not in self._mirrors.values() and _holds_only_copies(parent / name, base):
                    self._mirrors[base] = parent / name
                    break
        return self._mirrors[base]


def _add(needs: Needs, base: Path, folder: Path, batch: Batch) -> None:
    for path in sorted(needs.files):
        batch.add(folder / path.relative_to(base), path)
    for path in sorted(needs.folders):
        keep = folder / path.relative_to(base) / KEEP
        if not keep.parent.exists() and not any(file.is_relative_to(path) for file in needs.files):
            batch.add(keep, b"")


def _holds_only_copies(folder: Path, base: Path) -> bool:
    if folder.is_file():
        return False
    for path in folder.rglob("*"):
        is_own = path.name == KEEP or "__pycache__" in path.parts
        if path.is_file() and not is_own and not are_alike(path, base / path.relative_to(folder)):
            return False
    return True


def _is_hidden(path: Path, main: Path) -> bool:
    """Whether the way from the code leads to a hidden file, or through a hidden folder."""
    steps = Path(os.path.relpath(path, main.parent)).parts
    return any(step.startswith(".") and step != os.pardir for step in steps)


def _is_near(path: Path, main: Path) -> bool:
    """Whether the two lie in one project. A home folder holds many."""
    if path.anchor != main.anchor:
        return False
    common = Path(os.path.commonpath([path.parent, main.parent]))
    if common == main.parent:
        return True
    return common in main.parents[: MAX_CLIMB + 1] and not Path.home().is_relative_to(common)


def _named_by(code: str, folder: Path, needs: Needs) -> set[Path]:
    """The files that the code names and does not write. `needs` gains the folders that it writes into."""
    named = set()
    for line in code.split("\n"):
        for path in _paths(QUOTED.findall(line), folder):
            if not WRITES.search(line) and os.path.isfile(path):
                named.add(path)
            is_in_subfolder = path.parent != folder and os.path.isdir(path.parent)
            needs_its_folder = WRITES.search(line) and "savefig" not in line  # A job makes a figure's folder.
            if needs_its_folder and is_in_subfolder and _is_near(path, needs.main):
                needs.folders.add(path.parent)
    return named


def _paths(names: Iterable[str], folder: Path) -> Iterator[Path]:
    for name in names:
        if not os.path.isabs(name) and os.path.splitext(name)[1]:
            yield Path(os.path.normpath(folder / name))


def _imported_by(code: str, folder: Path, needs: Needs) -> set[Path]:
    """The modules that the code imports, and in turn what those import and name."""
    searched = [folder]
    if "sys.path" in code:
        searched += folder.parents[:MAX_CLIMB]
    found: set[Path] = set()
    waiting = [code]
    while waiting:
        for name in IMPORTED.findall(waiting.pop()):
            for module in set(_module_files(name, searched)) - found:
                text = module.read_text(encoding="utf-8", errors="replace")
                found |= {module, *_named_by(text, module.parent, needs)}
                waiting.append(text)
    return found


def _module_files(name: str, folders: Iterable[Path]) -> list[Path]:
    for folder in folders:
        if (folder / f"{name}.py").is_file():
            return [folder / f"{name}.py"]
        files = list((folder / name).glob("*.py"))
        if (folder / name / "__init__.py").is_file():
            return list((folder / name).rglob("*.py"))
        if files:
            return files
    return []
