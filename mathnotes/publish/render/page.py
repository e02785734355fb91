"""A page as it was drawn, with what the last step needs to know of it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mathnotes.problem import Problem
from mathnotes.publish.jobs.job import Job
from mathnotes.publish.render.luck import Mark

GLOSSARY = "glossary.md"


class Link(NamedTuple):
    """What is `written` at `line` leads to the address `target` in the site, and to an `anchor` there.

    `href` is the address as it stands in the page's HTML.
    """

    line: int
    written: str
    target: str
    anchor: str = ""
    href: str = ""


class Heading(NamedTuple):
    level: int
    anchor: str
    text: str


class Entry(NamedTuple):
    """A line of a bibliography, which sorts by `order`."""

    order: tuple[str, ...]
    anchor: str
    html: str


class GlossaryRow(NamedTuple):
    """The first `link` in a term's own cell, and the text of each of the row's `cells`."""

    link: Link | None
    cells: list[str]


@dataclass
class Section:
    """What search knows of the text under one heading."""

    anchor: str
    title: str
    paragraphs: list[str] = field(default_factory=list)


@dataclass
class Page:
    """`top` runs to the end of the title, and `body` from there. `anchors` gives each one's section."""

    top: str = ""
    body: str = ""
    headings: list[Heading] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    anchors: dict[str, str] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    rows: list[GlossaryRow] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # by address, for the site to write
    problems: list[Problem] = field(default_factory=list)
    remarks: list[Problem] = field(default_factory=list)  # which fail no build
    jobs: dict[str, Job] = field(default_factory=dict)  # whose results it uses, by name
    awaited: set[str] = field(default_factory=set)  # the names of those that are pending
    quoted: set[tuple[str, ...]] = field(default_factory=set)  # the paths of the values that it uses
    marks: list[Mark] = field(default_factory=list)  # of its claims that hold
    entries: list[Entry] = field(default_factory=list)  # of the works that it cites
    sources: str = ""  # the part of `body` that lists them

    @property
    def sources_anchor(self) -> str | None:
        """The anchor of the heading in `sources`, if it has one."""
        for heading in self.headings:
            if f'id="{heading.anchor}"' in self.sources:
                return heading.anchor
        return None

    def add_anchor(self, anchor: str) -> None:
        """Note an anchor in the section that is being drawn."""
        self.anchors[anchor] = self.sections[-1].anchor

    def add_search_text(self, paragraph: str) -> None:
        """Let search find this text in the section that is being drawn."""
        self.sections[-1].paragraphs.append(paragraph)
