"""A page's file, and its front matter."""

import difflib
import posixpath
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

from mathnotes.problem import Problem

FRONT_MATTER = re.compile(r"\A\s*?^---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
META_FILE = ".meta.yml"
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\ud800-\udfff]")


def _is(*kinds: type) -> Callable[[Any], bool]:
    return lambda value: type(value) in kinds


def is_macros(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(part, str) for pair in value.items() for part in pair)


def is_paths(value: object) -> bool:
    return all(isinstance(each, str) for each in as_list(value))


def as_list(value: object) -> list[Any]:
    """Where a list is wanted, one item may stand alone."""
    return value if isinstance(value, list) else [value]


FIELDS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "experiment": (_is(str), "a slug"),
    "script": (_is(str), "a path from the note"),
    "order": (_is(int, float), "a number"),
    "before": (_is(list), "a list of slugs"),
    "summary": (_is(str), "text"),
    "picture": (_is(str, int), "a figure's name"),
    "time_limit": (
        lambda value: type(value) in (int, float) and 0 < value < 1e8,
        "a number of seconds above 0",
    ),
    "freeze": (_is(bool), "true or false"),
    "seeds": (lambda value: type(value) is int and 1 <= value <= 1_000, "a whole number from 1 to 1,000"),
    "draft": (_is(bool), "true or false"),
    "allow_nan": (_is(bool), "true or false"),
    "macros": (is_macros, "lines of `name: 'TeX'`"),
    "bibliography": (is_paths, "the path of a BibTeX file, or a list of them"),
    "parser": (lambda value: value in ("mkdocs", "mathnotes"), "mkdocs"),
    **dict.fromkeys(("hide", "tags", "aliases"), (_is(list), "a list")),
    **dict.fromkeys(("icon", "template"), (_is(str), "a name in the theme")),
    "search": (_is(dict), "lines of `name: value`"),
}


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
        return self.uri.rpartition("/")[0].partition("/")[0]

    @property
    def slug(self) -> str:
        return posixpath.splitext(self.uri.removeprefix(f"{self.kind}/"))[0]

    def link(self, url: str) -> str:
        """The way from this page to an address in the site."""
        return way(self.url, url)


def way(start: str, url: str) -> str:
    """From the page at one address in the site to another address."""
    path = posixpath.relpath(f"/{url}", posixpath.dirname(f"/{start}"))
    if url.endswith("/") or not url:
        path += "/"
    return quote(path)


def address_key(url: str) -> str:
    """The same for each way of writing one address."""
    return posixpath.normpath(url.removesuffix("index.html") or ".")


@dataclass
class FrontMatter:
    """The `fields` that are right, the `lines` of all, and what is `wrong` by field, or under "" with the whole."""

    fields: dict[str, Any]
    lines: dict[str, int]
    wrong: dict[str, tuple[int, str]]


def decode(content: bytes, file: str) -> str:
    try:
        return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", content.decode("utf-8-sig")))
    except UnicodeDecodeError as error:
        raise Problem(
            file, content[: error.start].count(b"\n") + 1, "this file is not UTF-8; save as UTF-8"
        ) from None


def is_notebook(uri: str, path: Path) -> bool:
    """Whether a file that is not Markdown is a lab. Any other Python file there is a module for the labs."""
    if not uri.startswith("labs/") or path.suffix not in (".ipynb", ".Rmd", ".qmd", ".myst", ".py"):
        return False
    marks = rb"(?m)^(# ?%%|# \+\s*$|# jupyter:|# In\[|# <codecell>)"
    return path.suffix != ".py" or bool(re.search(marks, path.read_bytes().removeprefix(b"\xef\xbb\xbf")))


def is_draft_folder(folder: Path, docs: Path, meta_file: str = META_FILE) -> bool:
    """What the nearest file of Material's meta plugin says of `draft`. One that cannot be read is a Problem."""
    file = folder / meta_file
    if file.is_file():
        name = file.relative_to(docs.parent).as_posix()
        front, _ = split(f"---\n{decode(file.read_bytes(), name).removeprefix('---')}\n---")
        for field in front.wrong.keys() & {"", "draft"}:
            line, message = front.wrong[field]
            raise Problem(name, line - 1, message)
        if "draft" in front.fields:
            return bool(front.fields["draft"])
    return docs in folder.parents and is_draft_folder(folder.parent, docs, meta_file)


def split(text: str) -> tuple[FrontMatter, str]:
    """The front matter, and the text with blank lines in its place."""
    front = FrontMatter({}, {}, {})
    if not (found := FRONT_MATTER.match(text)):
        return front, text
    first = text.count("\n", 0, found.start(1)) + 1
    try:
        _read(found[1], first, front)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        reason = getattr(error, "problem", None) or "it cannot be read"
        front.wrong[""] = (
            first + (mark.line if mark else 0),
            f"bad front matter ({reason}); put text in quotes",
        )
    return front, "\n" * found[0].count("\n") + text[found.end() :]


def _read(text: str, first: int, front: FrontMatter) -> None:
    loader = yaml.SafeLoader(text)
    if (node := loader.get_single_node()) and not isinstance(node, yaml.MappingNode):
        front.wrong[""] = first, "front matter must be lines of `name: value`"
        return
    for key, item in node.value if node else ():
        name, line = str(key.value), first + key.start_mark.line
        front.lines[name] = line
        try:
            value = loader.construct_object(item, deep=True)
        except ValueError as error:
            front.wrong[name] = (
                line,
                f"{name} is no real date or number ({error}); correct it, or put it in quotes",
            )
            continue
        if name in ("before", "tags", "aliases", "hide") and isinstance(value, str):
            value = re.split(r"\s*,\s*", value)
        is_right, wanted = FIELDS.get(name, (lambda _: True, ""))
        meant = difflib.get_close_matches(name.lower(), ["draft", "freeze"], 1, 0.8)
        if meant and name not in FIELDS and value is True:  # Passing it over would publish, or run for hours.
            front.wrong[name] = line, f"unknown field {name!r}; did you mean {meant[0]!r}?"
        elif isinstance(value, str) and CONTROL.search(value):
            front.wrong[name] = (
                line,
                f"{name} has a control character; put text with a backslash in 'single quotes'",
            )
        elif value is not None and not is_right(value):
            front.wrong[name] = line, f"{name} must be {wanted}, not {value!r}"
        elif value is not None:
            front.fields[name] = value
