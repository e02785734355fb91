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
    folders = [posixpath.dirname(draft.source.uri) for draft in drafts]
    folders = [*PRIVATE_FOLDERS, *(f"{folder}/" for folder in folders if folder)]
    mentioned = {name for draft in drafts for name in _file_names(draft)}
    private = {uri for uri in files if uri.startswith(tuple(folders))}
    # Zotero writes paths and private notes into a bibliography.
    private |= {uri for uri in files if uri.endswith(".bib")}
    private |= {
        uri for uri in files if posixpath.basename(uri) in mentioned and not uri.startswith("assets/")
    }

    waiting = [*named, *(link.target for page in pages for link in page.links), *(files.keys() - private)]
    published = set()
    while waiting:
        uri = waiting.pop()
        if uri in files and uri not in published:
            published.add(uri)
            waiting += _references(uri, files[uri])
    return private - published


def _file_names(draft: Document) -> set[str]:
    """A draft is not drawn, so its links are not resolved. Any file of a name that it mentions may be its own."""
    typed = {str(draft.meta.get("script", ""))}
    for token in syntax.walk(draft.tokens):
        typed |= {str(value) for value in token.attrs.values()}
        if token.type == "html_inline":
            typed |= set(addresses.in_html(token.content))
    return {posixpath.basename(unquote(each).replace("\\", "/").partition("#")[0]) for each in typed}


def _references(uri: str, path: Path) -> list[str]:
    if not uri.lower().endswith(REFERRING):
        return []
    text = path.read_text(encoding="utf-8", errors="replace")
    typed = [*addresses.in_html(text), *addresses.in_attribute("style", text)]
    paths = (unquote(each.partition("#")[0].partition("?")[0]) for each in typed)
    return [posixpath.normpath(posixpath.join(posixpath.dirname(uri), each)) for each in paths]
