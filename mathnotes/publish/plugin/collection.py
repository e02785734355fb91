"""Sorts MkDocs' files into our pages, their drafts and everything else."""

import functools
import os
import sys
import tempfile
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from mathnotes.problem import Problem
from mathnotes.publish import theme
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.source import META_FILE, Source, is_draft_folder, is_notebook
from mathnotes.publish.site import Site


class Collection(NamedTuple):
    """The `documents` to publish, the `drafts` that are left out, and the path of each other file, by uri."""

    documents: dict[str, Document]
    drafts: dict[str, Document]
    files: dict[str, Path]
    problems: list[Problem]


class NotebookFile(File):
    def is_documentation_page(self) -> bool:
        return True


def collect(
    files: Files, config: MkDocsConfig, site: Site, macros: Mapping[str, str], *, drafts: bool
) -> Collection:
    """Without `drafts`, they are taken out of `files`."""
    root = Path(config.config_file_path).resolve().parent
    sources: dict[str, Source] = {}
    others: dict[str, Path] = {}
    problems: list[Problem] = []
    meta_plugin = config.plugins.get("material/meta")
    meta_file = meta_plugin.config["meta_file"] if meta_plugin else META_FILE

    @functools.cache
    def in_draft_folder(folder: Path) -> bool:
        try:
            return is_draft_folder(folder, Path(config.docs_dir), meta_file)
        except Problem as problem:
            problems.append(problem)
            return True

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
            is_draft = file.inclusion == InclusionLevel.DRAFT
            sources[url] = Source(uri, url, name, path, is_draft, in_draft_folder(path.parent))
    book = File(theme.BOOK.name, str(theme.BOOK.parent), config.site_dir, config.use_directory_urls)
    if not any(file.dest_uri == book.dest_uri for file in files):  # An author's own page keeps its address.
        book.inclusion, book.generated_by = InclusionLevel.NOT_IN_NAV, "mathnotes"
        files.append(book)
        url = book.dest_uri.removesuffix("index.html")
        sources[url] = Source(book.src_uri, url, book.src_uri, theme.BOOK)
    documents = site.read(sources.values(), macros)
    hidden = {uri: document for uri, document in documents.items() if document.is_draft and not drafts}
    for uri in hidden:
        files.remove(files.src_uris[uri])
    published = {uri: document for uri, document in documents.items() if uri not in hidden}
    return Collection(published, hidden, others, problems)


def named_files(config: MkDocsConfig) -> list[str]:
    """What mkdocs.yml refers to, by its path below docs/."""
    named = [
        *config.extra_css,
        *config.extra_javascript,
        config.theme.get("logo"),
        config.theme.get("favicon"),
    ]
    waiting = [config.nav]
    while waiting:
        entry = waiting.pop()
        if isinstance(entry, dict):
            waiting += entry.values()
        elif isinstance(entry, list):
            waiting += entry
        else:
            named.append(entry)
    return [str(each) for each in named if each]


def is_served(command: str, config: MkDocsConfig) -> bool:
    """`mkdocs serve --clean` says "build", but it has a server's address, and a temporary folder."""
    temporary = Path(config.site_dir).parent.resolve() == Path(tempfile.gettempdir()).resolve()
    return command == "serve" or (temporary and f":{config.dev_addr.port}/" in (config.site_url or ""))


def follows_edits() -> bool:
    """Under `--no-livereload` there is one build, so it must wait for its jobs."""
    return "--no-livereload" not in sys.argv
