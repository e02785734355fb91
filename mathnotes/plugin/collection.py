"""Sorts MkDocs' files into our pages, their drafts and everything else."""

import os
import posixpath
import tempfile
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import click
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from mathnotes import syntax
from mathnotes.pages.document import Document
from mathnotes.pages.site import Site
from mathnotes.pages.source import Source, is_notebook
from mathnotes.report.problem import Problem


class Collection(NamedTuple):
    documents: dict[str, Document]
    files: dict[str, Path]
    hidden: frozenset[str]
    problems: list[Problem]


class NotebookFile(File):
    def is_documentation_page(self) -> bool:
        return True


def collect(
    files: Files, config: MkDocsConfig, site: Site, macros: Mapping[str, str], *, drafts: bool
) -> Collection:
    """Without `drafts`, they are taken out of `files`, with the files beside them that no other page names."""
    root = Path(config.config_file_path).resolve().parent
    sources: dict[str, Source] = {}
    others: dict[str, Path] = {}
    problems: list[Problem] = []
    for file in list(files):
        if file.src_dir != config.docs_dir or not file.abs_src_path or not file.inclusion.is_in_serve():
            continue
        uri, path = unicodedata.normalize("NFC", file.src_uri), Path(file.abs_src_path)
        if (notebook := is_notebook(uri, path)) or uri != file.src_uri:
            files.remove(file)
            kind = NotebookFile if notebook else File
            files.append(
                file := kind(
                    uri, config.docs_dir, config.site_dir, config.use_directory_urls, inclusion=file.inclusion
                )
            )
            file.abs_src_path = str(path)
        name, url = Path(os.path.relpath(path, root)).as_posix(), file.dest_uri.removesuffix("index.html")
        if "__pycache__" in path.parts or not path.exists():
            files.remove(file)
        elif not file.is_documentation_page():
            others |= {uri: path} if drafts or file.inclusion.is_included() else {}
        elif url in sources:
            problems.append(
                Problem(name, 1, f"{sources[url].file} has the same address; rename or remove one of them")
            )
            files.remove(file)
        else:
            sources[url] = Source(uri, url, name, path, file.inclusion == InclusionLevel.DRAFT)
    documents = site.read(sources.values(), macros)
    hidden = frozenset(uri for uri, document in documents.items() if document.is_draft and not drafts)
    published = {uri: document for uri, document in documents.items() if uri not in hidden}
    # What a draft's script reads is not known, since it is not run. So all that lies beside it is held back.
    folders = tuple(f"{folder}/" for uri in hidden if (folder := posixpath.dirname(uri)))
    private = _used(others, [documents[uri] for uri in hidden]) | {
        uri for uri in others if uri.startswith(folders)
    }
    private -= _used(others, list(published.values())) if private else set()
    for uri in {*hidden, *private}:
        files.remove(files.src_uris[uri])
    return Collection(
        published, {uri: path for uri, path in others.items() if uri not in private}, hidden, problems
    )


def _used(others: Mapping[str, Path], documents: list[Document]) -> set[str]:
    """The files whose names these pages mention. The site's own assets belong to no page."""
    names = {str(document.meta.get("script", "")) for document in documents}
    for token in (token for document in documents for token in syntax.walk(document.tokens)):
        names |= {unquote(str(value)) for value in token.attrs.values()}
        names |= (
            {*unquote(token.content).replace("'", '"').split('"')} if token.type == "html_inline" else set()
        )
    names = {posixpath.basename(name.partition("#")[0]) for name in names}
    return {uri for uri in others if posixpath.basename(uri) in names and not uri.startswith("assets/")}


def is_served(command: str, config: MkDocsConfig) -> bool:
    """`mkdocs serve --clean` says "build", but it has a server's address, and a temporary folder."""
    temporary = Path(config.site_dir).parent.resolve() == Path(tempfile.gettempdir()).resolve()
    return command == "serve" or (temporary and f":{config.dev_addr.port}/" in (config.site_url or ""))


def follows_edits() -> bool:
    """Under `--no-livereload` there is one build, so it must wait for its jobs."""
    context = click.get_current_context(silent=True)
    return not context or bool(context.params.get("livereload", True))
