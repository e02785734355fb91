"""The entries of Material's search index, from a page's sections and from the glossary."""

import html
from collections.abc import Iterable, Iterator

from mathnotes.korean.search import hidden_words, words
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
    """Where each term of the glossary is defined, and the words that lead there, from every cell but the last."""
    named = [
        (link, [found for name in ",".join(cells[:-1]).split(",") if (found := words(name))])
        for link, cells in rows
        if link
    ]
    wholes = {"".join(name) for _, names in named for name in names}
    for link, names in named:
        own = {"".join(name) for name in names}
        # 밴딧 leads to 밴딧, and not to 경사 밴딧.
        parts = {word for name in names for word in name} - wholes
        # A query is a prefix, and a rare word outweighs a common one: UCB needs a word of its own to beat UCB1.
        rare = {f"{name}ㅡ" for name in own if any(other.startswith(name) for other in wholes - own)}
        yield link, " ".join(sorted(own | parts | rare))
