"""Finds what an address meant where its page was written: a file, or another page that is being imported."""

import collections
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from mathnotes.publish.importing.files import composed
from mathnotes.publish.importing.sources import MARKDOWN, NOTEBOOK, OF_TOOLS

PAGES = (*MARKDOWN, NOTEBOOK)
ROOT_MARKS = (".git", ".obsidian", "_config.yml")
DATE_OF_POST = re.compile(r"\d{4}-\d\d?-\d\d?-")


class Origins:
    """`pages` are the files that are being imported. Each folder is searched at most once."""

    def __init__(self, pages: list[Path]) -> None:
        self._pages = {composed(str(page)): page for page in pages}
        self._by_stem: dict[str, list[Path]] = collections.defaultdict(list)
        for page in pages:
            stem = composed(page.stem).casefold()
            for name in {stem, DATE_OF_POST.sub("", stem)}:
                self._by_stem[name].append(page)
        self._files: dict[Path, Mapping[str, list[Path]]] = {}

    def page(self, path: str, folder: Path) -> Path | None:
        """By the path of its file, or by the address at which its tool published it."""
        for place in _places(path, folder):
            bare = str(place).removesuffix(".html")
            for stem in (bare, f"{bare}/index"):
                for suffix in ("", *PAGES):
                    page = self._pages.get(composed(stem + suffix))
                    if page:
                        return page
        if not path.startswith("/"):
            return None
        posts = [page for page in self.named(Path(path).name.removesuffix(".html")) if "_posts" in page.parts]
        dated = [post for post in posts if _has_date_of(post, path)]
        return dated[0] if len(dated) == 1 else None

    def named(self, stem: str) -> list[Path]:
        return self._by_stem.get(composed(stem).casefold(), [])

    def file(self, path: str, folder: Path) -> Path | None:
        for place in _places(path, folder):
            if os.path.isfile(place):
                return place
        return None

    def namesakes(self, path: str, folder: Path) -> list[Path]:
        """The files of this name in the vault or repository, or those of them whose path ends in the same way."""
        top = next(iter(roots(folder)), folder)
        if top not in self._files:
            self._files[top] = _files_by_name(top)
        found = self._files[top].get(composed(Path(path).name), [])
        ending = composed(f"/{path.lstrip('./')}")
        return [each for each in found if composed(each.as_posix()).endswith(ending)] or found


def roots(folder: Path) -> list[Path]:
    """The vaults, sites and repository that a folder lies in, the nearest first."""
    found = []
    for parent in (folder, *folder.parents):
        if any(os.path.exists(parent / mark) for mark in ROOT_MARKS):
            found.append(parent)
        if os.path.exists(parent / ".git"):
            break
    return found


def _places(path: str, folder: Path) -> Iterator[Path]:
    if path.startswith("/"):
        for root in roots(folder) or (folder, *folder.parents):
            yield Path(os.path.normpath(root / path.lstrip("/")))
    yield Path(os.path.normpath(folder / path))


def _has_date_of(post: Path, address: str) -> bool:
    """An address without a date fits any post."""
    date = re.search(r"\d{4}/\d\d/\d\d/", address)
    return date is None or post.name.startswith(date[0].replace("/", "-"))


def _files_by_name(top: Path) -> Mapping[str, list[Path]]:
    found = collections.defaultdict(list)
    for parent, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in OF_TOOLS]
        for name in names:
            found[composed(name)].append(Path(parent, name))
    return found
