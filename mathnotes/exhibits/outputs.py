"""What a cell of a lab put out, as the few kinds that a page can show.

To add a kind, add its class here, make it in `publish/jobs/outputs.py`, and draw it in `publish/render/cells.py`.
"""

from dataclasses import dataclass

from mathnotes.exhibits.picture import Picture


@dataclass
class Text:
    text: str


@dataclass
class Raised:
    """The name and the message of an error."""

    text: str


@dataclass
class Markdown:
    text: str


@dataclass
class Image:
    """`content` is base64. `size` is the width and the height, or is empty where the file gives its own."""

    content: str
    suffix: str
    size: list[int]


@dataclass
class FrameCell:
    tag: str
    attributes: dict[str, str]
    text: str


@dataclass
class Frame:
    """A table, such as a DataFrame."""

    rows: list[list[FrameCell]]


@dataclass
class Refused:
    """What cannot be shown, by its MIME type or its class."""

    kind: str


Output = Text | Raised | Markdown | Picture | Image | Frame | Refused
