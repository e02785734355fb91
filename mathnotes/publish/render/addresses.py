"""Where a link or an image leads, in Markdown, in a wikilink or in raw HTML."""

import posixpath
import re
import unicodedata
from collections.abc import Callable
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from mathnotes.problem import Mistake
from mathnotes.publish.read.outline import slug
from mathnotes.publish.read.source import Source
from mathnotes.publish.render.asking import Asking
from mathnotes.publish.render.page import Link
from mathnotes.publish.syntax.rules.directives import TEMPLATE

ADDRESSES = ("href", "src", "srcset", "poster", "data", "xlink:href")


class Target(NamedTuple):
    """The `href` to publish, the page or file `uri` if it is known, and the `link` to check if it is in the site."""

    href: str
    uri: str = ""
    link: Link | None = None


def resolve(
    typed: str, line: int, source: Source, world: Asking, *, fetched: bool, raw: bool = False
) -> Target:
    """A path is taken from the source file, or if no file is there from the page's address; in `raw` HTML the reverse."""
    written = _decoded(typed)
    if "{{" in written or "{%" in written:
        raise Mistake(
            TEMPLATE
            if "site." in written or "{%" in written
            else f"an address cannot hold a value: {written}"
        )
    if not written.strip():
        raise Mistake("this link is empty; give it an address, or remove its brackets")
    try:
        parts, _ = urlsplit(typed), urlsplit(written).port
    except ValueError as error:
        raise Mistake(f"{written!r} is not an address ({error})") from None
    if parts.scheme or parts.netloc:
        if fetched and parts.scheme != "data":
            raise Mistake(f"{written[:200]} would be fetched from another site; put it in docs/")
        if len(parts.scheme) == 1 or parts.scheme == "attachment":
            raise Mistake(f"{written[:200]} is not in the site; put the file in docs/")
        return Target(typed)
    path, anchor = _decoded(parts.path), _decoded(parts.fragment)
    uri, by_address = (
        posixpath.normpath(posixpath.join(posixpath.dirname(base), path)) for base in (source.uri, source.url)
    )
    if not path:
        return _inside(source.uri, anchor, Link(line, written, ""), source, world)
    is_file = world.address(uri) is not None or world.is_draft(uri)
    is_address = raw and world.address(by_address) is not None
    if is_file and not is_address:
        return _inside(uri, anchor, Link(line, written, ""), source, world)
    return Target(typed, "", Link(line, written, by_address, anchor, typed))


def wiki(typed: str, line: int, source: Source, world: Asking) -> Target:
    name, _, heading = (part.strip() for part in typed.partition("#"))
    uri = source.uri
    if name:
        uri = _meant_by(name, typed, bool(heading), source, world)
    anchor = heading.rpartition("#")[2]
    if not anchor.startswith("^") and not world.label(uri, anchor):
        anchor = slug(anchor)
    return _inside(uri, world.anchor(uri, anchor), Link(line, f"[[{typed}]]", ""), source, world)


def _meant_by(name: str, typed: str, has_heading: bool, source: Source, world: Asking) -> str:
    """Of the pages and files that go by the name, the nearest one wins, and a note before its lab."""
    found = world.named(name)
    if "/" in name:
        near = posixpath.normpath(posixpath.join(posixpath.dirname(source.uri), name))
        found = world.named(near) or found
    if not found:
        raise Mistake(f"dead link [[{typed}]]: no page or file in docs/ has that name or title")

    def distance(uri: str) -> tuple[int, bool]:
        return -len(posixpath.commonpath([uri, source.uri])), not uri.startswith("notes/")

    least = min(map(distance, found))
    best = [uri for uri in found if distance(uri) == least]
    others = [uri for uri in found if uri != source.uri]
    if best == [source.uri] and len(others) == 1 and not has_heading:
        return others[0]  # A lab means its note, and not itself.
    if len(best) > 1:
        raise Mistake(f"[[{name}]] may be {' or '.join(best[:3])}; add its folder")
    return best[0]


def _inside(uri: str, anchor: str, link: Link, source: Source, world: Asking) -> Target:
    url = world.address(uri)
    is_hidden = uri != source.uri and world.is_draft(uri) and not world.is_draft(source.uri)
    if url is None or is_hidden:
        raise Mistake(f"{uri} is a draft, so this link would be dead; remove the link, or publish the draft")
    href = source.link(url)
    if anchor:
        page = "" if uri == source.uri else href
        href = f"{page}#{quote(anchor, safe=':')}"
    return Target(href, uri, link._replace(target=url, anchor=anchor, href=href))


def _decoded(text: str) -> str:
    return unicodedata.normalize("NFC", unquote(text))


def in_attribute(name: str, value: str) -> list[str]:
    """The addresses in an attribute of raw HTML."""
    return [found[1] for found in _found_in(name, value)]


def replaced(name: str, value: str, change: Callable[[str], str]) -> str:
    """The value of an attribute, with each address in it changed."""
    parts = []
    done = 0
    for found in _found_in(name, value):
        parts += [value[done : found.start(1)], change(found[1])]
        done = found.end(1)
    return "".join(parts) + value[done:]


def _found_in(name: str, value: str) -> list[re.Match[str]]:
    if name == "style":
        return list(re.finditer(r"""url\(\s*["']?([^"')#][^"')]*)""", value))
    if name == "srcset" and not value.startswith("data:"):
        return list(re.finditer(r"(?:^|,)\s*([^\s,]+)", value))
    if name in ADDRESSES:
        return list(re.finditer(r"(?s)\A(.*)", value))
    return []


def in_html(html: str) -> list[str]:
    """The addresses in every tag."""
    attributes = (pair for _, given, _, _ in Tags(html).found for pair in given.items())
    return [address for name, value in attributes for address in in_attribute(name, value)]


class Tag(NamedTuple):
    """A start tag, as it was `typed`. `line` counts from 0."""

    name: str
    attributes: dict[str, str]
    typed: str
    line: int


class Tags(HTMLParser):
    """The start tags in some HTML."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.found: list[Tag] = []
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        self.found.append(Tag(tag, attributes, self.get_starttag_text() or "", self.getpos()[0] - 1))
