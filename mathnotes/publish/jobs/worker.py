"""The child process of a job. It leaves its answer in the scratch folder, as JSON.

The answer is `{"result": …}`, or `{"problem": [file, line, message]}`.
"""

import contextlib
import importlib
import json
import os
import signal
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import NoReturn

import psutil

from mathnotes.problem import Mistake, Problem
from mathnotes.publish.jobs import patches, workspace
from mathnotes.publish.jobs.job import Job, current, out_of_time
from mathnotes.publish.jobs.patches import seeds
from mathnotes.publish.jobs.patches.files import Refusal
from mathnotes.publish.jobs.paths import is_authors
from mathnotes.publish.jobs.privacy import Scrubber
from mathnotes.publish.jobs.process import kill_descendants


class OutOfTime(KeyboardInterrupt):
    """No `except Exception` in an experiment, and no event loop, swallows this."""


def main() -> None:
    order = current()
    parent = psutil.Process(int(sys.argv[1]))
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    try:
        scrubber = Scrubber()
        answer = json.dumps({"result": scrubber.scrub(_call(order.job))})
    except Problem as problem:
        answer = json.dumps({"problem": _from_root(problem).args})
    except BaseException as error:
        answer = json.dumps({"problem": _from_root(_locate(error)).args})
    Path(order.scratch, "answer").write_text(answer)
    with contextlib.suppress(ValueError):
        sys.stdout.flush()
    _exit(0)


def _call(job: Job) -> object:
    def stop(*_: object) -> NoReturn:
        raise OutOfTime(out_of_time(job.time_limit))

    patches.install()
    seeds.begin()
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, stop)
        signal.setitimer(signal.ITIMER_REAL, job.time_limit)
    module, function = job.target.split(":")
    result = getattr(importlib.import_module(module), function)(*job.arguments, **job.context)
    seeds.report_draws()
    return result


def _locate(error: BaseException) -> Problem:
    """The deepest place in the author's own code; with their part of the traceback unless the message says it all."""
    frames = traceback.extract_tb(error.__traceback__)
    own_frames = [frame for frame in frames if is_authors(frame.filename)]
    file, line = current().job.file, 1
    if own_frames:
        file, line = own_frames[-1].filename, own_frames[-1].lineno or 1
    knows_its_place = hasattr(error, "lineno") and is_authors(str(getattr(error, "filename", "")))
    if knows_its_place:
        file, line = error.filename, error.lineno or 1  # type: ignore[attr-defined]
    if isinstance(error, Mistake | OutOfTime | Refusal) or (knows_its_place and hasattr(error, "reason")):
        return Problem(file, line, str(getattr(error, "reason", error)))
    text = error.msg if isinstance(error, SyntaxError) else str(error)[:1000]
    if isinstance(error, ModuleNotFoundError):
        text += "; to install a library, add it to requirements.txt"
    return Problem(
        file, line, f"{type(error).__name__}: {text}\n{''.join(traceback.format_list(own_frames[-4:]))}"
    )


def _from_root(problem: Problem) -> Problem:
    """With each path as the author knows it."""
    root = current().root
    file = os.path.relpath(os.path.join(root, workspace.original(problem.file)), root)
    message = problem.message.replace(workspace.top(), "").replace(root + os.sep, "")
    return Problem(Path(file).as_posix(), problem.line, message.rstrip())


def _end_with(parent: psutil.Process) -> None:
    """Leave when the build does, even if it was killed."""
    try:
        while parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    finally:
        _exit(1)


def _exit(status: int) -> NoReturn:
    kill_descendants(os.getpid())
    os._exit(status)
