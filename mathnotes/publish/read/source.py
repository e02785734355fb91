"""A page's file: its place in the site, and its text."""

import codecs
import posixpath
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from mathnotes.problem import Problem
from mathnotes.publish.read.front_matter import split

META_FILE = ".meta.yml"

NOTEBOOK_SUFFIXES = (".ipynb", ".Rmd", ".qmd", ".myst")
# The comments by which jupytext's formats and Jupyter's exports mark the cells of a Python file.
CELL_MARK = re.compile(rb"^(# ?%%|# \+\s*$|# jupyter:|# In\[|# <codecell>)", re.MULTILINE)


@dataclass(frozen=True)
class Source:
    """`uri` is the path below docs/, `url` the page's address in the site, `file` its name in errors."""

    uri: str
    url: str
    file: str
    path: Path
    draft: bool = False  # by `draft_docs` in mkdocs.yml
    in_draft_folder: bool = False  # by a `.meta.yml`, which its own front matter can overrule

    @property
    def kind(self) -> str:
        """The top folder: "notes", "labs", "manual", or "" for the home page and its neighbours."""
        top, slash, _ = self.uri.partition("/")
        return top if slash else ""

    @property
    def slug(self) -> str:
        """The path below the top folder, without its extension."""
        stem, _ = posixpath.splitext(self.uri.removeprefix(f"{self.kind}/"))
        return stem

    def link(self, url: str) -> str:
        """The relative link from this page to an address in the site."""
        return way(self.url, url)


def way(start: str, url: str) -> str:
    """The relative link from the page at one address in the site to another address."""
    path = posixpath.relpath(f"/{url}", posixpath.dirname(f"/{start}"))
    if url.endswith("/") or not url:
        path += "/"
    return quote(path)


def address_key(url: str) -> str:
    """A key that is the same for each way of writing one address."""
    return posixpath.normpath(url.removesuffix("index.html") or ".")


def decode(content: bytes, file: str) -> str:
    """A file's text, with Unix line ends and with Hangul composed into syllables."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content[: error.start].count(b"\n") + 1
        raise Problem(file, line, "this file is not UTF-8; save as UTF-8") from None
    text = re.sub(r"\r\n?", "\n", text)
    return unicodedata.normalize("NFC", text)


def is_notebook(uri: str, path: Path) -> bool:
    """Whether a file that is not Markdown is a lab. A Python file without cells is a module for the labs."""
    if not uri.startswith("labs/"):
        return False
    if path.suffix == ".py":
        content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        return CELL_MARK.search(content) is not None
    return path.suffix in NOTEBOOK_SUFFIXES


def is_draft_folder(folder: Path, docs: Path, meta_file: str = META_FILE) -> bool:
    """What the nearest file of Material's meta plugin says of `draft`. One that cannot be read is a Problem."""
    file = folder / meta_file
    if file.is_file():
        draft = _draft_setting(file, docs)
        if draft is not None:
            return draft
    if docs not in folder.parents:
        return False
    return is_draft_folder(folder.parent, docs, meta_file)


def _draft_setting(file: Path, docs: Path) -> bool | None:
    """The file is read as if it were front matter, whose opening `---` adds a line."""
    name = file.relative_to(docs.parent).as_posix()
    text = decode(file.read_bytes(), name).removeprefix("---")
    front, _ = split(f"---\n{text}\n---")
    fault = front.wrong.get("") or front.wrong.get("draft")
    if fault:
        raise Problem(name, fault.line - 1, fault.message)
    return front.fields.get("draft")
