"""Python imports this at its start, because a job puts this folder first on PYTHONPATH.

That is how a job's workers, its lab kernel and any script that it calls get the same patches as the job.
"""

import importlib.machinery
import importlib.util
import os
import sys

if sys.prefix == os.environ.get("MATHNOTES_PREFIX"):  # Another environment may lack mathnotes.
    from mathnotes.publish.jobs import patches

    patches.install()

other_folders = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", other_folders)
if hidden and hidden.loader:
    hidden.loader.exec_module(importlib.util.module_from_spec(hidden))
