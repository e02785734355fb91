"""Finds the figure that a note asks for: by name, by number, by file, by title, or by a pattern over files."""

import dataclasses
import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from mathnotes.problem import MAX_CHOICES, Mistake, unknown
from mathnotes.report import naming
from mathnotes.report.model import Figure, merge_data

IMAGE_SUFFIX = re.compile(r"\.(png|svg|pdf|jpe?g|gif|mp4)$")

Figures = Mapping[str, Figure]


class Chosen(NamedTuple):
    """The files of the figure are published under `name`. It stands at `place` among those of the Report."""

    name: str
    figure: Figure
    place: int


def figure(figures: Figures, typed: str) -> Chosen:
    """Raises Mistake if no figure fits what was typed, or several do."""
    wanted = unicodedata.normalize("NFC", typed.strip("\"'")).replace("\\", "/").removeprefix("./")
    if "*" in wanted:
        return _slider(figures, wanted)
    name = _name(figures, wanted)
    return Chosen(name, figures[name], list(figures).index(name))


def _name(figures: Figures, wanted: str) -> str:
    if wanted in figures:
        return wanted
    saved = _saved(figures)
    if wanted.isdecimal() and 0 < int(wanted) <= len(figures):
        is_stem = any(naming.stem(file) == wanted for file in saved)
        if not is_stem:
            return list(figures)[int(wanted) - 1]
    if wanted in saved:
        return saved[wanted]

    bare = IMAGE_SUFFIX.sub("", wanted)
    tests: list[Callable[[str], bool]] = [
        lambda file: _ends_with(file, wanted),
        lambda file: _ends_with(posixpath.splitext(file)[0], wanted),
        lambda file: naming.stem(file) == bare,
    ]
    for fits in tests:
        files = _one_for_each_figure(filter(fits, saved), saved)
        if len(files) == 1:
            return saved[files[0]]
        if files:
            raise Mistake(f"{wanted!r} fits several figures; write one of {_listed(files)}")
    if bare in figures:
        return bare
    titled = with_title(figures, wanted)
    if len(titled) > 1:
        raise Mistake(f"{len(titled)} figures have the title {wanted!r}; name one of {', '.join(titled)}")
    if not titled:
        raise unknown("figure", bare, figures)
    return titled[0]


def title(figure: Figure) -> str:
    """The first words of its alt text, which are its title if it has one."""
    return figure.alt.partition(". ")[0]


def with_title(figures: Figures, wanted: str) -> list[str]:
    return [name for name, each in figures.items() if title(each) == wanted]


def _saved(figures: Figures) -> dict[str, str]:
    """The name of the figure that each file held in the end, in the order that those were made."""
    saved: dict[str, str] = {}
    for name, each in figures.items():
        if not each.file:
            continue
        for file in each.file, *each.other_files:
            saved.pop(file, None)
            saved[file] = name
    return saved


def _ends_with(file: str, tail: str) -> bool:
    return f"/{file}".endswith(f"/{tail}")


def _one_for_each_figure(files: Iterable[str], saved: Mapping[str, str]) -> list[str]:
    """A figure that was saved in two formats goes by the first."""
    first_files: dict[str, str] = {}
    for file in files:
        first_files.setdefault(saved[file], file)
    return list(first_files.values())


def _listed(files: Iterable[str]) -> str:
    quoted = [f'"{file}"' for file in files]
    if len(quoted) > MAX_CHOICES:
        quoted = [*quoted[:MAX_CHOICES], "…"]
    return ", ".join(quoted)


def _slider(figures: Figures, pattern: str) -> Chosen:
    members = _members(figures, pattern)
    parameter = _parameter(pattern)
    start = next(iter(members))
    first = figures[members[start]]
    pictures = {label: figures[name].frames[figures[name].start] for label, name in members.items()}
    data = merge_data(parameter, {label: figures[name].data for label, name in members.items()})
    slider = dataclasses.replace(
        first, frames=pictures, start=start, parameter=parameter, data=data, animation=None
    )
    name = naming.as_name(f"{posixpath.splitext(pattern)[0]} {naming.digest(pattern)}")
    return Chosen(name, slider, list(figures).index(members[start]))


def _members(figures: Figures, pattern: str) -> dict[str, str]:
    """The name of each figure that the pattern matches, by what `*` stood for. The first folders may be left out."""
    saved = _saved(figures)
    expression = "([^/]*)".join(re.escape(part) for part in re.split(r"\*+", pattern))
    whole = {file: re.fullmatch(expression, file) for file in saved}
    tails = {file: re.fullmatch(f"(?:.*/)?{expression}", file) for file in saved}
    matches = whole if any(whole.values()) else tails
    labels = {file: ", ".join(found.groups()) for file, found in matches.items() if found}
    if not labels:
        advice = (
            f"the script saved {_listed(saved)}" if saved else "a pattern needs a script that saves figures"
        )
        raise Mistake(f"no saved figure matches {pattern!r}; {advice}")

    members = {}
    for file in _one_for_each_figure(labels, saved):
        if labels[file] in members:
            raise Mistake(f"{pattern!r} matches in more than one folder, as in {file!r}; name the folder")
        members[labels[file]] = saved[file]
    return members


def _parameter(pattern: str) -> str:
    """What stands before each `*`, such as "lr" in `out/lr=*.png`."""
    *before_stars, _ = pattern.split("*")
    words = [posixpath.basename(part).strip("=_-., ") for part in before_stars]
    return ", ".join(word for word in words if word) or "그림"
