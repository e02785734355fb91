"""All that is changed in Python and its libraries inside a job.

`install` holds for every process. A script adds `figures.Collector` and `frames`, and a lab adds `kernel`.
"""

import functools
import gc

from mathnotes.publish.jobs.patches import experiments, figures, files, seeds, workers


@functools.cache
def install() -> None:
    """Called as each Python process of a job starts."""
    gc.set_threshold(50_000)  # Imports and figures make many objects, and little garbage.
    files.install()
    seeds.install()
    workers.install()
    figures.install()
    experiments.install()
