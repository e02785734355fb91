"""Which of the author's own files are published."""

import posixpath
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from urllib.parse import unquote

from mathnotes.publish import syntax
from mathnotes.publish.read.document import Document
from mathnotes.publish.render import addresses
from mathnotes.publish.render.page import Page

PRIVATE_FOLDERS = ("notes/", "labs/")
REFERRING = (".html", ".htm", ".svg", ".css")  # kinds of file that load or link to others


def withheld(
    files: Mapping[str, Path], pages: Iterable[Page], drafts: Collection[Document], named: Iterable[str]
) -> set[str]:
    """The files, by uri, that lie among the notes and labs or belong to one of the `drafts`, and that nothing uses.

    A file is used if one of the `pages` shows it or links to it, if mkdocs.yml has `named` it, or if a file
    that is published refers to it.
    """
    private = _private(files, drafts)
    used = [*named, *(files.keys() - private)]
    for page in pages:
        used += [link.target for link in page.links]
    return private - _reachable(used, files)


def _private(files: Iterable[str], drafts: Collection[Document]) -> set[str]:
    """The files that are published only if something uses them."""
    folders: tuple[str, ...] = PRIVATE_FOLDERS
    mentioned = set()
    for draft in drafts:
        folder = posixpath.dirname(draft.source.uri)
        if folder:
            folders += (f"{folder}/",)
        mentioned |= _file_names(draft)

    private = set()
    for uri in files:
        is_bibliography = uri.endswith(".bib")  # Zotero writes paths and private notes into one.
        belongs_to_draft = posixpath.basename(uri) in mentioned and not uri.startswith("assets/")
        if uri.startswith(folders) or is_bibliography or belongs_to_draft:
            private.add(uri)
    return private


def _reachable(used: Iterable[str], files: Mapping[str, Path]) -> set[str]:
    """The `used` files, those that they refer to, and so on."""
    waiting = list(used)
    published = set()
    while waiting:
        uri = waiting.pop()
        if uri in files and uri not in published:
            published.add(uri)
            waiting += _references(uri, files[uri])
    return published


def _file_names(draft: Document) -> set[str]:
    """A draft is not drawn, so its links are not resolved. Any file of a name that it mentions may be its own."""
    typed = {str(draft.meta.get("script", ""))}
    for token in syntax.walk(draft.tokens):
        typed |= {str(value) for value in token.attrs.values()}
        if token.type == "html_inline":
            typed |= set(addresses.in_html(token.content))
    return {_file_name(address) for address in typed}


def _file_name(address: str) -> str:
    path = unquote(address).replace("\\", "/")
    path, _, _ = path.partition("#")
    return posixpath.basename(path)


def _references(uri: str, path: Path) -> list[str]:
    """The uris that a file loads or links to."""
    if not uri.lower().endswith(REFERRING):
        return []
    text = path.read_text(encoding="utf-8", errors="replace")
    folder = posixpath.dirname(uri)
    targets = []
    for address in addresses.in_html(text) + addresses.in_attribute("style", text):
        without_anchor, _, _ = address.partition("#")
        relative, _, _ = without_anchor.partition("?")
        targets.append(posixpath.normpath(posixpath.join(folder, unquote(relative))))
    return targets
