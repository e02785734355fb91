"""Finds the work that each `@key` means. A work has one anchor and one year, such as 2002b, in the whole site."""

import functools
import os
import string
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mathnotes.problem import Mistake, Problem, suggestion
from mathnotes.publish.bibtex.work import Work
from mathnotes.publish.korean.syllables import SYLLABLE
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.front_matter import as_list
from mathnotes.publish.read.source import decode

if TYPE_CHECKING:
    from mathnotes.publish.bibtex.library import Library

NO_YEAR = "연도 미상"
UNREADABLE = "this cannot be looked up until the bibliography can be read"


class Reference(NamedTuple):
    """A work as the site refers to it. Its `year` may have gained a letter."""

    work: Work
    anchor: str
    year: str


class Cited(NamedTuple):
    """`rest` is what was typed straight after the key, such as a particle."""

    reference: Reference
    rest: str


class Entry(NamedTuple):
    """A work, with its key in the bibliography that it was found in."""

    key: str
    work: Work


@dataclass
class Citations:
    """`by_page` has each page that has a bibliography, and for each key as typed, its work or what is wrong."""

    by_page: dict[str, dict[str, Cited | str]] = field(default_factory=dict)
    files: set[Path] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)


def resolve(documents: Iterable[Document], root: Path, site_files: Sequence[str]) -> Citations:
    """`site_files` are the bibliographies of mkdocs.yml. A page's own come before them."""
    citations = Citations()
    entries: dict[tuple[str, str], Entry] = {}  # by the page's uri and the key as typed
    read_bytes = functools.cache(Path.read_bytes)  # Many pages share a file.
    for document in documents:
        paths = _bibliographies(document, root, site_files)
        if not paths or document.is_foreign:
            continue
        citations.files.update(paths)
        answers = citations.by_page.setdefault(document.source.uri, {})
        try:
            libraries = _libraries(document, paths, root, read_bytes)
        except Problem as problem:
            citations.problems.append(problem)
            answers.update(dict.fromkeys(document.cited, UNREADABLE))
            continue
        for typed in document.cited:
            try:
                entries[document.source.uri, typed] = _find(typed, libraries, document)
            except (Mistake, Problem) as mistake:
                answers[typed] = str(mistake)

    # The letter after a year depends on the works that all pages cite, so the references are made last.
    references = _references(entries.values())
    for (uri, typed), entry in entries.items():
        reference = references[entry.work.identity]
        citations.by_page[uri][typed] = Cited(reference, rest=typed.removeprefix(entry.key))
    return citations


def _bibliographies(document: Document, root: Path, site_files: Sequence[str]) -> list[Path]:
    folder = document.source.path.parent
    own = [folder / name for name in as_list(document.meta.get("bibliography", []))]
    shared = [root / name for name in site_files]
    return own + shared


def _libraries(
    document: Document, paths: Sequence[Path], root: Path, read_bytes: Callable[[Path], bytes]
) -> list["Library"]:
    libraries = []
    for path in paths:
        name = Path(os.path.relpath(path, root)).as_posix()
        if not path.is_file():
            message = f"the bibliography {name} is missing; give its path from this file"
            raise document.field_problem("bibliography", message)
        libraries.append(_parse(read_bytes(path), name))
    return libraries


@functools.lru_cache(maxsize=256)
def _parse(content: bytes, name: str) -> "Library":
    # It is slow to import, and a site that cites nothing never gets here.
    from mathnotes.publish.bibtex.library import Library

    return Library(decode(content, name), name)


def _find(typed: str, libraries: Sequence["Library"], document: Document) -> Entry:
    for key in _possible_keys(typed):
        for library in libraries:
            if key in library:
                return Entry(key, library.work(key))
        if key in document.labels:
            raise Mistake(f"{key} is a label, not a work; refer to it with [](#{key})")
    raise _unknown_key(typed, libraries)


def _possible_keys(typed: str) -> list[str]:
    """Longest first. A key may have Hangul in it, and so may what follows it, so it can end at any syllable."""
    keys = [typed[: syllable.start()] for syllable in SYLLABLE.finditer(typed)]
    keys.append(typed)
    keys.reverse()
    return keys


def _unknown_key(typed: str, libraries: Sequence["Library"]) -> Mistake:
    known_keys = []
    for library in libraries:
        if library.unreadable:
            broken = library.unreadable[0]
            return Mistake(f"unknown citation key {typed!r}. It may be in a broken entry: {broken}")
        known_keys += library.keys()
    hint = suggestion(typed, known_keys)
    return Mistake(f"unknown citation key {typed!r}; write \\@ if it is no citation, or {hint}")


def _references(entries: Iterable[Entry]) -> dict[tuple[str, ...], Reference]:
    """One reference for each work, by the work's identity."""
    references = {}
    anchors: set[str] = set()
    for group in _by_author_and_year(entries):
        for number, entry in enumerate(group):
            anchor = f"ref-{entry.key}"
            while anchor in anchors:  # Two files use one key for different works.
                anchor += "_"
            anchors.add(anchor)

            year = entry.work.year or NO_YEAR
            if len(group) > 1:
                year += _letter(number)
            references[entry.work.identity] = Reference(entry.work, anchor, year)
    return references


def _by_author_and_year(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Each work once, in the order of a bibliography, and grouped with those that would be cited alike."""
    distinct: dict[tuple[str, ...], Entry] = {}
    for entry in entries:
        distinct.setdefault(entry.work.identity, entry)

    groups: dict[tuple[str, str], list[Entry]] = {}
    for identity in sorted(distinct):
        entry = distinct[identity]
        group = groups.setdefault((entry.work.who, entry.work.year), [])
        group.append(entry)
    return list(groups.values())


def _letter(number: int) -> str:
    """a to z, and then aa to zz."""
    rounds, index = divmod(number, len(string.ascii_lowercase))
    return string.ascii_lowercase[index] * (rounds + 1)
