"""The steps of `mathnotes import`."""

import dataclasses
import json
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mathnotes.problem import Problem
from mathnotes.publish.contents import Contents
from mathnotes.publish.importing import pasted
from mathnotes.publish.importing.files import Copier
from mathnotes.publish.importing.live import IS_GAP, Swaps
from mathnotes.publish.jobs import job as jobs
from mathnotes.publish.jobs.job import Outcome
from mathnotes.publish.link.linking import Linked
from mathnotes.publish.project import Project
from mathnotes.publish.read import outline
from mathnotes.publish.read.front_matter import FRONT_MATTER
from mathnotes.publish.read.source import decode
from mathnotes.publish.render.directives import NOT_FINITE
from mathnotes.publish.render.world import short
from mathnotes.publish.site import made_files
from mathnotes.report import Report

KINDS = {".txt": "notes", "": "notes", ".md": "notes", ".markdown": "notes", ".ipynb": "labs"}


@dataclass
class Item:
    """One file on its way from `origin` to `target`. `script` is where its script now is."""

    origin: Path
    target: Path
    copier: Copier
    text: str = ""
    script: Path | None = None
    is_imported: bool = False

    @property
    def is_pasted(self) -> bool:
        return self.origin.suffix.lower() in (".txt", "")


def bring(project: Project, paths: Sequence[Path], script: Path | None) -> list[Item]:
    """Every file that was found, each with what was done and what was left."""
    found = [
        Item(origin, project.docs / target, Copier(project.root))
        for path in paths
        for origin, target in _sources(path)
    ]
    if script and len(found) != 1:
        raise ValueError(
            "--script goes with one note; in a folder, each note finds the script that its run line names"
        )
    if not found:
        raise ValueError("found no .txt, .md or .ipynb file to import")
    first = {item.target: item for item in reversed(found)}
    items = [item for item in found if _read(item, is_first=first[item.target] is item)]
    scripts = [
        each for path in paths for each in (path.rglob("*.py") if path.is_dir() else path.parent.glob("*.py"))
    ]
    for item in items:
        _bring_script(item, script or _own_script(item, scripts))
    planned = {
        item.target: jobs.script(project.name(item.script), project.options.seed, project.options.time_limit)
        for item in items
        if item.script
    }
    results = project.run(list({job.name: job for job in planned.values()}.values()))
    contents = Contents(project)
    titles = _titles(contents, items)
    for item in items:
        _write(item, results[planned[item.target].name] if item.script else None, titles)
    _list_mistakes(contents, items, results)
    return found


def _sources(path: Path) -> Iterator[tuple[Path, str]]:
    """Each file, and its place below docs/. A folder keeps its subfolders."""
    if not path.is_dir() and path.suffix.lower() not in KINDS:
        raise ValueError(f"{path} is not a .txt, .md or .ipynb file; a script goes after --script")
    for file in sorted(path.rglob("*.*")) if path.is_dir() else [path]:
        relative = file.relative_to(path if path.is_dir() else path.parent)
        is_data = path.is_dir() and (
            file.stem.lower() in ("readme", "requirements", "license") or "/." in f"/{relative.as_posix()}"
        )
        if (kind := KINDS.get(file.suffix.lower())) and file.is_file() and not is_data:
            is_lab = kind == "labs" or (
                file.suffix == ".md"
                and re.search(rb"(?m)^(\s*jupytext:|```python +(alt|tags)=)", file.read_bytes())
            )
            name = relative.with_suffix(".ipynb" if kind == "labs" else ".md").as_posix()
            yield file, unicodedata.normalize("NFC", f"{'labs' if is_lab else kind}/{name}")


def _read(item: Item, is_first: bool) -> bool:
    try:
        item.text = decode(item.origin.read_bytes(), str(item.origin))
        if item.target.suffix == ".ipynb" and not isinstance(json.loads(item.text), dict):
            raise Problem(str(item.origin), 1, "this is no notebook")
    except (Problem, json.JSONDecodeError) as problem:
        item.copier.left.append(f"not imported: {problem}")
    if os.path.lexists(item.target) or not is_first:
        item.copier.left.append(
            f"not imported: {os.path.relpath(item.target, item.copier.root)} already exists"
        )
    elif not item.text.strip() and not item.copier.left:
        item.copier.left.append("not imported: the file is empty")
    return not item.copier.left


def _own_script(item: Item, scripts: Sequence[Path]) -> Path | None:
    """The one that the run line names, or else one of the note's very name. It will be run, so it is no guess."""
    if "labs" in item.target.relative_to(item.copier.root).parts[:2]:
        return None
    named = pasted.script_name(item.text)
    wanted = named or f"{item.origin.stem}.py"
    folders = item.origin.resolve().parents if named else [item.origin.parent]
    for folder in folders:
        if (folder / wanted).is_file():
            return folder / wanted
    name = unicodedata.normalize("NFC", Path(wanted).name)
    found = {path.resolve() for path in scripts if unicodedata.normalize("NFC", path.name) == name}
    if len(found) == 1:
        return found.pop()
    if found:
        item.copier.left.append(
            f"{len(found)} scripts are called {name}; add `script: PATH` to the front matter"
        )
    elif named:
        item.copier.left.append(f"the script {named} was not found; add `script: PATH` to the front matter")
    return None


def _bring_script(item: Item, script: Path | None) -> None:
    """One that is in the checkout already stays where it is."""
    if script and script.resolve().is_relative_to(item.copier.root):
        item.script = script.resolve()
    elif script:
        item.script = item.copier.copy(
            script, item.target.with_name(unicodedata.normalize("NFC", script.name))
        )
        item.copier.companions(
            script.read_text(encoding="utf-8", errors="replace"), script.parent, item.target.parent
        )


def _titles(contents: Contents, items: Sequence[Item]) -> dict[str, Path]:
    """Each published note's file by its title, the new ones included."""
    documents = contents.documents().values()
    known = [
        (outline.spoken(d.title), d.source.path)
        for d in documents
        if d.source.kind == "notes" and not d.is_draft
    ]
    known += [(_title(item), item.target) for item in items if item.target.suffix == ".md"]
    return {name: path for title, path in reversed(known) for name in (title, short(title)) if name}


def _title(item: Item) -> str:
    if item.is_pasted:
        return pasted.title(item.text)
    heading = re.search(r"(?m)^# +(.*)", item.text)
    return heading[1] if heading else item.target.stem


def _write(item: Item, result: Outcome | None, titles: dict[str, Path]) -> None:
    text, copier, origin, folder = item.text, item.copier, item.origin.parent, item.target.parent
    if item.is_pasted:
        paths = {
            title: Path(os.path.relpath(path, folder)).as_posix()
            for title, path in titles.items()
            if title in text and path != item.target
        }
        text, missing = pasted.to_markdown(text, paths)
        if missing:
            copier.left.append(f"no note is called {', '.join(missing)} yet, so each stays text under 연결")
    if item.script:
        text = _with_script(item, text, result)
    copier.left += [f"no figure was found for {words}" for words in IS_GAP.findall(text) if item.is_pasted]
    text = (
        copier.notebook(text, origin, folder)
        if item.target.suffix == ".ipynb"
        else copier.images(text, origin, folder)
    )
    copier.write(item.target, text.encode())
    item.is_imported = True


def _with_script(item: Item, text: str, result: Outcome | None) -> str:
    assert item.script
    front = FRONT_MATTER.match(text)
    own, body = (front[1], text[front.end() :]) if front else ("", f"\n\n{text}")
    fields = {
        "script": json.dumps(
            Path(os.path.relpath(item.script, item.target.parent)).as_posix(), ensure_ascii=False
        )
    }
    if isinstance(result, Report):
        swaps = Swaps(body, result)
        body, item.copier.done, item.copier.left = (
            swaps.text,
            item.copier.done + swaps.done,
            item.copier.left + swaps.left,
        )
        if any(NOT_FINITE.fullmatch(cell) for table in swaps.shown for row in table.rows for cell in row):
            fields["allow_nan"] = "true"
    else:
        fields["draft"] = "true"
        item.copier.left.append(f"the note is a draft, since its script failed: {result}")
    added = "".join(
        f"{name}: {value}\n" for name, value in fields.items() if not re.search(rf"(?m)^{name}:", own)
    )
    return f"---\n{own}{added}---{body}"


def _list_mistakes(contents: Contents, items: Sequence[Item], results: dict[str, Outcome]) -> None:
    """What the build would refuse in the new pages. `results` are those of their scripts."""
    world = dataclasses.replace(contents.world(), results=results)
    new = {contents.project.name(item.target): item for item in items}
    chosen = [each for each in world.documents.values() if each.source.file in new and not each.is_draft]
    world, pages, problems = contents.render(world, chosen)
    linked = Linked(world, pages, {*world.files, *made_files(world, pages.values())})
    for problem in {str(each): each for each in (*problems, *linked.problems) if each.file in new}.values():
        new[problem.file].copier.left.append(str(problem))
