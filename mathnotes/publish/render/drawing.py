"""Draws the blocks of a Document, and gathers its Page."""

import posixpath
from collections.abc import Sequence
from typing import Any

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
from mathnotes.publish.render.directives import Directives
from mathnotes.publish.render.page import GLOSSARY, Entry, Heading, Page, Section
from mathnotes.publish.render.prose import Prose
from mathnotes.publish.syntax.lines import line_of, mistake

END_OF_TITLE = "\0"


def render(document: Document, world: Any) -> Page:
    drawer = _Drawer(document, world)
    prose, page = drawer.prose, drawer.prose.page
    page.problems += document.problems
    page.sections[0].title = world.title(document.source.uri)
    page.top, _, page.body = drawer.whole().rpartition(END_OF_TITLE)
    for field in document.summary, document.title if "title" in document.meta else []:
        prose.pieces(field)
    if document.source.kind == "labs" and not page.problems and not page.awaited:
        page.files[notebook_url(document)] = download.notebook(Prose(document, world))
    return page


def notebook_url(document: Document) -> str:
    return f"labs/{document.source.slug}/{posixpath.basename(document.source.slug)}.ipynb"


class _Drawer:
    def __init__(self, document: Document, world: Any) -> None:
        self.prose, self.page = (prose := Prose(document, world)), prose.page
        self.directives, self.document, self.has_title = Directives(prose), document, False
        self.row: list[str] = []
        self.caption = ""
        self.diagram_count = 0

    def whole(self) -> str:
        """The document, with the list of what it cites."""
        tokens = self.document.tokens
        references = citing.references(self.prose.world.citations(self.document.source.uri))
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
            if draw := getattr(self, f"_{token.type}", None):
                parts.append(draw(tokens, at))
            elif (
                token.type == "paragraph_close" and not parts[-1].strip()
            ):  # it held only a comment, or macros
                del parts[-2:]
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
        links = len(self.page.links)
        pieces = self.prose.pieces(token.children or [])
        html, plain = as_html(pieces), as_plain(pieces).strip()
        if before.type == "td_open":
            self.row.append(plain)
            if len(self.row) == 1 and self.document.source.uri == GLOSSARY:
                self.page.rows.append((next(iter(self.page.links[links:]), None), self.row))
                self.page.anchors[anchor := outline.slug(plain)] = self.page.sections[-1].anchor
                return f'<span class="term" id="{anchor}">{html}</span>'
        elif before.type != "th_open" and plain:
            self.page.sections[-1].paragraphs.append(plain)
        if token.info == "caption":
            self.caption, html = html, ""
        if before.type == "box_title_open" and (label := tokens[at - 2].meta.get("label")):
            return f"<b>{label.word} {label.number}</b> {html}".rstrip()
        return html + "\n" * (token.info == "html" and bool(html))

    def _heading(self, opening: Token, token: Token) -> str:
        anchor, level = str(opening.attrs["id"]), int(opening.tag[1])
        if level > 1 or self.has_title:
            self.page.sections.append(Section(anchor, ""))
        pieces = self.prose.pieces(token.children or [])
        self.page.headings.append(Heading(level, anchor, text := as_plain(pieces).strip()))
        self.page.sections[-1].title, self.page.anchors[anchor] = text, self.page.sections[-1].anchor
        link = Markup('<a class="headerlink" href="#{}" title="이 절의 주소">#</a>').format(anchor)
        return as_html(pieces) + str(link)

    def _heading_close(self, tokens: Sequence[Token], at: int) -> str:
        ends_title = tokens[at].tag == "h1" and not self.has_title
        self.has_title |= ends_title
        return syntax.draw(tokens, at) + END_OF_TITLE * ends_title

    def _tr_close(self, tokens: Sequence[Token], at: int) -> str:
        self.page.sections[-1].paragraphs += [" ".join(self.row)] * bool(self.row)
        self.row = []
        return syntax.draw(tokens, at)

    def _mistake(self, tokens: Sequence[Token], at: int) -> str:
        return as_html(self.prose.pieces([tokens[at]]))

    _math = _mistake  # a math fence, which is drawn like any formula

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

    def _directive_block(self, tokens: Sequence[Token], at: int) -> str:
        def draw(token: Token) -> Piece:
            if token.info == "recipe":
                return Piece("other", self.markdown(recipe.markdown(self.prose.world.settings()), token))
            if token.info != "api":
                return Piece(
                    "other", getattr(self.directives, token.info.replace("source", "source_code"))(token)
                )
            if not token.content:
                raise Mistake("name a module, as in {{ api mathnotes.bandits }}")
            return Piece("other", self.markdown(self.prose.world.api(token.content), token))

        return str(self.prose.attempt(tokens[at], draw).html)

    def _exhibit_open(self, tokens: Sequence[Token], at: int) -> str:
        token, directives = tokens[at], self.directives
        directives.title, directives.caption, directives.origin = (
            " ".join(token.meta["label"]),
            Markup(""),
            Markup(""),
        )
        self.caption = ""
        return str(
            blocks.tag("figure", {**token.attrs, "class": f"exhibit {token.attrs.get('class', '')}".strip()})
        )

    def _exhibit_close(self, tokens: Sequence[Token], at: int) -> str:
        given = self.directives
        self.page.sections[-1].paragraphs += [given.caption.striptags()] * (
            bool(given.caption) and not self.caption
        )
        return f"<figcaption><b>{given.title}</b> {self.caption or given.caption}{given.origin}</figcaption></figure>\n"
