"""The entries of Material's search index, from a page's sections and from the glossary."""

import html
import re
from collections.abc import Iterable, Iterator

from mathnotes.korean.search import hidden_words
from mathnotes.pages.page import Link, Section

FIELDS = {"title_parts": {"boost": 200}, "text_parts": {"boost": 0.5}, "terms": {"boost": 1e6}}
BOOSTS = {"notes": 3.0, "manual": 0.2}


def entries(sections: Iterable[Section]) -> list[dict[str, str]]:
    """`location` is just the anchor."""
    return [
        {
            "location": section.anchor,
            "title": html.escape(section.title, quote=False),
            "text": "".join(f"<p>{html.escape(text, quote=False)}</p>" for text in section.paragraphs),
            "title_parts": hidden_words(section.title),
            "text_parts": hidden_words("\n".join(section.paragraphs)),
        }
        for section in sections
    ]


def terms(rows: Iterable[tuple[Link | None, list[str]]]) -> Iterator[tuple[Link, str]]:
    """Where each term of the glossary is defined, and its names: every cell but the last, also without spaces."""
    for link, cells in rows:
        names = [name.strip() for cell in cells[:-1] for name in cell.split(",")]
        if link:
            yield link, " ".join(dict.fromkeys([*names, *(re.sub(r"[\s–-]", "", name) for name in names)]))
