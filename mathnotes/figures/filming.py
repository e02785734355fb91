"""Films a matplotlib animation, with no program but Pillow."""

import io
import itertools
from collections.abc import Sequence
from pathlib import Path

import matplotlib
import PIL.Image
from matplotlib.animation import AbstractMovieWriter, MovieWriter, PillowWriter
from matplotlib.animation import Animation as MatplotlibAnimation
from matplotlib.figure import Figure

from mathnotes.exhibits import frames
from mathnotes.exhibits.outputs import Animation

# A job's patches use these names, since only this layer imports matplotlib.
Drawing = Figure
Playable = MatplotlibAnimation
Writer = AbstractMovieWriter

DPI = 144
MAX_WIDTH = 1400  # pixels
MOVING_SUFFIXES = (".gif", ".webp", ".png", ".apng", ".tif", ".tiff", ".pdf")  # Pillow can write these.


class Film:
    """The frames of a figure that changes, for a page. Those of a long `animation` are not all drawn."""

    def __init__(self, figure: Figure, fps: float, animation: Playable | None) -> None:
        self.figure = figure
        self.fps = fps
        self.frames: list[str] = []
        self.expected: int = getattr(animation, "_save_count", None) or 0
        self.stride = frames.stride(self.expected)
        self.offered = 0

    def add_frame(self) -> None:
        is_due = self.offered % self.stride == 0
        self.offered += 1
        if not is_due and self.offered != self.expected:
            return
        file = io.BytesIO()
        dpi = min(DPI, MAX_WIDTH / self.figure.get_figwidth())
        with matplotlib.rc_context({"savefig.bbox": None}):
            self.figure.savefig(file, format="png", dpi=dpi, pil_kwargs={"compress_level": 0})
        self.frames.append(frames.encode(file.getvalue()))

    def finish(self, cut_at: int) -> Animation:
        return frames.animation(self.frames, self.stride * 1000 / self.fps, cut_at)


class _Nowhere(AbstractMovieWriter):
    """The writer of an animation that is only shown."""

    def setup(self, fig: Figure, outfile: str | Path, dpi: float | None = None) -> None:
        pass

    def grab_frame(self, **savefig_kwargs: object) -> None:
        pass

    def finish(self) -> None:
        pass


class _StandIn(PillowWriter):
    """Writes with Pillow. Under the name of a video it writes a GIF, so that the file at least exists."""

    _frames: list[PIL.Image.Image]

    def finish(self) -> None:
        if not self._frames:  # An error came first, and a second one would hide it.
            return
        is_known = Path(self.outfile).suffix.lower() in MOVING_SUFFIXES
        self._frames[0].save(
            self.outfile,
            format=None if is_known else "gif",
            save_all=True,
            append_images=self._frames[1:],
            duration=int(1000 / self.fps),
            loop=0,
        )


def able_writer(writer: Writer, figure: Figure, file: str, dpi: float) -> Writer:
    """`writer` if it can write here, and else one that can."""
    lacks_program = isinstance(writer, MovieWriter) and not writer.isAvailable()
    if not lacks_program and type(writer) is not PillowWriter:
        return writer
    vars(writer).update(fig=figure, outfile=file, dpi=dpi)  # matplotlib still asks it about these.
    return _StandIn(writer.fps)


def play(animations: Sequence[Playable]) -> None:
    """Run the animations of one figure side by side, as a window would."""
    if not animations:
        return
    first, *others = animations
    interval = max(getattr(first, "_interval", 200), 1)
    writer = _Nowhere(fps=1000 / interval)  # type: ignore[arg-type]
    canvas = figure_of(first).canvas
    vars(canvas)["draw_idle"] = lambda: None  # Each step would also be drawn for a screen that is not there.
    try:
        first.save("", writer=writer, extra_anim=others)
    finally:
        del canvas.draw_idle


def figure_of(animation: Playable) -> Figure:
    figure: Figure = vars(animation)["_fig"]
    return figure


def limit(animation: Playable, *, endless: int, generated: int) -> int | None:
    """The number of frames at which to cut an animation, or None if its length is known."""
    if getattr(animation, "_save_count", 0) is not None:
        return None
    if getattr(animation, "_iter_gen", None) is itertools.count:
        return endless
    return generated
