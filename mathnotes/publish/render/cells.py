"""Draws a lab's code cells with their outputs."""

import base64
from collections.abc import Callable
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes.exercises import RIGHT
from mathnotes.numerals import typeset
from mathnotes.problem import Mistake
from mathnotes.publish.korean.breaks import Piece
from mathnotes.publish.render import blocks
from mathnotes.publish.render.directives import NAN
from mathnotes.publish.render.prose import Prose
from mathnotes.publish.syntax.rules.code import highlight
from mathnotes.report import export

FOLD = Markup('<details class="solution"><summary>{}</summary>{}</details>')
CAN_SHOW = (
    "a lab shows text, tables, formulas, Markdown and images; "
    "save an animation as a GIF, or tag the cell remove-output"
)


def draw(prose: Prose, token: Token, markdown: Callable[[str, Token], str]) -> str:
    """`markdown` draws what a cell displayed as Markdown."""
    cell = prose.document.cells[number := token.meta["number"]]
    tags = set(cell.tags)

    def outputs(_: Token) -> Piece:
        results = prose.result(prose.world.lab(prose.source.uri))
        if "check" in tags and not any(RIGHT in output.get("text", "") for output in results[number]):
            raise Mistake(
                f"the solution does not pass this check: {' '.join(o.get('text', '') for o in results[number])}"
            )
        shown = [] if tags & {"remove-cell", "remove-output", "check"} else results[number]
        return Piece("other", "".join(one(f"{number + 1}-{i}", output) for i, output in enumerate(shown, 1)))

    def in_frame(text: str) -> Markup:
        return prose.foreign_text(text) if "$" in text else Markup.escape(typeset(text))

    def one(name: str, output: dict[str, Any]) -> str:
        texts = [output.get("text", ""), *(each["text"] for row in output.get("rows", []) for each in row)]
        if any(map(NAN.search, texts)) and "allow-nan" not in tags:
            raise Mistake(
                "this cell's output has a NaN; look for a division by zero, or tag the cell allow-nan to show it"
            )
        if "refused" in output:
            raise Mistake(f"this cell's output ({output['refused']}) cannot be shown: {CAN_SHOW}")
        if "markdown" in output:
            return f'<div class="displayed">{markdown(output["markdown"], token)}</div>'
        if "rows" in output:
            return blocks.frame(output["rows"], in_frame)
        if "text" in output or "error" in output:
            return blocks.output(
                output.get("text") or output.get("error", ""), "raised" * ("error" in output)
            )
        return _image(prose, token, f"labs/{prose.source.slug}/figure-{name}", output, cell.alt)

    code = Markup("" if tags & {"remove-cell", "remove-input"} else highlight(cell.code + "\n", "python"))
    shown = Markup("" if "exercise" in tags else prose.attempt(token, outputs).html)
    code = FOLD.format("코드", code) if "hide-input" in tags and code else code
    shown = FOLD.format("결과", shown) if "hide-output" in tags and shown else shown
    fold = next(
        (
            title
            for tag, title in (("solution", "풀이"), ("check", "채점 코드"), ("hide-cell", "코드와 결과"))
            if tag in tags
        ),
        "",
    )
    return FOLD.format(fold, code + shown) if fold and code + shown else code + shown


def _image(prose: Prose, token: Token, stem: str, output: dict[str, Any], alt: str) -> str:
    picture = output.get("picture")
    if not (alt := alt.strip() or (picture.alt if picture else "")):
        prose.lacks_alt(token, "this cell's figure")
    url = f"{stem}.{output.get('suffix', 'svg')}"
    prose.page.files[url] = picture.svg.encode() if picture else base64.b64decode(output["image"])
    if picture:
        prose.page.files |= {export.wide_file(url): picture.wide.encode()} if picture.wide else {}
        return blocks.picture(prose.source.link(url), alt, picture)
    size = dict(zip(("width", "height"), output["size"] or (), strict=False))
    return blocks.tag("img", {"class": "drawing paper", "src": prose.source.link(url), "alt": alt, **size})
