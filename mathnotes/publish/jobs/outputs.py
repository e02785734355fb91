"""A cell's outputs, by MIME type, as the few kinds that a page can show.

Each is a dict with one of the keys `text`, `error`, `markdown`, `picture`, `image`, `rows` or `refused`.
"""

import base64
import io
import re
from html.parser import HTMLParser
from typing import Any

from mathnotes.exhibits.picture import Picture
from mathnotes.publish.jobs.terminal import as_displayed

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


def shown(outputs: list[Any]) -> list[dict[str, Any]]:
    """What went to stderr names temporary files, and is left out. Printed text is joined however it arrived."""
    found: list[dict[str, Any]] = []
    for output in outputs:
        if output.output_type == "error":
            found.append({"error": as_displayed(f"{output.ename}: {output.evalue}")})
        elif output.output_type != "stream":
            found.append(_by_type(output.data, output.metadata))
        elif output.name == "stdout" and found and "printed" in found[-1]:
            found[-1]["printed"] += output.text
        elif output.name == "stdout":
            found.append({"printed": output.text})
    if any("picture" in output for output in found):  # what plt.plot returns says nothing beside its figure
        found = [output for output in found if not HANDLE.match(output.get("text", ""))]
    return [{"text": as_displayed(each["printed"])} if "printed" in each else each for each in found if each]


def _by_type(data: dict[str, Any], metadata: dict[str, Any]) -> dict[str, Any]:
    if PICTURE in data:
        return {"picture": Picture(**data[PICTURE])}
    if (latex := data.get("text/latex", "").strip()) and "<table" not in data.get("text/html", ""):
        alone = re.fullmatch(r"\$\$?(?:\\displaystyle)?([^$]*)\$\$?", latex)
        return {"markdown": f"$$\n{alone[1].strip()}\n$$" if alone else latex}
    if "text/markdown" in data:
        return {"markdown": data["text/markdown"]}
    if kind := next((kind for kind in IMAGES if kind in data), None):
        return _image(kind, data[kind], metadata.get(kind, {}))
    if (rows := _Table(data.get("text/html", "")).rows) and not re.search(
        "<(script|input)", data["text/html"]
    ):
        return {"rows": rows}
    text, others = as_displayed(data.get("text/plain", "")), sorted(data.keys() - {"text/plain"})
    if others and (not text or PLACEHOLDER.fullmatch(text) or others != ["text/html"]):
        return {"refused": others[0]}
    return {"refused": text} if text.startswith("<IPython.") else {"text": text} if text else {}


def _image(kind: str, content: str, asked: dict[str, Any]) -> dict[str, Any]:
    from PIL import Image

    if kind == "image/svg+xml":
        return {"image": base64.b64encode(content.encode()).decode(), "suffix": "svg", "size": None}
    image = Image.open(io.BytesIO(base64.b64decode(content)))
    width = asked["width"] if isinstance(asked.get("width"), int) else image.width
    return {
        "image": content,
        "suffix": IMAGES[kind],
        "size": [width, round(image.height * width / image.width)],
    }


class _Table(HTMLParser):
    """The `rows` of the one table in some HTML. A cell keeps its text, its spans and a Styler's colours."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.rows: list[list[dict[str, Any]]] = []
        self.cell: dict[str, Any] | None = None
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
            given = dict(attrs)
            kept: dict[str, str | None] = {
                name: given[name] for name in ("colspan", "rowspan") if name in given
            }
            kept |= {"style": style} if (style := self.colours.get(given.get("id") or "")) else {}
            self.cell = {"tag": tag, "attributes": kept, "text": ""}
            self.rows[-1].append(self.cell)

    def handle_endtag(self, tag: str) -> None:
        self.cell = None if tag in ("th", "td") else self.cell

    def handle_data(self, data: str) -> None:
        if self.cell:
            self.cell["text"] += data
