"""Turns what Jupyter gives for a cell, by MIME type, into the few kinds of Output that a page can show."""

import base64
import io
import itertools
import re
from html.parser import HTMLParser
from typing import TYPE_CHECKING, Any

from mathnotes.exhibits.outputs import Frame, FrameCell, Image, Markdown, Output, Raised, Refused, Text
from mathnotes.exhibits.picture import Picture
from mathnotes.publish.jobs.terminal import as_displayed

if TYPE_CHECKING:
    from nbformat import NotebookNode

PICTURE = "application/vnd.mathnotes.picture+json"
IMAGES = {
    "image/gif": "gif",
    "image/svg+xml": "svg",
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/webp": "webp",
}
PLACEHOLDER = re.compile(r"<[^<>]*\bobject\b[^<>]*>|<[\w.]+>")
HANDLE = re.compile(r"[\[(\s]*(?:<(?:matplotlib|mpl_toolkits|Axes|BarContainer|Figure)|Text\()")


def shown(given: list["NotebookNode"]) -> list[Output]:
    """What went to stderr names temporary files, and is left out. Printed text is joined however it arrived."""
    given = [node for node in given if node.get("name") != "stderr"]
    has_picture = any(PICTURE in node.get("data", {}) for node in given)
    outputs: list[Output] = []
    for kind, nodes in itertools.groupby(given, lambda node: node.output_type):
        if kind == "stream":
            outputs.append(Text(as_displayed("".join(node.text for node in nodes))))
        elif kind == "error":
            outputs += [Raised(as_displayed(f"{node.ename}: {node.evalue}")) for node in nodes]
        else:
            values = [_by_type(node.data, node.metadata) for node in nodes]
            outputs += [value for value in values if _says_something(value, has_picture)]
    return outputs


def _says_something(value: Output, has_picture: bool) -> bool:
    """What plt.plot returns says nothing beside its figure."""
    if not isinstance(value, Text):
        return True
    if has_picture and HANDLE.match(value.text):
        return False
    return bool(value.text)


def _by_type(data: dict[str, Any], metadata: dict[str, Any]) -> Output:
    if PICTURE in data:
        return Picture(**data[PICTURE])
    html = data.get("text/html", "")
    latex = data.get("text/latex", "").strip()
    if latex and "<table" not in html:
        return Markdown(_as_display(latex))
    if "text/markdown" in data:
        return Markdown(data["text/markdown"])
    for kind in IMAGES:
        if kind in data:
            return _image(kind, data[kind], metadata.get(kind, {}))
    rows = _Table(html).rows
    if rows and not re.search("<(script|input)", html):
        return Frame(rows)

    text = as_displayed(data.get("text/plain", ""))
    others = sorted(data.keys() - {"text/plain"})
    text_will_do = others == ["text/html"] and text and not PLACEHOLDER.fullmatch(text)
    if others and not text_will_do:
        return Refused(others[0])
    if text.startswith("<IPython."):
        return Refused(text)
    return Text(text)


def _as_display(latex: str) -> str:
    alone = re.fullmatch(r"\$\$?(?:\\displaystyle)?([^$]*)\$\$?", latex)
    if not alone:
        return latex
    return f"$$\n{alone[1].strip()}\n$$"


def _image(kind: str, content: str, asked: dict[str, Any]) -> Image:
    import PIL.Image

    if kind == "image/svg+xml":
        return Image(base64.b64encode(content.encode()).decode(), "svg", [])
    image = PIL.Image.open(io.BytesIO(base64.b64decode(content)))
    width = asked["width"] if isinstance(asked.get("width"), int) else image.width
    return Image(content, IMAGES[kind], [width, round(image.height * width / image.width)])


class _Table(HTMLParser):
    """The `rows` of the one table in some HTML. A cell keeps its text, its spans and a Styler's colours."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.rows: list[list[FrameCell]] = []
        self.cell: FrameCell | None = None
        self.colours = {
            name: "; ".join(re.findall(r"(?<![\w-])(?:background-color|color): [#\w]+", body))
            for names, body in re.findall(r"((?:#T_\w+,? )+)\{([^}]*)\}", html)
            for name in re.findall(r"#(\w+)", names)
        }
        if html.count("<table") == 1:
            self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self.rows.append([])
        elif tag in ("th", "td") and self.rows:
            given = {name: value or "" for name, value in attrs}
            kept: dict[str, str] = {name: given[name] for name in ("colspan", "rowspan") if name in given}
            if style := self.colours.get(given.get("id", "")):
                kept["style"] = style
            self.cell = FrameCell(tag, kept, "")
            self.rows[-1].append(self.cell)

    def handle_endtag(self, tag: str) -> None:
        if tag in ("th", "td"):
            self.cell = None

    def handle_data(self, data: str) -> None:
        if self.cell:
            self.cell.text += data
