"""The child process of a job. Its scratch folder holds the `order`, and gets the `journal` and the `answer`.

The answer is JSON: `{"result": …}`, or `{"problem": [file, line, message]}`.
"""

import contextlib
import gc
import importlib
import json
import os
import signal
import sys
import threading
import time
import traceback
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

import psutil

from mathnotes.jobs import setup
from mathnotes.jobs.callers import is_authors
from mathnotes.jobs.job import Job, out_of_time
from mathnotes.jobs.tracking import Tracker
from mathnotes.report.model import encode
from mathnotes.report.problem import Mistake, Problem

current = SimpleNamespace()
"""The `job` of this process, the `root` of its checkout, its `scratch` folder and its `tracker`."""


class OutOfTime(KeyboardInterrupt):
    """No `except Exception` in an experiment, and no event loop, swallows this."""


def main(scratch: str, parent: int, libraries: list[str]) -> None:
    gc.set_threshold(50_000)  # imports and figures make many objects, and little garbage
    current.scratch, current.root = scratch, os.getcwd()
    current.job = job = Job(**json.loads(Path(scratch, "order").read_bytes()))
    threading.Thread(target=_end_with, args=(psutil.Process(parent),), daemon=True).start()
    current.tracker = tracker = Tracker(os.path.join(scratch, "journal"), current.root)
    try:
        answer = json.dumps({"result": _call(job, libraries)}, default=encode)
    except Problem as problem:
        answer = json.dumps({"problem": problem.args})
    except BaseException as error:
        answer = json.dumps({"problem": _locate(error, job.file).args})
    tracker.note_modules()
    tracker.busy.on = True
    Path(scratch, "answer").write_text(answer)
    with contextlib.suppress(ValueError):
        sys.stdout.flush()
    _exit(0)


def _call(job: Job, libraries: list[str]) -> Any:
    def stop(*_: object) -> NoReturn:
        raise OutOfTime(out_of_time(job.time_limit))

    setup.prepare(job.seed)
    for library in libraries:
        importlib.import_module(library)
    sys.stdin.read()  # the runner closes it when the job is to start
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, stop)
        signal.setitimer(signal.ITIMER_REAL, job.time_limit)
    module, function = job.target.split(":")
    return getattr(importlib.import_module(module), function)(*job.arguments, **job.context)


def _locate(error: BaseException, file: str) -> Problem:
    """The deepest place in the author's own code; with their part of the traceback unless the message says it all."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_authors(frame.filename)]
    places = [(frame.filename, frame.lineno) for frame in frames]
    if knows_its_place := hasattr(error, "lineno") and is_authors(str(getattr(error, "filename", "<>"))):
        places.append((error.filename, error.lineno))  # type: ignore[attr-defined]
    path, line = places[-1] if places else (os.path.join(current.root, file), 1)
    if isinstance(error, Mistake | OutOfTime) or (knows_its_place and hasattr(error, "reason")):
        message = str(getattr(error, "reason", error))
    else:
        text = error.msg if isinstance(error, SyntaxError) else str(error)
        hint = "; to install a library, add it to requirements.txt" * isinstance(error, ModuleNotFoundError)
        message = (
            f"{type(error).__name__}: {text[:1000]}{hint}\n{''.join(traceback.format_list(frames[-4:]))}"
        )
    if mirror := current.tracker.mirror:
        path, message = mirror.original(path), message.replace(mirror.scratch, "")
    message = message.replace(current.root + os.sep, "").rstrip()
    return Problem(Path(os.path.relpath(path, current.root)).as_posix(), line or 1, message)


def kill_descendants(pid: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        for process in psutil.Process(pid).children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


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
