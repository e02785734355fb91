"""How each page is shown on others: its title, its summary and its card. These may hold values too."""

import contextlib
import dataclasses
import posixpath
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from mathnotes.problem import Mistake, Problem
from mathnotes.publish.korean.breaks import Piece, as_html, as_plain
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.order import in_order, is_section
from mathnotes.publish.render.asking import Asking
from mathnotes.publish.render.prose import Prose
from mathnotes.publish.render.world import Card, CardPicture, World, short
from mathnotes.report import Report, choosing, export


class Introduced(NamedTuple):
    world: World
    problems: list[Problem]


def introduce(world: World) -> Introduced:
    """A World like this one that has the titles, the summaries and the cards."""
    world = dataclasses.replace(world, titles=_titles(world))  # A summary may use the titles.
    summaries = {uri: _pieces(document.summary, document, world) for uri, document in world.documents.items()}
    cards, problems = _cards(world, summaries)
    plain_summaries = {uri: as_plain(pieces).strip() for uri, pieces in summaries.items()}
    world = dataclasses.replace(world, summaries=plain_summaries, cards=tuple(cards))
    return Introduced(world, problems)


def _titles(world: World) -> dict[str, str]:
    """A page without a title goes by the name of its file."""
    titles = {}
    for uri, document in world.documents.items():
        title = as_plain(_pieces(document.title, document, world)).strip()
        titles[uri] = title or posixpath.basename(document.source.slug)
    return titles


def _cards(world: World, summaries: Mapping[str, list[Piece]]) -> tuple[list[Card | str], list[Problem]]:
    """A Card for each note in reading order, with a section's title wherever the folder changes."""
    cards: list[Card | str] = []
    problems = []
    last_folder = ""
    for note in in_order(world.documents, "notes/"):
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
        uri = note.source.uri
        cards.append(Card(uri, note.source.url, world.titles[uri], as_html(summaries[uri]), picture))
    return cards, problems


def section_title(folder: str, world: World) -> str:
    """The title of the folder's index page, or else the folder's name."""
    title = world.titles.get(f"{folder}/index.md", posixpath.basename(folder))
    return short(title)


def _pieces(field: Sequence[Token], document: Document, world: World) -> list[Piece]:
    """Draw a title or a summary for another page, which leaves out its claims, links and images."""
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
    chosen = _figure(note, report)
    if not chosen:
        return None
    name, figure, _ = chosen
    folder = f"results/{world.own(note.source.uri)}"
    drawn = figure.frames[figure.start]
    return CardPicture(f"{folder}/{name}.svg", f"{folder}/{export.png_file(name)}", figure.alt, drawn)


def _figure(note: Document, report: Report) -> choosing.Chosen | None:
    """The figure that the front matter names, or else the experiment's first that the note shows, if any."""
    if "picture" in note.meta:
        return choosing.figure(report.figures, str(note.meta["picture"]))
    shown = []
    for token in note.tokens:
        if token.type == "directive_block" and token.info == "figure":
            with contextlib.suppress(Mistake):  # It is another note's, or is reported at its own line.
                shown.append(choosing.figure(report.figures, token.content))
    return min(shown, key=lambda chosen: chosen.place, default=None)
