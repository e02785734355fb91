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
class Animation:
    """Each frame is WebP in base64, and is shown for `interval` milliseconds.

    `cut_at` is the number of frames after which an endless animation was stopped, or 0.
    """

    frames: list[str]
    interval: int
    cut_at: int = 0


@dataclass
class Clip:
    """An animation that a cell displayed. `still` is its last frame."""

    animation: Animation
    still: Image


@dataclass
class FrameCell:
    tag: str
    attributes: dict[str, str]
    text: str


@dataclass
class Frame:
    """A table, such as a DataFrame."""

    rows: list[list[FrameCell]]
    caption: str = ""


@dataclass
class Refused:
    """What cannot be shown, by its MIME type or its class."""

    kind: str


Output = Text | Raised | Markdown | Picture | Image | Clip | Frame | Refused
