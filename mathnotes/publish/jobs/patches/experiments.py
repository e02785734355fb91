"""Makes an experiment a module of `mathnotes.experiments` wherever it lies, so that its name hides no other."""

import os
import sys
from types import ModuleType

from mathnotes.publish.jobs import workspace
from mathnotes.publish.jobs.job import EXPERIMENT, current
from mathnotes.publish.jobs.patches.hooks import when_imported
from mathnotes.publish.jobs.paths import EXPERIMENTS


def install() -> None:
    if current().job.target == EXPERIMENT:
        when_imported("mathnotes.experiments", _lead_to_the_copy)


def _lead_to_the_copy(package: ModuleType) -> None:
    """A path from an experiment's `__file__` must lead into the copy too."""
    order = current()
    folder = os.path.join(order.root, *order.job.file.split("/")[:-1])
    # Outside a site there is no such folder, and `run` takes the package's own from where they are installed.
    if folder == EXPERIMENTS:
        package.__path__ = [workspace.counterpart(folder)]
    elif os.path.isdir(folder):
        package.__path__ = [workspace.counterpart(folder), *package.__path__]
        sys.path.append(workspace.counterpart(folder))  # for the modules beside it
