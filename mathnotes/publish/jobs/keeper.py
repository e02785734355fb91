"""Results for the preview, which never waits: each is reused until a file that it used changes."""

import functools
import threading
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import psutil

from mathnotes.kernels.threads import cores
from mathnotes.problem import Problem
from mathnotes.publish.jobs import inputs, store
from mathnotes.publish.jobs.computing import Announce, without_running
from mathnotes.publish.jobs.job import Job, Outcome, Pending
from mathnotes.publish.jobs.process import Finished, Run

AFTER_THE_SERVER = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)
LAST = getattr(psutil, "IDLE_PRIORITY_CLASS", 15)


class Keeper:
    """`on_finish` is called when a job has a new result.

    A job may depend on what Python does not report, such as the clock or what C code reads. So a result
    that this Keeper did not compute is *doubted*: it is shown, and computed again when its page is open.
    """

    def __init__(self, root: Path, announce: Announce, on_finish: Callable[[], object]) -> None:
        self._root, self._announce, self._on_finish = root, announce, on_finish
        self._wanted: dict[str, Job] = {}
        self._done: dict[str, Finished] = {}
        self._running: dict[str, Run] = {}
        self._doubted: set[str] = set()
        self._open: Collection[str] = ()
        self._started_at: dict[str, float] = {}
        self._last_took: dict[str, float] = {}
        self._lock = threading.Lock()

    def results(self, jobs: Sequence[Job]) -> dict[str, Outcome]:
        """Each job's result, its Problem or Pending, by name. These jobs are kept current from now on."""
        with self._lock:
            for job in jobs:
                if self._wanted.get(job.name) != job:
                    self._want(job)
            self._refresh()
            return {job.name: self._outcome(job.name) for job in jobs}

    def keep_only(self, names: Collection[str]) -> None:
        with self._lock:
            for name in self._wanted.keys() - names:
                self._drop(name)
                del self._wanted[name]
            self._start_next()

    def refresh(self) -> bool:
        """Start again whatever used a file that has changed. True if there was any."""
        with self._lock:
            return self._refresh()

    def doubt(self, before: float) -> None:
        """Doubt each run that started `before` this time. One that failed is tried again at once."""
        with self._lock:
            self._doubted |= {name for name, started in self._started_at.items() if started < before}

    def prefer(self, names: Collection[str]) -> None:
        """These jobs go first: someone is looking at their page."""
        with self._lock:
            self._open = names
            self._start_next()

    def progress(self) -> dict[str, str]:
        """How far each unfinished job is, for the author."""
        with self._lock:
            told = dict.fromkeys(self._wanted.keys() - self._done.keys(), "waiting")
            for name, run in self._running.items():
                told[name] = f"{time.monotonic() - run.started:.0f} s"
                if run.journal.progress:
                    told[name] = f"{run.journal.progress}, {told[name]}"
                if name in self._last_took:
                    told[name] += f" of about {self._last_took[name]:.0f} s"
            return told

    def _outcome(self, name: str) -> Outcome:
        return self._done[name].outcome if name in self._done else Pending(name)

    def _want(self, job: Job) -> None:
        self._drop(job.name)
        self._wanted[job.name] = job
        if ready := without_running(job, self._root):
            self._done[job.name] = ready
        elif (stored := store.load(self._root, job)) and stored.seconds <= job.time_limit:
            self._done[job.name] = stored
            self._doubted.add(job.name)

    def _drop(self, name: str) -> None:
        if name in self._done:
            self._last_took[name] = self._done.pop(name).seconds
        if name in self._running:
            self._running.pop(name).kill()

    def _outdated(self) -> set[str]:
        now = functools.cache(inputs.state)
        used = [(name, done.inputs) for name, done in self._done.items()]
        for name, run in self._running.items():
            run.journal.follow()
            used.append((name, run.journal.inputs))
        return {name for name, files in used if any(now(path) != state for path, state in files.items())}

    def _refresh(self) -> bool:
        outdated = self._outdated()
        for name in outdated:
            self._drop(name)
            if self._wanted[name].frozen:
                self._want(self._wanted[name])
        self._start_next()
        return bool(outdated)

    def _is_due(self, name: str) -> bool:
        if name in self._running:
            return False
        if name not in self._done:
            return True
        if self._wanted[name].frozen or self._wanted[name].pure:
            return False
        return name in self._doubted and (name in self._open or isinstance(self._outcome(name), Problem))

    def _start_next(self) -> None:
        """The open page has the cores to itself, whatever else is running."""
        due = filter(self._is_due, self._wanted)
        for name in sorted(due, key=lambda name: name not in self._open):
            rivals = self._running.keys()
            if name in self._open:
                rivals = rivals & self._open  # type: ignore[assignment]
            if len(rivals) < cores():
                self._start(self._wanted[name])
        if self._running.keys() & self._open:
            for name in self._running.keys() - self._open:
                self._running[name].give_way(LAST)

    def _start(self, job: Job) -> None:
        self._announce(job)
        self._doubted.discard(job.name)
        self._started_at[job.name] = time.time()
        run = self._running[job.name] = Run(job, self._root)
        run.give_way(AFTER_THE_SERVER)
        threading.Thread(target=self._attend, args=(run,)).start()

    def _attend(self, run: Run) -> None:
        finished = run.wait()
        with self._lock:
            if self._running.get(run.job.name) is not run:
                return  # It was stopped.
            del self._running[run.job.name]
            self._done[run.job.name] = finished
            self._refresh()
        self._on_finish()
        store.save(self._root, run.job, finished)
