"""Frozen results: files in `frozen/` that are committed, each with the hashes of the project's files that it read.

The format is described in the manual, and `tests/frozen_1` holds a sample of it.
"""

import functools
import hashlib
import json
import os
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from mathnotes import atomic
from mathnotes.problem import Mistake, Problem
from mathnotes.publish.jobs import inputs
from mathnotes.publish.jobs.inputs import Inputs
from mathnotes.publish.jobs.job import SCRIPT, Job, Outcome
from mathnotes.publish.jobs.paths import path_from
from mathnotes.publish.jobs.process import Finished
from mathnotes.report.model import decode, encode

FORMAT = 1
FOLDER = "frozen"
ABSENT = "missing"
# The tool's own code counts as a library does: a new version of it leaves a frozen result alone.
TOOL_PATHS = tuple(
    f"mathnotes/{name}"
    for name in (
        "publish/",
        "exhibits/",
        "problem.py",
        "report/",
        "figures/",
        "__init__.py",
        "arguments.py",
        "atomic.py",
        "cache.py",
        "estimate.py",
        "hangul.py",
        "margins.py",
        "numerals.py",
    )
)

Fingerprint = str | list[str]
"""The SHA-256 of a file, the names in a folder, or ABSENT."""


class Content(TypedDict):
    """What a file holds besides its format and its checksum. `arguments` is a digest, and `runs` are encoded."""

    seed: int
    arguments: str
    read: dict[str, Fingerprint]
    runs: list[object]


def file_of(job: Job) -> str:
    """A script has a file for each set of arguments that it is run with."""
    if job.target == SCRIPT and len(job.arguments) > 1:
        return f"{FOLDER}/{job.file}.{_digest(job.arguments)[:8]}.json"
    return f"{FOLDER}/{job.file}.json"


def save(root: Path, job: Job, runs: Sequence[Finished]) -> list[str]:
    """Store the job's run, and its further runs in order. Returns the project's files that they read."""
    read = _fingerprint_inputs(root, job, runs)
    encoded = json.dumps([run.outcome for run in runs], default=encode)
    content = Content(seed=job.seed, arguments=_digest(job.arguments), read=read, runs=json.loads(encoded))
    _write(root / file_of(job), content)
    return [name for name in read if (root / name).is_file()]


def _fingerprint_inputs(root: Path, job: Job, runs: Sequence[Finished]) -> dict[str, Fingerprint]:
    """The fingerprint of each of the project's own files that the runs used, by its path from the root."""
    used: Inputs = {}
    for run in reversed(runs):  # The state that the earliest run saw is the one that stays.
        used.update(run.inputs)
    read = {}
    for path, state in sorted(used.items()):
        name = unicodedata.normalize("NFC", path_from(root, path))
        is_outside = name == ".." or name.startswith("../")
        if is_outside or name.startswith(TOOL_PATHS):
            continue
        read[name] = _fingerprint(root, path)
        if inputs.state(path) != state:
            raise Mistake(f"{name} changed while {job.file} ran, so nothing was frozen; try again")
    return read


def _write(target: Path, content: Content) -> None:
    """The old file stays until the new one is whole."""
    stored = {"format": FORMAT, "checksum": _digest(content), **content}
    text = json.dumps(stored, ensure_ascii=False, indent=1) + "\n"
    with atomic.replacing(target) as partial:
        partial.write_text(text, encoding="utf-8", errors="backslashreplace")


def load(root: Path, job: Job) -> Finished:
    """The stored result if all that it read is as it was, and otherwise a Problem that names what is not."""
    path = str(root / file_of(job))
    used = {path: inputs.state(path)}
    try:
        stored = _open(path, used[path])
        outcome = _checked(root, job, stored, used)
    except Mistake as mistake:
        outcome = Problem(job.file, 1, f"{mistake}; run `mathnotes freeze {job.file}`, and commit {FOLDER}/")
    return Finished(outcome, used, seconds=0)


def _checked(root: Path, job: Job, stored: Content, used: Inputs) -> Outcome:
    """`used` gains each file that is looked at, so that the preview notices when one is put right."""
    if stored["seed"] != job.seed - job.trial:
        raise Mistake(f"its result was frozen under seed {stored['seed']}, which is no longer the site's")
    if stored["arguments"] != _digest(job.arguments):
        raise Mistake(f"the code of {job.file} has changed since its result was frozen")
    for name, was in stored["read"].items():
        path = str(root / name)
        used[path] = inputs.state(path)
        now = _fingerprint(root, path)
        if now != was:
            raise Mistake(f"{_change(name, was, now)} since this result was frozen")
    if job.trial >= len(stored["runs"]):
        raise Mistake("a claim on a plain number needs more seeds than were frozen")
    encoded = json.dumps(stored["runs"][job.trial])
    outcome: Outcome = json.loads(encoded, object_hook=decode)
    return outcome


@functools.lru_cache(maxsize=4)
def _open(path: str, state: str) -> Content:
    """The file's `state` is an argument so that the cache misses once the file changes."""
    if state == inputs.MISSING:
        raise Mistake("its page has `freeze: true`, and no result is frozen yet")
    damaged = Mistake("its frozen result is damaged, or was edited by hand")
    try:
        stored = json.loads(Path(path).read_bytes())
        version = stored.pop("format")
        checksum = stored.pop("checksum", "")
    except (ValueError, KeyError, TypeError, AttributeError):
        raise damaged from None
    if version != FORMAT:
        raise Mistake(
            f"its frozen result has format {version}, and this mathnotes reads {FORMAT}; upgrade it"
        )
    if checksum != _digest(stored):
        raise damaged
    content: Content = stored
    return content


def _change(name: str, was: Fingerprint, now: Fingerprint) -> str:
    """Says in words how two fingerprints differ."""
    if isinstance(was, list) and isinstance(now, list):
        entry = min(set(was) ^ set(now))
        verb = "gained" if entry in now else "lost"
        return f"the folder {name}, which the code lists, has {verb} {entry}"
    if now == ABSENT:
        return f"{name} has gone missing"
    if was == ABSENT:
        return f"{name}, which the code looks for, has appeared"
    return f"{name} has changed"


def _fingerprint(root: Path, path: str) -> Fingerprint:
    if os.path.isdir(path):
        names = [name for name in os.listdir(path) if inputs.is_content(name)]
        if Path(path) == root:  # Freezing and building add these folders themselves.
            names = [name for name in names if name not in (FOLDER, "site")]
        return sorted(unicodedata.normalize("NFC", name) for name in names)
    if os.path.isfile(path):
        return _hash(path, inputs.state(path))
    return ABSENT


@functools.cache
def _hash(path: str, state: str) -> str:
    """Line ends are ignored in a text file, since git may change them. `state` serves only the cache.

    As for git, a file is text if it has no NUL near its start.
    """
    total = hashlib.sha256()
    with open(path, "rb") as file:
        is_binary = b"\0" in file.read(8000)
        file.seek(0)
        if is_binary:
            return hashlib.file_digest(file, "sha256").hexdigest()
        while lines := file.read(2**20) + file.readline():
            total.update(lines.replace(b"\r\n", b"\n"))
    return total.hexdigest()


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()
