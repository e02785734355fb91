"""Computes a result for `mathnotes freeze`. Its pages are drawn too, since their claims may ask for further runs."""

import contextlib
import dataclasses
import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from mathnotes.problem import Mistake, Problem
from mathnotes.publish.contents import Contents, named_pages
from mathnotes.publish.jobs import frozen
from mathnotes.publish.jobs.computing import finish
from mathnotes.publish.jobs.job import SCRIPT, Job, Outcome, thawed
from mathnotes.publish.jobs.process import Finished
from mathnotes.publish.project import Project
from mathnotes.publish.read.document import Document
from mathnotes.publish.render.page import Page
from mathnotes.publish.render.world import World
from mathnotes.report import Report

QUOTED_NOTE = re.compile(
    r"""
    notes (?: \. (?P<attribute>[\w-]+)          # notes.name
            | \[ ["'] (?P<key>[^]]+) ["'] \] )  # notes["name"]
    """,
    re.VERBOSE,
)

ValuePath = tuple[str, ...]
"""The keys that lead to a value in a Report."""


class Frozen(NamedTuple):
    """How many `runs` were stored in `file`, the files that they `read`, and what is wrong with them or their pages."""

    file: str
    runs: int
    read: list[str]
    problems: list[Problem]


def frozen_jobs(project: Project, notes: Sequence[str]) -> list[Job]:
    """The jobs to freeze for these notes. One that several notes share is listed once."""
    world = Contents(project).world()
    by_name = {}
    for name in notes:
        pages = named_pages(name, world)
        marked = [page for page in pages if page.meta.get("freeze")]
        for document in marked or pages[:1]:
            for job in _frozen_jobs_of(document, world):
                by_name[job.name] = job
    return list(by_name.values())


def _frozen_jobs_of(document: Document, world: World) -> list[Job]:
    source = document.source
    own = world.own(source.uri)
    if isinstance(own, Problem):
        raise ValueError(str(own))
    jobs = world.plan.jobs_of(source.uri)
    if not jobs:
        raise ValueError(f"{source.file} computes nothing, so there is nothing to freeze")
    marked = [job for job in jobs if job.frozen]
    if not marked:
        raise ValueError(f"add `freeze: true` to the front matter of {source.file} first")
    return marked


def freeze(project: Project, job: Job) -> Frozen:
    """A result is stored even if a page still has mistakes: they can be mended without running it again."""
    runs: dict[int, Finished] = {}  # by trial

    def results_of(jobs: Sequence[Job]) -> dict[str, Outcome]:
        results = project.run([each for each in jobs if not each.is_run_of(job)])
        for each in jobs:
            if each.is_run_of(job):  # One at a time, since slow work may need the whole GPU.
                finished = finish([thawed(each)], project.root, project.announce)[each.name]
                runs[each.trial] = finished
                results[each.name] = finished.outcome
        return results

    contents = Contents(project)
    world = contents.world()
    uris = [uri for uri, document in world.documents.items() if _uses(document, job, world)]
    rendered = contents.site.settle(world, [job], results_of, uris)
    file = frozen.file_of(job)
    if isinstance(runs[0].outcome, Problem):
        return Frozen(file, runs=0, read=[], problems=[runs[0].outcome])

    pages = [rendered.pages[uri] for uri in uris]
    kept = _runs_to_store(job, runs, _quoted_values(job, pages, world))
    read = frozen.save(project.root, job, kept)
    problems = []
    for page in pages:
        problems += page.problems
    return Frozen(file, len(kept), read, problems)


def _uses(document: Document, job: Job, world: World) -> bool:
    """Whether the job is the page's own, or that of a note which the page quotes."""
    if job in world.plan.jobs_of(document.source.uri):
        return True
    for quote in QUOTED_NOTE.finditer(document.text + str(document.meta)):
        name = quote["attribute"] or quote["key"]
        with contextlib.suppress(Mistake):  # An unknown name is reported where the page is drawn.
            if world.experiment(name).job == job:
                return True
    return False


def _quoted_values(job: Job, pages: Sequence[Page], world: World) -> set[ValuePath]:
    """The values of the job's Report that the pages use."""
    names = {name for name, each in world.plan.reports.items() if each.is_run_of(job)}
    quoted = set()
    for page in pages:
        for path in page.quoted:
            if path[0] in names:  # A page's paths start with the name of the experiment.
                quoted.add(path[1:])
    return quoted


def _runs_to_store(job: Job, runs: Mapping[int, Finished], quoted: Collection[ValuePath]) -> list[Finished]:
    """The runs in the order of their trials, up to the first that failed."""
    kept = []
    for trial in sorted(runs):
        run = runs[trial]
        if isinstance(run.outcome, Problem):
            break
        if job.target == SCRIPT and isinstance(run.outcome, Report):
            run = dataclasses.replace(run, outcome=_without_unshown_text(run.outcome, quoted))
        kept.append(run)
    return kept


def _without_unshown_text(report: Report, quoted: Collection[ValuePath]) -> Report:
    """Blanks the text that no page shows. The file is committed, and a variable of a script may hold a password."""

    def without(value: object, path: ValuePath) -> object:
        if isinstance(value, dict):
            return {key: without(item, (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [without(item, (*path, str(index))) for index, item in enumerate(value)]
        if isinstance(value, str) and path not in quoted:
            return None
        return value

    report.values = {name: without(value, (name,)) for name, value in report.values.items()}
    return report
