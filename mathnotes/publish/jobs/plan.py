"""The second step: the jobs that some Documents need."""

import dataclasses
import functools
import os
import posixpath
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mathnotes.problem import Problem, unknown
from mathnotes.publish.jobs import job as jobs
from mathnotes.publish.jobs.job import SEEDS, Job
from mathnotes.publish.jobs.paths import path_from
from mathnotes.publish.read import front_matter
from mathnotes.publish.read.document import Document

DECIDING_FIELDS = {
    "",
    "experiment",
    "script",
    "arguments",
    "freeze",
}  # "" stands for the front matter as a whole
SKIPPING_TAGS = {"exercise", "skip-execution"}  # of a cell that is not run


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
        found = []
        if uri in self.labs:
            found.append(self.labs[uri])
        own = self.own.get(uri)
        if isinstance(own, str):
            found.append(self.reports[own])
        return found


class _NamedJob(NamedTuple):
    """An experiment or a script, with the `name` by which pages quote it."""

    name: str
    job: Job


def plan(documents: Iterable[Document], root: Path, seed: int, time_limit: float) -> Plan:
    """Only the experiments that pages name are run, and only they can be quoted."""
    planner = _Planner(root, seed, time_limit)
    for document in documents:
        planner.add(document)
    return planner.finish()


class _Planner:
    def __init__(self, root: Path, seed: int, time_limit: float) -> None:
        self._root = root
        self._seed = seed
        self._time_limit = time_limit
        self._experiments_in = functools.cache(jobs.experiments)
        self._plan = Plan()
        self._job_names: dict[str, str] = {}  # by the name under which pages quote the job
        self._jobs: dict[str, Job] = {}  # by their own names

    def add(self, document: Document) -> None:
        uri = document.source.uri
        if document.cells:
            self._plan.labs[uri] = self._lab(document)
        try:
            named = self._named_job(document)
            if named:
                self._add_report(document, named.name, named.job)
        except Problem as problem:
            self._plan.own[uri] = problem

    def finish(self) -> Plan:
        self._plan.reports = {name: self._jobs[job] for name, job in self._job_names.items()}
        return self._plan

    def _add_report(self, document: Document, name: str, job: Job) -> None:
        """Pages that ask for the same run share its job, which gets the most that any of them asks for."""
        namesake = self._job_names.setdefault(name, job.name)
        if namesake != job.name:
            message = f"{self._jobs[namesake].file} also goes by {name!r}; rename this note"
            raise document.field_problem("script", message)
        shared = self._jobs.get(job.name, job)
        time_limit = max(job.time_limit, shared.time_limit)
        frozen = document.meta.get("freeze", False) or shared.frozen
        self._jobs[job.name] = dataclasses.replace(job, time_limit=time_limit, frozen=frozen)
        self._plan.own[document.source.uri] = name
        seeds = document.meta.get("seeds", SEEDS)
        self._plan.seeds[name] = max(seeds, self._plan.seeds.get(name, 1))

    def _named_job(self, document: Document) -> _NamedJob | None:
        """The experiment or script in the page's front matter. Raises Problem if that is wrong."""
        for wrong_field in document.front.wrong.keys() & DECIDING_FIELDS:
            raise Problem(document.source.file, *document.front.wrong[wrong_field])
        meta = document.meta
        if "script" in meta and "experiment" in meta:
            raise document.field_problem("script", "a note has an experiment or a script; remove one of them")
        if "script" in meta:
            return self._script(document)
        if "experiment" in meta:
            return self._experiment(document)
        return None

    def _script(self, document: Document) -> _NamedJob:
        folder = document.source.path.parent
        typed = document.meta["script"]
        path = folder / typed.replace("\\", "/")
        if not path.is_file() or not _is_spelled_exactly(path, folder):
            nearby = [os.path.relpath(each, folder) for each in path.parent.glob("*.py")]
            raise document.field_problem("script", str(unknown("script", typed, nearby)))
        file = path_from(self._root, path)
        if document.meta.get("freeze") and file.startswith("../"):
            raise document.field_problem("freeze", "a frozen script must lie in the project; move it there")
        job = jobs.script(
            file, self._seed, self._time_limit_of(document), front_matter.arguments(document.meta)
        )
        return _NamedJob(jobs.slug(document.source.slug), job)

    def _experiment(self, document: Document) -> _NamedJob:
        source = document.source
        name = jobs.slug(document.meta["experiment"].removesuffix(".py"))
        beside = self._experiments_in(source.path.parent)
        packaged = self._experiments_in(self._root / jobs.PACKAGED)
        if name in beside:
            file = path_from(self._root, beside[name])
            # The folder is part of the name, so that two folders can each have an experiment of this name.
            folder = posixpath.dirname(jobs.slug(source.slug))
            name = posixpath.join(folder, name)
        elif name in packaged:
            file = f"{jobs.PACKAGED}/{packaged[name].name}"
        else:
            raise document.field_problem("experiment", str(unknown("experiment", name, {*beside, *packaged})))
        return _NamedJob(name, jobs.experiment(file, self._seed, self._time_limit_of(document)))

    def _lab(self, document: Document) -> Job:
        """Only the code decides whether it must run again, so the places of the cells are mere context."""
        source = document.source
        cells = []
        for cell in document.cells:
            code = cell.code if SKIPPING_TAGS.isdisjoint(cell.tags) else ""
            tags = [tag for tag in cell.tags if tag == "raises-exception"]
            cells.append([code, tags])
        places = [document.place(cell.line + 1) for cell in document.cells]
        return Job(
            name=f"lab-{source.uri}",
            file=source.file,
            target=jobs.LAB,
            arguments=[cells, path_from(self._root, source.path.parent)],
            seed=self._seed,
            time_limit=self._time_limit_of(document),
            context={"places": places},
            frozen=document.meta.get("freeze", False),
        )

    def _time_limit_of(self, document: Document) -> float:
        time_limit: float = document.meta.get("time_limit", self._time_limit)
        return time_limit


def _is_spelled_exactly(path: Path, start: Path) -> bool:
    """macOS and Windows find a file whatever the case of its name, and the build in CI would not."""
    for step in (path, *path.parents):
        if step == start:
            break
        names = {unicodedata.normalize("NFC", name) for name in os.listdir(step.parent)}
        if step.name not in ("", "..") and unicodedata.normalize("NFC", step.name) not in names:
            return False
    return True
