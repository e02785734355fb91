"""`mathnotes check`: claims under other seeds, numbers that were typed, and images without alt text."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import click

from mathnotes import syntax
from mathnotes.cli.project import Project
from mathnotes.jobs.job import Pending, slug
from mathnotes.pages import claims, typed
from mathnotes.pages.document import Document
from mathnotes.pages.plan import plan
from mathnotes.pages.prose import Prose, Unavailable
from mathnotes.pages.site import Site
from mathnotes.pages.world import Settings, World
from mathnotes.report import Report
from mathnotes.report.problem import Mistake, Problem, unknown
from mathnotes.syntax.lines import line_of


def check(notes: Sequence[str], seeds: int) -> None:
    """A draft is checked only when it is named."""
    project, site = Project.here("check"), Site()
    documents = site.read(project.sources(), project.options.get("macros", {}))
    chosen = [each for name in notes for each in _named(name, documents)]
    chosen = chosen or [document for document in documents.values() if not document.is_draft]
    first = project.options.get("seed", 0)
    world = computed(project, documents, chosen, first)
    pages, _ = site.render(world)
    for document in chosen:
        for line in (*_typed_numbers(document, world), *pages[document.source.uri].without_alt):
            click.echo(str(line))
    claiming = [document for document in chosen if any(_claims(document))]
    false = [each for each in world.results.values() if isinstance(each, Problem)]
    false += (problem for document in chosen for problem in pages[document.source.uri].problems)
    for seed in range(first + 1, first + seeds + 1):
        world = computed(project, documents, claiming, seed, labs=False)
        false += (problem for document in claiming for problem in _false_claims(document, world, seed))
    for problem in dict.fromkeys(map(str, false)):
        click.echo(problem)
    count = sum(1 for document in claiming for _ in _claims(document))
    if false:
        raise click.ClickException(
            "the check failed; if a claim did, change its sentence to what holds under every seed, or add runs"
        )
    click.echo(f"{count} claim(s) hold under seeds {first} to {first + seeds}")


def computed(
    project: Project,
    documents: dict[str, Document],
    chosen: Collection[Document],
    seed: int,
    labs: bool = True,
) -> World:
    """The World, with just the results that the `chosen` pages use."""
    planned = plan(documents.values(), project.root, seed, project.time_limit)
    files = {uri: path for uri, path in project.files() if uri not in documents}
    world = World(
        Settings(project.root, seed),
        documents,
        files,
        planned,
        {j.name: Pending(j.name) for j in planned.jobs},
    )
    names = {own for document in chosen if isinstance(own := planned.own.get(document.source.uri), str)}
    for document in chosen:
        quoted = re.findall(
            r"""notes(?:\.([\w-]+)|\[["']([^]]+)["']\])""", document.text + str(document.meta)
        )
        names |= {found[0] for pair in quoted if isinstance(found := world.report("".join(pair)), tuple)}
    jobs = [planned.reports[name] for name in sorted(names)]
    jobs += [planned.labs[d.source.uri] for d in chosen if labs and d.source.uri in planned.labs]
    world.results = {**world.results, **project.run(jobs)}
    return world


def _named(name: str, documents: dict[str, Document]) -> list[Document]:
    wanted = slug(unicodedata.normalize("NFC", name.removesuffix(".md")))
    found = [
        document
        for document in documents.values()
        if wanted in (slug(document.source.slug), slug(document.source.path.stem))
        or document.source.path == Path(name).resolve()
    ]
    if not found:
        raise ValueError(
            str(unknown("note", name, (document.source.slug for document in documents.values())))
        )
    return [document for document in found if document.source.kind != "labs"] or found


def _claims(document: Document) -> Iterator[tuple[int, str]]:
    tokens = syntax.walk([*document.tokens, *document.summary])
    return ((line_of(token), token.content) for token in tokens if token.type == "claim")


def _false_claims(document: Document, world: World, seed: int) -> Iterator[Problem]:
    for line, condition in _claims(document):
        try:
            claims.check(condition, Prose(document, world).scope)
        except Mistake as mistake:
            yield document.problem(line, f"under seed {seed}, {mistake}")
        except Unavailable as unavailable:
            file, at, message = unavailable.args[0].args
            yield Problem(file, at, f"under seed {seed}, {message}")


def _typed_numbers(document: Document, world: World) -> Iterator[Problem]:
    own = world.own(document.source.uri)
    report = world.results[world.plan.reports[own].name] if isinstance(own, str) else None
    values = typed.Values(report.values if isinstance(report, Report) else {})
    for number in typed.numbers(document.tokens) if document.source.kind == "notes" else ():
        matches = " or ".join(values.matches(number))
        yield document.problem(
            number.line,
            f"{number.text} is typed; "
            + (f"{matches} would print the same" if matches else "nothing computed matches"),
        )
