"""Draws the directives that stand on a line of their own."""

import json
import re
from collections.abc import Collection, Iterable
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes.exhibits.table import NUMBER
from mathnotes.numerals import typeset
from mathnotes.problem import Mistake, unknown
from mathnotes.publish.korean.breaks import as_html
from mathnotes.publish.read import outline
from mathnotes.publish.render import blocks
from mathnotes.publish.render.prose import Prose
from mathnotes.publish.render.values import parse
from mathnotes.publish.render.world import Card
from mathnotes.publish.syntax.rules.code import highlight
from mathnotes.report import export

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


class Directives:
    """Each method draws the directive of its name. `caption` and `origin` are those of the last exhibit."""

    def __init__(self, prose: Prose) -> None:
        self.prose, self.source, self.world = prose, prose.source, prose.world
        self.caption, self.origin, self.title = Markup(""), Markup(""), ""

    def table(self, token: Token) -> str:
        name, table, origin, printed = self._item("table", token.content)
        if printed and not self.prose.document.meta.get("allow_nan"):
            for cell in (cell for row in table.rows for cell in row if NOT_FINITE.fullmatch(cell)):
                raise Mistake(f"this table has {cell}; {ALLOW}")

        def text(given: str) -> Markup:
            if given in table.formulas:
                return self._with_formulas(given, token)
            if printed and "$" in given:
                return self.prose.foreign_text(given.rstrip())
            return Markup.escape(typeset(given) if printed and NUMBER.match(given) else given.rstrip())

        self.caption = text(table.caption)
        self.origin = blocks.origin(self.title, [export.table_file(name)], table.settings, origin)
        self._publish(origin, [(export.table_file(name), table.csv())])
        return blocks.table(table, text)

    def figure(self, token: Token) -> str:
        name, figure, origin, _ = self._item("figure", token.content)
        if not figure.alt:
            self.prose.lacks_alt(token, f"the figure {name}")
        self.caption = Markup.escape(figure.caption)
        downloads = [export.png_file(name)]
        if figure.data:
            downloads.insert(0, export.data_file(name))
        self.origin = blocks.origin(self.title, downloads, figure.settings, origin)
        self._publish(origin, export.figure_files(name, figure))
        return blocks.figure(self.title.split()[-1], name, figure, origin.folder)

    def source_code(self, token: Token) -> str:
        return highlight(self._item("source", token.content)[1].rstrip() + "\n", "python")

    def output(self, token: Token) -> str:
        if (text := self.prose.report(None)[1].output) is None:  # an experiment may have a value of this name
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

    def _item(self, kind: str, typed: str) -> tuple[str, Any, blocks.Origin, bool]:
        other = re.fullmatch(r"""notes(?:\.([\w-]+)|\[["'](.+)["']\])\.(.+)""", typed)
        owner, report, _ = self.prose.report(other and (other[1] or other[2]))
        items = getattr(report, f"{kind}s")
        name = item_name(other[3] if other else typed, items)
        if name not in items:
            raise unknown(kind, name, items)
        origin = blocks.Origin(
            self.source.link(f"results/{owner}"), owner, self.world.settings().seed, report.settings
        )
        return name, items[name], origin, report.output is not None
