"""The steps of `mathnotes import`: read each file, run its code where it lies, and then write all of a note or none."""

import dataclasses
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from mathnotes.problem import Mistake, Problem
from mathnotes.publish import syntax
from mathnotes.publish.contents import Contents
from mathnotes.publish.importing import arrivals, companions, figures, pasted, run_line, sources
from mathnotes.publish.importing.account import Account
from mathnotes.publish.importing.addresses import Destinations, Mover
from mathnotes.publish.importing.arrivals import Arrival
from mathnotes.publish.importing.companions import Placer
from mathnotes.publish.importing.dialects import jupyter
from mathnotes.publish.importing.files import Batch
from mathnotes.publish.importing.item import Item
from mathnotes.publish.importing.scripted import with_script
from mathnotes.publish.importing.sources import Found, Sources
from mathnotes.publish.jobs import job as jobs
from mathnotes.publish.jobs.computing import finish
from mathnotes.publish.jobs.paths import path_from
from mathnotes.publish.jobs.plan import plan
from mathnotes.publish.jobs.process import Finished
from mathnotes.publish.link.linking import Linked
from mathnotes.publish.project import Project
from mathnotes.publish.read import front_matter, outline
from mathnotes.publish.read.reading import read
from mathnotes.publish.read.source import Source, decode
from mathnotes.publish.render.world import short
from mathnotes.publish.site import made_files


def bring(project: Project, paths: Sequence[Path], script: Path | None) -> list[Item]:
    """Every file that was found, each with what was done and what was left."""
    found = Sources(paths)
    if not found.pages:
        raise ValueError("found no .txt, .md or .ipynb file to import")
    if script and len(found.pages) != 1:
        raise ValueError(
            "--script goes with one note; in a folder, each note finds the script that its run line names"
        )

    all_items = [_item(each, project) for each in found.pages]
    items = _readable(all_items, project)
    for item in items:
        _plan_job(item, script, found, project)
    runs = finish([item.job for item in items if item.job], project.root, project.announce)
    for item in items:
        if item.job:
            item.outcome = runs[item.job.name].outcome
    items = _without_data(items, runs)

    contents = Contents(project)
    titles = _titles(contents, items)
    destinations = Destinations([_arrival(item) for item in items])
    _foresee_places(items, runs, destinations, project)
    placer = Placer(project.docs / "notes")
    written = [item for item in items if not sources.is_pasted(item.origin)]
    arrivals.convert([destinations.of(item.origin) for item in written])
    for item in items:
        if item.job:
            _place_code(item, runs[item.job.name], placer, project)
        destinations.of(item.origin).target = item.target
        _write(item, _converted(item, titles, destinations), project)
    _list_mistakes(contents, [item for item in items if item.is_imported])
    return all_items


def _item(found: Found, project: Project) -> Item:
    return Item(found.path, project.docs / found.uri, found.in_folder, is_lab=found.uri.startswith("labs/"))


def _readable(items: Sequence[Item], project: Project) -> list[Item]:
    readable = []
    taken: set[Path] = set()
    for item in items:
        try:
            item.text = _text_of(item)
        except (Problem, OSError) as problem:
            item.account.left.append(f"not imported: {problem}")
            continue
        if item.in_folder and sources.is_pasted(item.origin) and not sources.is_prose(item.text):
            _pass_over(item, "it has no sentence")
        elif not item.text.strip():
            item.account.left.append("not imported: the file is empty")
        elif item.target in taken or os.path.lexists(item.target):
            item.account.left.append(f"not imported: {project.name(item.target)} already exists")
        else:
            taken.add(item.target)
            readable.append(item)
    return readable


def _text_of(item: Item) -> str:
    text = decode(item.origin.read_bytes(), str(item.origin))
    if item.target.suffix != sources.NOTEBOOK:
        return text
    try:
        whole = json.loads(text)
    except json.JSONDecodeError as error:
        raise Problem(str(item.origin), error.lineno, f"this is no notebook: {error.msg}") from None
    cells = whole.get("cells") if isinstance(whole, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise Problem(str(item.origin), 1, "this is no notebook")
    return text


def _pass_over(item: Item, reason: str) -> None:
    item.is_data = True
    item.account.done.append(f"passed over, since {reason}; to import it as a note, name the file itself")


def _plan_job(item: Item, given: Path | None, found: Sources, project: Project) -> None:
    seed = project.options.seed
    time_limit = project.options.time_limit
    if item.target.suffix == sources.NOTEBOOK:
        item.text = jupyter.with_tags(item.text, item.account)
    if item.is_lab:
        uri = path_from(project.docs, item.target)
        origin = item.origin.resolve()
        document = read(
            Source(uri, "", project.name(origin), origin), item.text.encode(), project.options.macros
        )
        job = plan([document], project.root, seed, time_limit).labs.get(uri)
        item.job = job and jobs.thawed(job)
        item.code = "\n".join(cell.code for cell in document.cells)
        return

    fields = front_matter.split(item.text)[0].fields
    if "experiment" in fields:
        return
    try:
        item.script = (
            given.resolve() if given else found.script_of(item.origin, item.text, fields.get("script", ""))
        )
    except Mistake as mistake:
        item.account.left.append(str(mistake))
    if item.script:
        line = run_line.find(item.text)
        if "arguments" in fields:
            item.arguments = front_matter.arguments(fields)
        elif line:
            item.arguments = line.arguments
        item.job = jobs.script(project.name(item.script), seed, time_limit, item.arguments)
        item.code = item.script.read_text(encoding="utf-8", errors="replace")


def _without_data(items: Sequence[Item], runs: Mapping[str, Finished]) -> list[Item]:
    """A text that some code reads is its data."""
    used: set[str] = set()
    for run in runs.values():
        used.update(run.inputs)
    for item in items:
        if item.in_folder and not item.job and str(item.origin.resolve()) in used:
            _pass_over(item, "a script reads it")
    return [item for item in items if not item.is_data]


def _titles(contents: Contents, items: Sequence[Item]) -> dict[str, Path]:
    """Each published note's file by its title and its short title, the new ones included."""
    known = []
    for document in contents.documents().values():
        if document.source.kind == "notes" and not document.is_draft:
            known.append((outline.spoken(document.title), document.source.path))
    known += [(_title(item), item.target) for item in items if not item.is_lab and not _has_failed(item)]

    titles: dict[str, Path] = {}
    for title, path in known:
        titles.setdefault(title, path)
        titles.setdefault(short(title), path)
    return titles


def _arrival(item: Item) -> Arrival:
    is_draft = _has_failed(item) and not item.is_lab
    return Arrival(item.origin.resolve(), item.target, item.text, item.account, is_draft)


def _has_failed(item: Item) -> bool:
    return isinstance(item.outcome, Problem)


def _title(item: Item) -> str:
    if sources.is_pasted(item.origin):
        return pasted.title(item.text)
    heading = re.search(r"^# +(.*)", item.text, re.MULTILINE)
    return heading[1] if heading else item.target.stem


def _foresee_places(
    items: Sequence[Item], runs: Mapping[str, Finished], destinations: Destinations, project: Project
) -> None:
    """A lab may have to move to lie beside its data, and a page that is written before it has to know where."""
    placer = Placer(project.docs / "notes")
    batch = Batch()
    for item in items:
        if item.job and item.is_lab:
            trial = dataclasses.replace(item, account=Account(), batch=batch)
            _place_code(trial, runs[item.job.name], placer, project)
            destinations.of(item.origin).target = trial.target


def _place_code(item: Item, run: Finished, placer: Placer, project: Project) -> None:
    """A script that is in the site already stays where it is."""
    if item.script and item.script.is_relative_to(project.root):
        return
    needs = companions.needs_of(item.script or item.origin.resolve(), item.code, run, item.account)
    if item.script:
        item.script = placer.place_script(needs, item.target.parent, item.batch)
    else:
        item.target = placer.place_lab(needs, item.target, item.batch)


def _write(item: Item, text: str, project: Project) -> None:
    item.batch.add(item.target, text.encode())
    try:
        created = item.batch.write()
    except OSError as error:
        item.account = Account(left=[f"not imported, and nothing of it was written: {error}"])
        return
    item.account.done[:0] = [f"created {project.name(path)}" for path in created]
    item.is_imported = True


def _converted(item: Item, titles: Mapping[str, Path], destinations: Destinations) -> str:
    is_pasted = sources.is_pasted(item.origin)
    if is_pasted:
        text = pasted.to_markdown(item.text, _PathsFrom(item.target, titles), item.account)
    else:
        text = Mover(destinations.of(item.origin), destinations, item.batch).moved()
    if item.script:
        text = with_script(item, item.script, text)
    if not is_pasted:
        return text
    for gap in figures.gaps(syntax.parse(text)):
        item.account.left.append(
            f"no one figure clearly fits {gap.words}; put its {{{{ figure }}}} line there"
        )
    return text


class _PathsFrom(Mapping[str, str]):
    """The path from one note to each other, by title. A path is worked out only when it is asked for."""

    def __init__(self, note: Path, titles: Mapping[str, Path]) -> None:
        self._note = note
        self._titles = titles

    def __getitem__(self, title: str) -> str:
        if self._titles[title] == self._note:
            raise KeyError(title)
        return path_from(self._note.parent, self._titles[title])

    def __iter__(self) -> Iterator[str]:
        return (title for title, path in self._titles.items() if path != self._note)

    def __len__(self) -> int:
        return len(list(iter(self)))


def _list_mistakes(contents: Contents, items: Sequence[Item]) -> None:
    """What the build would refuse in the new pages. Their code is not run again."""
    by_file = {contents.project.name(item.target): item for item in items}
    world = contents.world()
    chosen = []
    results = {}
    for uri, document in world.documents.items():
        item = by_file.get(document.source.file)
        if item and not document.is_draft:
            chosen.append(document)
            if item.outcome is not None:
                results.update({job.name: item.outcome for job in world.plan.jobs_of(uri)[:1]})

    rendered = contents.render(dataclasses.replace(world, results=results), chosen)
    world = rendered.world
    linked = Linked(world, rendered.pages, {*world.files, *made_files(world, rendered.pages.values())})
    for problem in (*rendered.problems, *linked.problems):
        item = by_file.get(problem.file)
        if item and str(problem) not in item.account.left:
            item.account.left.append(str(problem))
    for item in items:
        if item.is_lab and _has_failed(item):
            item.account.left.append(f"the build will fail, since a cell does: {item.outcome}")
