"""The job of a module in `mathnotes/experiments`."""

import importlib
import os

from mathnotes.jobs import workspace
from mathnotes.jobs.job import current
from mathnotes.jobs.patches import files
from mathnotes.jobs.paths import EXPERIMENTS, within
from mathnotes.report import Report
from mathnotes.report.problem import Mistake


def run(module: str) -> Report:
    order = current()
    os.chdir(files.make_workspace(order.root))
    if within(EXPERIMENTS, order.root):  # A path from an experiment's __file__ leads into the copy too.
        importlib.import_module("mathnotes.experiments").__path__[:] = [workspace.counterpart(EXPERIMENTS)]
    loaded = importlib.import_module(f"mathnotes.experiments.{module}")
    report = loaded.run(order.job.seed) if hasattr(loaded, "run") else None
    if not isinstance(report, Report):
        raise Mistake(
            "an experiment needs a function run(seed) that returns a Report; or name it as `script:`"
        )
    return report
