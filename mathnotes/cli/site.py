"""The commands that work on a site: what each prints, and when it fails.

`run` works without the site's tools, so the others import their work only when they are called.
"""

from collections.abc import Sequence
from pathlib import Path

import click

from mathnotes.cli.output import print_json, print_tables, write_files
from mathnotes.problem import Problem
from mathnotes.publish import running
from mathnotes.publish.jobs.job import Job
from mathnotes.publish.project import Project
from mathnotes.report import Report, export

LISTED = 12  # files that a frozen result read


def run(notes: Sequence[str], seed: int, out: Path | None, as_json: bool) -> None:
    project = Project.here(announce=_announce)
    jobs = running.chosen_jobs(project, notes, seed)
    if out:
        out.mkdir(parents=True, exist_ok=True)  # before the work, so that a bad folder fails at once
    results = project.run(list(jobs.values()))
    _fail_on([result for result in results.values() if isinstance(result, Problem)])

    outcomes = {name: results[job.name] for name, job in jobs.items()}
    reports = {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, Report)}
    for name, report in reports.items():
        if out:
            write_files(report, out / name)
        if as_json:
            continue
        click.echo(f"== {name} (seed {seed}) ==\n")
        if report.output is None:
            print_tables(report)
        else:
            click.echo(report.output)
    if as_json:
        print_json({name: export.summary(report, seed) for name, report in reports.items()})


def check(notes: Sequence[str], seeds: int, *, fix: bool) -> None:
    from mathnotes.publish import checking

    checked = checking.check(Project.here("check", _announce), notes, seeds, fix=fix)
    for reference in checked.fixed:
        click.echo(str(reference))
    if checked.fixed:
        click.echo(
            f"made {len(checked.fixed)} number(s) live; see that each is the one that its sentence means"
        )
    for remark in checked.remarks:
        click.echo(str(remark))
    if checked.fixable and not fix:
        click.echo(f"`mathnotes check --fix` makes {checked.fixable} of these numbers live")
    if checked.typed > checked.fixable:
        click.echo(
            "If a number is meant as typed, list it in its note's front matter, as in `typed: [365, 95%]`"
        )
    if checked.settings:
        click.echo(
            f"{checked.settings} number(s) are labels, or are typed in the code too, and are not listed"
        )
    for problem in dict.fromkeys(map(str, checked.problems)):
        click.echo(problem)
    if checked.problems:
        raise click.ClickException(
            "the check failed; if a claim did, change its sentence to what holds under every seed, or add runs"
        )
    varied = sum(mark.varied for mark in checked.marks)
    unvaried = len(checked.marks) - varied
    if varied:
        click.echo(f"{varied} claim(s) hold, on numbers that other seeds changed")
    if unvaried or not varied:
        click.echo(f"{unvaried} claim(s) hold on one set of numbers, as computed")


def freeze(notes: Sequence[str]) -> None:
    from mathnotes.publish import freezing

    project = Project.here("freeze", _announce)
    problems = []
    for job in freezing.frozen_jobs(project, notes):
        done = freezing.freeze(project, job)
        problems += done.problems
        if done.runs:
            click.echo(f"froze {done.runs} run(s) of {job.file} in {done.file}; commit it")
        if done.read:
            listed = ", ".join(done.read[:LISTED])
            if len(done.read) > LISTED:
                listed += f" and {len(done.read) - LISTED} more"
            click.echo(f"  with the files that it read: {listed}")
    _fail_on(problems)


def bring(paths: Sequence[Path], script: Path | None) -> None:
    from mathnotes.publish.importing import bringing

    items = bringing.bring(Project.here("import", _announce), paths, script)
    for item in items:
        lines = [str(item.origin), *item.account.done]
        lines += [f"left: {line}" for line in item.account.left]
        click.echo("\n  ".join(lines))
    refused = [item for item in items if not item.is_imported and not item.is_data]
    if refused:
        raise click.ClickException(f"{len(refused)} of {len(items)} file(s) were not imported")
    click.echo("Next: `mkdocs serve` shows the pages, and `mathnotes check --fix` makes their numbers live.")


def _announce(job: Job) -> None:
    click.echo(f"running {job.file} (seed {job.seed})", err=True)


def _fail_on(problems: Sequence[Problem]) -> None:
    if problems:
        raise click.ClickException("\n".join(dict.fromkeys(map(str, problems))))
