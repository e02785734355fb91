"""`mathnotes check`: claims under other seeds, typed numbers, and whatever else a page has to remark."""

import codecs
import dataclasses
import html
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mathnotes.problem import Problem
from mathnotes.publish.contents import Contents, named_pages
from mathnotes.publish.project import Project
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.reading import read
from mathnotes.publish.read.source import decode
from mathnotes.publish.render.luck import Mark
from mathnotes.publish.render.page import Page
from mathnotes.publish.render.world import World
from mathnotes.publish.site import Rendered
from mathnotes.publish.typed import fixing
from mathnotes.publish.typed.review import review

UNSEEN = re.compile(
    r"<annotation\b.*?</annotation>|<span class=\"checked.*?</small></span></span>|<[^>]*>", re.DOTALL
)


@dataclass
class Checked:
    """`remarks` fail no build. `marks` are of the claims that hold, and `fixed` counts references by file."""

    remarks: list[Problem] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    fixed: dict[str, int] = field(default_factory=dict)
    typed: int = 0  # how many of the remarks are typed numbers
    fixable: int = 0
    settings: int = 0


@dataclass
class _Edit:
    """A note with `count` references written in. `before` is its file as it was read."""

    document: Document
    before: bytes
    after: bytes
    count: int


def check(project: Project, notes: Sequence[str], seeds: int, *, fix: bool = False) -> Checked:
    """A draft is checked only when it is named."""
    contents = Contents(project)
    world = contents.world(other_seeds=seeds)
    chosen = _chosen(notes, world)
    rendered = contents.render(world, chosen)
    uris = [document.source.uri for document in chosen]
    checked = Checked()
    if fix:
        rendered = _fix(contents, rendered, uris, checked)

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


def _fix(contents: Contents, before: Rendered, uris: Sequence[str], checked: Checked) -> Rendered:
    """Each note is drawn again with its references, and is written only if its page then reads the same."""
    world = before.world
    edits = {}
    for uri in uris:
        edit = _edit(world.documents[uri], world, contents.project)
        if edit:
            edits[uri] = edit
    after = contents.site.render(_with_edits(world, edits))

    for uri, edit in list(edits.items()):
        source = edit.document.source
        if (
            _as_read(after.pages[uri]) == _as_read(before.pages[uri])
            and source.path.read_bytes() == edit.before
        ):
            _replace(source.path, edit.after)
            checked.fixed[source.file] = edit.count
        else:
            checked.remarks.append(Problem(source.file, 1, "not fixed, since its page would read otherwise"))
            del edits[uri]
    return contents.site.render(_with_edits(world, edits))


def _edit(document: Document, world: World, project: Project) -> _Edit | None:
    source = document.source
    fixes = review(document, world).fixes
    report = world.own_report(source.uri)
    if not fixes or not report:
        return None
    content = source.path.read_bytes()
    text = decode(content, source.file)
    if not text.endswith(document.text.lstrip("\n")):  # It was saved while its script ran.
        return None
    text = fixing.fixed(document, text, fixes, [*report.values, *report.omitted])
    if b"\r\n" in content:
        text = text.replace("\n", "\r\n")
    edited = text.encode("utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8")
    return _Edit(read(source, edited, project.options.macros), content, edited, len(fixes))


def _with_edits(world: World, edits: dict[str, _Edit]) -> World:
    edited = {uri: edit.document for uri, edit in edits.items()}
    return dataclasses.replace(world, documents={**world.documents, **edited})


def _as_read(page: Page) -> tuple[str, int]:
    """The letters that a reader sees, and the number of mistakes. A computed number has a true minus sign."""
    text = html.unescape(UNSEEN.sub("", page.top + page.body))
    return re.sub(r"[\s\u200b]", "", text).replace("−", "-"), len(page.problems)


def _replace(path: Path, content: bytes) -> None:
    """In one step, so that a full disk cannot leave half a note."""
    path = path.resolve()
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content)
        shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
