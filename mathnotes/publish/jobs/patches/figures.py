"""matplotlib in a job: it draws Korean, and what a script saves or shows is kept."""

import base64
import os
import re
import unicodedata
import weakref
from pathlib import Path
from typing import Any

from mathnotes.publish.jobs.job import current
from mathnotes.publish.jobs.patches.hooks import when_imported
from mathnotes.publish.jobs.paths import within
from mathnotes.report import Report


def install() -> None:
    when_imported("matplotlib.figure", _draw_korean)
    if current().job.trial:  # Only the numbers of a further run are used.
        Report.slider = lambda *_, **__: None  # type: ignore[method-assign]


def _draw_korean(_: object) -> None:
    from mathnotes import hangul

    hangul.use_korean()
    hangul.refuse_missing_glyphs()


class Collector:
    """Takes each figure when it is saved or shown. One that is both, or is saved in two formats, counts once."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.taken: weakref.WeakSet[object] = (
            weakref.WeakSet()
        )  # axes; a figure that is cleared gets new ones

    def listen(self, pyplot: Any) -> None:
        import mathnotes.figures.plot  # noqa: F401 - it keeps the real savefig

        self.plain_save = pyplot.Figure.savefig

        def show(*_: object, **__: object) -> None:
            for number in pyplot.get_fignums():
                self._show(pyplot.figure(number))
            pyplot.close("all")

        pyplot.Figure.savefig = lambda figure, fname, **options: self._save(figure, fname, options)
        pyplot.Figure.show = lambda figure, warn=True: self._show(figure)
        pyplot.show = show
        pyplot.pause = lambda interval: None
        pyplot.switch_backend("agg")
        pyplot.matplotlib.use = lambda *_, **__: None  # There is no screen for another backend.

    def _save(self, figure: Any, file: Any, options: dict[str, Any]) -> None:
        if not isinstance(file, str | os.PathLike):
            self.plain_save(figure, file, **options)
            return
        stem = unicodedata.normalize("NFC", Path(str(file).replace("\\", "/")).stem)
        name = self._take(figure, "_".join(re.findall(r"\w+(?:-\w+)*", stem)))
        path = os.path.abspath(file)
        if not within(path, current().scratch):
            return
        os.makedirs(os.path.dirname(path), exist_ok=True)  # The script may read the file back.
        if path.endswith(".png") and name in self.report.figures:
            Path(path).write_bytes(base64.b64decode(self.report.figures[name].frames[""].png))
        else:
            self.plain_save(figure, path, **options)

    def _show(self, figure: Any) -> None:
        if figure.axes and figure.axes[0] not in self.taken:
            self._take(figure, "")

    def _take(self, figure: Any, name: str) -> str:
        """A figure that is saved again under one name keeps its place among the others."""
        name = name or str(len(self.report.figures) + 1)
        drawn = Report()
        drawn.figure(name, figure)
        self.report.figures |= drawn.figures
        self.taken.update(figure.axes)
        return name
