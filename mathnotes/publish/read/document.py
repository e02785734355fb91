"""A page as it was read: tokens, and all that can be known of it without a result or another page."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markdown_it.token import Token

from mathnotes.problem import Problem
from mathnotes.publish import theme
from mathnotes.publish.read.source import FrontMatter, Source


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


@dataclass(eq=False)
class Document:
    """`text` is the Markdown that was parsed. For a notebook, `places` maps its lines to the file's lines and cells."""

    source: Source
    front: FrontMatter
    text: str = ""
    tokens: list[Token] = field(default_factory=list)
    title: list[Token] = field(default_factory=list)
    summary: list[Token] = field(default_factory=list)
    labels: dict[str, Label] = field(default_factory=dict)
    anchors: dict[str, str] = field(default_factory=dict)  # of its headings, by the slug of their text
    cells: list[Cell] = field(default_factory=list)
    places: list[tuple[int, str]] = field(default_factory=list)
    macros: dict[str, Any] = field(default_factory=dict)
    cited: list[str] = field(default_factory=list)  # the keys after its @ signs, as typed
    problems: list[Problem] = field(default_factory=list)

    @property
    def meta(self) -> dict[str, Any]:
        return self.front.fields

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
        """Empty where it is the site's own."""
        usual = "en" if self.source.kind == "manual" else ""
        return str(self.meta.get("lang") or usual)

    def place(self, line: int) -> tuple[int, str]:
        return self.places[min(line, len(self.places)) - 1] if self.places else (line, "")

    def problem(self, line: int, message: str) -> Problem:
        line, cell = self.place(line)
        return Problem(self.source.file, line, cell + message)

    def field_problem(self, name: str, message: str) -> Problem:
        return Problem(self.source.file, self.front.lines.get(name, 1), message)
