"""Makes the frames of an Animation small enough for a page."""

import base64
import io
import math
from collections.abc import Sequence

from mathnotes.exhibits.outputs import Animation

MAX_FRAMES = 300
MAX_EXACT_BYTES = 60_000  # A frame that is larger than this without loss is like a photograph.


def encode(content: bytes) -> str:
    """An image file as WebP in base64, on white."""
    import PIL.Image

    drawn = PIL.Image.open(io.BytesIO(content)).convert("RGBA")
    paper = PIL.Image.new("RGBA", drawn.size, "white")
    image = PIL.Image.alpha_composite(paper, drawn).convert("RGB")
    file = io.BytesIO()
    image.save(file, "webp", lossless=True, method=1, quality=25)
    if file.tell() > MAX_EXACT_BYTES:
        file = io.BytesIO()
        image.save(file, "webp", method=2, quality=85)
    return base64.b64encode(file.getvalue()).decode()


def stride(count: int) -> int:
    """Of `count` frames, one in so many is kept."""
    return max(1, math.ceil((count - 1) / (MAX_FRAMES - 1)))


def animation(frames: Sequence[str], interval: float, cut_at: int = 0) -> Animation:
    """Of too many frames every nth is kept, and shown n times as long. The first and the last always are."""
    step = stride(len(frames))
    kept = [*frames[:-1:step], frames[-1]]
    return Animation(kept, round(interval * step), cut_at)
