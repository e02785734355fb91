"""A page as it was read: tokens, and all that can be known of it without a result or another page."""

import unicodedata
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markdown_it.token import Token

from mathnotes.problem import Problem
from mathnotes.publish import theme
from mathnotes.publish.read.front_matter import FrontMatter
from mathnotes.publish.read.source import Source
from mathnotes.publish.tex.macros import Macros


class Label(NamedTuple):
    """What a reference shows: a `word` such as 그림, and a `number`."""

    word: str
    number: str


class Cell(NamedTuple):
    """A code cell of a lab, whose fence is at `line`."""

    code: str
    line: int
    tags: tuple[str, ...]
    alt: str


class Place(NamedTuple):
    """A `line` of a file. In an .ipynb file, messages about it have a `prefix` such as "cell 3: "."""

    line: int
    prefix: str = ""


@dataclass(eq=False)
class Document:
    """`text` is the Markdown that was parsed. For a notebook, `places` has the origin of each of its lines."""

    source: Source
    front: FrontMatter
    text: str = ""
    tokens: list[Token] = field(default_factory=list)
    title: list[Token] = field(default_factory=list)
    summary: list[Token] = field(default_factory=list)
    labels: dict[str, Label] = field(default_factory=dict)
    anchors: dict[str, str] = field(default_factory=dict)  # of its headings, by the slug of their text
    cells: list[Cell] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    macros: Macros = field(default_factory=dict)
    cited: list[str] = field(default_factory=list)  # the keys after its @ signs, as typed
    problems: list[Problem] = field(default_factory=list)

    @property
    def meta(self) -> dict[str, Any]:
        """The fields of the front matter, which can hold whatever YAML can."""
        return self.front.fields

    @property
    def short_names(self) -> dict[str, str]:
        """The expression of each name under `values`. A name is spelled as Python's parser will spell it."""
        given = self.meta.get("values", {})
        return {unicodedata.normalize("NFKC", name): str(expression) for name, expression in given.items()}

    @property
    def is_draft(self) -> bool:
        return self.source.draft or self.meta.get("draft", self.source.in_draft_folder)

    @property
    def is_foreign(self) -> bool:
        """Whether MkDocs renders it."""
        return self.meta.get("parser") == "mkdocs"

    @property
    def is_book(self) -> bool:
        return self.source.path == theme.BOOK

    @property
    def language(self) -> str:
        """The page's language, or "" if it is the site's own."""
        if self.meta.get("lang"):
            return str(self.meta["lang"])
        if self.source.kind == "manual":
            return "en"
        return ""

    def place(self, line: int) -> Place:
        """Where in the file a line of `text` came from. Both are counted from 1."""
        if not self.places:
            return Place(line)
        line = min(line, len(self.places))
        return self.places[line - 1]

    def problem(self, line: int, message: str) -> Problem:
        """A Problem at a line of `text`."""
        place = self.place(line)
        return Problem(self.source.file, place.line, place.prefix + message)

    def field_line(self, name: str) -> int:
        """The line of a field of the front matter, or 1 if there is no such field."""
        return self.front.lines.get(name, 1)

    def field_problem(self, name: str, message: str) -> Problem:
        return Problem(self.source.file, self.field_line(name), message)
