"""`mathnotes check`: claims under other seeds, numbers that were typed, and images without alt text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mathnotes.problem import Problem
from mathnotes.publish.contents import Contents, named_pages
from mathnotes.publish.project import Project
from mathnotes.publish.read.document import Document
from mathnotes.publish.render import typed
from mathnotes.publish.render.luck import Mark
from mathnotes.publish.render.world import World


class Checked(NamedTuple):
    """`remarks` are typed numbers and missing alt texts, which fail no build. `marks` are of the claims that hold."""

    remarks: list[Problem]
    problems: list[Problem]
    marks: list[Mark]


def check(project: Project, notes: Sequence[str], seeds: int) -> Checked:
    """A draft is checked only when it is named."""
    contents = Contents(project)
    world = contents.world(other_seeds=seeds)
    chosen = [document for name in notes for document in named_pages(name, world)]
    chosen = chosen or [document for document in world.documents.values() if not document.is_draft]
    world, pages, _ = contents.render(world, chosen)

    outcomes: list[object] = [world.result(job.name) for job in world.plan.jobs]
    remarks, marks = [], []
    for document in chosen:
        page = pages[document.source.uri]
        remarks += [*_typed_numbers(document, world), *page.without_alt]
        outcomes += [world.own(document.source.uri), *page.problems]
        marks += page.marks
    return Checked(remarks, [outcome for outcome in outcomes if isinstance(outcome, Problem)], marks)


def _typed_numbers(document: Document, world: World) -> Iterator[Problem]:
    if document.source.kind != "notes":
        return
    report = world.own_report(document.source.uri)
    values = typed.Values(report.values if report else {})
    for number in typed.numbers(document.tokens):
        matches = " or ".join(values.matches(number))
        advice = f"{matches} would print the same" if matches else "nothing computed matches"
        yield document.problem(number.line, f"{number.text} is typed; {advice}")
