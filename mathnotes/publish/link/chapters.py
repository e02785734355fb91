"""Makes a note's HTML fit for the book: ids of its own, addresses as seen from the book, and folds open."""

import functools
import json
import posixpath
import re
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from mathnotes.publish.read.source import address_key, way
from mathnotes.publish.render import addresses, blocks, citing

ID_ATTRIBUTES = ("id", "for", "popovertarget", "aria-labelledby", "aria-describedby", "headers")
TAGS_WITH_UNIQUE_NAME = ("a", "input")
CHANGING_ATTRIBUTES = (*ID_ATTRIBUTES, *addresses.ADDRESSES, "name", "data-frames")
MARKUP = re.compile(
    r"""
    (?P<script><script\b.*?</script>)
    | (?P<drawing><svg\b.*?</svg>)
    | <style\b.*?</style> | <!--.*?-->  # These are matched so that what they hold is skipped.
    | (?P<tag><[a-z][\w-]*(?:"[^"]*"|'[^']*'|[^'">])*>)
    """,
    re.DOTALL | re.VERBOSE | re.IGNORECASE,
)
# Most tags are KaTeX's, and have none of these. Parsing each of them would slow every edit.
MAY_CHANGE = re.compile(rf"<details|url\(|\s({'|'.join(CHANGING_ATTRIBUTES)})\s*=", re.IGNORECASE)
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
    """The HTML of the note at `url`, as it must be inside the book."""
    return MARKUP.sub(_Rebinder(url, binding).markup, html)


class _Rebinder:
    def __init__(self, url: str, binding: Binding) -> None:
        self.url = url
        self.binding = binding
        self.notes = {address_key(note.url): note for note in binding.notes}
        self.own = self.notes[address_key(url)]

    def markup(self, found: re.Match[str]) -> str:
        """What takes the place of one match of MARKUP."""
        if found["script"]:
            return ""  # It would look for the ids that its note has.
        if found["drawing"]:  # Its ids stay, since its own styles and shapes refer to them.
            return LINK_IN_DRAWING.sub(lambda tag: self._tag(tag[0]), found[0])
        if found["tag"] and MAY_CHANGE.search(found[0]):
            is_spelled_out = found.string.startswith("http", found.end())
            return self._tag(found[0], is_spelled_out=is_spelled_out)
        return found[0]

    def _tag(self, typed: str, *, is_spelled_out: bool = False) -> str:
        """A link `is_spelled_out` if its text is its address."""
        tag = addresses.Tags(typed).found[0]
        changed = {key: self._attribute(tag.name, key, value) for key, value in tag.attributes.items()}
        if tag.name == "details" and tag.attributes.get("class") != "origin":
            changed["open"] = ""
        if tag.name == "a" and "href" in tag.attributes:
            changed |= self._for_paper(tag.attributes["href"], is_spelled_out=is_spelled_out)
        if changed == tag.attributes:
            return typed
        html = str(blocks.tag(tag.name, changed))
        if typed.endswith("/>"):
            return html.removesuffix(">") + "/>"
        return html

    def _for_paper(self, href: str, *, is_spelled_out: bool) -> dict[str, str]:
        """A printed link cannot be followed, so the style sheet shows these attributes beside it."""
        attributes = {}
        note = self._note(href)
        if note and note != self.own and note.label:
            attributes["data-chapter"] = note.label
        if href.startswith("http") and not is_spelled_out:
            attributes["data-address"] = unquote(href)
        return attributes

    def _attribute(self, tag: str, key: str, value: str) -> str:
        if key in ID_ATTRIBUTES or (key == "name" and tag in TAGS_WITH_UNIQUE_NAME):
            return " ".join(anchor_in_book(each, self.own.number) for each in value.split())
        if key == "data-frames":
            frames = [[label, self._address(file)] for label, file in json.loads(value)]
            return json.dumps(frames, ensure_ascii=False)
        return addresses.replaced(key, value, self._address)

    def _address(self, typed: str) -> str:
        """The address as seen from the book. One that leads to a note becomes an anchor in the book."""
        target = self._target(typed)
        if target is None:
            return typed
        parts = urlsplit(typed)
        note = self._note(typed)
        if note is None:
            query_and_anchor = typed.removeprefix(parts.path)
            return way(self.binding.url, target) + query_and_anchor
        anchor = unquote(parts.fragment)
        if not anchor:
            return f"#{chapter_anchor(note.number)}"
        if anchor == note.sources:
            return f"#{citing.ANCHOR}"
        if anchor not in self.binding.references:
            anchor = anchor_in_book(anchor, note.number)
        return f"#{quote(anchor, safe=':')}"

    def _note(self, typed: str) -> BoundNote | None:
        target = self._target(typed)
        if target is None:
            return None
        return self.notes.get(address_key(target))

    def _target(self, typed: str) -> str | None:
        """The address in the site, or None for one that is the same from any page."""
        parts = urlsplit(typed)
        if parts.scheme or parts.netloc or parts.path.startswith("/"):
            return None
        if not parts.path:
            return self.url
        return posixpath.join(posixpath.dirname(self.url), unquote(parts.path))
