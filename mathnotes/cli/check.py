"""`mathnotes check`: claims under other seeds, numbers that were typed, and images without alt text."""

from collections.abc import Iterator, Sequence

import click

from mathnotes.cli.project import Project, named_pages
from mathnotes.pages import typed
from mathnotes.pages.document import Document
from mathnotes.pages.world import World
from mathnotes.report import Report
from mathnotes.report.problem import Problem


def check(notes: Sequence[str], seeds: int) -> None:
    """A draft is checked only when it is named."""
    project = Project.here("check")
    world = project.world(other_seeds=seeds)
    chosen = [document for name in notes for document in named_pages(name, world)]
    chosen = chosen or [document for document in world.documents.values() if not document.is_draft]
    world, pages, _ = project.render(world, chosen)

    outcomes = [world.result(job.name) for job in world.plan.jobs]
    marks = []
    for document in chosen:
        page = pages[document.source.uri]
        for line in (*_typed_numbers(document, world), *page.without_alt):
            click.echo(str(line))
        outcomes += [world.own(document.source.uri), *page.problems]
        marks += page.marks
    problems = [str(outcome) for outcome in outcomes if isinstance(outcome, Problem)]
    for problem in dict.fromkeys(problems):
        click.echo(problem)
    if problems:
        raise click.ClickException(
            "the check failed; if a claim did, change its sentence to what holds under every seed, or add runs"
        )
    varied = sum(mark.varied for mark in marks)
    if varied:
        click.echo(f"{varied} claim(s) hold, on numbers that other seeds changed")
    if len(marks) > varied or not marks:
        click.echo(f"{len(marks) - varied} claim(s) hold on one set of numbers, as computed")


def _typed_numbers(document: Document, world: World) -> Iterator[Problem]:
    own = world.own(document.source.uri)
    report = world.result(world.plan.reports[own].name) if isinstance(own, str) else None
    values = typed.Values(report.values if isinstance(report, Report) else {})
    for number in typed.numbers(document.tokens) if document.source.kind == "notes" else ():
        matches = " or ".join(values.matches(number))
        yield document.problem(
            number.line,
            f"{number.text} is typed; "
            + (f"{matches} would print the same" if matches else "nothing computed matches"),
        )
