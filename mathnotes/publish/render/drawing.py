"""Draws the blocks of a Document, and gathers its Page."""

import posixpath
from collections.abc import Callable, Sequence

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes import cache
from mathnotes.problem import Mistake
from mathnotes.publish import syntax
from mathnotes.publish.korean.breaks import Piece, as_html, as_plain
from mathnotes.publish.read import outline
from mathnotes.publish.read.citations import Reference
from mathnotes.publish.read.document import Document
from mathnotes.publish.render import blocks, cells, citing, diagrams, download, recipe
from mathnotes.publish.render.asking import Asking
from mathnotes.publish.render.directives import Directives, Exhibit
from mathnotes.publish.render.page import GLOSSARY, Entry, Heading, Link, Page, Section
from mathnotes.publish.render.prose import Prose
from mathnotes.publish.syntax.lines import line_of, mistake

END_OF_TITLE = "\0"


def render(document: Document, world: Asking) -> Page:
    drawer = _Drawer(document, world)
    prose, page = drawer.prose, drawer.prose.page
    page.problems += document.problems
    page.sections[0].title = world.title(document.source.uri)
    page.top, _, page.body = drawer.whole().rpartition(END_OF_TITLE)
    prose.pieces(document.summary)  # They are shown elsewhere, and their mistakes are this page's.
    if "title" in document.meta:
        prose.pieces(document.title)
    if document.source.kind == "labs" and not page.problems and not page.awaited:
        page.files[notebook_url(document)] = download.notebook(Prose(document, world))
    return page


def notebook_url(document: Document) -> str:
    return f"labs/{document.source.slug}/{posixpath.basename(document.source.slug)}.ipynb"


class _Drawer:
    def __init__(self, document: Document, world: Asking) -> None:
        self.document = document
        self.prose = Prose(document, world)
        self.page = self.prose.page
        self.directives = Directives(self.prose)
        self.has_title = False
        self.row: list[str] = []  # the text of each cell so far, in a table's row
        self.caption = ""  # that the author gave the open exhibit
        self.diagram_count = 0
        self.handlers: dict[str, Callable[[Sequence[Token], int], str]] = {
            "inline": self._inline,
            "heading_close": self._heading_close,
            "tr_close": self._row_close,
            "math": self._as_prose,
            "mistake": self._as_prose,
            "diagram": self._diagram,
            "cell": self._cell,
            "directive_block": self._directive,
            "exhibit_open": self._exhibit_open,
            "exhibit_close": self._exhibit_close,
        }

    def whole(self) -> str:
        """The document, with the list of what it cites."""
        tokens = self.document.tokens
        references = citing.references(self.prose.world.cited_on(self.document.source.uri))
        if not references:
            return self.blocks(tokens)
        spot = citing.spot(tokens)
        before = self.blocks(spot.before)
        heading = self.blocks(self._sources_heading() if spot.heading is None else spot.heading)
        self.page.sources = f'<div class="sources">{heading}{self._sources(references)}</div>'
        return before + self.page.sources + self.blocks(spot.after)

    def _sources_heading(self) -> list[Token]:
        tokens = syntax.parse(f"## {citing.TITLE}")
        outline.give_anchor(tokens[0], citing.ANCHOR, outline.ids(self.document.tokens))
        return tokens

    def _sources(self, references: Sequence[Reference]) -> str:
        section = self.page.sections[-1]
        for work, anchor, year in references:
            html = work.entry(year, self.prose.foreign_text)
            self.page.entries.append(Entry(work.identity, anchor, html))
            self.page.anchors[anchor] = section.anchor
            section.paragraphs.append(work.entry(year, Markup.escape).striptags())
        return citing.listing(self.page.entries)

    def blocks(self, tokens: Sequence[Token]) -> str:
        parts: list[str] = []
        for at, token in enumerate(tokens):
            if token.type in self.handlers:
                parts.append(self.handlers[token.type](tokens, at))
            elif token.type == "paragraph_close" and not parts[-1].strip():
                del parts[-2:]  # It held only a comment, or macros.
            else:
                parts.append(syntax.draw(tokens, at))
            self.prose.note_anchor(token)
        return "".join(parts)

    def markdown(self, text: str, owner: Token) -> str:
        """Markdown that was computed, all of which counts as standing on its owner's line."""
        tokens = syntax.parse(text, directives=False)
        outline.number(
            Document(
                self.document.source, self.document.front, tokens=tokens, macros=dict(self.document.macros)
            )
        )
        self.prose.line = line_of(owner)
        try:
            return self.blocks(tokens)
        finally:
            self.prose.line = 0

    def _inline(self, tokens: Sequence[Token], at: int) -> str:
        token, before = tokens[at], tokens[at - 1]
        if before.type == "heading_open":
            return self._heading(before, token)
        links_before = len(self.page.links)
        pieces = self.prose.pieces(token.children or [])
        html, plain = as_html(pieces), as_plain(pieces).strip()
        if before.type == "td_open":
            self.row.append(plain)
            if len(self.row) == 1 and self.document.source.uri == GLOSSARY:
                return self._term(html, plain, self.page.links[links_before:])
        elif before.type != "th_open" and plain:
            self.page.sections[-1].paragraphs.append(plain)

        if token.info == "caption":
            self.caption = html
            return ""
        if before.type == "box_title_open" and "label" in tokens[at - 2].meta:
            label = tokens[at - 2].meta["label"]
            return f"<b>{label.word} {label.number}</b> {html}".rstrip()
        if token.info == "html" and html:
            return html + "\n"
        return html

    def _term(self, html: str, plain: str, links: Sequence[Link]) -> str:
        """The first cell of a row of the glossary."""
        anchor = outline.slug(plain)
        self.page.rows.append((links[0] if links else None, self.row))
        self.page.anchors[anchor] = self.page.sections[-1].anchor
        return f'<span class="term" id="{anchor}">{html}</span>'

    def _heading(self, opening: Token, token: Token) -> str:
        anchor = str(opening.attrs["id"])
        level = int(opening.tag[1])
        if level > 1 or self.has_title:
            self.page.sections.append(Section(anchor, ""))
        pieces = self.prose.pieces(token.children or [])
        section = self.page.sections[-1]
        section.title = as_plain(pieces).strip()
        self.page.headings.append(Heading(level, anchor, section.title))
        self.page.anchors[anchor] = section.anchor
        link = Markup('<a class="headerlink" href="#{}" title="이 절의 주소">#</a>').format(anchor)
        return as_html(pieces) + str(link)

    def _heading_close(self, tokens: Sequence[Token], at: int) -> str:
        html = syntax.draw(tokens, at)
        if tokens[at].tag == "h1" and not self.has_title:
            self.has_title = True
            return html + END_OF_TITLE
        return html

    def _row_close(self, tokens: Sequence[Token], at: int) -> str:
        if self.row:
            self.page.sections[-1].paragraphs.append(" ".join(self.row))
        self.row = []
        return syntax.draw(tokens, at)

    def _as_prose(self, tokens: Sequence[Token], at: int) -> str:
        return as_html(self.prose.pieces([tokens[at]]))

    def _diagram(self, tokens: Sequence[Token], at: int) -> str:
        """Its SVG is then treated as raw HTML, whose links and images are checked."""
        token = tokens[at]
        self.diagram_count += 1
        name = f"diagram-{cache.digest(self.document.source.uri)[:6]}-{self.diagram_count}"

        def typeset(tex: str, line: int) -> Piece:
            first = line_of(token) - 1 + line
            formula = Token("math", "", 0, map=[first, first + 1], content=tex)
            outline.prepare(formula, dict(self.document.macros), iter(()))
            return self.prose.pieces([formula])[0]

        try:
            html = diagrams.draw(name, token.content, typeset)
            self.page.sections[-1].paragraphs.append(diagrams.words(html))
            drawn = token.copy(type="html_inline", content=html, meta={"verbatim": True})
        except diagrams.BadDiagram as bad:
            drawn = mistake(str(bad), line_of(token) - 1 + bad.line)
        return as_html(self.prose.pieces([drawn]))

    def _cell(self, tokens: Sequence[Token], at: int) -> str:
        return str(cells.draw(self.prose, tokens[at], self.markdown))

    def _directive(self, tokens: Sequence[Token], at: int) -> str:
        handlers: dict[str, Callable[[Token], str]] = {
            "table": self.directives.table,
            "figure": self.directives.figure,
            "source": self.directives.source_code,
            "output": self.directives.output,
            "contents": self.directives.contents,
            "play": self.directives.play,
            "recipe": self._recipe,
            "api": self._api,
        }
        piece = self.prose.attempt(tokens[at], lambda token: Piece("other", handlers[token.info](token)))
        return str(piece.html)

    def _recipe(self, token: Token) -> str:
        return self.markdown(recipe.markdown(self.prose.world.settings()), token)

    def _api(self, token: Token) -> str:
        if not token.content:
            raise Mistake("name a module, as in {{ api mathnotes.bandits }}")
        return self.markdown(self.prose.world.api(token.content), token)

    def _exhibit_open(self, tokens: Sequence[Token], at: int) -> str:
        token = tokens[at]
        self.directives.exhibit = Exhibit(token.meta["label"])
        self.caption = ""
        classes = f"exhibit {token.attrs.get('class', '')}".strip()
        return str(blocks.tag("figure", {**token.attrs, "class": classes}))

    def _exhibit_close(self, tokens: Sequence[Token], at: int) -> str:
        exhibit = self.directives.exhibit
        if exhibit.caption and not self.caption:
            self.page.sections[-1].paragraphs.append(exhibit.caption.striptags())
        caption = self.caption or exhibit.caption
        return f"<figcaption><b>{exhibit.title}</b> {caption}{exhibit.origin}</figcaption></figure>\n"
