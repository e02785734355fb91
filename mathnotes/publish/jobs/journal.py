"""What the processes of a job tell the build while they run: a line of JSON for each event.

used      a path, and its state, just before it is read or listed
copied    a folder, and the stamp of each entry, as it goes into the job's copy
made      a new path outside the copy
drew      random numbers were drawn
progress  how far the job is, in words
"""

import contextlib
import functools
import json
import os
import threading
from pathlib import Path

from mathnotes.publish.jobs import inputs
from mathnotes.publish.jobs.inputs import Inputs
from mathnotes.publish.jobs.job import current


def write(kind: str, subject: str = "", detail: str | dict[str, str] = "") -> None:
    os.write(_descriptor(), json.dumps([kind, subject, detail]).encode() + b"\n")


@functools.cache
def _descriptor() -> int:
    return os.open(os.path.join(current().scratch, "journal"), os.O_WRONLY | os.O_APPEND | os.O_CREAT)


class Journal:
    """The reading side. `drew` says that the job was seen to draw random numbers."""

    def __init__(self, scratch: str) -> None:
        self.progress = ""
        self.drew = False
        self._path = Path(scratch, "journal")
        self._position = 0
        self._lock = threading.Lock()
        self._used: Inputs = {}
        self._copied: dict[str, dict[str, str]] = {}  # the stamps of each folder's entries when it was copied
        self._added_to: set[str] = set()

    @property
    def inputs(self) -> Inputs:
        """A folder that the job itself adds to is left out, or each run would outdate itself."""
        with self._lock:
            return {path: state for path, state in self._used.items() if path not in self._added_to}

    def follow(self) -> None:
        """Read the whole lines that have been added."""
        with self._lock, contextlib.suppress(FileNotFoundError), self._path.open("rb") as file:
            file.seek(self._position)
            lines, end, _ = file.read().rpartition(b"\n")
            self._position += len(lines + end)
            for line in lines.splitlines():
                self._take(line)

    def _take(self, line: bytes) -> None:
        kind, subject, detail = json.loads(line)
        if kind == "used":
            self._used.setdefault(subject, self._as_copied(subject, detail))
        elif kind == "copied":
            self._copied.setdefault(subject, detail)
        elif kind == "made":
            self._added_to.add(os.path.dirname(subject))
        elif kind == "drew":
            self.drew = True
        elif kind == "progress":
            self.progress = subject

    def _as_copied(self, path: str, state_when_used: str) -> str:
        """The job saw the copy, and the original may have changed between the copying and the use."""
        folder, name = os.path.split(path)
        if path in self._copied:
            return inputs.listing(self._copied[path])
        if folder in self._copied and not state_when_used.startswith(inputs.FOLDER):
            return self._copied[folder].get(name, inputs.MISSING)
        return state_when_used
