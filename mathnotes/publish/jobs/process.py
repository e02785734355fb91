"""One run of a job in a child process, which gives it fresh imports, a time limit and a core."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from mathnotes import cache
from mathnotes.problem import Problem
from mathnotes.publish.jobs.inputs import Inputs
from mathnotes.publish.jobs.job import SCRATCH, Job, Order, Outcome, out_of_time
from mathnotes.publish.jobs.journal import Journal
from mathnotes.report.model import Report, decode

GRACE = 3  # seconds for a child to stop itself at the time limit, and say where it was
STARTUP = str(Path(__file__).parent / "patches" / "startup")


@dataclass
class Finished:
    """What a run gave, what it used, and how long it took."""

    outcome: Outcome
    inputs: Inputs
    seconds: float


class Run:
    """A job's child process, which starts as soon as this is made."""

    def __init__(self, job: Job, root: Path) -> None:
        self.job = job
        self.started = time.monotonic()
        self._folder = tempfile.TemporaryDirectory(prefix="mathnotes-", ignore_cleanup_errors=True)
        self._order = Order(job, os.path.realpath(root), os.path.realpath(self._folder.name))
        self._order.save()
        for name in "made", "tmp":
            os.mkdir(os.path.join(self._order.scratch, name))
        self.journal = Journal(self._order.scratch)
        # In a group of its own the child does not see Ctrl-C: this process stops it, without noise.
        process_group = 0 if os.name == "posix" else None
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "mathnotes.publish.jobs", str(os.getpid())],
            stdin=subprocess.DEVNULL,
            stdout=2,
            cwd=root,
            env=_environment(self._order),
            process_group=process_group,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def wait(self) -> Finished:
        with self._folder:
            outcome = self._outcome()
            self.journal.follow()
        if isinstance(outcome, Report):
            outcome.drew = self.journal.drew
        used = {} if self.job.pure else self.journal.inputs
        return Finished(outcome, used, time.monotonic() - self.started)

    def give_way(self, priority: int) -> None:
        """Lower the child's priority, if the system allows it."""
        with contextlib.suppress(psutil.Error):
            psutil.Process(self._child.pid).nice(priority)

    def kill(self) -> None:
        if self._child.poll() is None:
            kill_descendants(self._child.pid)
            self._child.kill()

    def _outcome(self) -> Outcome:
        try:
            self._child.wait(self.job.time_limit + GRACE)
            answer = json.loads(Path(self._order.scratch, "answer").read_bytes(), object_hook=decode)
        except subprocess.TimeoutExpired:
            self.kill()
            return Problem(self.job.file, 1, out_of_time(self.job.time_limit))
        except (OSError, ValueError):
            status = self._child.returncode
            return Problem(self.job.file, 1, f"its process ended with status {status} and no result")
        if "problem" in answer:
            return Problem(*answer["problem"])
        result: Outcome = answer["result"]
        return result


def _environment(order: Order) -> dict[str, str]:
    root = Path(order.root)
    modules = [STARTUP]
    if cache.is_checkout(root):
        modules.append(order.root)
    if os.environ.get("PYTHONPATH"):
        modules.append(os.environ["PYTHONPATH"])
    return {
        "OPENBLAS_THREAD_TIMEOUT": "20",  # An idle thread would spin for a tenth of a second, on another job's core.
        **os.environ,
        SCRATCH: order.scratch,
        "MATHNOTES_PREFIX": sys.prefix,
        "MATHNOTES_CACHE": str(cache.folder(root)),
        "MPLBACKEND": "agg",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(modules),
        "PYTHONUTF8": "1",
        "TMPDIR": os.path.join(order.scratch, "tmp"),
    }


def kill_descendants(pid: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        for process in psutil.Process(pid).children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
