"""Finds the work that each `@key` means. A work has one anchor and one year, such as 2002b, in the whole site."""

import functools
import os
import re
import string
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mathnotes.problem import Mistake, Problem, suggestion
from mathnotes.publish.bibtex.work import Work
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.source import as_list, decode

if TYPE_CHECKING:
    from mathnotes.publish.bibtex.library import Library

NO_YEAR = "연도 미상"


class Reference(NamedTuple):
    work: Work
    anchor: str
    year: str


class Cited(NamedTuple):
    """`rest` is what was typed straight after the key, such as a particle."""

    reference: Reference
    rest: str


class Found(NamedTuple):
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
    found: dict[tuple[str, str], Found] = {}
    contents = functools.cache(Path.read_bytes)  # Many pages share a file.
    for document in documents:
        paths = [
            document.source.path.parent / name for name in as_list(document.meta.get("bibliography", []))
        ]
        paths += [root / name for name in site_files]
        if not paths or document.is_foreign:
            continue
        citations.files.update(paths)
        answers = citations.by_page.setdefault(document.source.uri, {})
        try:
            libraries = _libraries(document, paths, root, contents)
        except Problem as problem:
            citations.problems.append(problem)
            answers |= dict.fromkeys(
                document.cited, "this cannot be looked up until the bibliography can be read"
            )
            continue
        for typed in document.cited:
            try:
                found[document.source.uri, typed] = _find(typed, libraries, document)
            except (Mistake, Problem) as mistake:
                answers[typed] = str(mistake)

    references = _references(found.values())
    for (uri, typed), (key, work) in found.items():
        citations.by_page[uri][typed] = Cited(references[work.identity], typed.removeprefix(key))
    return citations


def _libraries(
    document: Document, paths: Sequence[Path], root: Path, contents: Callable[[Path], bytes]
) -> list["Library"]:
    libraries = []
    for path in paths:
        name = Path(os.path.relpath(path, root)).as_posix()
        if not path.is_file():
            message = f"the bibliography {name} is missing; give its path from this file"
            raise document.field_problem("bibliography", message)
        libraries.append(_parse(contents(path), name))
    return libraries


@functools.lru_cache(maxsize=256)
def _parse(content: bytes, name: str) -> "Library":
    from mathnotes.publish.bibtex.library import (
        Library,  # A site that cites nothing does not wait for its imports.
    )

    return Library(decode(content, name), name)


def _find(typed: str, libraries: Sequence["Library"], document: Document) -> Found:
    """A key may have Hangul in it, and so may what follows it. The longest key that exists is meant."""
    keys = [typed[: syllable.start()] for syllable in re.finditer("[가-힣]", typed)]
    for key in reversed([*keys, typed]):
        for library in libraries:
            if key in library:
                return Found(key, library.work(key))
        if key in document.labels:
            raise Mistake(f"{key} is a label, not a work; refer to it with [](#{key})")
    for library in libraries:
        if library.unreadable:
            raise Mistake(
                f"unknown citation key {typed!r}. It may be in a broken entry: {library.unreadable[0]}"
            )
    hint = suggestion(typed, (key for library in libraries for key in library.keys()))  # noqa: SIM118
    raise Mistake(f"unknown citation key {typed!r}; write \\@ if it is no citation, or {hint}")


def _references(found: Iterable[Found]) -> dict[tuple[str, ...], Reference]:
    """By the identity of their works."""
    first: dict[tuple[str, ...], Found] = {}
    for each in found:
        first.setdefault(each.work.identity, each)
    namesakes: dict[tuple[str, str], list[Found]] = {}
    for identity in sorted(first):
        work = first[identity].work
        namesakes.setdefault((work.who, work.year), []).append(first[identity])

    references = {}
    anchors: set[str] = set()
    for group in namesakes.values():
        for number, (key, work) in enumerate(group):
            anchor = f"ref-{key}"
            while anchor in anchors:  # Two files use one key for different works.
                anchor += "_"
            anchors.add(anchor)
            letter = _letter(number) if len(group) > 1 else ""
            references[work.identity] = Reference(work, anchor, (work.year or NO_YEAR) + letter)
    return references


def _letter(number: int) -> str:
    """a to z, and then aa to zz."""
    rounds, index = divmod(number, len(string.ascii_lowercase))
    return string.ascii_lowercase[index] * (rounds + 1)
