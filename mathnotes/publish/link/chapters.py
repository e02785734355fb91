"""Makes a note's HTML fit for the book: ids of its own, addresses as seen from the book, and folds open."""

import functools
import json
import posixpath
import re
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from mathnotes.publish.read.source import address_key, way
from mathnotes.publish.render import addresses, blocks, citing

NAMING = ("id", "for", "popovertarget", "aria-labelledby", "aria-describedby", "headers")  # hold ids
NAMED = ("a", "input")  # tags whose `name` must be unique too
MARKUP = re.compile(
    r"""
    (?P<script><script\b.*?</script>)
    | (?P<drawing><svg\b.*?</svg>)
    | <style\b.*?</style> | <!--.*?-->
    | (?P<tag><[a-z][\w-]*(?:"[^"]*"|'[^']*'|[^'">])*>)
    """,
    re.DOTALL | re.VERBOSE | re.IGNORECASE,
)
# Most tags are KaTeX's, and have none of these. Parsing each of them would slow every edit.
MAY_CHANGE = re.compile(
    rf"<details|url\(|\s({'|'.join([*NAMING, *addresses.ADDRESSES])}|name|data-frames)\s*=", re.IGNORECASE
)
LINK_IN_DRAWING = re.compile(r"<(?:a|image)\s[^<>]*>")


class BoundNote(NamedTuple):
    """`sources` is the anchor of its list of works, which the book's one bibliography replaces."""

    url: str
    number: int
    label: str
    sources: str | None


class Binding(NamedTuple):
    """The book's `url`, its notes, and the anchors of the works in its bibliography."""

    url: str
    notes: tuple[BoundNote, ...]
    references: frozenset[str]


def chapter_anchor(number: int) -> str:
    return f"chapter-{number}"


def anchor_in_book(anchor: str, number: int) -> str:
    return f"{anchor}--{number}"


@functools.lru_cache(maxsize=1024)
def rebind(html: str, url: str, binding: Binding) -> str:
    """`url` is the note's own."""
    return MARKUP.sub(_Rebinder(url, binding).markup, html)


class _Rebinder:
    def __init__(self, url: str, binding: Binding) -> None:
        self.url, self.binding = url, binding
        self.notes = {address_key(note.url): note for note in binding.notes}
        self.own = self.notes[address_key(url)]

    def markup(self, found: re.Match[str]) -> str:
        if found["script"]:
            return ""  # It would look for the ids that its note has.
        if found["drawing"]:  # Its ids stay, since its own styles and shapes refer to them.
            return LINK_IN_DRAWING.sub(lambda tag: self._tag(tag[0]), found[0])
        if found["tag"] and MAY_CHANGE.search(found[0]):
            return self._tag(found[0], is_spelled_out=found.string.startswith("http", found.end()))
        return found[0]

    def _tag(self, typed: str, *, is_spelled_out: bool = False) -> str:
        """A link `is_spelled_out` if its text is its address."""
        name, attributes, _, _ = addresses.Tags(typed).found[0]
        changed = {key: self._attribute(name, key, value) for key, value in attributes.items()}
        if name == "details" and attributes.get("class") != "origin":
            changed["open"] = ""
        note = self._note(attributes["href"]) if name == "a" and "href" in attributes else None
        if note and note != self.own and note.label:
            changed["data-chapter"] = note.label  # On paper it stands for the link.
        if name == "a" and not is_spelled_out and attributes.get("href", "").startswith("http"):
            changed["data-address"] = unquote(attributes["href"])  # which paper shows
        if changed == attributes:
            return typed
        end = "/>" if typed.endswith("/>") else ">"
        return str(blocks.tag(name, changed)).removesuffix(">") + end

    def _attribute(self, tag: str, key: str, value: str) -> str:
        if key in NAMING or (key == "name" and tag in NAMED):
            return " ".join(anchor_in_book(each, self.own.number) for each in value.split())
        if key == "data-frames":
            frames = [[label, self._address(file)] for label, file in json.loads(value)]
            return json.dumps(frames, ensure_ascii=False)
        return addresses.replaced(key, value, self._address)

    def _address(self, typed: str) -> str:
        target = self._target(typed)
        if target is None:
            return typed
        anchor = unquote(urlsplit(typed).fragment)
        note = self._note(typed)
        if note is None:
            return way(self.binding.url, target) + typed.removeprefix(urlsplit(typed).path)
        if not anchor:
            return f"#{chapter_anchor(note.number)}"
        if anchor == note.sources:
            return f"#{citing.ANCHOR}"
        if anchor not in self.binding.references:
            anchor = anchor_in_book(anchor, note.number)
        return f"#{quote(anchor, safe=':')}"

    def _note(self, typed: str) -> BoundNote | None:
        target = self._target(typed)
        return None if target is None else self.notes.get(address_key(target))

    def _target(self, typed: str) -> str | None:
        """The address in the site, or None for one that is the same from any page."""
        parts = urlsplit(typed)
        if parts.scheme or parts.netloc or parts.path.startswith("/"):
            return None
        if not parts.path:
            return self.url
        return posixpath.join(posixpath.dirname(self.url), unquote(parts.path))
