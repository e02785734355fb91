"""The job of a module in `mathnotes/experiments`."""

import importlib

from mathnotes.report import Report
from mathnotes.report.problem import Mistake


def run(module: str, seed: int) -> Report:
    report = getattr(importlib.import_module(f"mathnotes.experiments.{module}"), "run", lambda seed: None)(
        seed
    )
    if not isinstance(report, Report):
        raise Mistake(
            "an experiment needs a function run(seed) that returns a Report; or name it as `script:`"
        )
    return report
