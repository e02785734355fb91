"""Runs inside a lab's kernel: tracks and seeds it, and has its figures finished as an experiment's are."""

import os
from typing import Any

from IPython import get_ipython

from mathnotes.jobs import setup
from mathnotes.jobs.hooks import when_imported
from mathnotes.jobs.outputs import PICTURE
from mathnotes.jobs.tracking import Tracker

_trackers: list[Tracker] = []


def start(scratch: str, root: str, folder: str, seed: int) -> None:
    shell = get_ipython()
    assert shell
    os.chdir(folder)
    shell.InteractiveTB.set_mode("Plain")
    shell.config.InlineBackend.figure_formats = set()
    shell.execution_count = 1
    _trackers.append(Tracker(os.path.join(scratch, "journal"), root))
    setup.prepare(seed)
    when_imported("matplotlib.figure", lambda module: _show_as_picture(module.Figure))
    when_imported("mathnotes.figures.canvas", lambda module: _show_as_picture(module.Canvas))


def finish() -> None:
    _trackers[0].note_modules()
    print("finished")


def _show_as_picture(kind: Any) -> None:
    def bundle(drawing: Any, **_: Any) -> dict[str, Any]:
        from mathnotes.figures.plot import as_drawing

        return {PICTURE: vars(as_drawing(drawing).render())}

    kind._repr_mimebundle_, kind._repr_svg_ = bundle, None
