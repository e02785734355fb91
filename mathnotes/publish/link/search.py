"""The search index. It has the form that Material's box fetches, and `search.js` of the theme searches it."""

import json
import re
from collections.abc import Iterable, Mapping
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import quote

from mathnotes.publish.korean.particles import PARTICLES
from mathnotes.publish.link.targets import PageFinder
from mathnotes.publish.render.page import GLOSSARY, Page, Section
from mathnotes.publish.render.world import World

INDEX = "search/search_index.json"
NOTE_BOOST = 3.0
CONFIG = {"lang": ["en"], "separator": r"[\s\-]+", "particles": PARTICLES}
NOT_TEXT = re.compile(
    r"""
    <(script|style)\b .*? </\1>
    | <a\ class="headerlink" .*? </a>  # the ¶ beside a heading
    """,
    re.DOTALL | re.VERBOSE,
)
SECTION_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
PARAGRAPH_TAGS = ("p", "li", "td", "th", "div", "pre")

Term = list[str]
"""The names in a row of the glossary, from each cell but the last."""


class Searched(NamedTuple):
    """A page. Its `meta` is its front matter, and `terms` has the glossary's terms by the section that defines them."""

    url: str
    sections: list[Section]
    meta: Mapping[str, object]
    terms: Mapping[str, list[Term]] = {}
    is_note: bool = False
    language: str = ""


def index(pages: Iterable[Searched]) -> bytes:
    """The content of the file INDEX."""
    docs: list[dict[str, object]] = []
    for page in pages:
        docs += _entries(page)
    return json.dumps({"config": CONFIG, "docs": docs}, ensure_ascii=False, separators=(",", ":")).encode()


def own_pages(world: World, pages: Mapping[str, Page]) -> dict[str, Searched]:
    """What is searched of each page in docs/, by its uri."""
    terms = _terms(world, pages)
    searched = {}
    for uri, page in pages.items():
        document = world.documents[uri]
        searched[uri] = Searched(
            url=document.source.url,
            sections=page.sections,
            meta=document.meta,
            terms=terms.get(uri, {}),
            is_note=document.source.kind == "notes",
            language=document.language,
        )
    return searched


def _terms(world: World, pages: Mapping[str, Page]) -> dict[str, dict[str, list[Term]]]:
    """The glossary's terms, by the page and then the section that their row links to."""
    if GLOSSARY not in pages:
        return {}
    finder = PageFinder(world)
    terms: dict[str, dict[str, list[Term]]] = {}
    for link, cells in pages[GLOSSARY].rows:
        if link is None:
            continue
        uri = finder.target_of(link)
        if uri is None:
            continue
        section = pages[uri].anchors.get(link.anchor, "")
        by_section = terms.setdefault(uri, {})
        by_section.setdefault(section, []).append(_names_in(cells[:-1]))
    return terms


def _names_in(cells: Iterable[str]) -> Term:
    names = []
    for cell in cells:
        names += [name.strip() for name in cell.split(",") if name.strip()]
    return names


def _entries(page: Searched) -> list[dict[str, object]]:
    """An entry for each section. Under `search:`, the front matter may exclude the page or boost it."""
    settings = page.meta.get("search")
    if not isinstance(settings, dict):
        settings = {}
    if settings.get("exclude"):
        return []
    usual_boost = NOTE_BOOST if page.is_note else 1.0
    boost = settings.get("boost", usual_boost)
    return [_entry(page, section, boost) for section in page.sections]


def _entry(page: Searched, section: Section, boost: object) -> dict[str, object]:
    location = quote(page.url)
    if section.anchor:
        location += f"#{section.anchor}"
    entry = {
        "location": location,
        "title": section.title,
        "text": "\n".join(section.paragraphs),
        "boost": boost,
    }
    if section.anchor in page.terms:
        entry["terms"] = page.terms[section.anchor]
    if page.language not in ("", "ko"):
        entry["foreign"] = True
    if not section.anchor:  # The top section stands for the page as a whole.
        for name in "tags", "aliases":
            listed = page.meta.get(name)
            if isinstance(listed, list):
                entry[name] = [str(each) for each in listed]
    return entry


def sections_of(html: str, title: str) -> list[Section]:
    """The sections of a page that MkDocs or another plugin has drawn."""
    reader = _SectionReader(title)
    reader.feed(NOT_TEXT.sub("", html))
    for section in reader.sections:
        texts = (" ".join(paragraph.split()) for paragraph in section.paragraphs)
        section.paragraphs = [text for text in texts if text]
    return reader.sections


class _SectionReader(HTMLParser):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.sections = [Section("", title, [""])]
        self._heading = ""  # the tag of the one that is open

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        anchor = dict(attrs).get("id")
        if tag in SECTION_HEADINGS and anchor:
            self.sections.append(Section(anchor, "", [""]))
            self._heading = tag
        elif tag in PARAGRAPH_TAGS:
            self.sections[-1].paragraphs.append("")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._heading:
            self._heading = ""

    def handle_data(self, data: str) -> None:
        if self._heading:
            self.sections[-1].title += data
        else:
            self.sections[-1].paragraphs[-1] += data
