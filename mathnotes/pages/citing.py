"""Draws a citation, and the list of what a page cites."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes.korean.breaks import Piece
from mathnotes.pages.citations import Cited, Reference
from mathnotes.pages.page import Entry
from mathnotes.report.problem import Mistake

TITLE = "출처"
ANCHOR = "sources"
NO_BIBLIOGRAPHY = (
    "this page has no bibliography; add `bibliography: refs.bib` to its front matter, "
    "or write \\@ if this is no citation"
)


class Place(NamedTuple):
    """The list goes before the token at `end`. Its heading is the tokens from `start`, if it has any."""

    start: int
    end: int
    needs_heading: bool


def citation(token: Token, answers: Mapping[str, Cited | str] | None) -> Piece:
    """`answers` is None on a page without a bibliography."""
    if answers is None:
        if token.info != "narrative":
            raise Mistake(NO_BIBLIOGRAPHY)
        return Piece("text", "", token.markup)
    cited = answers[token.content]
    if isinstance(cited, str):
        raise Mistake(cited)
    text = _words(cited.reference, token)
    if token.meta.get("unlinked"):
        return Piece("text", "", text + cited.rest)
    link = Markup('<a class="citation" href="#{}">{}</a>').format(quote(cited.reference.anchor), text)
    return Piece("other", link + cited.rest, text + cited.rest)


def _words(reference: Reference, token: Token) -> str:
    if token.info == "year":
        return reference.year
    if token.info == "bracketed":
        return f"{reference.work.who}, {reference.year}"
    if token.meta["place"]:
        return f"{reference.work.who}({reference.year}, {token.meta['place']})"
    return f"{reference.work.who}({reference.year})"


def references(answers: Mapping[str, Cited | str] | None) -> list[Reference]:
    cited = [each for each in (answers or {}).values() if isinstance(each, Cited)]
    return list(dict.fromkeys(each.reference for each in cited))


def listing(entries: Iterable[Entry]) -> Markup:
    item = Markup('<li id="{}">{}</li>')
    items = Markup("").join(item.format(entry.anchor, entry.html) for entry in sorted(entries))
    return Markup('<ul class="references">{}</ul>').format(items)


def place(tokens: Sequence[Token]) -> Place:
    """At the end of the author's own section 출처, or else of the page. Footnotes stay last."""
    last = next((at for at, token in enumerate(tokens) if token.type == "footnote_block_open"), len(tokens))
    headings = [
        at for at, token in enumerate(tokens[:last]) if token.type == "heading_open" and not token.level
    ]
    for start, end in itertools.pairwise([*headings, last]):
        if tokens[start + 1].content == TITLE:
            is_empty = tokens[end - 1].type == "heading_close"
            return Place(start if is_empty else end, end, needs_heading=False)
    return Place(last, last, needs_heading=True)
