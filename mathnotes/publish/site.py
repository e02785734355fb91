"""The steps over all the pages. Each remembers its last answers, so only what an edit touches is done again."""

import base64
import dataclasses
import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from markdown_it.token import Token

from mathnotes.problem import Mistake, Problem, unknown
from mathnotes.publish import fonts, theme
from mathnotes.publish.jobs.job import Job, Outcome
from mathnotes.publish.korean.breaks import as_html, as_plain
from mathnotes.publish.link import book, linking, search
from mathnotes.publish.read import citations
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.reading import read
from mathnotes.publish.read.source import Source
from mathnotes.publish.render import addresses
from mathnotes.publish.render.directives import item_name
from mathnotes.publish.render.drawing import render
from mathnotes.publish.render.page import Page
from mathnotes.publish.render.prose import Prose
from mathnotes.publish.render.world import Asking, Card, CardPicture, World, same_answers, short
from mathnotes.report import Report, export


class Rendered(NamedTuple):
    """Each page by its uri, the World that they were drawn from, and the problems of the jobs and the pages."""

    world: World
    pages: dict[str, Page]
    problems: list[Problem]


class Site:
    def __init__(self) -> None:
        self._read: dict[Source, tuple[Any, Document]] = {}
        self._drawn: dict[Document, tuple[Any, Page]] = {}

    def read(
        self, sources: Iterable[Source], macros: Mapping[str, str], texts: Mapping[str, str] | None = None
    ) -> dict[str, Document]:
        """Each source's Document, by its uri. `texts` stand in for the Markdown of some, by uri too."""
        known, self._read = self._read, {}
        for source in sources:
            given = source.path.read_bytes(), macros, (texts or {}).get(source.uri)
            if source in known and known[source][0] == given:
                self._read[source] = known[source]
            else:
                self._read[source] = given, read(source, *given)
        return {source.uri: document for source, (_, document) in self._read.items()}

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
        settings = world.settings()
        world.citations_ = citations.resolve(world.documents.values(), settings.root, settings.bibliography)
        problems += world.citations_.problems
        world.titles = {uri: _title(document, world) for uri, document in world.documents.items()}
        world.summaries = {uri: _plain(each.summary, each, world) for uri, each in world.documents.items()}
        world.cards_ = list(_cards(world, problems))
        known, self._drawn = self._drawn, {}
        for document in world.documents.values():
            if document in known and same_answers(known[document][0], world):
                self._drawn[document] = known[document]
            else:
                asking = Asking(world)
                page = (
                    Page(problems=list(document.problems))
                    if document.is_foreign
                    else render(document, asking)
                )
                self._drawn[document] = asking.answers, page
        pages = {document.source.uri: page for document, (_, page) in self._drawn.items()}
        problems += [problem for page in pages.values() for problem in page.problems]
        return Rendered(world, pages, problems)


def made_files(world: World, pages: Collection[Page]) -> dict[str, bytes]:
    """The theme's files, the fonts, and what the pages show of the results or link to, by address."""
    made = {url: content for page in pages for url, content in page.files.items()}
    made |= theme.files()
    for job in fonts.jobs():
        if isinstance(files := world.result(job.name), dict):
            made |= {
                f"{theme.FOLDER}/fonts/{file}": base64.b64decode(content) for file, content in files.items()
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
                target = addresses.resolve(typed, line, document.source, world, fetched=tag != "a", raw=True)
                if target.link:
                    drawn.links.append(target.link._replace(href=typed))
            except Mistake as mistake:
                drawn.problems.append(document.problem(line, str(mistake)))
    return drawn


def _title(document: Document, world: World) -> str:
    return _plain(document.title, document, world) or posixpath.basename(document.source.slug)


def _plain(field: Sequence[Token], document: Document, world: World) -> str:
    return as_plain(Prose(document, world).pieces(_without_links(field))).strip()


def _without_links(tokens: Sequence[Token]) -> list[Token]:
    """What of a title or a summary can stand on another page."""
    kept = [token for token in tokens if token.type not in ("claim", "link_open", "link_close", "image")]
    return [
        token.copy(meta={**token.meta, "unlinked": True}) if token.type == "cited" else token
        for token in kept
    ]


def _cards(world: World, problems: list[Problem]) -> Iterator[Card | str]:
    folder = ""
    for note in linking.in_order(world.documents, "notes/"):
        source = note.source
        if (own_folder := posixpath.dirname(source.slug)) != folder:
            folder = own_folder
            yield section_title(f"notes/{folder}", world)
        if linking.is_section(note):
            continue
        try:
            picture = _picture(note, world)
        except Mistake as mistake:
            picture = None
            problems.append(note.field_problem("picture", str(mistake)))
        yield Card(
            source.uri,
            source.url,
            world.titles[source.uri],
            as_html(Prose(note, world).pieces(_without_links(note.summary))),
            picture,
        )


def _picture(note: Document, world: World) -> CardPicture | None:
    """The figure that the front matter names, or else the first of its experiment's that the note shows."""
    own = world.own(note.source.uri)
    if not isinstance(own, str) or not isinstance(
        report := world.result(world.plan.reports[own].name), Report
    ):
        return None
    if "picture" in note.meta:
        name = str(note.meta["picture"])
        if name not in report.figures:
            raise unknown("figure", name, report.figures)
    else:
        placed = (
            token for token in note.tokens if token.type == "directive_block" and token.info == "figure"
        )
        shown = {item_name(token.content, report.figures) for token in placed}
        name = next((each for each in report.figures if each in shown), "")
    if not name:
        return None
    figure = report.figures[name]
    svg, png = f"results/{own}/{name}.svg", f"results/{own}/{export.png_file(name)}"
    return CardPicture(svg, png, figure.alt, figure.frames[figure.start])


def section_title(folder: str, world: World) -> str:
    return short(world.titles.get(f"{folder}/index.md", posixpath.basename(folder)))
