"""Results for publishing: each is computed now, or is frozen and checked against its files."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mathnotes.kernels.threads import cores
from mathnotes.publish.jobs import frozen, store
from mathnotes.publish.jobs.job import Job, Outcome
from mathnotes.publish.jobs.process import Finished, Run

Announce = Callable[[Job], object]


def compute(jobs: Sequence[Job], root: Path, announce: Announce) -> dict[str, Outcome]:
    """Each job's result, or its Problem, by name. `announce` hears of each one that is run."""
    return {name: each.outcome for name, each in finish(jobs, root, announce).items()}


def finish(jobs: Sequence[Job], root: Path, announce: Announce) -> dict[str, Finished]:
    """As `compute`, with what each job used."""
    runs: list[Run] = []
    lock = threading.Lock()
    stopped = threading.Event()

    def work(job: Job) -> Finished:
        ready = without_running(job, root)
        if ready:
            return ready
        with lock:
            if stopped.is_set():
                raise InterruptedError
            announce(job)
            run = Run(job, root)
            runs.append(run)
        finished = run.wait()
        store.save(root, job, finished)
        return finished

    by_name = {job.name: job for job in jobs}
    with ThreadPoolExecutor(cores()) as pool:
        try:
            return dict(zip(by_name, pool.map(work, by_name.values()), strict=True))
        finally:
            with lock:
                stopped.set()
                for run in runs:
                    run.kill()


def without_running(job: Job, root: Path) -> Finished | None:
    """A frozen result, or that of a pure job from the cache. Any other job has to be run."""
    if job.frozen:
        return frozen.load(root, job)
    if job.pure:
        return store.load(root, job)
    return None
