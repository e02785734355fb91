"""The first files of a new site, and of a new note."""

import keyword
import re
from pathlib import Path

from mathnotes import cache
from mathnotes.publish import origin

TEMPLATES = Path(__file__).with_name("templates")
FIRST_NOTE = "dice"
SLUG = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")  # lower-case words joined by hyphens

Files = dict[Path, str]
"""The text of each file that is to be written."""


def site(root: Path) -> Files:
    requirement = origin.requirement("site")
    return {
        root / "mkdocs.yml": _template("mkdocs.yml"),
        root / "requirements.txt": _template("requirements.txt").replace("REQUIREMENT", requirement),
        root / ".gitignore": _template("gitignore"),
        root / ".github/workflows/site.yml": _template("workflow.yml"),
        root / "docs/index.md": _template("index.md"),
        **note(root, root / "docs", FIRST_NOTE, title="주사위"),
    }


def note(root: Path, docs: Path, slug: str, title: str = "") -> Files:
    """Its experiment lies beside it, except in a checkout of mathnotes, which keeps them in the package."""
    module = slug.replace("-", "_")
    if not SLUG.fullmatch(slug) or keyword.iskeyword(module) or slug == "index":
        raise ValueError(f"{slug!r} cannot be a slug; use lower-case words and hyphens, as in coin-toss")
    if cache.is_checkout(root):
        folder = root / "mathnotes" / "experiments"
    else:
        folder = docs / "notes"
    return {
        docs / "notes" / f"{slug}.md": _template("note.md")
        .replace("SLUG", slug)
        .replace("TITLE", title or slug),
        folder / f"{module}.py": _template("experiment.py.txt"),
    }


def write(files: Files) -> None:
    """Raises FileExistsError, and writes none of them, if any is there already."""
    for path in files:
        if path.exists() or path.is_symlink():
            raise FileExistsError(None, None, path)
    for path in files:
        path.parent.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        with path.open("x", encoding="utf-8") as file:
            file.write(text)


def _template(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")
