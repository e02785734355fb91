"""Draws the directives that stand on a line of their own."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes.exhibits.table import NUMBER
from mathnotes.numerals import typeset
from mathnotes.problem import Mistake, unknown
from mathnotes.publish.korean.breaks import as_html
from mathnotes.publish.read import outline
from mathnotes.publish.read.document import Label
from mathnotes.publish.render import blocks
from mathnotes.publish.render.prose import Prose
from mathnotes.publish.render.values import Named, parse
from mathnotes.publish.render.world import Card
from mathnotes.publish.syntax.rules.code import highlight
from mathnotes.report import export

T = TypeVar("T")
OF_ANOTHER_NOTE = re.compile(r"""notes(?:\.(?P<note>[\w-]+)|\[["'](?P<quoted>.+)["']\])\.(?P<name>.+)""")
NOT_FINITE = re.compile(r"[-+]?(nan|inf)", re.IGNORECASE)
NAN = re.compile(r"\b(nan|NaN)\b")
ALLOW = "look for a division by zero, or add `allow_nan: true` to the front matter to show it"


def item_name(typed: str, names: Collection[str]) -> str:
    """A table or a figure may also be given by its number, or by the name of its file."""
    if typed in names:
        return typed
    if typed.isdecimal() and 0 < int(typed) <= len(names):
        return list(names)[int(typed) - 1]
    return re.sub(r"\.(png|svg|pdf|jpe?g)$", "", typed)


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
    """Each method draws the directive of its name."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose
        self.source = prose.source
        self.world = prose.world
        self.exhibit = Exhibit(Label("", ""))

    def table(self, token: Token) -> str:
        named, typed = self._owner(token.content)
        name, table = _pick("table", typed, named.report.tables)
        origin = self._origin(named)
        printed = named.report.output is not None
        if printed and not self.prose.document.meta.get("allow_nan"):
            for cell in (cell for row in table.rows for cell in row if NOT_FINITE.fullmatch(cell)):
                raise Mistake(f"this table has {cell}; {ALLOW}")

        def text(given: str) -> Markup:
            if given in table.formulas:
                return self._with_formulas(given, token)
            if printed and "$" in given:
                return self.prose.foreign_text(given.rstrip())
            return Markup.escape(typeset(given) if printed and NUMBER.match(given) else given.rstrip())

        self.exhibit.caption = text(table.caption)
        self.exhibit.origin = blocks.origin(
            self.exhibit.title, [export.table_file(name)], table.settings, origin
        )
        self._publish(origin, [(export.table_file(name), table.csv())])
        return blocks.table(table, text)

    def figure(self, token: Token) -> str:
        named, typed = self._owner(token.content)
        name, figure = _pick("figure", typed, named.report.figures)
        origin = self._origin(named)
        if not figure.alt:
            self.prose.lacks_alt(token, f"the figure {name}")
        self.exhibit.caption = Markup.escape(figure.caption)
        downloads = [export.png_file(name)]
        if figure.data:
            downloads.insert(0, export.data_file(name))
        self.exhibit.origin = blocks.origin(self.exhibit.title, downloads, figure.settings, origin)
        self._publish(origin, export.figure_files(name, figure))
        return blocks.figure(self.exhibit.label.number, name, figure, origin.folder)

    def source_code(self, token: Token) -> str:
        named, typed = self._owner(token.content)
        _, code = _pick("source", typed, named.report.sources)
        return highlight(code.rstrip() + "\n", "python")

    def output(self, token: Token) -> str:
        text = self.prose.report(None).report.output
        if text is None:  # An experiment may have a value of this name.
            return f"<p>{Markup.escape(self.prose.scope.show('output'))}</p>"
        if NAN.search(text) and not self.prose.document.meta.get("allow_nan"):
            raise Mistake(f"the script printed a NaN; {ALLOW}")
        return blocks.output(text, "alone")

    def contents(self, token: Token) -> str:
        """The notes in reading order, each with its summary and a picture."""
        html = Markup("")
        for card in self.world.cards():
            if not isinstance(card, Card):
                html += Markup('</ol><h3>{}</h3><ol class="contents">').format(card)
                continue
            picture = Markup("")
            if card.picture:
                url, _, alt, drawn = card.picture
                picture = blocks.picture(self.source.link(url), alt, drawn, small=True)
                self.prose.page.files[url] = drawn.svg.encode()
            item = Markup('<li><div><a href="{}">{}</a><p>{}</p></div>{}</li>')
            html += item.format(self.source.link(card.url), card.title, Markup(card.summary), picture)
        return f'<ol class="contents">{html}</ol>'.replace('<ol class="contents"></ol>', "")

    def play(self, token: Token) -> str:
        """Arms for the reader to pull, from a value with the `means`, the `pulls` and each of the `rivals`' regrets."""
        game = self.prose.scope.evaluate(parse(token.content)).value
        if not isinstance(game, dict) or game.keys() != {"means", "pulls", "rivals"}:
            raise Mistake(f"{token.content} must be a dict of means, pulls and rivals")
        averages = ", ".join(
            f"{name}({sum(regrets) / len(regrets):.1f})" for name, regrets in game["rivals"].items()
        )
        sentence = (
            f"팔 {len(game['means'])}개를 {game['pulls']}번 당겼을 때의 평균 후회는 이렇다: {averages}."
        )
        box = Markup('<div class="game" data-game="{}"><p class="instead">{}</p></div>')
        return box.format(json.dumps(game, ensure_ascii=False, separators=(",", ":")), sentence)

    def _publish(self, origin: blocks.Origin, files: Iterable[tuple[str, bytes]]) -> None:
        """A result reaches the site only this way, as a file of the page that shows it."""
        self.prose.page.files |= {f"results/{origin.name}/{file}": content for file, content in files}

    def _with_formulas(self, text: str, token: Token) -> Markup:
        """Only what stands between dollars is read; the rest stays as it is."""
        parts = re.split(r"\$([^$]+)\$", text if "$" in text else f"${text}$")
        tokens = [
            Token("math" if i % 2 else "text", "", 0, map=token.map, content=part)
            for i, part in enumerate(parts)
        ]
        for formula in tokens[1::2]:
            outline.prepare(formula, dict(self.prose.document.macros), iter(()))
        return Markup(as_html(self.prose.pieces(tokens)))

    def _owner(self, typed: str) -> tuple[Named, str]:
        """The result that a directive means, which is another note's after `notes.`, and the name within it."""
        other = OF_ANOTHER_NOTE.fullmatch(typed)
        if not other:
            return self.prose.report(None), typed
        return self.prose.report(other["note"] or other["quoted"]), other["name"]

    def _origin(self, named: Named) -> blocks.Origin:
        folder = self.source.link(f"results/{named.name}")
        return blocks.Origin(folder, named.name, self.world.settings().seed, named.report.settings)


def _pick(kind: str, typed: str, items: Mapping[str, T]) -> tuple[str, T]:
    name = item_name(typed, items)
    if name not in items:
        raise unknown(kind, name, items)
    return name, items[name]
