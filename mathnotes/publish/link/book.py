"""Binds the notes, as they were drawn, into the one page of the book."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from mathnotes.publish.link import linking
from mathnotes.publish.link.chapters import Binding, BoundNote, anchor_in_book, chapter_anchor, rebind
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.order import in_order, is_section
from mathnotes.publish.render import blocks, citing
from mathnotes.publish.render.page import Entry, Heading, Page
from mathnotes.publish.render.world import Settings, World, short

CONTENTS = "contents"
BARE_COVER = "@page :first{@bottom-right{content:none}}"
HOW_TO_PRINT = "모든 노트를 차례대로 묶었다. 브라우저에서 인쇄하면 A4 책이 된다."


class Chapter(NamedTuple):
    """`number` counts every chapter. `label` is what the reader sees, and is empty for the index of a folder."""

    note: Document
    page: Page
    title: str
    number: int
    label: str

    @property
    def heading(self) -> str:
        return f"{self.label} {self.title}".strip()


def bind(book: Document, world: World, pages: Mapping[str, Page]) -> Page:
    chapters = _chapters(world, pages)
    entries = {entry.anchor: entry for chapter in chapters for entry in chapter.page.entries}
    bound_notes = tuple(
        BoundNote(each.note.source.url, each.number, each.label, each.page.sources_anchor)
        for each in chapters
    )
    binding = Binding(book.source.url, bound_notes, frozenset(entries))
    bound = Page(top=_cover(world.settings), headings=[Heading(2, CONTENTS, "차례")])
    parts = [_contents(chapters, bool(entries))]
    footers = [BARE_COVER]
    for chapter in chapters:
        parts.append(_chapter(chapter, binding, world))
        bound.headings.append(Heading(2, chapter_anchor(chapter.number), chapter.heading))
        bound.files |= chapter.page.files
        bound.jobs |= chapter.page.jobs
        footers.append(_footer(chapter))
    parts.insert(0, f"<style>{''.join(footers)}</style>")
    if entries:
        parts.append(_bibliography(list(entries.values())))
        bound.headings.append(Heading(2, citing.ANCHOR, citing.TITLE))
    bound.body = "".join(parts)
    bound.anchors = {heading.anchor: "" for heading in bound.headings}
    return bound


def _chapters(world: World, pages: Mapping[str, Page]) -> list[Chapter]:
    chapters: list[Chapter] = []
    count = 0
    for note in in_order(world.documents, "notes/"):
        if note.is_draft:
            continue
        label = ""
        if not is_section(note):
            count += 1
            label = f"{count}장"
        uri = note.source.uri
        chapters.append(Chapter(note, pages[uri], world.title(uri), len(chapters) + 1, label))
    return chapters


def _cover(settings: Settings) -> str:
    lines = [settings.description, settings.author, settings.site_url]
    return str(
        Markup('<header class="cover"><h1>{}</h1>{}<p class="how">{}</p></header>').format(
            settings.title,
            blocks.join(Markup("<p>{}</p>").format(line) for line in lines if line),
            HOW_TO_PRINT,
        )
    )


def _contents(chapters: Sequence[Chapter], has_sources: bool) -> str:
    item = Markup('<li><a href="#{}">{}</a>{}</li>')
    items = []
    for chapter in chapters:
        parts = []
        for heading in chapter.page.headings:
            if heading.level == 2 and heading.anchor != chapter.page.sources_anchor:
                parts.append(
                    item.format(quote(anchor_in_book(heading.anchor, chapter.number)), heading.text, "")
                )
        inner = Markup("<ul>{}</ul>").format(blocks.join(parts))
        items.append(item.format(chapter_anchor(chapter.number), chapter.heading, inner))
    if has_sources:
        items.append(item.format(citing.ANCHOR, citing.TITLE, ""))
    whole = Markup(
        '<nav class="book-contents" aria-labelledby="{0}"><h1 id="{0}">차례</h1><ol>{1}</ol></nav>'
    )
    return str(whole.format(CONTENTS, blocks.join(items)))


def _chapter(chapter: Chapter, binding: Binding, world: World) -> str:
    note, page = chapter.note, chapter.page
    top = page.top
    if not top and "<h1" not in page.body:
        top = str(Markup("<h1>{}</h1>").format(chapter.title))
    facts = blocks.facts(linking.frozen_facts(world, note, page))
    html = rebind(f"{top}{facts}{page.body.replace(page.sources, '')}", note.source.url, binding)
    attributes = {"class": "chapter", "id": chapter_anchor(chapter.number)}
    if "lang" in note.meta:
        attributes["lang"] = note.meta["lang"]
    return f'{blocks.tag("section", attributes)}<p class="chapter-number">{chapter.label}</p>{html}</section>'


def _footer(chapter: Chapter) -> str:
    """CSS that names the chapter at the foot of each of its printed pages."""
    name = chapter_anchor(chapter.number)
    text = "".join(f"\\{ord(character):06x}" for character in short(chapter.heading))  # so that it stays text
    return f'#{name}{{page:{name}}}@page {name}{{@bottom-left{{content:"{text}"}}}}'


def _bibliography(entries: Sequence[Entry]) -> str:
    return f'<section class="chapter" id="{citing.ANCHOR}"><h1>{citing.TITLE}</h1>{citing.listing(entries)}</section>'
