"""Names a script's figures after the files that it saved them in."""

import collections
import hashlib
import posixpath
import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

WORD = re.compile(r"\w+(?:-\w+)*")
MINUS = re.compile(r"(?<![^\W_])[-−](?=\.?\d)")  # before a number, and not a hyphen after a word


def as_name(text: str) -> str:
    """The words of a text, as a name that a file may have."""
    return "_".join(WORD.findall(text))


def stem(file: str) -> str:
    return as_name(PurePosixPath(file).stem)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]


def names(files: Sequence[str]) -> list[str]:
    """A name for each figure, given the file of each in the order made. One that was only shown has "".

    Of the figures that were saved in one file, the last has the file's name and the others NAME-1, NAME-2.
    """
    plain_names = _names_of_files([file for file in dict.fromkeys(files) if stem(file)])
    used = {*plain_names.values(), *map(stem, files)}
    totals = collections.Counter(files)
    seen: collections.Counter[str] = collections.Counter()
    given = []
    for number, file in enumerate(files, 1):
        seen[file] += 1
        if file not in plain_names:
            name = _unused(str(number), used)
        elif seen[file] < totals[file]:
            name = _unused(f"{plain_names[file]}-{seen[file]}", used)
        else:
            name = plain_names[file]
        used.add(name)
        given.append(name)
    return given


def _names_of_files(files: Sequence[str]) -> dict[str, str]:
    """A stem that several files share is the name of none. They get the shortest spelling that is theirs alone."""
    stems = collections.Counter(stem(file) for file in files)
    spellings = {file: _spellings(file) for file in files if stems[stem(file)] > 1}
    claims = collections.Counter(name for choices in spellings.values() for name in choices)
    named = {}
    for file in files:
        if file not in spellings:
            named[file] = stem(file)
            continue
        own = [name for name in spellings[file] if claims[name] == 1 and name not in stems]
        named[file] = own[0] if own else f"{stem(file)}_{digest(file)}"
    return named


def _spellings(file: str) -> list[str]:
    signed = MINUS.sub(" minus ", file)
    without_suffix, _ = posixpath.splitext(signed)
    return [as_name(without_suffix), as_name(signed)]


def _unused(name: str, used: Collection[str]) -> str:
    while name in used:
        name += "_"
    return name
