"""The rows of facts round a page: what to read first, how to run it, its lab, and the notes that link to it."""

import posixpath
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from mathnotes.problem import Problem, unknown
from mathnotes.publish.link.targets import RESULTS, PageFinder
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.order import in_order, is_section
from mathnotes.publish.render import blocks, recipe
from mathnotes.publish.render.drawing import notebook_url
from mathnotes.publish.render.page import Page
from mathnotes.publish.render.world import World, short

HOME = "index.md"
UNCHANGED = "그 뒤로 코드와 자료가 바뀌지 않았음을 빌드할 때 확인했다."


class Script(NamedTuple):
    """A script that a note offers for download, at the address `url`."""

    url: str
    path: Path


class Facts:
    """`problems` gains each name under `before:` that is no note's, as the facts of its page are made."""

    def __init__(self, world: World, pages: Mapping[str, Page]) -> None:
        self.problems: list[Problem] = []
        self._world = world
        self._pages = pages
        self._notes = {note.source.slug: note for note in in_order(world.documents, "notes/")}
        self._labs = {lab.source.slug: lab for lab in world.documents.values() if lab.source.kind == "labs"}
        self._linking_notes = self._find_linking_notes()

    def header(self, document: Document) -> list[Markup]:
        """The facts that stand under the page's title."""
        page = self._pages[document.source.uri]
        facts = []
        if _is_note(document):
            facts += self._note_facts(document)
        elif document.source.kind == "labs":
            facts += self._lab_facts(document, page)
        if not document.is_book:  # Each of its chapters has its own.
            facts += frozen_facts(self._world, document, page)
        if document.is_draft:
            facts.append(blocks.fact("초안", "발행되지 않는다"))
        return facts

    def backlinks(self, document: Document) -> str:
        """The HTML at the foot of a note, which is empty if no other note links to it."""
        others = self._linking_notes.get(document.source.uri)
        if not others or not _is_note(document):
            return ""
        row = self._row("이 노트를 가리키는 노트", document, others)
        return f'<p class="facts backlinks">{row}</p>'

    def scripts(self) -> list[Script]:
        """All that the notes offer for download."""
        scripts = []
        for note in self._notes.values():
            script = self._script_of(note)
            if script and not is_section(note):
                scripts.append(script)
        return scripts

    def _find_linking_notes(self) -> dict[str, list[Document]]:
        """The other notes that link to each page, in their order, by the page's uri."""
        finder = PageFinder(self._world)
        linking: dict[str, list[Document]] = {}
        for note in self._notes.values():
            uri = note.source.uri
            targets = {finder.target_of(link) for link in self._pages[uri].links}
            for target in targets:
                if target is not None and target != uri:
                    linking.setdefault(target, []).append(note)
        return linking

    def _note_facts(self, note: Document) -> list[Markup]:
        facts = [self._row("먼저 읽기", note, self._prerequisites(note))]
        own = self._world.own(note.source.uri)
        if isinstance(own, str):
            command = blocks.Origin("", own, 0, {}).command
            facts.append(blocks.fact("실행", Markup("<code>{}</code>").format(command)))
        script = self._script_of(note)
        if script:
            facts.append(_download("스크립트", note, script.url))
        lab = self._labs.get(note.source.slug)
        if lab:
            address = note.source.link(lab.source.url)
            facts.append(blocks.links("실습", [(address, "직접 짜 보기")]))
        return facts

    def _prerequisites(self, note: Document) -> list[Document]:
        found = []
        for name in map(str, note.meta.get("before", [])):
            other = self._note_named(name)
            if other:
                found.append(other)
            else:
                mistake = unknown("note", name, self._notes)
                self.problems.append(note.field_problem("before", str(mistake)))
        return found

    def _note_named(self, name: str) -> Document | None:
        """The note with this slug, or else the first that a wikilink of this name could mean."""
        if name in self._notes:
            return self._notes[name]
        for uri in self._world.named(name):
            if uri.startswith("notes/") and uri in self._world.documents:
                return self._world.documents[uri]
        return None

    def _script_of(self, note: Document) -> Script | None:
        own = self._world.own(note.source.uri)
        if "script" not in note.meta or not isinstance(own, str):
            return None
        file = self._world.plan.reports[own].file
        return Script(f"{RESULTS}{own}/{posixpath.basename(file)}", self._world.settings.root / file)

    def _lab_facts(self, lab: Document, page: Page) -> list[Markup]:
        facts = []
        note = self._notes.get(lab.source.slug)
        if note:
            facts.append(self._row("노트", lab, [note]))
        notebook = notebook_url(lab)
        if notebook not in page.files:
            return facts
        facts.append(_download("내려받기", lab, notebook))
        if self._world.has_anchor(HOME, recipe.ANCHOR):
            home = lab.source.link(self._world.documents[HOME].source.url)
            facts.append(blocks.links("내 컴퓨터에서 돌리는 법", [(f"{home}#{recipe.ANCHOR}", "명령 세 줄")]))
        return facts

    def _row(self, title: str, document: Document, others: Iterable[Document]) -> Markup:
        """A fact on the page of `document` that links to each of the `others`."""
        links = []
        for other in others:
            address = document.source.link(other.source.url)
            text = short(self._world.titles[other.source.uri])
            links.append((address, text))
        return blocks.links(title, links, "없음")


def frozen_facts(world: World, document: Document, page: Page) -> list[Markup]:
    """Tells the reader if the page's own result is frozen, or one that it quotes."""
    if any(job.frozen for job in world.plan.jobs_of(document.source.uri)):
        return [blocks.fact("동결한 결과", f"미리 계산해 둔 것이다. {UNCHANGED}")]
    if any(job.frozen for job in page.jobs.values()):
        return [blocks.fact("동결한 결과", f"다른 노트에서 미리 계산해 둔 값을 쓴다. {UNCHANGED}")]
    return []


def _is_note(document: Document) -> bool:
    return document.source.kind == "notes" and not is_section(document)


def _download(title: str, document: Document, url: str) -> Markup:
    link = Markup('<a href="{}" download>{}</a>').format(document.source.link(url), posixpath.basename(url))
    return blocks.fact(title, link)
