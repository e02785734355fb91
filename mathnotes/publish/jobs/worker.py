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
from mathnotes.publish.jobs.job import HOW_TO_INSTALL, Job, current, out_of_time
from mathnotes.publish.jobs.patches import seeds
from mathnotes.publish.jobs.patches.files import Refusal
from mathnotes.publish.jobs.paths import is_authors, path_from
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
        result = _call(order.job)
        answer = json.dumps({"result": scrubber.scrub(result)})
    except Problem as problem:
        answer = json.dumps({"problem": _from_root(problem).args})
    except BaseException as error:
        located = _locate(error)
        answer = json.dumps({"problem": _from_root(located).args})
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
    module_name, function_name = job.target.split(":")
    function = getattr(importlib.import_module(module_name), function_name)
    result = function(*job.arguments, **job.context)
    seeds.report_draws()
    return result


def _locate(error: BaseException) -> Problem:
    """The deepest place in the author's own code; with their part of the traceback unless the message says it all."""
    frames = traceback.extract_tb(error.__traceback__)
    own_frames = [frame for frame in frames if is_authors(frame.filename)]
    knows_its_place = hasattr(error, "lineno") and is_authors(str(getattr(error, "filename", "")))
    if knows_its_place:  # as a SyntaxError does
        file = error.filename  # type: ignore[attr-defined]
        line = error.lineno or 1  # type: ignore[attr-defined]
    elif own_frames:
        file = own_frames[-1].filename
        line = own_frames[-1].lineno or 1
    else:
        file = current().job.file
        line = 1

    gives_reason = knows_its_place and hasattr(error, "reason")
    if gives_reason or isinstance(error, Mistake | OutOfTime | Refusal):
        return Problem(file, line, str(getattr(error, "reason", error)))
    trace = "".join(traceback.format_list(own_frames[-4:]))
    return Problem(file, line, f"{_describe(error)}\n{trace}")


def _describe(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)[:1000]
    if isinstance(error, ModuleNotFoundError):
        text += HOW_TO_INSTALL
    return f"{type(error).__name__}: {text}"


def _from_root(problem: Problem) -> Problem:
    """The problem with its paths given from the project's root, and not in the job's copy."""
    root = current().root
    original = os.path.join(root, workspace.original(problem.file))
    message = problem.message.replace(workspace.top(), "").replace(root + os.sep, "")
    return Problem(path_from(root, original), problem.line, message.rstrip())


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
