"""`mathnotes check`: claims under other seeds, typed numbers, and whatever else a page has to remark."""

import codecs
import dataclasses
import html
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mathnotes import atomic
from mathnotes.problem import Problem
from mathnotes.publish.contents import Contents, named_pages
from mathnotes.publish.project import Project
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.reading import read
from mathnotes.publish.read.source import decode
from mathnotes.publish.render.asking import Asking
from mathnotes.publish.render.drawing import render
from mathnotes.publish.render.luck import Mark
from mathnotes.publish.render.page import Page
from mathnotes.publish.render.world import World
from mathnotes.publish.typed import fixing
from mathnotes.publish.typed.fixing import Fix
from mathnotes.publish.typed.review import review

UNSEEN = re.compile(
    r"<annotation\b.*?</annotation>|<span class=\"checked.*?</small></span></span>|<[^>]*>", re.DOTALL
)


@dataclass
class Checked:
    """`remarks` fail no build. `marks` are of the claims that hold, and `fixed` tells of each new reference."""

    remarks: list[Problem] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    fixed: list[Problem] = field(default_factory=list)
    typed: int = 0  # how many of the remarks are typed numbers
    fixable: int = 0
    settings: int = 0


class _Edit(NamedTuple):
    """A note with references written in."""

    document: Document
    content: bytes


def check(project: Project, notes: Sequence[str], seeds: int, *, fix: bool = False) -> Checked:
    """A draft is checked only when it is named."""
    contents = Contents(project)
    world = contents.world(other_seeds=seeds)
    chosen = _chosen(notes, world)
    rendered = contents.render(world, chosen)
    uris = [document.source.uri for document in chosen]
    checked = Checked()
    if fix:
        rendered = contents.site.render(_fix(rendered.world, uris, project, checked))

    world = rendered.world
    outcomes: list[object] = [world.result(job.name) for job in world.plan.jobs]
    for uri in uris:
        page = rendered.pages[uri]
        numbers = review(world.documents[uri], world)
        checked.remarks += numbers.remarks + page.remarks
        checked.typed += len(numbers.remarks)
        checked.fixable += len(numbers.fixes)
        checked.settings += numbers.settings
        checked.marks += page.marks
        outcomes += [world.own(uri), *page.problems]
    checked.problems = [outcome for outcome in outcomes if isinstance(outcome, Problem)]
    return checked


def _chosen(notes: Sequence[str], world: World) -> list[Document]:
    if not notes:
        return [document for document in world.documents.values() if not document.is_draft]
    chosen = []
    for name in notes:
        chosen += named_pages(name, world)
    return list(dict.fromkeys(chosen))


def _fix(world: World, uris: Sequence[str], project: Project, checked: Checked) -> World:
    """Writes the references into the notes. Returns the World with those notes as they now are."""
    edited = {}
    for uri in uris:
        document = world.documents[uri]
        fixes = review(document, world).fixes
        if not fixes:
            continue
        source = document.source
        content = source.path.read_bytes()
        if not decode(content, source.file).endswith(document.text.lstrip("\n")):
            checked.remarks.append(Problem(source.file, 1, "not fixed, since it was saved during the check"))
            continue

        note = _Note(document, content, world, project)
        edit = note.edit(fixes)
        if edit is None:  # Some reference would change the page, as by the particle after a formula.
            fixes = [fix for fix in fixes if note.edit([fix])]
            edit = note.edit(fixes)
        if edit and fixes:
            _replace(source.path, edit.content)
            edited[uri] = edit.document
            checked.fixed += [_done(document, fix) for fix in fixes]
    return dataclasses.replace(world, documents={**world.documents, **edited})


def _done(document: Document, fix: Fix) -> Problem:
    return document.problem(fix.typed.line, f"{fix.typed.text} is now {fix.match.expression()}")


class _Note:
    """A note as it was read from `content`, and as it was drawn."""

    def __init__(self, document: Document, content: bytes, world: World, project: Project) -> None:
        self._document = document
        self._content = content
        self._world = world
        self._macros = project.options.macros
        self._as_read = _as_read(render(document, Asking(world)))

    def edit(self, fixes: Sequence[Fix]) -> _Edit | None:
        """None unless the page reads just the same with these references."""
        source = self._document.source
        report = self._world.own_report(source.uri)
        assert report
        text = decode(self._content, source.file)
        text = fixing.fixed(self._document, text, fixes, [*report.values, *report.omitted])
        if b"\r\n" in self._content:
            text = text.replace("\n", "\r\n")
        content = text.encode("utf-8-sig" if self._content.startswith(codecs.BOM_UTF8) else "utf-8")
        document = read(source, content, self._macros)
        if _as_read(render(document, Asking(self._world))) != self._as_read:
            return None
        return _Edit(document, content)


def _as_read(page: Page) -> tuple[str, int]:
    """The letters that a reader sees, and the number of mistakes. A computed number has a true minus sign."""
    text = html.unescape(UNSEEN.sub("", page.top + page.body))
    return re.sub(r"[\s\u200b]", "", text).replace("−", "-"), len(page.problems)


def _replace(path: Path, content: bytes) -> None:
    with atomic.replacing(path.resolve()) as partial:
        partial.write_bytes(content)
        shutil.copymode(path, partial)
