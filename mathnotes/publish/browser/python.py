"""Pyodide with NumPy, as files of the site. A browser asks for them only when its reader runs a cell."""

import functools
import hashlib
import io
import json
import re
import sys
import zipfile
from pathlib import Path

from mathnotes import exercises
from mathnotes.publish import theme

PYODIDE = theme.NPM / "pyodide"
FOLDER = f"{theme.FOLDER}/python"  # in the site
LOCK = "pyodide-lock.json"
OWN_MODULES = {"mathnotes.exercises", "mathnotes.figures.use_korean"}
# Pyodide leaves these out of the standard library, or they need processes.
NOT_IN_PYODIDE = {"curses", "dbm", "multiprocessing", "resource", "subprocess", "tkinter", "turtle", "venv"}
NO_FONTS_NEEDED = "def use_korean():\n    pass\n"  # The browser itself draws the text of a figure.


@functools.cache
def files() -> dict[str, bytes]:
    """By their address in the site."""
    contents = {path.name: path.read_bytes() for path in PYODIDE.iterdir()}
    contents[LOCK] = _lock_with_own_numpy(contents)
    contents["mathnotes.zip"] = _own_modules()
    return {f"{FOLDER}/{name}": content for name, content in sorted(contents.items())}


@functools.cache
def modules() -> frozenset[str]:
    """What can be imported there, by its top-level name."""
    names = set(sys.stdlib_module_names) - NOT_IN_PYODIDE
    for package in json.loads((PYODIDE / LOCK).read_bytes())["packages"].values():
        names.update(package["imports"])
    return frozenset(names)


@functools.cache
def distribution() -> str:
    """The address of Pyodide's other packages, as its own loader has it."""
    loader = (PYODIDE / "pyodide.mjs").read_text(encoding="utf-8")
    (start,) = set(re.findall(r"(https://[\w.]+/pyodide/v)\$\{\w+\}/full/", loader))
    version = json.loads((PYODIDE / "package.json").read_bytes())["version"]
    return f"{start}{version}/full/"


def _lock_with_own_numpy(contents: dict[str, bytes]) -> bytes:
    (wheel,) = [name for name in contents if name.startswith("numpy-")]
    lock = json.loads(contents[LOCK])
    numpy = lock["packages"]["numpy"]
    numpy["file_name"] = wheel
    numpy["version"] = wheel.split("-")[1]
    numpy["sha256"] = hashlib.sha256(contents[wheel]).hexdigest()
    return json.dumps(lock, separators=(",", ":")).encode()


def _own_modules() -> bytes:
    sources = {
        "mathnotes/__init__.py": "",
        "mathnotes/exercises.py": Path(exercises.__file__).read_text(encoding="utf-8"),
        "mathnotes/figures.py": NO_FONTS_NEEDED,
        "mathnotes/runner.py": Path(__file__).with_name("runner.py").read_text(encoding="utf-8"),
    }
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, source in sources.items():
            zipped.writestr(zipfile.ZipInfo(name), source)  # which has a fixed date
    return archive.getvalue()
