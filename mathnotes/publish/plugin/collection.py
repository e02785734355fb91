"""Sorts MkDocs' files into our pages, their drafts and everything else."""

import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from mathnotes.problem import Problem
from mathnotes.publish import theme
from mathnotes.publish.jobs.paths import path_from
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
    """MkDocs would copy a notebook as it copies a picture. This makes it a page."""

    def is_documentation_page(self) -> bool:
        return True


def collect(
    files: Files, config: MkDocsConfig, site: Site, macros: Mapping[str, str], *, drafts: bool
) -> Collection:
    """Read the pages among the `files`. Unless `drafts` are wanted, they are taken out of `files`."""
    sorter = _Sorter(files, config, drafts=drafts)
    for file in list(files):
        sorter.add(file)
    sorter.add_book()

    published = {}
    hidden = {}
    for uri, document in site.read(sorter.sources.values(), macros).items():
        if document.is_draft and not drafts:
            hidden[uri] = document
            files.remove(files.src_uris[uri])
        else:
            published[uri] = document
    return Collection(published, hidden, sorter.others, sorter.problems)


def root_of(config: MkDocsConfig) -> Path:
    """The folder of mkdocs.yml."""
    return Path(config.config_file_path).resolve().parent


def url_of(file: File) -> str:
    """The address of a page in the site. Unlike `file.url`, it is not percent-encoded."""
    return file.dest_uri.removesuffix("index.html")


class _Sorter:
    """Gathers the `sources` of the pages by address, and the paths of the `others` by uri."""

    def __init__(self, files: Files, config: MkDocsConfig, *, drafts: bool) -> None:
        self.sources: dict[str, Source] = {}
        self.others: dict[str, Path] = {}
        self.problems: list[Problem] = []
        self._files = files
        self._config = config
        self._with_drafts = drafts
        self._root = root_of(config)
        self._draft_folders: dict[Path, bool] = {}
        meta_plugin = config.plugins.get("material/meta")
        self._meta_file = meta_plugin.config["meta_file"] if meta_plugin else META_FILE

    def add(self, file: File) -> None:
        """A file that is not the author's, such as one of the theme, is left alone."""
        if file.src_dir != self._config.docs_dir or not file.abs_src_path or not file.inclusion.is_in_serve():
            return
        uri = unicodedata.normalize("NFC", file.src_uri)
        path = Path(file.abs_src_path)
        if is_notebook(uri, path):
            file = self._replace(file, NotebookFile, uri, path)
        elif uri != file.src_uri:  # macOS may keep the letters of a Hangul name apart.
            file = self._replace(file, File, uri, path)

        if "__pycache__" in path.parts or not path.exists():
            self._files.remove(file)
        elif file.is_documentation_page():
            self._add_page(file, uri, path)
        elif self._with_drafts or file.inclusion.is_included():
            self.others[uri] = path

    def add_book(self) -> None:
        """Add the page of the book, unless a page of the author's has its address."""
        config = self._config
        book = File(theme.BOOK.name, str(theme.BOOK.parent), config.site_dir, config.use_directory_urls)
        if any(file.dest_uri == book.dest_uri for file in self._files):
            return
        book.inclusion = InclusionLevel.NOT_IN_NAV
        book.generated_by = "mathnotes"
        self._files.append(book)
        url = url_of(book)
        self.sources[url] = Source(book.src_uri, url, book.src_uri, theme.BOOK)

    def _replace(self, file: File, kind: type[File], uri: str, path: Path) -> File:
        config = self._config
        self._files.remove(file)
        new = kind(uri, config.docs_dir, config.site_dir, config.use_directory_urls, inclusion=file.inclusion)
        self._files.append(new)
        new.abs_src_path = str(path)
        return new

    def _add_page(self, file: File, uri: str, path: Path) -> None:
        name = path_from(self._root, path)
        url = url_of(file)
        if url in self.sources:
            message = f"{self.sources[url].file} has the same address; rename or remove one of them"
            self.problems.append(Problem(name, 1, message))
            self._files.remove(file)
            return
        is_draft = file.inclusion == InclusionLevel.DRAFT
        in_draft_folder = self._is_draft_folder(path.parent)
        self.sources[url] = Source(uri, url, name, path, draft=is_draft, in_draft_folder=in_draft_folder)

    def _is_draft_folder(self, folder: Path) -> bool:
        if folder not in self._draft_folders:
            try:
                is_draft = is_draft_folder(folder, Path(self._config.docs_dir), self._meta_file)
            except Problem as problem:
                self.problems.append(problem)
                is_draft = True  # The file that cannot be read may say so, and a draft must not get out.
            self._draft_folders[folder] = is_draft
        return self._draft_folders[folder]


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
