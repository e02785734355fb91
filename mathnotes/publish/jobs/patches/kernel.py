"""Runs inside a lab's kernel: seeds it, and has its figures finished as an experiment's are."""

import os

from IPython import get_ipython

from mathnotes.publish.jobs.outputs import PICTURE
from mathnotes.publish.jobs.patches import install, seeds
from mathnotes.publish.jobs.patches.hooks import when_imported


def start(folder: str) -> None:
    shell = get_ipython()
    assert shell
    install()
    os.chdir(folder)
    shell.InteractiveTB.set_mode("Plain")
    shell.config.InlineBackend.figure_formats = set()
    shell.execution_count = 1
    seeds.begin()
    when_imported("matplotlib.figure", lambda module: _show_as_picture(module.Figure))
    when_imported("mathnotes.figures.canvas", lambda module: _show_as_picture(module.Canvas))


def _show_as_picture(kind: type) -> None:
    def bundle(drawing: object, **_: object) -> dict[str, object]:
        from mathnotes.figures.plot import as_drawing

        return {PICTURE: vars(as_drawing(drawing).render())}

    kind._repr_mimebundle_ = bundle  # type: ignore[attr-defined]
    kind._repr_svg_ = None  # type: ignore[attr-defined]
