"""Binds the notes, as they were drawn, into the one page of the book."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from mathnotes.publish.link.chapters import Binding, BoundNote, anchor_in_book, chapter_anchor, rebind
from mathnotes.publish.link.facts import frozen_facts
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.order import in_order, is_section
from mathnotes.publish.render import blocks, citing
from mathnotes.publish.render.page import Entry, Heading, Page
from mathnotes.publish.render.world import Settings, World, short

CONTENTS = "contents"
BARE_COVER = "@page :first{@bottom-right{content:none}}"
HOW_TO_PRINT = "모든 노트를 차례대로 묶었다. 브라우저에서 인쇄하면 A4 책이 된다."
COVER = Markup('<header class="cover"><h1>{title}</h1>{lines}<p class="how">{how}</p></header>')
CONTENTS_LIST = Markup(
    '<nav class="book-contents" aria-labelledby="{id}"><h1 id="{id}">차례</h1><ol>{items}</ol></nav>'
)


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
    """The book: a cover, the contents, a chapter for each note, and one bibliography for them all."""
    chapters = _chapters(world, pages)
    entries = _cited_works(chapters)
    binding = _binding(book, chapters, entries)

    bound = Page(top=_cover(world.settings), headings=[Heading(2, CONTENTS, "차례")])
    parts = [_print_style(chapters), _contents(chapters, has_sources=bool(entries))]
    for chapter in chapters:
        parts.append(_chapter(chapter, binding, world))
        bound.headings.append(Heading(2, chapter_anchor(chapter.number), chapter.heading))
        bound.files |= chapter.page.files
        bound.jobs |= chapter.page.jobs
    if entries:
        parts.append(_bibliography(entries))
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


def _cited_works(chapters: Sequence[Chapter]) -> list[Entry]:
    """A work that several chapters cite is listed once."""
    by_anchor = {}
    for chapter in chapters:
        for entry in chapter.page.entries:
            by_anchor[entry.anchor] = entry
    return list(by_anchor.values())


def _binding(book: Document, chapters: Sequence[Chapter], entries: Sequence[Entry]) -> Binding:
    notes = []
    for chapter in chapters:
        url = chapter.note.source.url
        notes.append(BoundNote(url, chapter.number, chapter.label, chapter.page.sources_anchor))
    references = frozenset(entry.anchor for entry in entries)
    return Binding(book.source.url, tuple(notes), references)


def _cover(settings: Settings) -> str:
    lines = [settings.description, settings.author, settings.site_url]
    paragraphs = [Markup("<p>{}</p>").format(line) for line in lines if line]
    return str(COVER.format(title=settings.title, lines=blocks.join(paragraphs), how=HOW_TO_PRINT))


def _contents(chapters: Sequence[Chapter], *, has_sources: bool) -> str:
    items = []
    for chapter in chapters:
        items.append(_contents_item(chapter_anchor(chapter.number), chapter.heading, _section_list(chapter)))
    if has_sources:
        items.append(_contents_item(citing.ANCHOR, citing.TITLE))
    return str(CONTENTS_LIST.format(id=CONTENTS, items=blocks.join(items)))


def _section_list(chapter: Chapter) -> Markup:
    items = []
    for heading in chapter.page.headings:
        if heading.level == 2 and heading.anchor != chapter.page.sources_anchor:
            anchor = anchor_in_book(heading.anchor, chapter.number)
            items.append(_contents_item(quote(anchor), heading.text))
    return Markup("<ul>{}</ul>").format(blocks.join(items))


def _contents_item(anchor: str, text: str, inner_list: str = "") -> Markup:
    return Markup('<li><a href="#{}">{}</a>{}</li>').format(anchor, text, inner_list)


def _chapter(chapter: Chapter, binding: Binding, world: World) -> str:
    note = chapter.note
    page = chapter.page
    top = page.top
    if not top and "<h1" not in page.body:
        top = str(Markup("<h1>{}</h1>").format(chapter.title))
    facts = blocks.facts(frozen_facts(world, note, page))
    body = page.body.replace(page.sources, "")  # The book has one bibliography for all the notes.
    html = rebind(f"{top}{facts}{body}", note.source.url, binding)
    attributes = {"class": "chapter", "id": chapter_anchor(chapter.number)}
    if "lang" in note.meta:
        attributes["lang"] = note.meta["lang"]
    start = blocks.tag("section", attributes)
    return f'{start}<p class="chapter-number">{chapter.label}</p>{html}</section>'


def _print_style(chapters: Sequence[Chapter]) -> str:
    footers = "".join(_footer(chapter) for chapter in chapters)
    return f"<style>{BARE_COVER}{footers}</style>"


def _footer(chapter: Chapter) -> str:
    """CSS that names the chapter at the foot of each of its printed pages."""
    name = chapter_anchor(chapter.number)
    # Every character is escaped, so that none can end the string or the style element.
    text = "".join(f"\\{ord(character):06x}" for character in short(chapter.heading))
    name_the_pages = f"#{name}{{page:{name}}}"
    fill_their_foot = f'@page {name}{{@bottom-left{{content:"{text}"}}}}'
    return name_the_pages + fill_their_foot


def _bibliography(entries: Sequence[Entry]) -> str:
    listing = citing.listing(entries)
    return f'<section class="chapter" id="{citing.ANCHOR}"><h1>{citing.TITLE}</h1>{listing}</section>'
