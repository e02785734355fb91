"""The steps over all the pages. Each remembers its last answers, so only what an edit touches is done again."""

import base64
import dataclasses
import posixpath
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from mathnotes.problem import Mistake, Problem
from mathnotes.publish import fonts, theme
from mathnotes.publish.jobs.job import Job, Outcome
from mathnotes.publish.link import book, search
from mathnotes.publish.read import citations
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.reading import read
from mathnotes.publish.read.source import Source
from mathnotes.publish.render import addresses
from mathnotes.publish.render.asking import Asking, Question, still_hold
from mathnotes.publish.render.drawing import render
from mathnotes.publish.render.introductions import introduce
from mathnotes.publish.render.page import Page
from mathnotes.publish.render.world import World
from mathnotes.report import Report, export


class Rendered(NamedTuple):
    """Each page by its uri, the World that they were drawn from, and the problems of the jobs and the pages."""

    world: World
    pages: dict[str, Page]
    problems: list[Problem]


class Input(NamedTuple):
    """All that a Document is made from. `markdown` is what a hook has made of its text."""

    content: bytes
    macros: Mapping[str, str]
    markdown: str | None


class Read(NamedTuple):
    given: Input
    document: Document


class Drawn(NamedTuple):
    answers: dict[Question, object]
    page: Page


class Site:
    def __init__(self) -> None:
        self._read: dict[Source, Read] = {}
        self._drawn: dict[Document, Drawn] = {}

    def read(
        self, sources: Iterable[Source], macros: Mapping[str, str], texts: Mapping[str, str] | None = None
    ) -> dict[str, Document]:
        """Each source's Document, by its uri. `texts` stand in for the Markdown of some, by uri too."""
        known, self._read = self._read, {}
        for source in sources:
            given = Input(source.path.read_bytes(), macros, (texts or {}).get(source.uri))
            if source in known and known[source].given == given:
                self._read[source] = known[source]
            else:
                self._read[source] = Read(given, read(source, *given))
        return {source.uri: each.document for source, each in self._read.items()}

    def settle(
        self,
        world: World,
        jobs: Sequence[Job],
        results_of: Callable[[Sequence[Job]], Mapping[str, Outcome]],
        chosen: Collection[str],
    ) -> Rendered:
        """Get the results of `jobs` and render, and go on while the `chosen` pages turn out to need more jobs.

        Which claims call for further runs can be told only from the results of the first.
        """
        while True:
            world = dataclasses.replace(world, results={**world.results, **results_of(jobs)})
            rendered = self.render(world)
            needed = {name: job for uri in chosen for name, job in rendered.pages[uri].jobs.items()}
            jobs = [job for name, job in needed.items() if name not in world.results]
            if not jobs:
                return rendered

    def render(self, world: World) -> Rendered:
        outcomes = [world.result(job.name) for job in (*fonts.jobs(), *world.plan.jobs)]
        problems = [each for each in (*world.plan.own.values(), *outcomes) if isinstance(each, Problem)]
        cited = citations.resolve(world.documents.values(), world.settings.root, world.settings.bibliography)
        world, card_problems = introduce(dataclasses.replace(world, citations=cited))
        problems += [*cited.problems, *card_problems]

        known, self._drawn = self._drawn, {}
        for document in world.documents.values():
            if document in known and still_hold(known[document].answers, world):
                self._drawn[document] = known[document]
            else:
                self._drawn[document] = _draw(document, world)
        pages = {document.source.uri: drawn.page for document, drawn in self._drawn.items()}
        problems += [problem for page in pages.values() for problem in page.problems]
        return Rendered(world, pages, problems)


def _draw(document: Document, world: World) -> Drawn:
    if document.is_foreign:
        return Drawn({}, Page(problems=list(document.problems)))
    asking = Asking(world)
    page = render(document, asking)
    return Drawn(asking.answers(), page)


def made_files(world: World, pages: Collection[Page]) -> dict[str, bytes]:
    """The theme's files, the fonts, and what the pages show of the results or link to, by address."""
    made = {url: content for page in pages for url, content in page.files.items()}
    made |= theme.files()
    for job in fonts.jobs():
        font = world.result(job.name)
        if isinstance(font, dict):
            made |= {
                f"{theme.FOLDER}/fonts/{file}": base64.b64decode(content) for file, content in font.items()
            }
    targets = {link.target for page in pages for link in page.links if link.target.startswith("results/")}
    for url in targets - made.keys():
        name, _, file = url.removeprefix("results/").rpartition("/")
        report = world.result(world.plan.reports[name].name) if name in world.plan.reports else None
        files = dict(export.files(report)) if isinstance(report, Report) else {}
        if file in files:
            made[url] = files[file]
    return made


def all_pages(rendered: Rendered, html_by_mkdocs: Mapping[str, str]) -> dict[str, Page]:
    """With those that MkDocs drew, and the book, which is made of all the others."""
    world, pages = rendered.world, dict(rendered.pages)
    for uri, html in html_by_mkdocs.items():
        pages[uri] = _foreign(world.documents[uri], html, pages[uri], world)
    for uri, document in world.documents.items():
        if document.is_book:
            pages[uri] = book.bind(document, world, pages)
    return pages


def _foreign(document: Document, html: str, page: Page, world: World) -> Page:
    """A page that MkDocs drew, with its anchors and links taken from the HTML."""
    drawn = Page(body=html, problems=list(page.problems))
    drawn.sections = search.sections_of(html, world.title(document.source.uri))
    for tag, attributes, _, _ in addresses.Tags(html).found:
        drawn.anchors |= {value: "" for name, value in attributes.items() if name in ("id", "name")}
        for typed in (each for pair in attributes.items() for each in addresses.in_attribute(*pair)):
            line = document.text.count("\n", 0, max(document.text.find(posixpath.basename(typed)), 0)) + 1
            try:
                target = addresses.resolve(
                    typed, line, document.source, Asking(world), fetched=tag != "a", raw=True
                )
                if target.link:
                    drawn.links.append(target.link._replace(href=typed))
            except Mistake as mistake:
                drawn.problems.append(document.problem(line, str(mistake)))
    return drawn
