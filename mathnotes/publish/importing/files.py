"""Copies what a note or a script needs beside it. Nothing is ever overwritten."""

import glob
import itertools
import json
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from mathnotes.publish import syntax
from mathnotes.publish.render.addresses import Tags


class Copier:
    """`done` and `left` tell the author what was copied and what could not be."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.done: list[str] = []
        self.left: list[str] = []

    def write(self, path: Path, content: bytes) -> bool:
        """Whether `path` now holds `content`."""
        if os.path.lexists(path):
            return path.is_file() and path.read_bytes() == content
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
        self.done.append(f"created {Path(os.path.relpath(path, self.root)).as_posix()}")
        return True

    def copy(self, origin: Path, wanted: Path) -> Path:
        """Under another name, if a different file has this one."""
        names = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in itertools.count(1))
        content = origin.read_bytes()
        return next(path for path in names if self.write(path, content))

    def images(self, markdown: str, origin: Path, folder: Path) -> str:
        """Copy the local images of text from the folder `origin`, and return it with any new paths."""
        for typed, is_wiki in dict.fromkeys(_image_paths(markdown)):
            name = unquote(typed)
            if len(urlsplit(typed).scheme) > 1 or typed.startswith("//"):
                continue
            if not (found := _find(name.replace("\\", "/"), origin)):
                self.left.append(f"the image {name} was not found")
                continue
            stays = (
                (origin / name).is_file() and ".." not in Path(name).parts and not Path(name).is_absolute()
            )
            copied = self.copy(found, folder / name if stays else folder / "images" / _composed(found.name))
            path = copied.relative_to(folder).as_posix()
            if path != name and not (is_wiki and copied.name == name):
                old = f"{re.escape(name)}|{re.escape(typed)}"
                new = path if is_wiki else quote(path)
                markdown = re.sub(
                    rf"""(?:(?<=[(<["'])|(?<=\]: ))(?:{old})(?=[)>\]|"'\s]|$)""",
                    new.replace("\\", "\\\\"),
                    markdown,
                )
        return markdown

    def notebook(self, content: str, origin: Path, folder: Path) -> str:
        whole = json.loads(content)
        changed = False
        for cell in whole.get("cells", []):
            source = "".join(cell.get("source", ""))
            if cell.get("cell_type") == "code":
                self.companions(source, origin, folder)
            elif (moved := self.images(source, origin, folder)) != source:
                cell["source"], changed = moved.splitlines(keepends=True), True
        return json.dumps(whole, ensure_ascii=False, indent=1) + "\n" if changed else content

    def companions(self, code: str, origin: Path, folder: Path, seen: frozenset[Path] = frozenset()) -> None:
        """The modules that code imports from its own folder, and the files there that it names and does not save."""
        modules = re.findall(r"^\s*(?:from|import) +(\w+)", code, re.MULTILINE)
        reading = "\n".join(line for line in code.split("\n") if "savefig" not in line)
        named = re.findall(r"""["']([^"'\n*?<>|]{1,200}\.\w{1,8})["']""", reading)
        paths = [origin / name for name in named] + [origin / f"{module}.py" for module in modules]
        paths += [path for name in named if "/" not in name for path in origin.glob(f"*/{glob.escape(name)}")]
        paths += [
            path
            for module in modules
            if (origin / module / "__init__.py").exists()
            for path in (origin / module).rglob("*.py")
        ]
        for path in dict.fromkeys(path for path in paths if path.is_file() and path not in seen):
            relative = os.path.relpath(path, origin)
            if relative.startswith(".") or not self.write(folder / relative, path.read_bytes()):
                self.left.append(
                    f"the code uses {relative}, which was not copied; put it where the code looks for it"
                )
            elif path.suffix == ".py":
                self.companions(
                    path.read_text(encoding="utf-8", errors="replace"), origin, folder, seen | {*paths}
                )


def _image_paths(markdown: str) -> Iterator[tuple[str, bool]]:
    for token in syntax.walk(syntax.parse(markdown)):
        if token.type == "image":
            yield str(token.attrs["src"]), token.info == "wiki"
        elif token.type == "html_inline":
            yield from (
                (given["src"], False)
                for tag, given, *_ in Tags(token.content).found
                if tag == "img" and "src" in given
            )


def _find(name: str, origin: Path) -> Path | None:
    """Beside the note, or as Obsidian does anywhere in its vault."""
    if (origin / name).is_file():
        return origin / name
    vault = next((folder for folder in (origin, *origin.parents) if (folder / ".obsidian").is_dir()), origin)
    wanted = _composed(Path(name).name)
    return next(
        (
            path
            for path in sorted(vault.rglob(f"*{glob.escape(Path(name).suffix)}"))
            if _composed(path.name) == wanted
        ),
        None,
    )


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)
