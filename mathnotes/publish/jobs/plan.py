"""The second step: the jobs that some Documents need."""

import dataclasses
import functools
import os
import posixpath
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from mathnotes.problem import Problem, unknown
from mathnotes.publish.jobs import job as jobs
from mathnotes.publish.jobs.job import SEEDS, Job
from mathnotes.publish.read.document import Document


@dataclass
class Plan:
    """`reports` has the job of each experiment or script by its name, and `labs` that of each lab by its uri.

    `own` gives each page's experiment by the page's uri, or the Problem that keeps it from having one.
    `seeds` gives how many runs an experiment's claims on plain numbers take.
    """

    reports: dict[str, Job] = field(default_factory=dict)
    labs: dict[str, Job] = field(default_factory=dict)
    own: dict[str, str | Problem] = field(default_factory=dict)
    seeds: dict[str, int] = field(default_factory=dict)

    @property
    def jobs(self) -> list[Job]:
        """Labs go in the middle. Before them experiments compile the kernels, and after them they fill every core."""
        reports = list(self.reports.values())
        half = (len(reports) + 1) // 2
        return [*reports[:half], *self.labs.values(), *reports[half:]]

    def jobs_of(self, uri: str) -> list[Job]:
        """A page's own cells, and the experiment or script that it names."""
        found = [self.labs[uri]] if uri in self.labs else []
        if isinstance(own := self.own.get(uri), str):
            found.append(self.reports[own])
        return found


def plan(documents: Iterable[Document], root: Path, seed: int, time_limit: float) -> Plan:
    """Only the experiments that pages name are run, and only they can be quoted."""
    planned, modules = Plan(), functools.cache(jobs.experiments)
    by_file: dict[str, Job] = {}  # Pages that name one script or experiment share its job.
    for document in documents:
        uri, limit = document.source.uri, document.meta.get("time_limit", time_limit)
        is_frozen = document.meta.get("freeze", False)
        if document.cells:
            planned.labs[uri] = dataclasses.replace(_lab(document, root, seed, limit), frozen=is_frozen)
        try:
            named = _report(document, root, modules, seed, limit)
        except Problem as problem:
            planned.own[uri] = problem
            continue
        if not named:
            continue
        name, job = named
        namesake = planned.reports.setdefault(name, job)
        if namesake.file != job.file:
            message = f"{namesake.file} also goes by {name!r}; rename this note"
            planned.own[uri] = document.field_problem("script", message)
            continue
        shared = by_file.get(job.file, job)
        by_file[job.file] = dataclasses.replace(
            job, time_limit=max(limit, shared.time_limit), frozen=is_frozen or shared.frozen
        )
        planned.own[uri] = name
        planned.seeds[name] = max(document.meta.get("seeds", SEEDS), planned.seeds.get(name, 1))
    planned.reports = {name: by_file[job.file] for name, job in planned.reports.items()}
    return planned


def _report(
    document: Document, root: Path, modules: Callable[[Path], dict[str, Path]], seed: int, limit: float
) -> tuple[str, Job] | None:
    meta, source = document.meta, document.source
    for field_name in document.front.wrong.keys() & {"", "experiment", "script", "freeze"}:
        raise Problem(source.file, *document.front.wrong[field_name])
    if "script" in meta and "experiment" in meta:
        raise document.field_problem("script", "a note has an experiment or a script; remove one of them")
    if "script" in meta:
        path = source.path.parent / meta["script"].replace("\\", "/")
        if not path.is_file() or not _is_spelled_exactly(path, source.path.parent):
            nearby = (os.path.relpath(each, source.path.parent) for each in path.parent.glob("*.py"))
            raise document.field_problem("script", str(unknown("script", meta["script"], nearby)))
        file = Path(os.path.relpath(path, root)).as_posix()
        if meta.get("freeze") and file.startswith("../"):
            raise document.field_problem("freeze", "a frozen script must lie in the project; move it there")
        return jobs.slug(source.slug), jobs.script(file, seed, limit)
    if "experiment" not in meta:
        return None
    name = jobs.slug(meta["experiment"].removesuffix(".py"))
    beside, packaged = modules(source.path.parent), modules(root / jobs.PACKAGED)
    if name in beside:
        file = Path(os.path.relpath(beside[name], root)).as_posix()
        folder = posixpath.dirname(
            jobs.slug(source.slug)
        )  # so that two folders can each have one of this name
        return posixpath.join(folder, name), jobs.experiment(file, seed, limit)
    if name in packaged:
        return name, jobs.experiment(f"{jobs.PACKAGED}/{packaged[name].name}", seed, limit)
    raise document.field_problem("experiment", str(unknown("experiment", name, {*beside, *packaged})))


def _is_spelled_exactly(path: Path, start: Path) -> bool:
    """macOS and Windows find a file whatever the case of its name, and the build in CI would not."""
    for step in (path, *path.parents):
        if step == start:
            break
        names = {unicodedata.normalize("NFC", name) for name in os.listdir(step.parent)}
        if step.name not in ("", "..") and unicodedata.normalize("NFC", step.name) not in names:
            return False
    return True


def _lab(document: Document, root: Path, seed: int, limit: float) -> Job:
    """Only the code decides whether it must run again. An exercise is left for the reader."""
    skipped = {"exercise", "skip-execution"}
    cells = [
        ["" if skipped & {*cell.tags} else cell.code, [tag for tag in cell.tags if tag == "raises-exception"]]
        for cell in document.cells
    ]
    source, places = document.source, [document.place(cell.line + 1) for cell in document.cells]
    arguments = [cells, Path(os.path.relpath(source.path.parent, root)).as_posix()]
    return Job(
        f"lab-{source.uri}",
        source.file,
        jobs.LAB,
        arguments,
        seed,
        limit,
        {"places": places},
    )
