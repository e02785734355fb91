"""Draws inline tokens: text, values, claims, formulas, links and images."""

import contextlib
import functools
import html
import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes import numerals
from mathnotes.exhibits.numbers import is_verbatim, show
from mathnotes.problem import Mistake, Problem, unknown
from mathnotes.publish import syntax
from mathnotes.publish.jobs.job import Pending
from mathnotes.publish.korean.breaks import Piece, as_plain
from mathnotes.publish.read import outline
from mathnotes.publish.read.document import Document, Label
from mathnotes.publish.render import addresses, blocks, citing, claims, luck, units
from mathnotes.publish.render.asking import Asking
from mathnotes.publish.render.formulas import LABEL, VALUE, Referent, among_words, formula
from mathnotes.publish.render.page import Page, Section
from mathnotes.publish.render.results import Results, Unavailable
from mathnotes.publish.render.values import Scope, parse, split_format
from mathnotes.publish.syntax.lines import line_of

# Where the site explains its check marks.
RULE_PAGE = "index.md"
RULE_ANCHOR = "check"

SHORT_CODE = 20  # characters that stay on one line with their particle
MARKUP_IN_CODE = re.compile(r"[\\$`|*<]|\{\{")
SIZE_IN_ALT = re.compile(r"\|\s*(?P<width>\d+)(?:x\d+)?$")  # Obsidian's `![alt|300]` and `![alt|300x200]`


@dataclass
class _OpenLink:
    """`start` is the index of its first Piece. It has a `label` if it leads to something numbered."""

    start: int
    label: Label | None = None


class Prose:
    """Draws the text of one page. Whatever it learns on the way (links, anchors, problems) goes into `page`."""

    def __init__(self, document: Document, world: Asking) -> None:
        self.document = document
        self.source = document.source
        self.world = world
        self.page = Page(sections=[Section("", "")])
        self.results = Results(document, world, self.page)
        self.scope = Scope(self.results.report, document.short_names)
        self.page.quoted = self.scope.quoted
        self.forced_line = 0  # if not 0, the line that every token is taken to be on

    def pieces(self, tokens: Sequence[Token]) -> list[Piece]:
        handlers: dict[str, Callable[[Token], Piece]] = {
            "value": self._value,
            "claim": functools.partial(self._claim, tokens),
            "math": self._formula,
            "cited": self._citation,
            "image": self._image,
            "html_inline": self._raw_html,
            "mistake": _refuse,
        }
        pieces: list[Piece] = []
        link = _OpenLink(start=0)
        for index, token in enumerate(tokens):
            self.note_anchor(token)
            if token.type == "link_open":
                link = _OpenLink(start=len(pieces))
                pieces.append(self.attempt(token, functools.partial(self._open_link, link)))
            elif token.type == "link_close":
                _close_link(link, pieces, _ordinary(tokens, index))
            elif token.type in handlers:
                pieces.append(self.attempt(token, handlers[token.type]))
            else:
                pieces.append(_ordinary(tokens, index))
        return pieces

    def plain(self, tokens: Sequence[Token]) -> str:
        """The tokens as text without markup."""
        return as_plain(self.pieces(tokens))

    def foreign_text(self, text: str) -> Markup:
        """Text that is not the author's Markdown, and may have formulas in it."""
        return among_words(text, self.document.macros)

    def formula_token(self, tex: str, lines: list[int] | None) -> Token:
        """A token for TeX that the parser did not see, as in a table's cell or a diagram's label."""
        token = Token("math", "", 0, map=lines, content=tex)
        outline.prepare(token, dict(self.document.macros), iter(()))
        return token

    def attempt(self, token: Token, draw: Callable[[Token], Piece]) -> Piece:
        """What `draw` makes of the token, or a mark in its place if it is wrong or its result has not come."""
        try:
            return draw(token)
        except RecursionError:
            problem = self._add_problem(token, "this is nested too deeply; split it")
        except Mistake as mistake:
            problem = self._add_problem(token, str(mistake))
        except Unavailable as unavailable:
            cause = unavailable.cause
            if isinstance(cause, Pending):
                self.page.awaited.add(cause.name)
                return Piece("other", blocks.pending(cause.name, token.type), "…")
            problem = cause
        return Piece("other", blocks.mistake(problem, token.markup), "?")

    def note_anchor(self, token: Token) -> None:
        if "id" in token.attrs:
            self.page.add_anchor(str(token.attrs["id"]))

    def check_short_names(self) -> None:
        """A mistake under `values` is reported at its own line, even if no sentence uses the name."""
        first = self.document.front.lines.get("values", 1)
        for name in self.document.short_names:
            line = self.document.front.lines.get(f"values.{name}", first)
            token = Token("value", "", 0, map=[line - 1, line], content=name)
            self.attempt(token, self._evaluate)

    def _evaluate(self, token: Token) -> Piece:
        self.scope.value_of(token.content)
        return Piece("other")

    def remark(self, token: Token, message: str) -> None:
        """Something that fails no build, and that `mathnotes check` lists."""
        self.page.remarks.append(self.document.problem(self._line(token), message))

    def lacks_alt(self, token: Token, name: str) -> None:
        self.remark(token, f"{name} has no alt text")

    def target(
        self, token: Token, typed: str, *, use: addresses.Use = "link", line_offset: int = 0
    ) -> addresses.Target:
        """Where an address leads. It stands `line_offset` lines below the first line of its token."""
        line = self._line(token, line_offset)
        if token.info == "wiki":
            return addresses.wiki(typed, line, self.source, self.world)
        is_raw = token.type == "html_inline"
        return addresses.resolve(typed, line, self.source, self.world, use=use, raw=is_raw)

    def _recorded_target(
        self, token: Token, typed: str, *, use: addresses.Use = "link", line_offset: int = 0
    ) -> addresses.Target:
        """Like `target`, and adds the link to those that are checked once every page is drawn."""
        target = self.target(token, typed, use=use, line_offset=line_offset)
        if target.link:
            self.page.links.append(target.link)
        if target.remark:
            self.remark(token, target.remark)
        return target

    def _line(self, token: Token, offset: int = 0) -> int:
        if self.forced_line:
            return self.forced_line
        return line_of(token) + offset

    def _add_problem(self, token: Token, message: str) -> Problem:
        problem = self.document.problem(self._line(token), message)
        self.page.problems.append(problem)
        return problem

    @functools.cached_property
    def _page_formats(self) -> units.Formats:
        """A value that no sentence shows is a percentage if any claim compares it with one."""
        tokens = list(syntax.walk([*self.document.tokens, *self.document.summary]))
        compared = []
        for token in tokens:
            if token.type == "claim":
                with contextlib.suppress(Mistake, Unavailable, RecursionError):
                    compared += claims.compared_with_percentages(token.content, self.scope)
        implied = units.formats_of((term, units.USUAL_PERCENT) for term in compared)
        return {**implied, **self._formats(tokens)}

    def _formats(self, tokens: Iterable[Token]) -> units.Formats:
        """The format of each value among the tokens, so that a check mark prints the value the same way."""
        typed_values = []
        for token in tokens:
            if token.type == "value":
                typed_values.append(token.content)
            elif token.type == "math":
                typed_values += VALUE.findall(token.meta.get("tex", ""))

        shown = []
        for typed in typed_values:
            expression, spec = split_format(typed)
            # A value that is wrong is reported when it is drawn.
            with contextlib.suppress(Mistake, Unavailable, RecursionError):
                term = self.scope.evaluate(parse(expression))
                show(term.value, spec)
                shown.append((term, spec or term.spec))
        return units.formats_of(shown)

    def _value(self, token: Token) -> Piece:
        value, spec = self.scope.formatted(token.content)
        text = show(value, spec)
        if not isinstance(value, str) and not is_verbatim(spec):
            text = numerals.typeset(text)
        return Piece("value", html.escape(text), text)

    def _claim(self, paragraph: Sequence[Token], token: Token) -> Piece:
        formats = {**self._page_formats, **self._formats(paragraph)}
        mark = luck.verify(token.content, self.scope, formats, self.results.further_runs)
        self.page.marks.append(mark)
        return Piece("word", blocks.claim(len(self.page.marks), mark, self._rule_url()))

    def _rule_url(self) -> str:
        """Empty if the site does not explain its check marks."""
        if not self.world.has_anchor(RULE_PAGE, RULE_ANCHOR):
            return ""
        address = self.world.address(RULE_PAGE) or ""
        return f"{self.source.link(address)}#{RULE_ANCHOR}"

    def _formula(self, token: Token) -> Piece:
        def refer(name: str) -> Referent:
            address = name if "#" in name else f"#{name}"
            target = self.target(token, address)
            label = self._label_at(target)
            if not label:
                raise unknown("label", name, self.document.labels)
            return Referent(target.href, label.number)

        for name in LABEL.findall(token.meta["tex"]):
            self.page.add_anchor(name)
        piece = formula(token, self.scope, refer)
        if "id" not in token.attrs:
            return piece
        anchor = Markup('<span id="{}"></span>').format(token.attrs["id"])
        return piece._replace(html=f"{anchor}{piece.html}")

    def _citation(self, token: Token) -> Piece:
        return citing.citation(token, self.world.cited_on(self.source.uri), self.foreign_text)

    def _label_at(self, target: addresses.Target) -> Label | None:
        if not target.link:
            return None
        return self.world.label(target.uri, target.link.anchor)

    def _open_link(self, link: _OpenLink, token: Token) -> Piece:
        _refuse_directive_in_title(token)
        typed = str(token.attrs["href"])
        try:
            target = self._recorded_target(token, typed)
        except addresses.NoSuchPage:
            name = typed.partition("#")[0].strip()
            self.remark(token, f"no note is called {name} yet; the link is plain text until one is")
            return Piece("closer")
        link.label = self._label_at(target)
        return Piece("other", blocks.tag("a", {**token.attrs, "href": target.href}))

    def _image(self, token: Token) -> Piece:
        _refuse_directive_in_title(token)
        typed = str(token.attrs["src"])
        target = self._recorded_target(token, typed, use="media")
        alt = self.plain(token.children or [])
        attributes = {**token.attrs, "src": target.href, "alt": alt}

        size = SIZE_IN_ALT.search(alt)
        if size:
            attributes["alt"] = alt[: size.start()].strip()
            attributes["width"] = size["width"]
        if not attributes["alt"]:
            self._image_lacks_alt(token, unquote(typed))
        return Piece("other", blocks.tag("img", attributes))

    def _image_lacks_alt(self, token: Token, address: str) -> None:
        name = posixpath.basename(address)[:80]
        self.lacks_alt(token, f"the image {name}")

    def _raw_html(self, token: Token) -> Piece:
        """A tag stays as it was typed, unless one of its attributes has to change."""
        text = token.content
        for tag in addresses.Tags(token.content).found:
            attributes = self._published_attributes(token, tag)
            if tag.name == "img" and not tag.attributes.get("alt"):
                self._image_lacks_alt(token, tag.attributes.get("src", ""))
            if attributes != tag.attributes:
                text = text.replace(tag.typed, blocks.tag(tag.name, attributes), 1)
        if text.startswith("</"):
            return Piece("closer", text)
        return Piece("other", text)

    def _published_attributes(self, token: Token, tag: addresses.Tag) -> dict[str, str]:
        """The attributes of a tag in raw HTML, with their values filled in and their addresses resolved."""

        def resolve(key: str, typed: str) -> str:
            use = addresses.use_of(tag.name, key)
            return self._recorded_target(token, typed, use=use, line_offset=tag.line).href

        attributes = {}
        for key, typed in tag.attributes.items():
            value = typed
            if "{{" in typed and key not in addresses.ADDRESSES and not token.meta.get("verbatim"):
                inline = syntax.parse(typed, inline=True)[0]
                value = self.plain(inline.children or [])
            attributes[key] = addresses.replaced(key, value, functools.partial(resolve, key))
            if key == "id" or (key == "name" and tag.name == "a"):
                self.page.add_anchor(typed)
        attributes.pop("markdown", None)  # It speaks to the parser, not to the browser.
        return attributes


def _ordinary(tokens: Sequence[Token], index: int) -> Piece:
    """A token that needs nothing from the rest of the site."""
    token = tokens[index]
    if token.type == "text":
        if token.content:
            return Piece("text", "", token.content)
        return Piece("closer")
    drawn = syntax.draw(tokens, index)
    if token.type == "code_inline":
        return _code(token.content, drawn)
    if token.type in ("softbreak", "hardbreak"):
        return Piece("other", drawn, " ")
    if token.nesting < 0 or not drawn:
        return Piece("closer", drawn)
    return Piece("other", drawn)


def _code(code: str, drawn: str) -> Piece:
    role = "word" if len(code) <= SHORT_CODE else "other"
    if MARKUP_IN_CODE.search(code):
        return Piece(role, drawn)  # It gets no plain text, because markup would litter search results.
    return Piece(role, drawn, code)


def _close_link(link: _OpenLink, pieces: list[Piece], end_tag: Piece) -> None:
    was_opened = pieces[link.start].html.startswith("<a")
    if not was_opened:
        return
    if link.label:
        text_start = link.start + 1
        pieces[text_start:] = _with_number(pieces[text_start:], link.label)
    pieces.append(end_tag)


def _with_number(text: list[Piece], label: Label) -> list[Piece]:
    """The text of a link to something numbered: `그림` and `그림 9` become `그림 2`, and any other gains `(그림 2)`."""
    number = label.number
    if label.word == "식":
        number = f"({number})"
    shown = f"{label.word}\N{NO-BREAK SPACE}{number}"
    as_value = Piece("value", Markup.escape(shown), shown)
    if not text:
        return [as_value]

    *others, last = text
    word_at_end = rf"(?<![가-힣]){label.word}(?: ?\(?[\d.]+\)?)?$"  # with or without a number after it
    found = re.search(word_at_end, last.plain)
    if found and last.role == "text":
        before_word = Piece("text", "", last.plain[: found.start()])
        return [*others, before_word, as_value]
    return [*text, Piece("text", "", f"({shown})")]


def _refuse(token: Token) -> Piece:
    """The parser leaves a `mistake` token, with its message, where it met something wrong."""
    raise Mistake(token.content)


def _refuse_directive_in_title(token: Token) -> None:
    if "{{" in str(token.attrs.get("title", "")):
        raise Mistake("a link's title cannot hold a value or a claim; move it into the text")
