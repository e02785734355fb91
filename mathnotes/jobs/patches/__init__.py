"""All that is changed in Python and its libraries inside a job. No other part of `jobs` patches anything."""

import functools
import gc

from mathnotes.jobs.patches import figures, files, seeds, workers


@functools.cache
def install() -> None:
    """Called as each Python process of a job starts."""
    gc.set_threshold(50_000)  # Imports and figures make many objects, and little garbage.
    files.install()
    seeds.install()
    workers.install()
    figures.install()
