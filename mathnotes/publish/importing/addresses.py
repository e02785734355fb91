"""Copies the local images of a page, and points the page at the copies."""

import functools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from mathnotes.publish import syntax
from mathnotes.publish.importing.account import Account
from mathnotes.publish.importing.files import Batch, composed
from mathnotes.publish.render.addresses import Tags

IMAGES = "images"  # the folder, beside the page, for those that cannot keep their path


class Image(NamedTuple):
    typed: str
    is_wiki: bool


class Mover:
    """For one page, which comes from the folder `origin` and goes to `folder`."""

    def __init__(self, origin: Path, folder: Path, batch: Batch, account: Account) -> None:
        self.origin = origin
        self.folder = folder
        self.batch = batch
        self.account = account

    def move(self, markdown: str) -> str:
        for image in dict.fromkeys(_images(markdown)):
            is_elsewhere = len(urlsplit(image.typed).scheme) > 1 or image.typed.startswith("//")
            if not is_elsewhere:
                markdown = self._move_image(image, markdown)
        return markdown

    def _move_image(self, image: Image, markdown: str) -> str:
        name = unquote(image.typed)
        found = _find(name.replace("\\", "/"), self.origin)
        if not found:
            self.account.left.append(f"the image {name} was not found")
            return markdown
        keeps_path = found == self.origin / name and ".." not in Path(name).parts and not os.path.isabs(name)
        wanted = self.folder / name if keeps_path else self.folder / IMAGES / composed(found.name)
        copy = self.batch.copy(found, wanted)
        path = copy.relative_to(self.folder).as_posix()
        if path == name or (image.is_wiki and copy.name == name):
            return markdown
        address = path if image.is_wiki else quote(path)
        old = f"{re.escape(name)}|{re.escape(image.typed)}"
        return re.sub(
            rf"""(?:(?<=[(<["'])|(?<=\]: ))(?:{old})(?=[)>\]|"'\s]|$)""", lambda _: address, markdown
        )


def _images(markdown: str) -> Iterator[Image]:
    for token in syntax.walk(syntax.parse(markdown)):
        if token.type == "image":
            yield Image(str(token.attrs["src"]), is_wiki=token.info == "wiki")
        elif token.type == "html_inline":
            for tag in Tags(token.content).found:
                if tag.name == "img" and "src" in tag.attributes:
                    yield Image(tag.attributes["src"], is_wiki=False)


def _find(name: str, origin: Path) -> Path | None:
    """Beside the note, or as Obsidian does anywhere in its vault."""
    if os.path.isfile(origin / name):
        return origin / name
    vaults = [folder for folder in (origin, *origin.parents) if (folder / ".obsidian").is_dir()]
    top = vaults[0] if vaults else origin
    return _files_by_name(top).get(composed(Path(name).name))


@functools.cache
def _files_by_name(top: Path) -> dict[str, Path]:
    return {composed(path.name): path for path in sorted(top.rglob("*.*"), reverse=True)}
