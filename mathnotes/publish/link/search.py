"""The search index. It has the form that Material's box fetches, and `search.js` of the theme searches it."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import quote

from mathnotes.publish.korean.particles import PARTICLES
from mathnotes.publish.read.source import address_key
from mathnotes.publish.render.page import GLOSSARY, Page, Section
from mathnotes.publish.render.world import World

INDEX = "search/search_index.json"
NOTE_BOOST = 3.0
CONFIG = {"lang": ["en"], "separator": r"[\s\-]+", "particles": PARTICLES}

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
    docs = [entry for page in pages for entry in _entries(page)]
    return json.dumps({"config": CONFIG, "docs": docs}, ensure_ascii=False, separators=(",", ":")).encode()


def own_pages(world: World, pages: Mapping[str, Page]) -> dict[str, Searched]:
    """By uri."""
    terms = _terms(world, pages)
    searched = {}
    for uri, page in pages.items():
        document = world.documents[uri]
        source = document.source
        is_note = source.kind == "notes"
        searched[uri] = Searched(
            source.url, page.sections, document.meta, terms.get(uri, {}), is_note, document.language
        )
    return searched


def _terms(world: World, pages: Mapping[str, Page]) -> dict[str, dict[str, list[Term]]]:
    """By page and section."""
    by_address = {address_key(document.source.url): uri for uri, document in world.documents.items()}
    terms: dict[str, dict[str, list[Term]]] = {}
    for link, cells in pages.get(GLOSSARY, Page()).rows:
        uri = by_address.get(address_key(link.target)) if link else None
        if link and uri:
            section = pages[uri].anchors.get(link.anchor, "")
            names = [name.strip() for cell in cells[:-1] for name in cell.split(",") if name.strip()]
            terms.setdefault(uri, {}).setdefault(section, []).append(names)
    return terms


def _entries(page: Searched) -> Iterator[dict[str, object]]:
    asked = page.meta.get("search")
    asked = asked if isinstance(asked, dict) else {}
    if asked.get("exclude"):
        return
    for section in page.sections:
        entry: dict[str, object] = {
            "location": quote(page.url) + (f"#{section.anchor}" if section.anchor else ""),
            "title": section.title,
            "text": "\n".join(section.paragraphs),
            "boost": asked.get("boost", NOTE_BOOST if page.is_note else 1.0),
        }
        if section.anchor in page.terms:
            entry["terms"] = page.terms[section.anchor]
        if page.language not in ("", "ko"):
            entry["foreign"] = True
        for name in "tags", "aliases":
            listed = page.meta.get(name)
            if isinstance(listed, list) and not section.anchor:
                entry[name] = list(map(str, listed))
        yield entry


def sections_of(html: str, title: str) -> list[Section]:
    """Of a page that something else has drawn."""
    reader = _Reader(title)
    reader.feed(re.sub(r'<(script|style)\b.*?</\1>|<a class="headerlink".*?</a>', "", html, flags=re.DOTALL))
    for section in reader.sections:
        texts = (" ".join(paragraph.split()) for paragraph in section.paragraphs)
        section.paragraphs = [text for text in texts if text]
    return reader.sections


class _Reader(HTMLParser):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.sections = [Section("", title, [""])]
        self._heading = ""  # the tag of the one that is open

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        anchor = dict(attrs).get("id")
        if re.fullmatch("h[2-6]", tag) and anchor:
            self.sections.append(Section(anchor, "", [""]))
            self._heading = tag
        elif tag in ("p", "li", "td", "th", "div", "pre"):
            self.sections[-1].paragraphs.append("")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._heading:
            self._heading = ""

    def handle_data(self, data: str) -> None:
        if self._heading:
            self.sections[-1].title += data
        else:
            self.sections[-1].paragraphs[-1] += data
