"""Which jobs the names given to `mathnotes run` mean."""

import posixpath
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mathnotes import cache
from mathnotes.problem import Problem
from mathnotes.publish.jobs import job as jobs
from mathnotes.publish.jobs.job import Job, thawed
from mathnotes.publish.jobs.plan import plan
from mathnotes.publish.project import Project
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.front_matter import split
from mathnotes.publish.read.source import decode

MAX_SUGGESTIONS = 30


class Catalog(NamedTuple):
    """The job of each experiment and script by its name, and the other names that it goes by.

    An alias leads to a key of `by_name`, or to the Problem that keeps its note from having a job.
    """

    by_name: dict[str, Job]
    aliases: dict[str, str | Problem]


def chosen_jobs(project: Project, notes: Sequence[str], seed: int) -> dict[str, Job]:
    """The jobs of the `notes` by name, or all jobs if none is given. A frozen one is run only if it is named."""
    catalog = _catalog(project, seed)
    if not notes:
        return catalog.by_name
    chosen = {}
    for note in notes:
        path = Path(note)
        if path.suffix == ".py" and path.is_file():
            name, job = _job_of_file(path, catalog, project, seed)
        else:
            name, job = _job_of_name(note, catalog)
        chosen[name] = thawed(job)
    return chosen


def _catalog(project: Project, seed: int) -> Catalog:
    documents = _front_matters(project)
    planned = plan(documents.values(), project.root, seed, project.options.time_limit)
    aliases: dict[str, str | Problem] = {}
    for uri, own in planned.own.items():
        note = jobs.slug(documents[uri].source.slug)
        aliases[note] = own
        aliases[posixpath.basename(note)] = own
    for name, job in planned.reports.items():
        aliases[jobs.slug(Path(job.file).stem)] = name
    return Catalog(_packaged_experiments(project, seed) | planned.reports, aliases)


def _front_matters(project: Project) -> dict[str, Document]:
    """The Markdown pages by uri. Only their front matter is parsed, since a plan needs no more."""
    documents = {}
    for source in project.sources():
        if source.path.suffix != ".md":
            continue
        try:
            text = decode(source.path.read_bytes(), source.file)
            front_matter = split(text)[0]
            documents[source.uri] = Document(source, front_matter)
        except Problem:
            continue  # A page that cannot be read names no experiment.
    return documents


def _packaged_experiments(project: Project, seed: int) -> dict[str, Job]:
    """These can be run even if no page names them. Outside a site, they are those of the installed package."""
    root = project.root
    if not (root / "mkdocs.yml").is_file():
        root = cache.ROOT
    found = {}
    for name, module in jobs.experiments(root / jobs.PACKAGED).items():
        found[name] = jobs.experiment(f"{jobs.PACKAGED}/{module.name}", seed, project.options.time_limit)
    return found


def _job_of_file(path: Path, catalog: Catalog, project: Project, seed: int) -> tuple[str, Job]:
    """A Python file that is not in the catalog is run as a script."""
    file = project.name(path.absolute())
    for name, job in catalog.by_name.items():
        if job.file == file:
            return name, job
    return jobs.slug(path.stem), jobs.script(file, seed, project.options.time_limit)


def _job_of_name(typed: str, catalog: Catalog) -> tuple[str, Job]:
    path = Path(typed)
    if path.suffix in (".py", ".md"):
        typed = path.stem
    name = jobs.slug(unicodedata.normalize("NFC", typed))
    if name in catalog.by_name:
        return name, catalog.by_name[name]

    meant = catalog.aliases.get(name)
    if isinstance(meant, Problem):
        raise ValueError(str(meant))
    if meant is None:
        choices = ", ".join(list(catalog.by_name)[:MAX_SUGGESTIONS])
        raise ValueError(f"no note {name!r} has an experiment or a script; choose from {choices}")
    return meant, catalog.by_name[meant]
