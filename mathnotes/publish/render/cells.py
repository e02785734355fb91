"""Draws a lab's code cells with their outputs."""

import base64
from collections.abc import Callable
from typing import assert_never

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes.exercises import RIGHT
from mathnotes.exhibits.outputs import Clip, Frame, Image, Markdown, Output, Raised, Refused, Text
from mathnotes.exhibits.picture import Picture
from mathnotes.numerals import typeset
from mathnotes.problem import Mistake
from mathnotes.publish.korean.breaks import Piece
from mathnotes.publish.render import blocks
from mathnotes.publish.render.directives import NAN
from mathnotes.publish.render.prose import Prose
from mathnotes.publish.syntax.rules.code import highlight
from mathnotes.report import export

FOLDED_WHOLE = {"solution": "풀이", "check": "채점 코드", "hide-cell": "코드와 결과"}  # a title for each tag
HAS_NAN = "this cell's output has a NaN; look for a division by zero, or tag the cell allow-nan to show it"
CAN_SHOW = (
    "a lab shows text, tables, formulas, Markdown and images; "
    "show an animation by HTML(animation.to_jshtml()) or as a GIF, or tag the cell remove-output"
)

DrawMarkdown = Callable[[str, Token], str]


def draw(prose: Prose, token: Token, markdown: DrawMarkdown) -> str:
    """`markdown` draws what a cell displayed as Markdown."""
    return _Cell(prose, token, markdown).html()


class _Cell:
    def __init__(self, prose: Prose, token: Token, markdown: DrawMarkdown) -> None:
        self.prose = prose
        self.token = token
        self.markdown = markdown
        self.index: int = token.meta["number"]
        self.cell = prose.document.cells[self.index]
        self.tags = set(self.cell.tags)

    def html(self) -> str:
        code = self._code()
        outputs = self._outputs()
        if "hide-input" in self.tags:
            code = _folded("코드", code)
        if "hide-output" in self.tags:
            outputs = _folded("결과", outputs)
        if not code and not outputs:
            return ""
        whole = Markup('<div class="cell" data-cell="{}">{}<div class="built">{}</div></div>')
        whole = whole.format(self.index, code, outputs)
        for tag, title in FOLDED_WHOLE.items():
            if tag in self.tags:
                return _folded(title, whole)
        return whole

    def _code(self) -> Markup:
        if self.tags & {"remove-cell", "remove-input"}:
            return Markup()
        return Markup(highlight(self.cell.code + "\n", "python"))

    def _outputs(self) -> Markup:
        if "exercise" in self.tags:
            return Markup()
        piece = self.prose.attempt(self.token, lambda _: Piece("other", self._draw_outputs()))
        return Markup(piece.html)

    def _draw_outputs(self) -> str:
        outputs = self.prose.results.lab_outputs()[self.index]
        if "check" in self.tags:
            verdict = "\n".join(output.text for output in outputs if isinstance(output, Text))
            if RIGHT not in map(str.strip, verdict.split("\n")):
                raise Mistake(f"the solution does not pass this check: {verdict}")
        if self.tags & {"remove-cell", "remove-output", "check"}:
            return ""
        return "".join(self._output(output, number) for number, output in enumerate(outputs, 1))

    def _output(self, output: Output, number: int) -> str:
        stem = f"labs/{self.prose.source.slug}/figure-{self.index + 1}-{number}"
        match output:
            case Text():
                self._refuse_nan(output.text)
                return blocks.output(output.text)
            case Raised():
                return blocks.output(output.text, "raised")
            case Markdown():
                return f'<div class="displayed">{self.markdown(output.text, self.token)}</div>'
            case Frame():
                return blocks.frame(output, self._frame_text)
            case Picture():
                return self._picture(output, f"{stem}.svg")
            case Image():
                return self._image(output, f"{stem}.{output.suffix}")
            case Clip():
                return self._clip(output, stem)
            case Refused():
                raise Mistake(f"this cell's output ({output.kind}) cannot be shown: {CAN_SHOW}")
        assert_never(output)

    def _refuse_nan(self, text: str) -> None:
        if NAN.search(text) and "allow-nan" not in self.tags:
            raise Mistake(HAS_NAN)

    def _frame_text(self, text: str) -> Markup:
        self._refuse_nan(text)
        if "$" in text:
            return self.prose.foreign_text(text)
        return Markup.escape(typeset(text))

    def _picture(self, picture: Picture, url: str) -> str:
        self.prose.page.files[url] = picture.svg.encode()
        if picture.wide:
            self.prose.page.files[export.wide_file(url)] = picture.wide.encode()
        return blocks.picture(self.prose.source.link(url), self._alt(picture.alt), picture)

    def _image(self, image: Image, url: str) -> Markup:
        self.prose.page.files[url] = base64.b64decode(image.content)
        attributes: dict[str, object] = {
            "class": "drawing paper",
            "src": self.prose.source.link(url),
            "alt": self._alt(""),
        }
        attributes.update(zip(("width", "height"), image.size, strict=False))  # The size may be empty.
        return blocks.tag("img", attributes)

    def _clip(self, clip: Clip, stem: str) -> str:
        self.prose.page.files.update(export.animation_contents(stem, clip.animation))
        urls = export.animation_files(stem, clip.animation)
        still = self._image(clip.still, urls[-1])
        return blocks.player(still, clip.animation, [self.prose.source.link(url) for url in urls])

    def _alt(self, fallback: str) -> str:
        """The alt text that the author gave the cell, or else the picture's own."""
        alt = self.cell.alt.strip() or fallback
        if not alt:
            self.prose.lacks_alt(self.token, "this cell's figure")
        return alt


def _folded(title: str, content: Markup) -> Markup:
    if not content:
        return content
    return Markup('<details class="solution"><summary>{}</summary>{}</details>').format(title, content)
