"""A work, and the author-and-year style in which it is named."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from markupsafe import Markup

MAX_NAMES = 6  # in an entry; the rest are 외


class Name(NamedTuple):
    """A Korean name is never taken apart, and nor is that of a group: all of it is the `family`."""

    family: str
    given: str = ""

    @property
    def listed(self) -> str:
        if not self.given:
            return self.family
        return f"{self.family}, {_initials(self.given)}"


@dataclass(frozen=True)
class Work:
    """`container` is the journal or the book that it is part of. Whatever is not known is empty."""

    names: tuple[Name, ...]
    has_other_names: bool
    is_edited: bool
    translators: tuple[Name, ...]
    year: str
    title: str
    container: str
    volume: str
    issue: str
    pages: str
    edition: str
    publisher: str
    address: str

    @property
    def who(self) -> str:
        """As a sentence names it."""
        families = [name.family for name in self.names]
        if not families:
            return self.title
        if len(families) > 2 or self.has_other_names:
            return f"{families[0]} 외"
        if all(map(is_korean, families)):
            return "·".join(families)
        return " & ".join(families)

    @property
    def identity(self) -> tuple[str, ...]:
        """Sorts a bibliography, Korean works first. Two entries that would print alike are one work."""
        who = _letters(" ".join(name.family for name in self.names) or self.title)
        script = "0" if is_korean(who) else "1"
        details = self.title, self._all_names(), self.container, self.volume, self.pages, self.edition
        return script, who, self.year, *(detail.casefold() for detail in details)

    def entry(self, year: str, draw: Callable[[str], Markup]) -> Markup:
        """Its line in a bibliography. `year` may have gained a letter, and `draw` makes HTML of a title."""
        title = draw(self.title)
        if not self.container:
            title = _as_whole(title)
        if self.edition:
            title += f" ({self.edition}판)" if self.edition.isdecimal() else f" ({self.edition})"
        if self.names:
            sentences = [Markup.escape(f"{self._all_names()} ({year})"), title]
        else:
            sentences = [title + f" ({year})"]
        if self.translators:
            sentences.append(Markup.escape(", ".join(name.listed for name in self.translators) + " 옮김"))
        sentences += [self._whereabouts(draw), Markup.escape(self.publisher)]
        parts = [_with_full_stop(sentence) for sentence in sentences if sentence]
        if self.address:
            parts.append(Markup('<a href="{}">{}</a>').format(self.address, unquote(self.address)))
        return Markup(" ").join(parts)

    def _all_names(self) -> str:
        listed = ", ".join(name.listed for name in self.names[:MAX_NAMES])
        if len(self.names) > MAX_NAMES or self.has_other_names:
            listed += " 외"
        if self.is_edited:
            listed += " 엮음"
        return listed

    def _whereabouts(self, draw: Callable[[str], Markup]) -> Markup:
        numbers = self.volume or self.issue
        if self.volume and self.issue:
            numbers = f"{self.volume}({self.issue})"
        parts = [_as_whole(draw(self.container)), numbers, self.pages]
        return Markup(", ").join(part for part in parts if part)


def is_korean(text: str) -> bool:
    return bool(re.match("[가-힣]", text))


def _as_whole(title: Markup) -> Markup:
    """Marks the title of a book or a journal. Hangul has no italics."""
    if not title:
        return title
    if re.search("[가-힣]", title):
        return Markup("『{}』").format(title)
    return Markup("<cite>{}</cite>").format(title)


def _with_full_stop(sentence: Markup) -> Markup:
    return sentence if sentence.striptags().endswith((".", "?", "!")) else sentence + "."


def _initials(given: str) -> str:
    """Google Scholar writes Christopher JCH for Christopher J. C. H."""
    spaced = re.sub(r"\b[A-Z]{2,3}\b", lambda found: " ".join(found[0]), given.replace(".", " "))
    return re.sub(r"(\w)[\w’']*", r"\1.", " ".join(spaced.split())).replace(" -", "-")


def _letters(text: str) -> str:
    """In one case, and without accents or signs."""
    bare = "".join(
        each for each in unicodedata.normalize("NFD", text.casefold()) if each.isalnum() or each == " "
    )
    return unicodedata.normalize("NFC", bare)
