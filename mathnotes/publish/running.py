"""Which jobs the names given to `mathnotes run` mean."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from mathnotes import cache
from mathnotes.problem import Problem
from mathnotes.publish.jobs import job as jobs
from mathnotes.publish.jobs.job import Job, thawed
from mathnotes.publish.jobs.plan import plan
from mathnotes.publish.project import Project
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.source import decode, split


def chosen_jobs(project: Project, notes: Sequence[str], seed: int) -> dict[str, Job]:
    """By name. Without `notes` they are all; a frozen one is really computed only when it is named."""
    known, others = _jobs(project, seed)
    if not notes:
        return known
    chosen = dict(_choose(note, known, others, project, seed) for note in notes)
    return {name: thawed(job) for name, job in chosen.items()}


def _jobs(project: Project, seed: int) -> tuple[dict[str, Job], dict[str, str | Problem]]:
    """Each experiment's and script's job by its name, and that name by each other name that it goes by."""
    documents = []
    for source in (source for source in project.sources() if source.path.suffix == ".md"):
        try:
            documents.append(Document(source, split(decode(source.path.read_bytes(), source.file))[0]))
        except Problem:
            continue  # a page that cannot be read names no experiment
    planned = plan(documents, project.root, seed, project.options.time_limit)
    has_site = (project.root / "mkdocs.yml").is_file()
    modules = jobs.experiments((project.root if has_site else cache.ROOT) / jobs.PACKAGED)
    known = {
        name: jobs.experiment(f"{jobs.PACKAGED}/{module.name}", seed, project.options.time_limit)
        for name, module in modules.items()
    }
    slugs = {document.source.uri: jobs.slug(document.source.slug) for document in documents}
    others = {
        name: own for uri, own in planned.own.items() for name in (slugs[uri], slugs[uri].rpartition("/")[2])
    }
    others |= {jobs.slug(Path(job.file).stem): name for name, job in planned.reports.items()}
    return known | planned.reports, others


def _choose(
    typed: str, known: dict[str, Job], others: dict[str, str | Problem], project: Project, seed: int
) -> tuple[str, Job]:
    path = Path(typed)
    if path.suffix == ".py" and path.is_file():
        file = project.name(path.absolute())
        planned = ((name, job) for name, job in known.items() if job.file == file)
        return next(planned, (jobs.slug(path.stem), jobs.script(file, seed, project.options.time_limit)))
    name = jobs.slug(unicodedata.normalize("NFC", path.stem if path.suffix in (".py", ".md") else typed))
    if isinstance(found := name if name in known else others.get(name), Problem):
        raise ValueError(str(found))
    if found is None:
        raise ValueError(
            f"no note {name!r} has an experiment or a script; choose from {', '.join(list(known)[:30])}"
        )
    return found, known[found]
