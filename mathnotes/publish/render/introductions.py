"""How each page is shown on others: its title, its summary and its card. These may hold values too."""

import dataclasses
import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from markdown_it.token import Token

from mathnotes.problem import Mistake, Problem, unknown
from mathnotes.publish.korean.breaks import Piece, as_html, as_plain
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.order import in_order, is_section
from mathnotes.publish.render.asking import Asking
from mathnotes.publish.render.directives import item_name
from mathnotes.publish.render.prose import Prose
from mathnotes.publish.render.world import Card, CardPicture, World, short
from mathnotes.report import Report, export


class Introduced(NamedTuple):
    world: World
    problems: list[Problem]


def introduce(world: World) -> Introduced:
    """A World like this one that has the titles, the summaries and the cards."""
    titles = {}
    for uri, document in world.documents.items():
        title = as_plain(_pieces(document.title, document, world)).strip()
        titles[uri] = title or posixpath.basename(document.source.slug)
    world = dataclasses.replace(world, titles=titles)

    summaries = {uri: _pieces(each.summary, each, world) for uri, each in world.documents.items()}
    cards: list[Card | str] = []
    problems = []
    last_folder = ""
    for note in in_order(world.documents, "notes/"):
        uri = note.source.uri
        folder = posixpath.dirname(note.source.slug)
        if folder != last_folder:
            cards.append(section_title(f"notes/{folder}", world))
            last_folder = folder
        if is_section(note):
            continue
        picture = None
        try:
            picture = _picture(note, world)
        except Mistake as mistake:
            problems.append(note.field_problem("picture", str(mistake)))
        cards.append(Card(uri, note.source.url, titles[uri], as_html(summaries[uri]), picture))

    plain = {uri: as_plain(pieces).strip() for uri, pieces in summaries.items()}
    return Introduced(dataclasses.replace(world, summaries=plain, cards=tuple(cards)), problems)


def section_title(folder: str, world: World) -> str:
    return short(world.titles.get(f"{folder}/index.md", posixpath.basename(folder)))


def _pieces(field: Sequence[Token], document: Document, world: World) -> list[Piece]:
    """What of a title or a summary can stand on another page."""
    kept = []
    for token in field:
        if token.type == "cited":
            kept.append(token.copy(meta={**token.meta, "unlinked": True}))
        elif token.type not in ("claim", "link_open", "link_close", "image"):
            kept.append(token)
    return Prose(document, Asking(world)).pieces(kept)


def _picture(note: Document, world: World) -> CardPicture | None:
    report = world.own_report(note.source.uri)
    if report is None:
        return None
    name = _figure_name(note, report)
    if not name:
        return None
    folder = f"results/{world.own(note.source.uri)}"
    figure = report.figures[name]
    drawn = figure.frames[figure.start]
    return CardPicture(f"{folder}/{name}.svg", f"{folder}/{export.png_file(name)}", figure.alt, drawn)


def _figure_name(note: Document, report: Report) -> str:
    """The one that the front matter gives, or else the first of the experiment's that the note shows."""
    if "picture" in note.meta:
        name = str(note.meta["picture"])
        if name not in report.figures:
            raise unknown("figure", name, report.figures)
        return name
    placed = [token for token in note.tokens if token.type == "directive_block" and token.info == "figure"]
    shown = {item_name(token.content, report.figures) for token in placed}
    return next((name for name in report.figures if name in shown), "")
