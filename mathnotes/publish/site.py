"""Runs the steps of a build over all the pages. Each step remembers its results, so an edit redoes little."""

import base64
import dataclasses
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from mathnotes.problem import Problem
from mathnotes.publish import fonts, theme
from mathnotes.publish.browser import python
from mathnotes.publish.jobs.job import Job, Outcome
from mathnotes.publish.link import book, foreign
from mathnotes.publish.link.targets import RESULTS
from mathnotes.publish.read import citations
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.reading import read
from mathnotes.publish.read.source import Source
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
    """A Document, which can be reused while its Input stays the same."""

    given: Input
    document: Document


class Drawn(NamedTuple):
    """A Page, which can be reused while the World gives the same `answers` to the questions that it asked."""

    answers: dict[Question, object]
    page: Page


class Site:
    """Reads and renders pages, and keeps the last Document and Page of each for the next build."""

    def __init__(self) -> None:
        self._read: dict[Source, Read] = {}
        self._drawn: dict[Document, Drawn] = {}

    def read(
        self, sources: Iterable[Source], macros: Mapping[str, str], texts: Mapping[str, str] | None = None
    ) -> dict[str, Document]:
        """Each source's Document, by its uri. `texts` stand in for the Markdown of some, by uri too."""
        texts = texts or {}
        previous = self._read
        self._read = {}
        for source in sources:
            given = Input(source.path.read_bytes(), macros, texts.get(source.uri))
            if source in previous and previous[source].given == given:
                self._read[source] = previous[source]
            else:
                document = read(source, given.content, given.macros, given.markdown)
                self._read[source] = Read(given, document)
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
            results = {**world.results, **results_of(jobs)}
            world = dataclasses.replace(world, results=results)
            rendered = self.render(world)
            needed: dict[str, Job] = {}
            for uri in chosen:
                needed.update(rendered.pages[uri].jobs)
            jobs = [job for name, job in needed.items() if name not in results]
            if not jobs:
                return rendered

    def render(self, world: World) -> Rendered:
        """Resolve the citations and the home page's cards, which need every page, and then draw each page."""
        problems = _job_problems(world)

        cited = citations.resolve(world.documents.values(), world.settings.root, world.settings.bibliography)
        problems += cited.problems
        world = dataclasses.replace(world, citations=cited)

        world, card_problems = introduce(world)
        problems += card_problems

        pages = self._draw_pages(world)
        for page in pages.values():
            problems += page.problems
        return Rendered(world, pages, problems)

    def _draw_pages(self, world: World) -> dict[str, Page]:
        previous = self._drawn
        self._drawn = {}
        for document in world.documents.values():
            if document in previous and still_hold(previous[document].answers, world):
                self._drawn[document] = previous[document]
            else:
                self._drawn[document] = _draw(document, world)
        return {document.source.uri: drawn.page for document, drawn in self._drawn.items()}


def _job_problems(world: World) -> list[Problem]:
    """The problems of the jobs that could not be planned, and then of those that failed."""
    problems = [own for own in world.plan.own.values() if isinstance(own, Problem)]
    for job in fonts.jobs() + world.plan.jobs:
        outcome = world.result(job.name)
        if isinstance(outcome, Problem):
            problems.append(outcome)
    return problems


def _draw(document: Document, world: World) -> Drawn:
    if document.is_foreign:  # MkDocs draws it, and `all_pages` takes its HTML.
        return Drawn({}, Page(problems=list(document.problems)))
    asking = Asking(world)
    page = render(document, asking)
    return Drawn(asking.answers(), page)


def all_pages(rendered: Rendered, html_by_mkdocs: Mapping[str, str]) -> dict[str, Page]:
    """The rendered pages, those that MkDocs drew, and the book, which is made of all the others."""
    world = rendered.world
    pages = dict(rendered.pages)
    for uri, html in html_by_mkdocs.items():
        pages[uri] = foreign.as_page(world.documents[uri], html, pages[uri].problems, world)
    for uri, document in world.documents.items():
        if document.is_book:
            pages[uri] = book.bind(document, world, pages)
    return pages


def made_files(world: World, pages: Collection[Page]) -> dict[str, bytes]:
    """The theme's files, the fonts, and what the pages show of the results or link to, by address."""
    made: dict[str, bytes] = {}
    for page in pages:
        made.update(page.files)
    made.update(theme.files())
    made.update(_font_files(world))
    if any(document.cells for document in world.documents.values()):
        made.update(python.files())
    for url in _linked_results(pages) - made.keys():
        content = _result_file(url, world)
        if content is not None:
            made[url] = content
    return made


def _font_files(world: World) -> dict[str, bytes]:
    files = {}
    for job in fonts.jobs():
        font = world.result(job.name)
        if isinstance(font, dict):
            for name, content in font.items():
                files[f"{theme.FOLDER}/fonts/{name}"] = base64.b64decode(content)
    return files


def _linked_results(pages: Iterable[Page]) -> set[str]:
    urls: set[str] = set()
    for page in pages:
        urls.update(link.target for link in page.links if link.target.startswith(RESULTS))
    return urls


def _result_file(url: str, world: World) -> bytes | None:
    """The content of `results/<experiment>/<file>`, or None if there is no such file."""
    experiment, _, file = url.removeprefix(RESULTS).rpartition("/")
    job = world.plan.reports.get(experiment)
    if job is None:
        return None
    report = world.result(job.name)
    if not isinstance(report, Report):
        return None
    return dict(export.files(report)).get(file)
