"""The job of an experiment."""

import importlib
import os

from mathnotes.problem import Mistake
from mathnotes.publish.jobs.job import current
from mathnotes.publish.jobs.patches import files
from mathnotes.report import Report


def run(module: str) -> Report:
    order = current()
    os.chdir(files.make_workspace(order.root))
    loaded = importlib.import_module(f"mathnotes.experiments.{module}")
    report = None
    if hasattr(loaded, "run"):
        report = loaded.run(order.job.seed)
    if not isinstance(report, Report):
        raise Mistake(
            "an experiment needs a function run(seed) that returns a Report; or name it as `script:`"
        )
    return report
