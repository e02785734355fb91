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
from mathnotes.publish.jobs.inputs import Inputs
from mathnotes.publish.jobs.job import Job, Outcome, Pending
from mathnotes.publish.jobs.process import Finished, Run

# Process priorities, which are classes on Windows and nice values elsewhere.
AFTER_THE_SERVER = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)
LAST = getattr(psutil, "IDLE_PRIORITY_CLASS", 15)


class Keeper:
    """`on_finish` is called when a job has a new result.

    A job may depend on what Python does not report, such as the clock or what C code reads. So a result
    that this Keeper did not compute is *doubted*: it is shown, and computed again when its page is open.
    """

    def __init__(self, root: Path, announce: Announce, on_finish: Callable[[], object]) -> None:
        self._root = root
        self._announce = announce
        self._on_finish = on_finish
        self._wanted: dict[str, Job] = {}
        self._done: dict[str, Finished] = {}
        self._running: dict[str, Run] = {}
        self._doubted: set[str] = set()
        self._open: Collection[str] = ()  # the jobs of the page that is being looked at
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
        """Stop and forget every other job."""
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
            progress = dict.fromkeys(self._wanted.keys() - self._done.keys(), "waiting")
            for name, run in self._running.items():
                progress[name] = self._progress_of(run)
            return progress

    def _progress_of(self, run: Run) -> str:
        """For example, "cell 3 of 8, 5 s of about 12 s"."""
        text = f"{time.monotonic() - run.started:.0f} s"
        if run.journal.progress:
            text = f"{run.journal.progress}, {text}"
        if run.job.name in self._last_took:
            text += f" of about {self._last_took[run.job.name]:.0f} s"
        return text

    def _outcome(self, name: str) -> Outcome:
        if name in self._done:
            return self._done[name].outcome
        return Pending(name)

    def _want(self, job: Job) -> None:
        """Start to keep a job current, from its frozen or cached result if it has one."""
        self._drop(job.name)
        self._wanted[job.name] = job
        ready = without_running(job, self._root)
        if ready:
            self._done[job.name] = ready
            return
        stored = store.load(self._root, job)
        if stored and stored.seconds <= job.time_limit:
            self._done[job.name] = stored
            self._doubted.add(job.name)

    def _drop(self, name: str) -> None:
        if name in self._done:
            self._last_took[name] = self._done.pop(name).seconds
        if name in self._running:
            self._running.pop(name).kill()

    def _outdated(self) -> set[str]:
        """The jobs, finished or running, that used a file which has changed since."""
        current_state = functools.cache(inputs.state)  # Many jobs use the same files.

        def has_changed(used: Inputs) -> bool:
            return any(current_state(path) != state for path, state in used.items())

        outdated = {name for name, done in self._done.items() if has_changed(done.inputs)}
        for name, run in self._running.items():
            run.journal.follow()
            if has_changed(run.journal.inputs):
                outdated.add(name)
        return outdated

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
        if name not in self._doubted:
            return False
        return name in self._open or isinstance(self._outcome(name), Problem)

    def _start_next(self) -> None:
        """The open page has the cores to itself, whatever else is running."""
        due = [name for name in self._wanted if self._is_due(name)]
        due.sort(key=lambda name: name not in self._open)
        for name in due:
            rivals = set(self._running)
            if name in self._open:
                rivals.intersection_update(self._open)
            if len(rivals) < cores():
                self._start(self._wanted[name])
        if self._running.keys() & self._open:
            for name in self._running.keys() - self._open:
                self._running[name].give_way(LAST)

    def _start(self, job: Job) -> None:
        self._announce(job)
        self._doubted.discard(job.name)
        self._started_at[job.name] = time.time()
        run = Run(job, self._root)
        self._running[job.name] = run
        run.give_way(AFTER_THE_SERVER)
        threading.Thread(target=self._attend, args=(run,)).start()

    def _attend(self, run: Run) -> None:
        """Wait for a run, in a thread of its own, and take its result."""
        finished = run.wait()
        with self._lock:
            if self._running.get(run.job.name) is not run:
                return  # It was stopped.
            del self._running[run.job.name]
            self._done[run.job.name] = finished
            self._refresh()
        self._on_finish()
        store.save(self._root, run.job, finished)
