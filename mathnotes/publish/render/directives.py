"""Draws the directives that stand on a line of their own."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes.exhibits.numbers import show
from mathnotes.exhibits.table import NUMBER
from mathnotes.numerals import typeset
from mathnotes.problem import Mistake, unknown
from mathnotes.publish.korean.breaks import as_html
from mathnotes.publish.printed import lookup
from mathnotes.publish.read.document import Label
from mathnotes.publish.render import blocks, game
from mathnotes.publish.render.formulas import BETWEEN_DOLLARS
from mathnotes.publish.render.prose import Prose
from mathnotes.publish.render.values import Named
from mathnotes.publish.render.world import Card
from mathnotes.publish.syntax.rules.code import highlight
from mathnotes.report import Table, choosing, export

T = TypeVar("T")
OF_ANOTHER_NOTE = re.compile(
    r"""
    notes
    (?: \. (?P<note> [\w-]+ )              # notes.ucb
      | \[ ["'] (?P<quoted> .+ ) ["'] \]   # notes["any name"]
    )
    \. (?P<name> .+ )
    """,
    re.VERBOSE,
)
NOT_FINITE = re.compile(r"[-+]?(nan|inf)", re.IGNORECASE)
NAN = re.compile(r"\b(nan|NaN)\b")
NAN_ADVICE = "look for a division by zero, or add `allow_nan: true` to the front matter to show it"


def _item_name(typed: str, names: Collection[str]) -> str:
    """The name of a table or a source, which may also be given by its number."""
    if typed in names:
        return typed
    if typed.isdecimal() and 0 < int(typed) <= len(names):
        return list(names)[int(typed) - 1]
    return typed


@dataclass
class Exhibit:
    """A figure or a table that is being drawn. A computed one brings a `caption`, and the fold of its `origin`."""

    label: Label
    caption: Markup = field(default_factory=Markup)
    origin: Markup = field(default_factory=Markup)

    @property
    def title(self) -> str:
        return f"{self.label.word} {self.label.number}"


class Directives:
    """Each public method draws the directive of its name."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose
        self.source = prose.source
        self.world = prose.world
        self.allows_nan = bool(prose.document.meta.get("allow_nan"))
        self.exhibit = Exhibit(Label("", ""))

    def table(self, token: Token) -> str:
        owner, typed = self._owner(token.content)
        is_printed = owner.report.output is not None  # A script's tables are read from what it printed.
        if is_printed:
            typed = lookup.table_number(owner.report, typed.strip("\"'"))
        name, table = _pick("table", typed, owner.report.tables)
        origin = self._origin(owner)
        if is_printed and not self.allows_nan:
            _refuse_not_finite(table)

        def draw_text(text: str) -> Markup:
            if text in table.formulas:
                return self._with_formulas(text, token)
            if is_printed and "$" in text:
                return self.prose.foreign_text(text.rstrip())
            if is_printed and NUMBER.match(text):
                return Markup.escape(typeset(text))
            return Markup.escape(text.rstrip())

        file = export.table_file(name)
        self.exhibit.caption = draw_text(table.caption)
        self.exhibit.origin = blocks.origin(self.exhibit.title, [file], table.settings, origin)
        self._publish(origin, [(file, table.csv())])
        return blocks.table(table, draw_text)

    def figure(self, token: Token) -> str:
        owner, typed = self._owner(token.content)
        name, figure, _ = choosing.figure(owner.report.figures, typed)
        origin = self._origin(owner)
        if not figure.alt:
            self.prose.lacks_alt(token, f"the figure {name}")

        downloads = []
        if figure.data:
            downloads.append(export.data_file(name))
        downloads.append(export.png_file(name))
        self.exhibit.caption = Markup.escape(figure.caption)
        self.exhibit.origin = blocks.origin(self.exhibit.title, downloads, figure.settings, origin)
        self._publish(origin, export.figure_files(name, figure))
        return blocks.figure(self.exhibit.label.number, name, figure, origin.folder)

    def source_code(self, token: Token) -> str:
        owner, typed = self._owner(token.content)
        _, code = _pick("source", typed, owner.report.sources)
        return highlight(code.rstrip() + "\n", "python")

    def output(self, token: Token) -> str:
        printed = self.prose.results.report(None).report.output
        if printed is None:  # Only a script has output, but an experiment may have a value of this name.
            value = show(self.prose.scope.value_of("output"))
            return f"<p>{Markup.escape(value)}</p>"
        if NAN.search(printed) and not self.allows_nan:
            raise Mistake(f"the script printed a NaN; {NAN_ADVICE}")
        return blocks.output(printed, "alone")

    def contents(self, token: Token) -> str:
        """The notes in reading order, each with its summary and a picture."""
        items = []
        for card in self.world.cards():
            if isinstance(card, Card):
                items.append(self._card(card))
            else:  # The title of a section ends one list and starts the next.
                items.append(Markup('</ol><h3>{}</h3><ol class="contents">').format(card))
        html = f'<ol class="contents">{blocks.join(items)}</ol>'
        return html.replace('<ol class="contents"></ol>', "")

    def play(self, token: Token) -> str:
        """Arms for the reader to pull."""
        return game.draw(token.content, self.prose.scope.value_of(token.content))

    def _card(self, card: Card) -> Markup:
        image = Markup()
        picture = card.picture
        if picture:
            image = blocks.picture(self.source.link(picture.svg), picture.alt, picture.drawn, small=True)
            self.prose.page.files[picture.svg] = picture.drawn.svg.encode()
        item = Markup('<li><div><a href="{}">{}</a><p>{}</p></div>{}</li>')
        return item.format(self.source.link(card.url), card.title, Markup(card.summary), image)

    def _publish(self, origin: blocks.Origin, files: Iterable[tuple[str, bytes]]) -> None:
        """A result reaches the site only this way, as a file of the page that shows it."""
        for file, content in files:
            self.prose.page.files[f"results/{origin.name}/{file}"] = content

    def _with_formulas(self, text: str, directive: Token) -> Markup:
        """What stands between dollars is a formula, and the rest is plain text. Without dollars it is all a formula."""
        if "$" not in text:
            text = f"${text}$"
        tokens = []
        for index, part in enumerate(BETWEEN_DOLLARS.split(text)):
            is_formula = index % 2 == 1
            if is_formula:
                tokens.append(self.prose.formula_token(part, directive.map))
            else:
                tokens.append(Token("text", "", 0, map=directive.map, content=part))
        return Markup(as_html(self.prose.pieces(tokens)))

    def _owner(self, typed: str) -> tuple[Named, str]:
        """The result that a directive means, which is another note's after `notes.`, and the name within it."""
        other = OF_ANOTHER_NOTE.fullmatch(typed)
        if not other:
            return self.prose.results.report(None), typed
        note = other["note"] or other["quoted"]
        return self.prose.results.report(note), other["name"]

    def _origin(self, owner: Named) -> blocks.Origin:
        folder = self.source.link(f"results/{owner.name}")
        return blocks.Origin(folder, owner.name, self.world.settings().seed, owner.report.settings)


def _pick(kind: str, typed: str, items: Mapping[str, T]) -> tuple[str, T]:
    name = _item_name(typed, items)
    if name not in items:
        raise unknown(kind, name, items)
    return name, items[name]


def _refuse_not_finite(table: Table) -> None:
    for row in table.rows:
        for cell in row:
            if NOT_FINITE.fullmatch(cell):
                raise Mistake(f"this table has {cell}; {NAN_ADVICE}")
