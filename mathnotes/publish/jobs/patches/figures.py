"""matplotlib in a job: it draws Korean, and what a script saves or shows is kept.

This decides what is a new figure. `figures/filming.py` films animations, and `report/naming.py` gives the names.
"""

import contextlib
import dataclasses
import functools
import gc
import os
import posixpath
import re
import unicodedata
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from mathnotes.exhibits.outputs import Animation
from mathnotes.publish.jobs import workspace
from mathnotes.publish.jobs.job import current
from mathnotes.publish.jobs.patches.hooks import when_imported
from mathnotes.publish.jobs.paths import path_from, within
from mathnotes.report import Figure, Report, naming

if TYPE_CHECKING:
    from mathnotes.figures.filming import Drawing, Playable, Writer

DRIVE = re.compile(r"[A-Za-z]:/")
# An animation that counts for ever is cut at the first number. A generator may yet end, so it gets the second.
ENDLESS_FRAMES = 200
GENERATED_FRAMES = 1000


def install() -> None:
    when_imported("matplotlib.figure", _draw_korean)
    if current().job.trial:  # Only the numbers of a further run are used.
        Report.slider = lambda *_, **__: None  # type: ignore[method-assign]


def _draw_korean(_: object) -> None:
    from mathnotes import hangul

    hangul.use_korean()
    hangul.refuse_missing_glyphs()


@dataclass
class State:
    """A figure as it was at one moment, and the `paths` that it was saved at."""

    figure: Figure
    paths: list[str] = field(default_factory=list)


class Taken(NamedTuple):
    """The last state of a matplotlib figure. `look` tells whether the figure has changed since."""

    state: State
    look: str


class _Enough(Exception):
    """Ends an animation that would not end by itself."""


class Collector:
    """Takes each state of a figure that is saved or shown. One that is both, or is saved in two formats, counts once.

    A further run takes nothing, but it writes the same files and plays the same animations.
    """

    def __init__(self) -> None:
        self.folder = os.getcwd()
        self.keeps = not current().job.trial
        self.states: list[State] = []
        self.last: weakref.WeakKeyDictionary[Drawing, Taken] = weakref.WeakKeyDictionary()
        self.closed: list[Drawing] = []  # by `show`; the script may still draw on them
        self.unplayed: list[weakref.ref[Playable]] = []
        self.played: weakref.WeakKeyDictionary[Playable, State] = weakref.WeakKeyDictionary()
        self.playing: Playable | None = None
        self.is_writing = False  # A writer saves each frame as a figure, which is not one of the script's.
        self.is_embedding = False  # An animation that becomes HTML passes through a file of no meaning.

    def listen(self) -> None:
        when_imported("matplotlib.figure", self._patch_figure)
        when_imported("matplotlib.pyplot", self._patch_pyplot)
        when_imported("matplotlib.animation", self._patch_animation)

    def figures(self) -> dict[str, Figure]:
        """All that were taken, by name and in the order made."""
        files = _files([path for state in self.states for path in state.paths], self.folder)
        figures = []
        for state in self.states:
            file, *other_files = [files[path] for path in state.paths] or [""]
            figures.append(dataclasses.replace(state.figure, file=file, other_files=other_files))
        names = naming.names([figure.file for figure in figures])
        return dict(zip(names, figures, strict=True))

    # Still figures

    def _patch_figure(self, module: ModuleType) -> None:
        plain_save = module.Figure.savefig

        @functools.wraps(plain_save)
        def savefig(figure: "Drawing", fname: object, **options: object) -> None:
            path = _path_of(fname)
            if not path or self.is_writing:
                plain_save(figure, fname, **options)
                return
            if not isinstance(fname, str | os.PathLike):
                self._take(figure, path, lambda: plain_save(figure, fname, **options))
                return
            if not Path(path).suffix and not options.get("format"):
                path += "." + figure.canvas.get_default_filetype()
            self._take(figure, path, lambda: plain_save(figure, _writable(path), **options))

        module.Figure.savefig = savefig
        module.Figure.show = lambda figure, warn=True: self._show(figure)

    def _patch_pyplot(self, pyplot: ModuleType) -> None:
        def show(*_: object, block: bool | None = None, **__: object) -> None:
            changed = [figure for figure in self.closed if figure.stale]
            still_open = [pyplot.figure(number) for number in pyplot.get_fignums()]
            for figure in changed + still_open:
                self._show(figure)
            if block is None:
                block = not pyplot.isinteractive()
            if block:  # The reader would have closed the windows.
                self.closed += still_open
                pyplot.close("all")

        vars(pyplot).update(show=show, pause=lambda interval: None)
        pyplot.switch_backend("agg")
        pyplot.matplotlib.use = lambda *_, **__: None  # There is no screen for another backend.

    def _show(self, figure: "Drawing") -> None:
        self._play_waiting(figure)
        if figure.axes or figure.images or figure.texts:
            self._take(figure, "")
        figure.stale = False

    def _take(self, figure: "Drawing", path: str, write: Callable[[], object] = lambda: None) -> None:
        """`path` is empty for a figure that is shown. `write` makes the script's own file."""
        if not self.keeps:
            write()
            return
        from mathnotes.figures.plot import look

        last = self.last.get(figure)
        if last and last.look == look(figure):
            state = self._again(last.state, path)
        else:
            state = self._add(_finished(figure), path)
        write()
        self.last[figure] = Taken(state, look(figure))  # Saving may have moved the layout a little.

    def _add(self, figure: Figure, path: str) -> State:
        state = State(figure)
        if path:
            state.paths.append(path)
        self.states.append(state)
        return state

    def _again(self, state: State, path: str, *, is_moving: bool = False) -> State:
        """A state is put out once more. It is a further figure only if the script gives it a further name."""
        if not path or path in state.paths:
            return state
        if state.paths:
            is_same = Path(path).stem == Path(state.paths[0]).stem
        else:
            is_same = is_moving or not state.figure.animation
        if is_same:
            state.paths.append(path)
            return state
        if is_moving:
            return self._add(state.figure, path)
        return self._add(dataclasses.replace(state.figure, animation=None), path)

    # Animations

    def _patch_animation(self, module: ModuleType) -> None:
        plain_init = module.Animation.__init__
        plain_save = module.Animation.save
        plain_saving = module.AbstractMovieWriter.saving

        def init(animation: "Playable", *arguments: object, **options: object) -> None:
            plain_init(animation, *arguments, **options)
            self.unplayed.append(weakref.ref(animation))

        def save(animation: "Playable", *arguments: object, **options: object) -> None:
            together = options.get("extra_anim")
            if not isinstance(together, list | tuple):
                together = []
            self.unplayed = [each for each in self.unplayed if each() not in (animation, *together)]
            with _set(self, "playing", animation):
                plain_save(animation, *arguments, **options)

        @contextlib.contextmanager
        def saving(
            writer: "Writer", fig: "Drawing", outfile: object, dpi: float, *more: object, **options: object
        ) -> Iterator["Writer"]:
            """Every animation passes through here, as do frames that a script grabs one by one."""
            from mathnotes.figures import filming

            path = _path_of(outfile)
            if path:
                outfile = _writable(path)
                Path(outfile).write_bytes(
                    b""
                )  # ffmpeg itself would write through a link to the author's file.
            able = filming.able_writer(writer, fig, str(outfile), dpi)
            with (
                plain_saving(able, fig, outfile, dpi, *more, **options),
                self._filming(fig, path, writer, able.grab_frame),
            ):
                yield writer

        module.Animation.__init__ = init
        module.Animation.save = save
        module.AbstractMovieWriter.saving = saving
        for name in "to_jshtml", "to_html5_video":
            embed = getattr(module.Animation, name)
            setattr(module.Animation, name, _set(self, "is_embedding", True)(embed))
        # A writer is handed out even if its program is not installed, since `able_writer` stands in for it.
        module.MovieWriterRegistry.__getitem__ = lambda registry, name: registry._registered.get(
            name, module.PillowWriter
        )

    def _play_waiting(self, figure: "Drawing") -> None:
        """Play what a window with this figure would play, unless it has been played."""
        if not self.unplayed:
            return
        from mathnotes.figures import filming

        gc.collect()  # An animation that the script has let go of is dead, whenever Python would notice.
        alive = [reference() for reference in self.unplayed]
        waiting = [animation for animation in alive if animation]
        self.unplayed = [weakref.ref(animation) for animation in waiting]
        filming.play([animation for animation in waiting if filming.figure_of(animation) is figure])

    @contextlib.contextmanager
    def _filming(
        self, figure: "Drawing", path: str, writer: "Writer", write_frame: Callable[..., None]
    ) -> Iterator[None]:
        """Keeps the frames that `writer` is asked to grab meanwhile."""
        from mathnotes.figures import filming

        film = filming.Film(figure, writer.fps, self.playing)
        limit = None
        if self.playing:
            limit = filming.limit(self.playing, endless=ENDLESS_FRAMES, generated=GENERATED_FRAMES)
        grabbed = 0

        def grab_frame(**options: object) -> None:
            nonlocal grabbed
            with _set(self, "is_writing", True):
                write_frame(**options)
            if self.keeps:
                film.add_frame()
            grabbed += 1
            if grabbed == limit:
                raise _Enough

        cut_at = 0
        vars(writer)["grab_frame"] = grab_frame
        try:
            yield
        except _Enough:
            cut_at = grabbed
        finally:
            del vars(writer)["grab_frame"]
        if film.frames:
            self._take_animation(figure, film.finish(cut_at), "" if self.is_embedding else path)

    def _take_animation(self, figure: "Drawing", animation: Animation, path: str) -> None:
        from mathnotes.figures.plot import Whole, look

        earlier = self.played.get(self.playing) if self.playing else None
        if earlier and _is_replay(earlier, animation, path):
            state = self._again(earlier, path, is_moving=True)
        else:
            still = _finished(Whole(figure))
            state = self._add(dataclasses.replace(still, animation=animation), path)
        if self.playing:
            self.played[self.playing] = state
        self.last[figure] = Taken(state, look(figure))


def _is_replay(earlier: State, animation: Animation, path: str) -> bool:
    """Whether an animation is only put out in another form. Its frames may differ then, if its steps are random."""
    assert earlier.figure.animation
    if earlier.figure.animation.frames == animation.frames:
        return True
    if not path or not earlier.paths:
        return True
    first = earlier.paths[0]
    return path != first and os.path.splitext(path)[0] == os.path.splitext(first)[0]


def _finished(drawing: object) -> Figure:
    report = Report()
    report.figure("taken", drawing)
    return report.figures["taken"]


@contextlib.contextmanager
def _set(owner: object, name: str, value: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


def _path_of(target: object) -> str:
    """The full path that a name, an open file or a PdfPages stands for. It is empty for a file in memory."""
    if not isinstance(target, str | os.PathLike):
        target = getattr(target, "_filename", None) or getattr(target, "name", None)
    if not isinstance(target, str | os.PathLike) or not os.fspath(target):
        return ""
    return os.path.abspath(target)


def _writable(path: str) -> str:
    """Where to write, so that the script can read the file back. Nothing outside the job's own folder is touched."""
    scratch = current().scratch
    if not within(path, scratch):
        path = os.path.join(scratch, "unwanted", os.path.basename(path))
    os.makedirs(os.path.dirname(path), exist_ok=True)
    return path


def _files(paths: list[str], folder: str) -> dict[str, str]:
    """Each path as a note writes it, which is from the script's `folder`.

    One that leads out of the project's copy would tell of the author's machine. It keeps only its name, and
    the folders that tell it from others of that name.
    """
    files = {}
    outside = {}
    for path in paths:
        relative = path_from(folder, path).replace("\\", "/")  # The script may have been written on Windows.
        if within(path, workspace.top()) and not DRIVE.match(relative):
            files[path] = relative
        else:
            outside[path] = PurePosixPath("/", path.replace("\\", "/"))
    for path, own in outside.items():
        folders = [other.parent for other in outside.values() if other.name == own.name]
        files[path] = posixpath.relpath(own, posixpath.commonpath(folders))
    return {path: unicodedata.normalize("NFC", file) for path, file in files.items()}
