"""The steps over all the pages. Each remembers its last answers, so only what an edit touches is done again."""

import base64
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mathnotes.korean.breaks import as_html, as_plain
from mathnotes.pages import addresses, link
from mathnotes.pages.document import Document
from mathnotes.pages.page import Page
from mathnotes.pages.plan import FONTS
from mathnotes.pages.prose import Prose
from mathnotes.pages.read import read
from mathnotes.pages.render import render
from mathnotes.pages.source import Source
from mathnotes.pages.world import Asking, Card, World, same_answers, short
from mathnotes.report import Report, export
from mathnotes.report.problem import Mistake, Problem, unknown


class Site:
    def __init__(self) -> None:
        self._read: dict[Source, tuple[Any, Document]] = {}
        self._drawn: dict[Document, tuple[Any, Page]] = {}
        self._exported: dict[str, tuple[Any, dict[str, bytes]]] = {}

    def read(self, sources: Iterable[Source], macros: Mapping[str, str]) -> dict[str, Document]:
        """Each source's Document, by its uri."""
        known, self._read = self._read, {}
        for source in sources:
            given = source.path.read_bytes(), macros
            self._read[source] = (
                known[source] if known.get(source, [None])[0] == given else (given, read(source, *given))
            )
        return {source.uri: document for source, (_, document) in self._read.items()}

    def render(self, world: World) -> tuple[dict[str, Page], list[Problem]]:
        """Each page by its uri, and the problems of the jobs and of the pages."""
        problems = [
            each for each in (*world.plan.own.values(), *world.results.values()) if isinstance(each, Problem)
        ]
        world.titles = {uri: _title(document, world) for uri, document in world.documents.items()}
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
        return pages, problems + [problem for page in pages.values() for problem in page.problems]

    def files(self, world: World, pages: Iterable[Page]) -> dict[str, bytes]:
        """What the jobs and the pages made, by address."""
        made = {url: content for page in pages for url, content in page.files.items()}
        known, self._exported = self._exported, {}
        for name, job in (*world.plan.reports.items(), *((font.name, font) for font in FONTS)):
            result = world.results.get(job.name)
            self._exported[name] = (
                known[name] if known.get(name, [0])[0] is result else (result, _export(name, result))
            )
            made |= self._exported[name][1]
            if job.target.startswith("mathnotes.jobs.script"):
                made[link.script_url(name, job.file)] = (world.settings_.root / job.file).read_bytes()
        return made


def foreign(document: Document, html: str, page: Page, world: World) -> Page:
    """A page that MkDocs drew, with its anchors and links taken from the HTML."""
    drawn = Page(body=html, problems=list(page.problems))
    for tag, attributes, _, _ in addresses.Tags(html).found:
        drawn.anchors |= {value: "" for name, value in attributes.items() if name in ("id", "name")}
        for typed in (each for pair in attributes.items() for each in addresses.in_attribute(*pair)):
            line = document.text.count("\n", 0, max(document.text.find(posixpath.basename(typed)), 0)) + 1
            try:
                target = addresses.resolve(typed, line, document.source, world, fetched=tag != "a", raw=True)
                drawn.links += [target.link] if target.link else []
            except Mistake as mistake:
                drawn.problems.append(document.problem(line, str(mistake)))
    return drawn


def _export(name: str, result: Any) -> dict[str, bytes]:
    if isinstance(result, Report):
        return {f"results/{name}/{file}": content for file, content in export.files(result)}
    fonts = result if isinstance(result, dict) else {}
    return {f"assets/fonts/{file}": base64.b64decode(content) for file, content in fonts.items()}


def _title(document: Document, world: World) -> str:
    tokens = [
        token for token in document.title if token.type not in ("link_open", "link_close", "image", "claim")
    ]
    return as_plain(Prose(document, world).pieces(tokens)).strip() or posixpath.basename(document.source.slug)


def _cards(world: World, problems: list[Problem]) -> Iterator[Card | str]:
    folder = ""
    for note in link.in_order(world.documents, "notes/"):
        source = note.source
        if (own_folder := posixpath.dirname(source.slug)) != folder:
            yield section_title(f"notes/{(folder := own_folder)}", world)
        if link.is_section(note):
            continue
        picture, own = None, world.own(source.uri)
        if isinstance(own, str) and isinstance(report := world.results[world.plan.reports[own].name], Report):
            if (name := str(note.meta.get("picture", next(iter(report.figures), "")))) in report.figures:
                figure = report.figures[name]
                picture = f"results/{own}/{name}.svg", figure.alt, figure.frames[figure.start]
            elif "picture" in note.meta:
                problems.append(note.field_problem("picture", str(unknown("figure", name, report.figures))))
        summary = [
            token for token in note.summary if token.type not in ("claim", "link_open", "link_close", "image")
        ]
        yield Card(
            source.uri,
            source.url,
            world.titles[source.uri],
            as_html(Prose(note, world).pieces(summary)),
            picture,
        )


def section_title(folder: str, world: World) -> str:
    return short(world.titles.get(f"{folder}/index.md", posixpath.basename(folder)))
