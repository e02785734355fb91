"""Computes a result for `mathnotes freeze`. Its pages are drawn too, since their claims may ask for further runs."""

import contextlib
import dataclasses
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from mathnotes.problem import Mistake, Problem
from mathnotes.publish.contents import Contents, named_pages
from mathnotes.publish.jobs import frozen
from mathnotes.publish.jobs.computing import finish
from mathnotes.publish.jobs.job import SCRIPT, Job, Outcome, thawed
from mathnotes.publish.jobs.process import Finished
from mathnotes.publish.project import Project
from mathnotes.publish.read.document import Document
from mathnotes.publish.render.world import World
from mathnotes.report import Report

QUOTED_NOTE = re.compile(r"""notes(?:\.([\w-]+)|\[["']([^]]+)["']\])""")


class Frozen(NamedTuple):
    """How many `runs` were stored in `file`, the files that they `read`, and what is wrong with them or their pages."""

    file: str
    runs: int
    read: list[str]
    problems: list[Problem]


def frozen_jobs(project: Project, notes: Sequence[str]) -> list[Job]:
    world = Contents(project).world()
    by_file = {job.file: job for name in notes for job in _frozen_jobs(name, world)}
    return list(by_file.values())


def _frozen_jobs(name: str, world: World) -> list[Job]:
    jobs = []
    for document in named_pages(name, world):
        if isinstance(problem := world.own(document.source.uri), Problem):
            raise ValueError(str(problem))
        own = world.plan.jobs_of(document.source.uri)
        if not own:
            raise ValueError(f"{document.source.file} computes nothing, so there is nothing to freeze")
        if not any(job.frozen for job in own):
            raise ValueError(f"add `freeze: true` to the front matter of {document.source.file} first")
        jobs += [job for job in own if job.frozen]
    return jobs


def freeze(project: Project, job: Job) -> Frozen:
    """A result is stored even if a page still has mistakes: they can be mended without running it again."""
    runs: dict[int, Finished] = {}

    def results_of(jobs: Sequence[Job]) -> dict[str, Outcome]:
        results = project.run([each for each in jobs if each.file != job.file])
        for each in jobs:
            if each.file == job.file:  # One at a time, since slow work may need the whole GPU.
                runs[each.trial] = finish([thawed(each)], project.root, project.announce)[each.name]
                results[each.name] = runs[each.trial].outcome
        return results

    contents = Contents(project)
    world = contents.world()
    users = [uri for uri, document in world.documents.items() if _uses(document, job, world)]
    world, pages, _ = contents.site.settle(world, [job], results_of, users)
    if isinstance(runs[0].outcome, Problem):
        return Frozen(frozen.file_of(job), 0, [], [runs[0].outcome])
    own_names = {name for name, each in world.plan.reports.items() if each.file == job.file}
    quoted = {path[1:] for uri in users for path in pages[uri].quoted if path[0] in own_names}
    kept = []
    for _, run in sorted(runs.items()):
        if isinstance(run.outcome, Problem):
            break
        if job.target == SCRIPT and isinstance(run.outcome, Report):
            run = dataclasses.replace(run, outcome=_without_unshown_text(run.outcome, quoted))
        kept.append(run)
    read = frozen.save(project.root, job, kept)
    problems = [problem for uri in users for problem in pages[uri].problems]
    return Frozen(frozen.file_of(job), len(kept), read, problems)


def _uses(document: Document, job: Job, world: World) -> bool:
    if job in world.plan.jobs_of(document.source.uri):
        return True
    for forms in QUOTED_NOTE.findall(document.text + str(document.meta)):
        with contextlib.suppress(Mistake):  # An unknown name is reported where the page is drawn.
            if world.experiment("".join(forms)).job == job:
                return True
    return False


def _without_unshown_text(report: Report, quoted: Collection[tuple[str, ...]]) -> Report:
    """The file is committed, and a variable of a script may hold a password."""

    def without(value: object, path: tuple[str, ...]) -> object:
        if isinstance(value, dict):
            return {key: without(item, (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [without(item, (*path, str(index))) for index, item in enumerate(value)]
        if isinstance(value, str) and path not in quoted:
            return None
        return value

    report.values = {name: without(value, (name,)) for name, value in report.values.items()}
    return report
