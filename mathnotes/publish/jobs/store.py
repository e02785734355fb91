"""Results in the cache. Every run leaves its own there, and only the preview and pure jobs take one out."""

import json
import os
import sys
from pathlib import Path

from mathnotes import cache
from mathnotes.problem import Problem
from mathnotes.publish.jobs.job import Job
from mathnotes.publish.jobs.process import Finished
from mathnotes.report.model import decode, encode

# What is stored has the fields of this version's classes, so another version must not read it.
FORMS = [*cache.ROOT.glob("mathnotes/report/*.py"), *cache.ROOT.glob("mathnotes/exhibits/*.py")]
VERSION = cache.digest(*(path.read_bytes() for path in sorted(FORMS)))


def save(root: Path, job: Job, finished: Finished) -> None:
    if not isinstance(finished.outcome, Problem):
        cache.write(_path(root, job), json.dumps(vars(finished), default=encode).encode())


def load(root: Path, job: Job) -> Finished | None:
    """The last result of this work, whatever has become of its inputs since."""
    payload = cache.read(_path(root, job))
    if payload is None:
        return None
    return Finished(**json.loads(payload, object_hook=decode))


def packages() -> list[str]:
    """The names and versions of what is installed."""
    found = []
    for folder in sys.path:
        if os.path.isdir(folder):
            found += [name for name in os.listdir(folder) if name.endswith(".dist-info")]
    return sorted(found)


def _path(root: Path, job: Job) -> Path:
    if job.pure:
        return cache.folder(root) / "pure" / cache.digest(json.dumps([job.target, job.arguments]))
    key = [str(root), sys.version, packages(), job.target, job.arguments, job.seed, job.trial, VERSION]
    return cache.folder(root) / "results" / cache.digest(json.dumps(key))
