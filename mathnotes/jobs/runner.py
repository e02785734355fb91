"""Keeps the results of a set of jobs current: recalls what it can, starts what is stale, stops what is outdated."""

import functools
import json
import os
import re
import site
import sys
import threading
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from mathnotes import cache
from mathnotes.jobs import inputs
from mathnotes.jobs.callers import is_installed
from mathnotes.jobs.inputs import Input
from mathnotes.jobs.job import EXPERIMENT, Job, Outcome, Pending
from mathnotes.jobs.process import AFTER_THE_SERVER, LAST, Entry, Run
from mathnotes.report.model import decode, encode
from mathnotes.report.problem import Problem

SLOW_TO_LOAD = ("numpy", "scipy.special", "numba", "matplotlib.figure")


class Runner:
    """Runs jobs from `root`, against the package there if that is a checkout, and otherwise against this one.

    `announce` hears of each job that is really computed, and `finished` of each that ends. Only a result
    whose inputs could all be seen is stored for another process. Failures last as long as this runner.
    """

    def __init__(self, root: Path = cache.ROOT, announce: Callable[[Job], object] = lambda job: None) -> None:
        self.root, self.announce = root, announce
        self.finished: Callable[[], object] = lambda: None
        self.beside_a_server = False
        self._entries: dict[str, Entry] = {}
        self._running: dict[str, Run] = {}
        self._queue: dict[str, Job] = {}
        self._wanted: dict[str, Job] = {}
        self._last_took: dict[str, float] = {}
        self._first: Collection[str] = ()
        self._watched = ""
        self._standby: Run | None = None
        self._changed = threading.Condition()

    def run(self, jobs: Sequence[Job]) -> dict[str, Outcome]:
        """Wait for each job's result, or its Problem, by name."""
        try:
            self.poll(jobs)
            with self._changed:
                while self._queue or self._running:
                    self._changed.wait(0.5)
                return self._outcomes()
        finally:
            self.stop()

    def poll(self, jobs: Sequence[Job]) -> dict[str, Outcome]:
        """As `run`, but at once: a job that is not done is Pending."""
        has_changed = self._comparer(libraries=True)
        with self._changed:
            self._wanted, self._queue = {job.name: job for job in jobs}, {}
            for name, run in list(self._running.items()):
                if self._wanted.get(name) != run.job or run.is_outdated(has_changed):
                    self._running.pop(name).kill()
            for name, job in self._wanted.items():
                if name not in self._running and not self._recall(job, has_changed):
                    self._queue[name] = job
            self._fill()
            return self._outcomes()

    def is_outdated(self, libraries: bool) -> bool:
        """Whether an input has changed since the last `poll`. There are many `libraries`, so ask seldom."""
        has_changed = self._comparer(libraries)
        with self._changed:
            entries = [self._entries[name] for name in self._wanted.keys() & self._entries.keys()]
            running = any(run.is_outdated(has_changed) for run in self._running.values())
        pairs = {
            pair for entry in entries for pair in (entry.inputs.items() if libraries else entry.own_inputs)
        }
        return running or any(has_changed(*pair) for pair in pairs)

    def prefer(self, names: Collection[str], own: str = "") -> None:
        """These jobs go first: someone is looking at their page. A process stands by for its `own` experiment."""
        with self._changed:
            self._first, self._watched = names, own
            self._fill()

    def progress(self) -> dict[str, str]:
        """How far each unfinished job is, for the author."""
        with self._changed:
            told = dict.fromkeys(self._queue, "waiting")
            for name, run in self._running.items():
                run.follow()
                usual = f" of about {self._last_took[name]:.0f} s" if name in self._last_took else ""
                told[name] = (
                    f"{run.progress and run.progress + ', '}{time.monotonic() - run.started:.0f} s{usual}"
                )
            return told

    def stop(self) -> None:
        with self._changed:
            self._queue, self._watched = {}, ""
            self._dismiss()
            while self._running:
                self._running.popitem()[1].kill()

    def _outcomes(self) -> dict[str, Outcome]:
        return {
            name: self._entries[name].outcome if name in self._entries else Pending(name)
            for name in self._wanted
        }

    def _comparer(self, libraries: bool) -> Callable[[Input, str], bool]:
        now = functools.cache(functools.partial(inputs.state, self.root))
        return lambda used, was: (libraries or not is_installed(used[1])) and now(*used) != was

    def _recall(self, job: Job, has_changed: Callable[[Input, str], bool]) -> bool:
        entry = self._entries.pop(job.name, None) or self._load(job)
        if entry:
            self._last_took[job.name] = entry.seconds
        failed = entry is not None and isinstance(entry.outcome, Problem)
        if not entry or entry.key != _key(job, failed) or (entry.seconds > job.time_limit and not failed):
            return False
        if not any(has_changed(*pair) for pair in entry.inputs.items()):
            self._entries[job.name] = entry
        return job.name in self._entries

    def _fill(self) -> None:
        cores = os.cpu_count() or 1
        if self._standby and self._standby.job != self._wanted.get(self._watched):
            self._dismiss()
        for name in sorted(self._queue, key=lambda name: name not in self._first):
            rivals = self._running.keys() & self._first if name in self._first else self._running
            if len(rivals) < cores:
                self.announce(job := self._queue.pop(name))
                if name == self._watched and self._standby:
                    run, self._standby = self._standby, None
                else:
                    run = Run(job, self.root)
                self._running[name] = run
                run.start()
                if self.beside_a_server:
                    run.give_way(AFTER_THE_SERVER)
                threading.Thread(target=self._attend, args=(run,)).start()
        if self._running.keys() & self._first:
            for name in self._running.keys() - self._first:
                self._running[name].give_way(LAST)
        if not self._standby and self._watched in self._wanted.keys() & self._entries.keys():
            self._stand_by(self._wanted[self._watched], self._entries[self._watched])

    def _stand_by(self, job: Job, last: Entry) -> None:
        """Load what the last run loaded. Not for a script, which may set variables before its imports."""
        if job.target != EXPERIMENT:
            return
        files = "\n".join(name for kind, name in last.inputs if kind == inputs.LIBRARY)
        if used := [name for name in SLOW_TO_LOAD if f"-packages.{name}".replace(".", os.sep) in files]:
            self._standby = Run(job, self.root, used)

    def _dismiss(self) -> None:
        if self._standby:
            self._standby.discard()
            self._standby = None

    def _attend(self, run: Run) -> None:
        outcome = run.wait()
        with self._changed:
            entry = run.close(outcome, _key(run.job, isinstance(outcome, Problem)))
            if self._running.get(run.job.name) is not run:
                return  # it was stopped
            if not entry.unseen and not isinstance(outcome, Problem):
                stored = {**vars(entry), "inputs": list(entry.inputs.items())}
                cache.write(self._path(run.job), json.dumps(stored, default=encode).encode())
            self._entries[run.job.name] = entry
            del self._running[run.job.name]
            self._fill()
            self._changed.notify_all()
        self.finished()

    def _load(self, job: Job) -> Entry | None:
        payload = cache.read(self._path(job))
        if not payload or not payload.startswith(f'{{"key": "{_key(job)}"'.encode()):
            return None
        stored = json.loads(payload, object_hook=decode)
        return Entry(**{**stored, "inputs": {tuple(used): was for used, was in stored["inputs"]}})

    def _path(self, job: Job) -> Path:
        name = job.name if re.fullmatch(r"[a-z0-9-]{1,80}", job.name) else cache.digest(job.name)
        return cache.folder(self.root) / "results" / name


def _key(job: Job, failed: bool = False) -> str:
    """All that a result depends on besides its inputs. A failure also depends on its limit and its lines."""
    return cache.digest(json.dumps([_setting(), job.target, job.arguments, job.seed, failed and vars(job)]))


@functools.cache
def _setting() -> list[object]:
    """The interpreter, and where it looks for modules."""
    links = sorted(link.name for folder in site.getsitepackages() for link in Path(folder).glob("*.pth"))
    return [sys.version, sys.prefix, os.environ.get("PYTHONPATH"), links]
