"""A work, and the author-and-year style in which it is named."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from markupsafe import Markup

from mathnotes.publish.korean.syllables import SYLLABLE, starts_with_hangul

MAX_NAMES = 6  # that an entry lists before it says 외
RUN_OF_INITIALS = re.compile(r"\b[A-Z]{2,3}\b")
WORD = re.compile(r"(?P<initial>\w)[\w’']*")


class Name(NamedTuple):
    """A Korean name is never taken apart, and nor is that of a group: all of it is the `family`."""

    family: str
    given: str = ""

    @property
    def listed(self) -> str:
        """The name as a bibliography lists it, such as Sutton, R. S."""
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
        """The authors as a sentence names them, or the title if there are none."""
        families = [name.family for name in self.names]
        if not families:
            return self.title
        if len(families) > 2 or self.has_other_names:
            return f"{families[0]} 외"
        if all(starts_with_hangul(family) for family in families):
            return "·".join(families)
        return " & ".join(families)

    @property
    def identity(self) -> tuple[str, ...]:
        """Sorts a bibliography, Korean works first. Two entries that would print alike are one work."""
        families = " ".join(name.family for name in self.names)
        who = _letters(families or self.title)
        script = "0" if starts_with_hangul(who) else "1"
        details = (self.title, self._all_names(), self.container, self.volume, self.pages, self.edition)
        folded_details = [detail.casefold() for detail in details]
        return (script, who, self.year, *folded_details)

    def entry(self, year: str, draw: Callable[[str], Markup]) -> Markup:
        """Its line in a bibliography. `year` may have gained a letter, and `draw` makes HTML of a title."""
        title = self._title_and_edition(draw)
        if self.names:
            sentences = [Markup.escape(f"{self._all_names()} ({year})"), title]
        else:
            sentences = [title + f" ({year})"]
        if self.translators:
            sentences.append(Markup.escape(f"{_listed(self.translators)} 옮김"))
        sentences.append(self._container_and_pages(draw))
        sentences.append(Markup.escape(self.publisher))

        parts = [_with_full_stop(sentence) for sentence in sentences if sentence]
        if self.address:
            parts.append(Markup('<a href="{}">{}</a>').format(self.address, unquote(self.address)))
        return Markup(" ").join(parts)

    def _title_and_edition(self, draw: Callable[[str], Markup]) -> Markup:
        title = draw(self.title)
        if not self.container:
            title = _as_book_title(title)
        if self.edition.isdecimal():
            title += f" ({self.edition}판)"
        elif self.edition:
            title += f" ({self.edition})"
        return title

    def _all_names(self) -> str:
        listed = _listed(self.names[:MAX_NAMES])
        if len(self.names) > MAX_NAMES or self.has_other_names:
            listed += " 외"
        if self.is_edited:
            listed += " 엮음"
        return listed

    def _container_and_pages(self, draw: Callable[[str], Markup]) -> Markup:
        numbers = self.volume or self.issue
        if self.volume and self.issue:
            numbers = f"{self.volume}({self.issue})"
        parts = [_as_book_title(draw(self.container)), numbers, self.pages]
        return Markup(", ").join(part for part in parts if part)


def _listed(names: tuple[Name, ...]) -> str:
    return ", ".join(name.listed for name in names)


def _as_book_title(title: Markup) -> Markup:
    """Marks the title of a book or a journal. Hangul has no italics."""
    if not title:
        return title
    if SYLLABLE.search(title):
        return Markup("『{}』").format(title)
    return Markup("<cite>{}</cite>").format(title)


def _with_full_stop(sentence: Markup) -> Markup:
    if sentence.striptags().endswith((".", "?", "!")):
        return sentence
    return sentence + "."


def _initials(given: str) -> str:
    """Shorten Richard S. to R. S., and Jean-Paul to J.-P."""
    words = given.replace(".", " ")
    # Google Scholar writes Christopher JCH for Christopher J. C. H.
    words = RUN_OF_INITIALS.sub(lambda run: " ".join(run[0]), words)
    words = " ".join(words.split())
    initials = WORD.sub(r"\g<initial>.", words)
    return initials.replace(" -", "-")


def _letters(text: str) -> str:
    """The text in lower case, and without accents or signs."""
    decomposed = unicodedata.normalize("NFD", text.casefold())
    bare = "".join(character for character in decomposed if character.isalnum() or character == " ")
    return unicodedata.normalize("NFC", bare)
