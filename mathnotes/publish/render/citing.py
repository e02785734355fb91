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
    """Where the list of sources goes: between the tokens `before` and `after`.

    `heading` is None if the page needs a heading made for the list. It is the author's own heading if that has
    nothing under it, and is empty if the list continues a section that the author began.
    """

    before: Sequence[Token]
    heading: Sequence[Token] | None
    after: Sequence[Token]


def citation(token: Token, answers: Mapping[str, Cited | str] | None, draw: Callable[[str], Markup]) -> Piece:
    """`answers` has what each key means, or what is wrong with it, and is None on a page without a bibliography.

    `draw` makes HTML of the words that name a work, which may be a title with a formula in it.
    """
    cited = NO_BIBLIOGRAPHY if answers is None else answers[token.content]
    if isinstance(cited, str):
        # An @ with a word after it may also be a user name, or part of an email address.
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
    """Each work that a page cites, once."""
    if answers is None:
        return []
    cited = [answer.reference for answer in answers.values() if isinstance(answer, Cited)]
    return list(dict.fromkeys(cited))


def listing(entries: Iterable[Entry]) -> Markup:
    item = Markup('<li id="{}">{}</li>')
    items = Markup("").join(item.format(entry.anchor, entry.html) for entry in sorted(entries))
    return Markup('<ul class="references">{}</ul>').format(items)


def spot(tokens: Sequence[Token]) -> Spot:
    """The list goes at the end of the author's own section 출처, or else of the page. Footnotes stay last."""
    text_end = _start_of_footnotes(tokens)
    section_starts = []
    for index, token in enumerate(tokens[:text_end]):
        if token.type == "heading_open" and token.level == 0:
            section_starts.append(index)

    for start, end in itertools.pairwise([*section_starts, text_end]):
        title = tokens[start + 1].content
        if title not in TITLES:
            continue
        is_empty = tokens[end - 1].type == "heading_close"
        if is_empty:
            return Spot(before=tokens[:start], heading=tokens[start:end], after=tokens[end:])
        return Spot(before=tokens[:end], heading=[], after=tokens[end:])
    return Spot(before=tokens[:text_end], heading=None, after=tokens[text_end:])


def _start_of_footnotes(tokens: Sequence[Token]) -> int:
    """The number of tokens, if the page has no footnotes."""
    for index, token in enumerate(tokens):
        if token.type == "footnote_block_open":
            return index
    return len(tokens)
