"""One run of a job in a child process, which gives it fresh imports, a time limit and a core."""

import contextlib
import functools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from mathnotes import cache
from mathnotes.jobs import inputs
from mathnotes.jobs.callers import is_installed
from mathnotes.jobs.inputs import Input
from mathnotes.jobs.job import Job, out_of_time
from mathnotes.jobs.worker import kill_descendants
from mathnotes.report.model import decode
from mathnotes.report.problem import Problem

GRACE = 3  # seconds for a child to stop itself at the time limit, and say where it was
AFTER_THE_SERVER = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)
LAST = getattr(psutil, "IDLE_PRIORITY_CLASS", 15)


@dataclass
class Entry:
    """What a run gave, the state of each input that it used, and what kept it from seeing them all."""

    key: str
    outcome: Any
    inputs: dict[Input, str]
    seconds: float
    unseen: str = ""

    @functools.cached_property
    def own_inputs(self) -> list[tuple[Input, str]]:
        """The few that are not installed files."""
        return [(used, was) for used, was in self.inputs.items() if not is_installed(used[1])]


class Run:
    """The child loads the `libraries`, and then waits for `start`."""

    def __init__(self, job: Job, root: Path, libraries: Sequence[str] = ()) -> None:
        self.job, self.root, self.started = job, root, time.monotonic()
        self.inputs: dict[Input, str] = {}
        self.wrote: set[str] = set()
        self.unseen = self.progress = ""
        self._scratch, self._read = (
            tempfile.TemporaryDirectory(prefix="mathnotes-", ignore_cleanup_errors=True),
            0,
        )
        self.folder = Path(self._scratch.name).resolve()
        (self.folder / "order").write_text(json.dumps(vars(job)))
        variables = {**os.environ, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "agg"}
        variables["MATHNOTES_CACHE"] = str(cache.folder(root))
        if cache.is_checkout(root):
            variables["PYTHONPATH"] = os.pathsep.join(filter(None, (str(root), variables.get("PYTHONPATH"))))
        command = [sys.executable, "-P", "-m", "mathnotes.jobs", str(self.folder), str(os.getpid())]
        # In a group of its own the child does not see Ctrl-C: this process stops it, without noise.
        self.child = subprocess.Popen(
            [*command, *libraries], stdin=subprocess.PIPE, stdout=2, cwd=root, env=variables, process_group=0
        )

    def start(self) -> None:
        assert self.child.stdin
        self.started = time.monotonic()
        self.child.stdin.close()

    def follow(self) -> None:
        """Read what the journal has gained."""
        with contextlib.suppress(FileNotFoundError), (self.folder / "journal").open("rb") as journal:
            journal.seek(self._read)
            whole, end, _ = journal.read().rpartition(b"\n")
            self._read += len(whole + end)
            for kind, name, *state in map(json.loads, whole.splitlines()):
                if kind == "wrote":
                    self.wrote |= {name, os.path.dirname(name) or "."}
                elif kind in ("unseen", "progress"):
                    setattr(self, kind, name)
                elif (kind, name) not in self.inputs:
                    self.inputs[kind, name] = (
                        inputs.state(self.root, kind, name) if kind == inputs.VARIABLE else state[0]
                    )

    def is_outdated(self, has_changed: Callable[[Input, str], bool]) -> bool:
        self.follow()
        return any(has_changed(*pair) for pair in self.inputs.items() if not self._may_have_changed(pair[0]))

    def _may_have_changed(self, used: Input) -> bool:
        """Whether the job itself could have. That must not start it again and again."""
        return used[1] in self.wrote or (bool(self.unseen) and not used[1].endswith(".py"))

    def wait(self) -> Any:
        """The job's result, or its Problem."""
        try:
            self.child.wait(self.job.time_limit + GRACE)
            answer = json.loads((self.folder / "answer").read_bytes(), object_hook=decode)
        except subprocess.TimeoutExpired:
            self.kill()
            return Problem(self.job.file, 1, out_of_time(self.job.time_limit))
        except (OSError, ValueError):
            return Problem(
                self.job.file, 1, f"its process ended with status {self.child.returncode} and no result"
            )
        return Problem(*answer["problem"]) if "problem" in answer else answer["result"]

    def close(self, outcome: Any, key: str) -> Entry:
        self.follow()
        self._scratch.cleanup()
        for used in filter(self._may_have_changed, self.inputs):
            if (now := inputs.state(self.root, *used)) != self.inputs[used]:
                self.inputs[used], self.unseen = now, self.unseen or f"{used[1]}, which it changes itself"
        return Entry(key, outcome, self.inputs, time.monotonic() - self.started, self.unseen)

    def give_way(self, priority: int) -> None:
        with contextlib.suppress(psutil.Error):
            psutil.Process(self.child.pid).nice(priority)

    def discard(self) -> None:
        """End a run that was never started."""
        with self._scratch, self.child:
            self.kill()

    def kill(self) -> None:
        if self.child.poll() is None:
            kill_descendants(self.child.pid)
            self.child.kill()
