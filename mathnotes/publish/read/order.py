"""The order of pages in the navigation, on the home page and in the book."""

import math
import posixpath
import re
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from mathnotes.publish.read.document import Document


class Kind(IntEnum):
    """What a folder holds, in the order in which it is listed."""

    INDEX = 0
    PAGE = 1
    FOLDER = 2


class Rank(NamedTuple):
    """The key by which a page or a folder is sorted among its neighbours."""

    kind: Kind
    order: float
    name: str


def is_section(document: Document) -> bool:
    """The `index.md` of a folder gives it its title and its `order`."""
    return posixpath.basename(document.source.slug) == "index"


def in_order(documents: Mapping[str, Document], folder: str) -> list[Document]:
    """The pages below a folder: by `order` and then by name, and each subfolder's after those."""
    below = [document for uri, document in documents.items() if uri.startswith(folder)]
    return sorted(below, key=lambda document: _ranks(document, documents))


def _ranks(document: Document, documents: Mapping[str, Document]) -> list[Rank]:
    """One rank for each folder above the page, and one for the page itself."""
    ranks = []
    path = ""
    for folder in document.source.uri.split("/")[:-1]:
        path += f"{folder}/"
        ranks.append(_rank(Kind.FOLDER, f"{path}index.md", documents))
    kind = Kind.INDEX if is_section(document) else Kind.PAGE
    ranks.append(_rank(kind, document.source.uri, documents))
    return ranks


def _rank(kind: Kind, uri: str, documents: Mapping[str, Document]) -> Rank:
    """A lab without an `order` takes that of the note with its name."""
    stem, _ = posixpath.splitext(uri)
    name = re.sub(r"\d+", lambda digits: digits[0].zfill(12), stem)  # With padding, 2 comes before 10.
    note_uri = f"notes/{stem.removeprefix('labs/')}.md"
    for candidate in (uri, note_uri):
        document = documents.get(candidate)
        if document and "order" in document.meta:
            return Rank(kind, document.meta["order"], name)
    return Rank(kind, math.inf, name)
