"""The second step: the jobs that some Documents need."""

import dataclasses
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from mathnotes.jobs import job as jobs
from mathnotes.jobs.job import Job
from mathnotes.pages.document import Document
from mathnotes.report.problem import Problem, unknown

FONTS = [jobs.font(name) for name in ("text", "math", "math-whole")]


@dataclass
class Plan:
    """`reports` has the job of each experiment or script by its name, and `labs` that of each lab by its uri.

    `own` gives each page's experiment by the page's uri, or the Problem that keeps it from having one.
    """

    reports: dict[str, Job] = field(default_factory=dict)
    labs: dict[str, Job] = field(default_factory=dict)
    own: dict[str, str | Problem] = field(default_factory=dict)

    @property
    def jobs(self) -> list[Job]:
        return [*self.reports.values(), *self.labs.values()]


def plan(documents: Iterable[Document], root: Path, seed: int, time_limit: float) -> Plan:
    """Only the experiments that pages name are run, and only they can be quoted."""
    planned, modules = Plan(), jobs.experiments(root)
    for document in documents:
        uri, limit = document.source.uri, document.meta.get("time_limit", time_limit)
        if document.cells:
            planned.labs[uri] = _lab(document, root, seed, limit)
        try:
            if named := _report(document, root, modules, seed, limit):
                name, job = named
                if (other := planned.reports.get(name, job)).file != job.file:
                    raise document.field_problem(
                        "script", f"{other.file} also goes by {name!r}; rename this note"
                    )
                planned.own[uri] = name
                planned.reports[name] = dataclasses.replace(job, time_limit=max(limit, other.time_limit))
        except Problem as problem:
            planned.own[uri] = problem
    return planned


def _report(
    document: Document, root: Path, modules: dict[str, str], seed: int, limit: float
) -> tuple[str, Job] | None:
    meta, source = document.meta, document.source
    for field_name in document.front.wrong.keys() & {"", "experiment", "script"}:
        raise Problem(source.file, *document.front.wrong[field_name])
    if "script" in meta and "experiment" in meta:
        raise document.field_problem("script", "a note has an experiment or a script; remove one of them")
    if "script" in meta:
        path = source.path.parent / meta["script"].replace("\\", "/")
        if not path.is_file():
            nearby = (os.path.relpath(each, source.path.parent) for each in path.parent.glob("*.py"))
            raise document.field_problem("script", str(unknown("script", meta["script"], nearby)))
        return jobs.slug(source.slug), jobs.script(Path(os.path.relpath(path, root)).as_posix(), seed, limit)
    if "experiment" not in meta:
        return None
    if (name := jobs.slug(meta["experiment"].removesuffix(".py"))) not in modules:
        raise document.field_problem("experiment", str(unknown("experiment", name, modules)))
    return name, jobs.experiment(modules[name], seed, limit)


def _lab(document: Document, root: Path, seed: int, limit: float) -> Job:
    """Only the code decides whether it must run again. An exercise is left for the reader."""
    skipped = {"exercise", "skip-execution"}
    cells = [
        ["" if skipped & {*cell.tags} else cell.code, [tag for tag in cell.tags if tag == "raises-exception"]]
        for cell in document.cells
    ]
    source, places = document.source, [document.place(cell.line + 1) for cell in document.cells]
    arguments = [cells, os.path.relpath(source.path.parent, root)]
    return Job(
        f"lab-{source.uri}",
        source.file,
        "mathnotes.jobs.notebook:run",
        arguments,
        seed,
        limit,
        {"places": places},
    )
