"""The names in a BibTeX field such as `author`."""

import re

from bibtexparser.middlewares import names

from mathnotes.publish.bibtex.values import plain
from mathnotes.publish.bibtex.work import Name
from mathnotes.publish.korean.syllables import starts_with_hangul

KOREAN_WORD = re.compile("[가-힣]+")
NAMED_PART = re.compile(r"(\w+)=([^,]*)")
WHOLE_NAME_SYLLABLES = 3  # A shorter word beside one comma is taken for a family name or a given name.


def parse_names(typed: str) -> tuple[Name, ...]:
    """Raises bibtexparser's InvalidNameError for a name that cannot be taken apart."""
    found = []
    for person in names.split_multiple_persons_names(typed):
        if person == "others":
            continue
        parts = [part.strip() for part in person.split(",")]
        if _are_whole_korean_names(parts):
            found += [Name(part) for part in parts]
        elif "family" in dict(NAMED_PART.findall(person)):
            found.append(_extended_name(person))
        else:
            found.append(_name(person))
    return tuple(found)


def ends_in_others(typed: str) -> bool:
    """Whether the list is cut short by `and others`."""
    words = typed.split()
    return bool(words) and words[-1] == "others"


def _are_whole_korean_names(parts: list[str]) -> bool:
    """Korean names are often listed with commas between them, where BibTeX wants `and`."""
    if not all(KOREAN_WORD.fullmatch(part) for part in parts):
        return False
    if len(parts) == 2:
        return all(len(part) >= WHOLE_NAME_SYLLABLES for part in parts)
    return True


def _extended_name(typed: str) -> Name:
    """Read BibLaTeX's form `family=Hasselt, given=Hado, prefix=van`."""
    parts = dict(NAMED_PART.findall(typed))
    family = f"{parts.get('prefix', '')} {parts['family']}"
    given = parts.get("given", "")
    return Name(plain(family), plain(given))


def _name(typed: str) -> Name:
    parts = names.parse_single_name_into_parts(typed)
    family = plain(" ".join([*parts.von, *parts.last]))
    given = plain(" ".join(parts.first))
    if not starts_with_hangul(family):
        return Name(family, given)

    # A Korean name is kept whole, with the family name first.
    if "," in typed:
        return Name(family + given)
    return Name(plain(typed))
