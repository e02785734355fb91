"""Makes a note's HTML fit for the book: ids of its own, addresses as seen from the book, and folds open."""

import functools
import json
import posixpath
import re
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from mathnotes.pages import addresses, blocks
from mathnotes.pages.source import address_key, way

NAMING = ("id", "for", "popovertarget", "aria-labelledby", "aria-describedby", "headers")  # hold ids
NAMED = ("a", "input")  # tags whose `name` must be unique too
MARKUP = re.compile(
    r"""
    (?P<script><script\b.*?</script>)
    | (?P<drawing><svg\b.*?</svg>)
    | <style\b.*?</style> | <!--.*?-->
    | (?P<tag><(?!span\ (?:class="[^"]*"|style="[^"]*"|\ )*>)[a-z][\w-]*(?:"[^"]*"|'[^']*'|[^'">])*>)
    """,  # Spans that have only a class or a style are passed over, since KaTeX makes thousands.
    re.DOTALL | re.VERBOSE | re.IGNORECASE,
)
LINK_IN_DRAWING = re.compile(r"<(?:a|image)\s[^<>]*>")


class Binding(NamedTuple):
    """The book's `url`, each chapter's url, place and label, and the anchors of the bibliography."""

    url: str
    chapters: tuple[tuple[str, int, str], ...]
    references: frozenset[str]


def chapter_anchor(place: int) -> str:
    return f"chapter-{place}"


def anchor_in_book(anchor: str, place: int) -> str:
    return f"{anchor}--{place}"


@functools.lru_cache(maxsize=1024)
def rebind(html: str, url: str, binding: Binding) -> str:
    """`url` is the note's own."""
    return MARKUP.sub(_Rebinder(url, binding).markup, html)


class _Rebinder:
    def __init__(self, url: str, binding: Binding) -> None:
        self.url, self.binding = url, binding
        self.places = {address_key(address): place for address, place, _ in binding.chapters}
        self.labels = {place: label for _, place, label in binding.chapters}
        self.place = self.places[address_key(url)]

    def markup(self, found: re.Match[str]) -> str:
        if found["script"]:
            return ""  # It would look for the ids that its note has.
        if found["drawing"]:  # Its ids stay, since its own styles and shapes refer to them.
            return LINK_IN_DRAWING.sub(lambda tag: self._tag(tag[0]), found[0])
        if found["tag"] and ("=" in found[0] or found[0] == "<details>"):
            return self._tag(found[0])
        return found[0]

    def _tag(self, typed: str) -> str:
        for name, attributes, _, _ in addresses.Tags(typed).found:
            changed = {key: self._attribute(name, key, value) for key, value in attributes.items()}
            if name == "details" and attributes.get("class") != "origin":
                changed["open"] = ""
            if name == "a" and (label := self._other_chapter(attributes.get("href", ""))):
                changed["data-chapter"] = label
            if changed != attributes:
                end = "/>" if typed.endswith("/>") else ">"
                return str(blocks.tag(name, changed)).removesuffix(">") + end
        return typed

    def _attribute(self, tag: str, key: str, value: str) -> str:
        if key in NAMING or (key == "name" and tag in NAMED):
            return " ".join(anchor_in_book(each, self.place) for each in value.split())
        if key == "data-frames":
            frames = [[label, self._address(file)] for label, file in json.loads(value)]
            return json.dumps(frames, ensure_ascii=False)
        for address in addresses.in_attribute(key, value):
            value = value.replace(address, self._address(address))
        return value

    def _address(self, typed: str) -> str:
        target = self._target(typed)
        if target is None:
            return typed
        anchor = unquote(urlsplit(typed).fragment)
        place = self.places.get(address_key(target))
        if place is None:
            return way(self.binding.url, target) + typed.removeprefix(urlsplit(typed).path)
        if not anchor:
            return f"#{chapter_anchor(place)}"
        if anchor not in self.binding.references:
            anchor = anchor_in_book(anchor, place)
        return f"#{quote(anchor, safe=':')}"

    def _other_chapter(self, typed: str) -> str:
        """The label of the chapter that a link leads to, unless that is this one. On paper it stands for the link."""
        target = self._target(typed)
        place = self.place if target is None else self.places.get(address_key(target), self.place)
        return "" if place == self.place else self.labels[place]

    def _target(self, typed: str) -> str | None:
        """The address in the site, or None for one that is the same from any page."""
        parts = urlsplit(typed)
        if parts.scheme or parts.netloc or parts.path.startswith("/"):
            return None
        if not parts.path:
            return self.url
        return posixpath.join(posixpath.dirname(self.url), unquote(parts.path))
