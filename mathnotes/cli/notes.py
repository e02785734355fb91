"""`mathnotes run`."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import click

from mathnotes import cache
from mathnotes.cli.output import print_json, print_tables, write_files
from mathnotes.cli.project import Project
from mathnotes.jobs import job as jobs
from mathnotes.jobs.job import Job, thawed
from mathnotes.pages.document import Document
from mathnotes.pages.plan import plan
from mathnotes.pages.source import decode, split
from mathnotes.report import export
from mathnotes.report.problem import Problem


def run_notes(notes: Sequence[str], seed: int, out: Path | None, as_json: bool) -> None:
    project = Project.here()
    known, others = _jobs(project, seed)
    chosen = dict(_choose(note, known, others, project, seed) for note in notes)
    chosen = {name: thawed(job) for name, job in chosen.items()} or known
    if out:
        out.mkdir(parents=True, exist_ok=True)  # before the work, so that a bad folder fails at once
    results = project.run(list(chosen.values()))
    if problems := [str(result) for result in results.values() if isinstance(result, Problem)]:
        raise click.ClickException("\n".join(dict.fromkeys(problems)))
    reports = {name: results[job.name] for name, job in chosen.items()}
    for name, report in reports.items():
        if out:
            write_files(report, out / name)
        if not as_json:
            click.echo(f"== {name} (seed {seed}) ==\n")
            print_tables(report) if report.output is None else click.echo(report.output)
    if as_json:
        print_json({name: export.summary(report, seed) for name, report in reports.items()})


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
