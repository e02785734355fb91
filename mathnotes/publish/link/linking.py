"""Checks every link, and adds to each page what the others say of it."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from markupsafe import Markup

from mathnotes.problem import Problem, suggestion, unknown
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.order import in_order, is_section
from mathnotes.publish.read.source import address_key
from mathnotes.publish.render import blocks, recipe
from mathnotes.publish.render.drawing import notebook_url
from mathnotes.publish.render.page import Link, Page
from mathnotes.publish.render.world import World, short

RESULTS = "results/"  # the folder of the site that holds the files of each experiment
UNCHANGED = "그 뒤로 코드와 자료가 바뀌지 않았음을 빌드할 때 확인했다."


class Linked:
    """`html` has each page whole, by its uri. `files` are the addresses of all that is not a page.

    `scripts` has the content of each script that a note offers for download, by its address.
    """

    def __init__(self, world: World, pages: Mapping[str, Page], files: Collection[str]) -> None:
        self.world, self.pages, self.documents = world, pages, world.documents
        self.by_address = {address_key(document.source.url): uri for uri, document in self.documents.items()}
        self.notes = {d.source.slug: d for d in in_order(self.documents, "notes/")}
        self.labs = {d.source.slug: d for d in self.documents.values() if d.source.kind == "labs"}
        self.cited_by: dict[str, dict[str, Document]] = {}
        for note in self.notes.values():
            for link in pages[note.source.uri].links:
                target = self.by_address.get(address_key(link.target), "")
                self.cited_by.setdefault(target, {})[note.source.uri] = note
        self.scripts = {url: path.read_bytes() for url, path in self._offered_scripts()}
        files = {*files, *self.scripts}
        self.dead = {uri: list(self._dead_links(uri, files)) for uri in pages}
        self.problems = [problem for dead in self.dead.values() for _, problem in dead]
        self.html = {uri: self._whole(self.documents[uri], page) for uri, page in pages.items()}

    def _offered_scripts(self) -> Iterator[tuple[str, Path]]:
        for note in self.notes.values():
            own = self.world.own(note.source.uri)
            if "script" in note.meta and isinstance(own, str) and not is_section(note):
                file = self.world.plan.reports[own].file
                yield script_url(own, file), self.world.settings.root / file

    def _dead_links(self, uri: str, files: Collection[str]) -> Iterator[tuple[Link, Problem]]:
        document = self.documents[uri]
        for link in self.pages[uri].links:
            if (other := self.by_address.get(address_key(link.target))) is None and link.target not in files:
                if link.target.startswith("results/") and any(page.awaited for page in self.pages.values()):
                    continue
                choices = (
                    posixpath.relpath(f"/{each}", posixpath.dirname(f"/{uri}"))
                    for each in (*self.documents, *self.world.files)
                )
                hint = suggestion(
                    link.written.partition("#")[0], (c for c in choices if not c.endswith((".css", ".js")))
                )
                yield (
                    link,
                    document.problem(
                        link.line,
                        f"dead link {link.written!r}; {hint if hint.endswith('?') else 'no such file is in docs/'}",
                    ),
                )
            # A page that could not be read lacks anchors that it will have once it is mended.
            elif (
                other
                and link.anchor
                and link.anchor not in self.pages[other].anchors
                and self.documents[other].tokens
            ):
                mistake = unknown("anchor", link.anchor, self.pages[other].anchors)
                yield link, document.problem(link.line, f"dead link to {other}: {mistake}")

    def _whole(self, document: Document, page: Page) -> str:
        source, facts, foot = document.source, [], ""
        if source.kind == "notes" and not is_section(document):
            facts = self._note_facts(document)
            if citing := [
                note for uri, note in self.cited_by.get(source.uri, {}).items() if uri != source.uri
            ]:
                foot = (
                    f'<p class="facts backlinks">{self._row("이 노트를 가리키는 노트", document, citing)}</p>'
                )
        elif source.kind == "labs":
            facts = self._lab_facts(document, page)
        if not document.is_book:  # Its chapters speak for themselves.
            facts += frozen_facts(self.world, document, page)
        if document.is_draft:
            facts.append(blocks.fact("초안", "발행되지 않는다"))
        whole = f"{page.top}{blocks.facts(facts)}{page.body}{foot}"
        for link, problem in self.dead[source.uri]:
            whole = _with_mark(whole, link, problem)
        if document.language:
            return f"{blocks.tag('div', {'lang': document.language})}{whole}</div>"
        return whole

    def _row(self, title: str, document: Document, others: Iterable[Document]) -> Markup:
        targets = (
            (document.source.link(d.source.url), short(self.world.titles[d.source.uri])) for d in others
        )
        return blocks.links(title, targets, "없음")

    def _note_facts(self, note: Document) -> list[Markup]:
        source, before = note.source, []
        for name in map(str, note.meta.get("before", [])):
            named = [
                uri for uri in self.world.named(name) if uri.startswith("notes/") and uri in self.documents
            ]
            if found := self.notes.get(name) or (named and self.documents[named[0]]):
                before.append(found)
            else:
                self.problems.append(note.field_problem("before", str(unknown("note", name, self.notes))))
        facts = [self._row("먼저 읽기", note, before)]
        if isinstance(own := self.world.own(source.uri), str):
            facts.append(
                blocks.fact("실행", Markup("<code>{}</code>").format(blocks.Origin("", own, 0, {}).command))
            )
            if "script" in note.meta:
                facts.append(_download("스크립트", note, script_url(own, self.world.plan.reports[own].file)))
        if twin := self.labs.get(source.slug):
            facts.append(blocks.links("실습", [(source.link(twin.source.url), "직접 짜 보기")]))
        return facts

    def _lab_facts(self, lab: Document, page: Page) -> list[Markup]:
        facts = (
            [self._row("노트", lab, [self.notes[lab.source.slug]])] if lab.source.slug in self.notes else []
        )
        if notebook_url(lab) in page.files:
            facts.append(_download("내려받기", lab, notebook_url(lab)))
            if self.world.has_anchor("index.md", recipe.ANCHOR):
                address = f"{lab.source.link(self.documents['index.md'].source.url)}#{recipe.ANCHOR}"
                facts.append(blocks.links("돌리는 법", [(address, "명령 세 줄")]))
        return facts


def frozen_facts(world: World, document: Document, page: Page) -> list[Markup]:
    if any(job.frozen for job in world.plan.jobs_of(document.source.uri)):
        return [blocks.fact("동결한 결과", f"미리 계산해 둔 것이다. {UNCHANGED}")]
    if any(job.frozen for job in page.jobs.values()):
        return [blocks.fact("동결한 결과", f"다른 노트에서 미리 계산해 둔 값을 쓴다. {UNCHANGED}")]
    return []


def _with_mark(html: str, link: Link, problem: Problem) -> str:
    """A mark goes before the next tag with the link's address. Only the preview shows a page that has one."""
    address = re.escape(Markup.escape(link.href))
    unmarked_tag = re.compile(rf"""(?<!</mark>)<\w+ [^<>]*=["']?{address}["'\s>]""")
    mark = str(blocks.mistake(problem, link.written))
    return unmarked_tag.sub(lambda found: mark + found[0], html, count=1)


def script_url(name: str, file: str) -> str:
    return f"results/{name}/{posixpath.basename(file)}"


def _download(title: str, document: Document, url: str) -> Markup:
    return blocks.fact(
        title,
        Markup('<a href="{}" download>{}</a>').format(document.source.link(url), posixpath.basename(url)),
    )
