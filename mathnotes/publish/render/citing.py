"""Draws a citation, and the list of what a page cites."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes.problem import Mistake
from mathnotes.publish.korean.breaks import Piece
from mathnotes.publish.read.citations import Cited, Reference
from mathnotes.publish.render.page import Entry

TITLE = "출처"
TITLES = (TITLE, "참고문헌", "참고 문헌", "References")  # that an author may give the section
ANCHOR = "sources"
NO_BIBLIOGRAPHY = (
    "this page has no bibliography; add `bibliography: refs.bib` to its front matter, "
    "or write \\@ if this is no citation"
)


class Spot(NamedTuple):
    """The tokens round the list. `heading` is the author's own if it has nothing under it, and None if there is none."""

    before: Sequence[Token]
    heading: Sequence[Token] | None
    after: Sequence[Token]


def citation(token: Token, answers: Mapping[str, Cited | str] | None, draw: Callable[[str], Markup]) -> Piece:
    """`answers` is None on a page without a bibliography. `draw` makes HTML of a title that names a work."""
    cited = NO_BIBLIOGRAPHY if answers is None else answers[token.content]
    if isinstance(cited, str):
        may_be_text = token.info == "narrative" and (answers is None or token.meta["follows_word"])
        if may_be_text:
            return Piece("text", "", token.markup)
        raise Mistake(cited)
    text = _words(cited.reference, token)
    if token.meta.get("unlinked"):
        return Piece("text", "", text + cited.rest)
    link = Markup('<a class="citation" href="#{}">{}</a>').format(quote(cited.reference.anchor), draw(text))
    return Piece("other", link + cited.rest, text + cited.rest)


def _words(reference: Reference, token: Token) -> str:
    if token.info == "year":
        return reference.year
    if token.info == "bracketed":
        return f"{reference.work.who}, {reference.year}"
    if token.meta["locator"]:
        return f"{reference.work.who}({reference.year}, {token.meta['locator']})"
    return f"{reference.work.who}({reference.year})"


def references(answers: Mapping[str, Cited | str] | None) -> list[Reference]:
    cited = [each for each in (answers or {}).values() if isinstance(each, Cited)]
    return list(dict.fromkeys(each.reference for each in cited))


def listing(entries: Iterable[Entry]) -> Markup:
    item = Markup('<li id="{}">{}</li>')
    items = Markup("").join(item.format(entry.anchor, entry.html) for entry in sorted(entries))
    return Markup('<ul class="references">{}</ul>').format(items)


def spot(tokens: Sequence[Token]) -> Spot:
    """At the end of the author's own section 출처, or else of the page. Footnotes stay last."""
    last = next((at for at, token in enumerate(tokens) if token.type == "footnote_block_open"), len(tokens))
    headings = [
        at for at, token in enumerate(tokens[:last]) if token.type == "heading_open" and not token.level
    ]
    for start, end in itertools.pairwise([*headings, last]):
        if tokens[start + 1].content not in TITLES:
            continue
        if tokens[end - 1].type == "heading_close":
            return Spot(tokens[:start], tokens[start:end], tokens[end:])
        return Spot(tokens[:end], [], tokens[end:])
    return Spot(tokens[:last], None, tokens[last:])
