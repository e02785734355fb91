"""The order of pages in the navigation, on the home page and in the book."""

import math
import posixpath
import re
from collections.abc import Mapping
from typing import NamedTuple

from mathnotes.publish.read.document import Document

INDEX, PAGE, FOLDER = range(3)  # what comes first within a folder


class Rank(NamedTuple):
    kind: int
    order: float
    name: str


def is_section(document: Document) -> bool:
    """The `index.md` of a folder gives it its title and its `order`."""
    return posixpath.basename(document.source.slug) == "index"


def in_order(documents: Mapping[str, Document], folder: str) -> list[Document]:
    """The pages below a folder: by `order` and then by name, and each subfolder's after those."""

    def ranks(document: Document) -> list[Rank]:
        """One for each folder above the page, and one for itself."""
        *folders, _ = document.source.uri.split("/")
        indexes = ["/".join([*folders[:depth], "index.md"]) for depth in range(1, len(folders) + 1)]
        above = [_rank(FOLDER, uri, documents) for uri in indexes]
        kind = INDEX if is_section(document) else PAGE
        return [*above, _rank(kind, document.source.uri, documents)]

    return sorted((document for uri, document in documents.items() if uri.startswith(folder)), key=ranks)


def _rank(kind: int, uri: str, documents: Mapping[str, Document]) -> Rank:
    """A lab without an `order` takes its note's. In a name, 2 comes before 10."""
    stem = posixpath.splitext(uri)[0]
    name = re.sub(r"\d+", lambda digits: digits[0].zfill(12), stem)
    for twin in uri, f"notes/{stem.removeprefix('labs/')}.md":
        if twin in documents and "order" in documents[twin].meta:
            return Rank(kind, documents[twin].meta["order"], name)
    return Rank(kind, math.inf, name)
