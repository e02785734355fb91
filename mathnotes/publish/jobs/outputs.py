"""Turns what Jupyter gives for a cell, by MIME type, into the few kinds of Output that a page can show."""

import base64
import io
import itertools
import re
from collections.abc import Mapping
from html.parser import HTMLParser
from typing import TYPE_CHECKING

from mathnotes.exhibits import frames
from mathnotes.exhibits.outputs import Clip, Frame, FrameCell, Image, Markdown, Output, Raised, Refused, Text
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
PLACEHOLDER = re.compile(r"<[^<>]*\bobject\b[^<>]*>|<[\w.]+>")  # a default repr, as in <pkg.Thing object>
PLOT_HANDLE = re.compile(
    r"""
    [\[(\s]*  # It may be the first of a list or a tuple.
    (?: <(?:matplotlib|mpl_toolkits|Axes|BarContainer|Figure) | Text\( )
    """,
    re.VERBOSE,
)
INTERACTIVE_TAG = re.compile("<(script|input)")
LONE_FORMULA = re.compile(r"\$\$?(?:\\displaystyle)?(?P<tex>[^$]*)\$\$?")

# matplotlib's `to_jshtml` writes a script that lists the frames and then starts a player.
JSHTML_FRAME = re.compile(r'frames\[\d+\] = "data:image/(?:png|jpeg|tiff);base64,(?P<content>[^"]*)"')
JSHTML_PLAYER = re.compile(r"new Animation\(frames, img_id, slider_id, (?P<interval>[\d.]+)")

# A pandas Styler colours cells by rules such as `#T_a_row0_col0, #T_a_row1_col0 {color: red}`.
STYLER_RULE = re.compile(r"(?P<selectors>(?:#T_\w+,? )+)\{(?P<body>[^}]*)\}")
ID_SELECTOR = re.compile(r"#(\w+)")
COLOUR_DECLARATION = re.compile(r"(?<![\w-])(?:background-color|color): [#\w]+")


def shown(given: list["NotebookNode"]) -> list[Output]:
    """What went to stderr names temporary files, and is left out. Printed text is joined however it arrived."""
    given = [node for node in given if node.get("name") != "stderr"]
    has_picture = any(PICTURE in node.get("data", {}) for node in given)
    outputs: list[Output] = []
    for kind, nodes in itertools.groupby(given, lambda node: node.output_type):
        if kind == "stream":
            printed = "".join(node.text for node in nodes)
            outputs.append(Text(as_displayed(printed)))
        elif kind == "error":
            outputs += [Raised(as_displayed(f"{node.ename}: {node.evalue}")) for node in nodes]
        else:
            values = [_by_type(node) for node in nodes]
            outputs += [value for value in values if _says_something(value, has_picture=has_picture)]
    return outputs


def _says_something(value: Output, *, has_picture: bool) -> bool:
    """What plt.plot returns says nothing beside its figure."""
    if not isinstance(value, Text):
        return True
    if has_picture and PLOT_HANDLE.match(value.text):
        return False
    return bool(value.text)


def _by_type(node: "NotebookNode") -> Output:
    """Jupyter offers a value in several MIME types. This takes the best that a page can show."""
    data = node.data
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
            return _image(kind, data[kind], node.metadata.get(kind, {}))
    clip = _clip(html)
    if clip:
        return clip
    table = _Table(html)
    if table.rows and not INTERACTIVE_TAG.search(html):
        return Frame(table.rows, table.caption.strip())
    return _plain_text(data)


def _clip(html: str) -> Clip | None:
    """The animation in some HTML, if it has exactly one."""
    intervals = JSHTML_PLAYER.findall(html)
    contents = JSHTML_FRAME.findall(html)
    if len(intervals) != 1 or not contents:
        return None
    # Decoding skips the backslashes with which the script continues its lines.
    encoded = [frames.encode(base64.b64decode(content)) for content in contents]
    animation = frames.animation(encoded, float(intervals[0]))
    return Clip(animation, _image("image/webp", encoded[-1], {}))


def _plain_text(data: Mapping[str, str]) -> Text | Refused:
    """The text form of a value, unless that would hide that the real output is missing."""
    text = as_displayed(data.get("text/plain", ""))
    others = sorted(data.keys() - {"text/plain"})
    text_will_do = others == ["text/html"] and text and not PLACEHOLDER.fullmatch(text)
    if others and not text_will_do:
        return Refused(others[0])
    if text.startswith("<IPython."):
        return Refused(text)
    return Text(text)


def _as_display(latex: str) -> str:
    formula = LONE_FORMULA.fullmatch(latex)
    if not formula:
        return latex
    tex = formula["tex"].strip()
    return f"$$\n{tex}\n$$"


def _image(kind: str, content: str, metadata: Mapping[str, object]) -> Image:
    import PIL.Image

    if kind == "image/svg+xml":
        return Image(base64.b64encode(content.encode()).decode(), "svg", [])
    image = PIL.Image.open(io.BytesIO(base64.b64decode(content)))
    width = metadata.get("width")
    if not isinstance(width, int):
        width = image.width
    height = round(image.height * width / image.width)
    return Image(content, IMAGES[kind], [width, height])


def _styler_colours(html: str) -> dict[str, str]:
    """The CSS that colours each cell, by the cell's id."""
    colours = {}
    for rule in STYLER_RULE.finditer(html):
        style = "; ".join(COLOUR_DECLARATION.findall(rule["body"]))
        for cell_id in ID_SELECTOR.findall(rule["selectors"]):
            colours[cell_id] = style
    return colours


class _Table(HTMLParser):
    """The `rows` and `caption` of the one table in some HTML. A cell keeps its text, spans and a Styler's colours."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.rows: list[list[FrameCell]] = []
        self.cell: FrameCell | None = None
        self.caption = ""
        self.is_in_caption = False
        self.colours = _styler_colours(html)
        if html.count("<table") == 1:
            self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "caption":
            self.is_in_caption = True
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("th", "td") and self.rows:
            given = {name: value or "" for name, value in attrs}
            kept: dict[str, str] = {name: given[name] for name in ("colspan", "rowspan") if name in given}
            style = self.colours.get(given.get("id", ""))
            if style:
                kept["style"] = style
            self.cell = FrameCell(tag, kept, "")
            self.rows[-1].append(self.cell)

    def handle_endtag(self, tag: str) -> None:
        if tag == "caption":
            self.is_in_caption = False
        elif tag in ("th", "td"):
            self.cell = None

    def handle_data(self, data: str) -> None:
        if self.is_in_caption:
            self.caption += data
        elif self.cell:
            self.cell.text += data
