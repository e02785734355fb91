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
from mathnotes.publish.render import blocks, cells, citing, diagrams, download, lab, recipe
from mathnotes.publish.render.asking import Asking
from mathnotes.publish.render.directives import Directives, Exhibit
from mathnotes.publish.render.page import GLOSSARY, Entry, GlossaryRow, Heading, Link, Page, Section
from mathnotes.publish.render.prose import Prose
from mathnotes.publish.syntax.lines import line_of, mistake

END_OF_TITLE = "\0"  # marks where the HTML is cut into a Page's `top` and `body`


def render(document: Document, world: Asking) -> Page:
    prose = Prose(document, world)
    page = prose.page
    page.problems += document.problems
    page.sections[0].title = world.title(document.source.uri)
    html = _Drawer(prose).whole()
    page.top, _, page.body = html.rpartition(END_OF_TITLE)
    if document.cells:
        page.body += str(lab.settings(prose))

    # These two are shown on other pages. They are drawn here so that their mistakes are reported for this one.
    prose.pieces(document.summary)
    if "title" in document.meta:
        prose.pieces(document.title)
    prose.check_short_names()

    is_complete = not page.problems and not page.awaited
    if document.source.kind == "labs" and is_complete:
        page.files[notebook_url(document)] = download.notebook(Prose(document, world))
    return page


def notebook_url(document: Document) -> str:
    slug = document.source.slug
    return f"labs/{slug}/{posixpath.basename(slug)}.ipynb"


class _Drawer:
    """Each of the `handlers` takes the tokens and the index of the one to draw, and gives its HTML."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose
        self.document = prose.document
        self.page = prose.page
        self.directives = Directives(prose)
        self.has_title = False
        self.row: list[str] = []  # the text of each cell so far, in a table's row
        self.caption = ""  # the one that the author gave the open exhibit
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
            return self._blocks(tokens)

        spot = citing.spot(tokens)
        before = self._blocks(spot.before)
        heading = self._sources_heading(spot)
        listing = self._sources(references)
        self.page.sources = f'<div class="sources">{heading}{listing}</div>'
        after = self._blocks(spot.after)
        return before + self.page.sources + after

    def _sources_heading(self, spot: citing.Spot) -> str:
        if spot.heading is not None:
            return self._blocks(spot.heading)
        tokens = syntax.parse(f"## {citing.TITLE}")
        outline.give_anchor(tokens[0], citing.ANCHOR, outline.ids(self.document.tokens))
        return self._blocks(tokens)

    def _sources(self, references: Sequence[Reference]) -> str:
        for reference in references:
            work = reference.work
            html = work.entry(reference.year, self.prose.foreign_text)
            self.page.entries.append(Entry(work.identity, reference.anchor, html))
            self.page.add_anchor(reference.anchor)
            self.page.add_search_text(work.entry(reference.year, Markup.escape).striptags())
        return citing.listing(self.page.entries)

    def _blocks(self, tokens: Sequence[Token]) -> str:
        parts: list[str] = []
        for index, token in enumerate(tokens):
            if token.type in self.handlers:
                parts.append(self.handlers[token.type](tokens, index))
            elif token.type == "paragraph_close" and not parts[-1].strip():
                del parts[-2:]  # The paragraph held only a comment or macros, so its start tag goes too.
            else:
                parts.append(syntax.draw(tokens, index))
            self.prose.note_anchor(token)
        return "".join(parts)

    def _computed_markdown(self, text: str, owner: Token) -> str:
        """Markdown that is not in the source file. All of it counts as standing on its owner's line."""
        tokens = syntax.parse(text, directives=False)
        macros = dict(self.document.macros)
        outline.number(Document(self.document.source, self.document.front, tokens=tokens, macros=macros))
        self.prose.forced_line = line_of(owner)
        try:
            return self._blocks(tokens)
        finally:
            self.prose.forced_line = 0

    def _inline(self, tokens: Sequence[Token], index: int) -> str:
        token = tokens[index]
        opening = tokens[index - 1]
        if opening.type == "heading_open":
            return self._heading(opening, token)

        link_count = len(self.page.links)
        pieces = self.prose.pieces(token.children or [])
        html = as_html(pieces)
        plain = as_plain(pieces).strip()
        if opening.type == "td_open":
            self.row.append(plain)
            if len(self.row) == 1 and self.document.source.uri == GLOSSARY:
                return self._term(html, plain, self.page.links[link_count:])
        elif opening.type != "th_open" and plain:
            self.page.add_search_text(plain)

        if token.info == "caption":
            self.caption = html  # It is drawn when its exhibit closes.
            return ""
        if opening.type == "box_title_open":
            box = tokens[index - 2]
            if "label" in box.meta:
                label = box.meta["label"]
                return f"<b>{label.word} {label.number}</b> {html}".rstrip()
        if token.info == "html" and html:
            return html + "\n"
        return html

    def _term(self, html: str, plain: str, links: Sequence[Link]) -> str:
        """The first cell of a row of the glossary. The row's other cells join `self.row` as they are drawn."""
        anchor = outline.slug(plain)
        link = links[0] if links else None
        self.page.rows.append(GlossaryRow(link, self.row))
        self.page.add_anchor(anchor)
        return f'<span class="term" id="{anchor}">{html}</span>'

    def _heading(self, opening: Token, inline: Token) -> str:
        anchor = str(opening.attrs["id"])
        level = int(opening.tag.removeprefix("h"))
        is_title = level == 1 and not self.has_title
        if not is_title:
            self.page.sections.append(Section(anchor, ""))

        pieces = self.prose.pieces(inline.children or [])
        text = as_plain(pieces).strip()
        self.page.sections[-1].title = text
        self.page.headings.append(Heading(level, anchor, text))
        self.page.add_anchor(anchor)
        link = Markup('<a class="headerlink" href="#{}" title="이 절의 주소">#</a>').format(anchor)
        return as_html(pieces) + str(link)

    def _heading_close(self, tokens: Sequence[Token], index: int) -> str:
        html = syntax.draw(tokens, index)
        if tokens[index].tag == "h1" and not self.has_title:
            self.has_title = True
            return html + END_OF_TITLE
        return html

    def _row_close(self, tokens: Sequence[Token], index: int) -> str:
        if self.row:
            self.page.add_search_text(" ".join(self.row))
        self.row = []
        return syntax.draw(tokens, index)

    def _as_prose(self, tokens: Sequence[Token], index: int) -> str:
        return as_html(self.prose.pieces([tokens[index]]))

    def _diagram(self, tokens: Sequence[Token], index: int) -> str:
        """The diagram's SVG is treated as raw HTML, so that its links and images are checked."""
        token = tokens[index]
        fence_line = line_of(token) - 1  # counted from 0, as in a token's `map`
        self.diagram_count += 1
        page_id = cache.digest(self.document.source.uri)[:6]
        name = f"diagram-{page_id}-{self.diagram_count}"

        def typeset(tex: str, line_in_diagram: int) -> Piece:
            line = fence_line + line_in_diagram
            formula = self.prose.formula_token(tex, [line, line + 1])
            return self.prose.pieces([formula])[0]

        try:
            html = diagrams.draw(name, token.content, typeset)
        except diagrams.BadDiagram as bad:
            drawn = mistake(str(bad), fence_line + bad.line)
        else:
            self.page.add_search_text(diagrams.words(html))
            drawn = token.copy(type="html_inline", content=html, meta={"verbatim": True})
        return as_html(self.prose.pieces([drawn]))

    def _cell(self, tokens: Sequence[Token], index: int) -> str:
        return str(cells.draw(self.prose, tokens[index], self._computed_markdown))

    def _directive(self, tokens: Sequence[Token], index: int) -> str:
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

        def draw(token: Token) -> Piece:
            handler = handlers[token.info]
            return Piece("other", handler(token))

        return str(self.prose.attempt(tokens[index], draw).html)

    def _recipe(self, token: Token) -> str:
        text = recipe.markdown(self.prose.world.settings())
        return self._computed_markdown(text, token)

    def _api(self, token: Token) -> str:
        if not token.content:
            raise Mistake("name a module, as in {{ api mathnotes.bandits }}")
        text = self.prose.world.api(token.content)
        return self._computed_markdown(text, token)

    def _exhibit_open(self, tokens: Sequence[Token], index: int) -> str:
        token = tokens[index]
        self.directives.exhibit = Exhibit(token.meta["label"])
        self.caption = ""
        classes = f"exhibit {token.attrs.get('class', '')}".strip()
        return str(blocks.tag("figure", {**token.attrs, "class": classes}))

    def _exhibit_close(self, tokens: Sequence[Token], index: int) -> str:
        """The author's caption replaces a computed one."""
        exhibit = self.directives.exhibit
        if exhibit.caption and not self.caption:
            self.page.add_search_text(exhibit.caption.striptags())
        caption = self.caption or exhibit.caption
        return f"<figcaption><b>{exhibit.title}</b> {caption}{exhibit.origin}</figcaption></figure>\n"
