"""Where a link or an image leads, in Markdown, in a wikilink or in raw HTML."""

import posixpath
import re
import unicodedata
from collections.abc import Callable
from html.parser import HTMLParser
from typing import Literal, NamedTuple
from urllib.parse import SplitResult, quote, unquote, urlsplit

from mathnotes.problem import Mistake
from mathnotes.publish.read.outline import slug
from mathnotes.publish.read.source import Source
from mathnotes.publish.render.asking import Asking
from mathnotes.publish.render.page import Link
from mathnotes.publish.syntax.rules.directives import TEMPLATE

ADDRESSES = ("href", "src", "srcset", "poster", "data", "xlink:href")  # the attributes that hold one
CSS_URL = re.compile(
    r"""
    url\( \s* ["']?
    (?P<address> [^"')\#] [^"')]* )  # url(#id) names a part of the same SVG, so it is left out
    """,
    re.VERBOSE,
)
SRCSET_ITEM = re.compile(r"(?:^|,)\s*(?P<address>[^\s,]+)")
WHOLE_VALUE = re.compile(r"\A(?P<address>.*)", re.DOTALL)
MEDIA_TAGS = ("img", "video", "audio", "source", "track", "iframe")
WEB_SCHEMES = ("http", "https", "")

Use = Literal["link", "media", "code"]
"""What a page does with an address. It may load `media` from another site, but no `code`, such as a script."""


class NoSuchPage(Mistake):
    """A wikilink names what is not in the site, or not yet."""


class Target(NamedTuple):
    """The `href` to publish, the page or file `uri` if it is known, and the `link` to check if it is in the site.

    `remark` is what `mathnotes check` should say of it.
    """

    href: str
    uri: str = ""
    link: Link | None = None
    remark: str = ""


def use_of(tag: str, attribute: str) -> Use:
    if attribute == "style":
        return "code"
    if tag == "a":
        return "link"
    if tag in MEDIA_TAGS:
        return "media"
    return "code"


def resolve(typed: str, line: int, source: Source, world: Asking, *, use: Use, raw: bool = False) -> Target:
    """Where an ordinary address leads.

    A path is relative to the source file or, if no file is there, to the page's published address.
    In `raw` HTML the published address is tried first.
    """
    written = _decoded(typed)
    parts = _split(typed, written)
    if parts.scheme or parts.netloc:
        return _external(typed, written, parts.scheme, use)

    path = _decoded(parts.path)
    anchor = _decoded(parts.fragment)
    if not path:
        return _in_site(source.uri, anchor, line, written, source, world)

    from_file = _relative_to(source.uri, path)
    from_address = _relative_to(source.url, path)
    is_file = world.address(from_file) is not None or world.is_draft(from_file)
    is_address = raw and world.address(from_address) is not None
    if is_file and not is_address:
        return _in_site(from_file, anchor, line, written, source, world)
    return Target(typed, link=Link(line, written, from_address, anchor, href=typed))


def _split(typed: str, written: str) -> SplitResult:
    """Raises Mistake if this is no address. `written` is `typed` without its percent escapes."""
    if "{%" in written or ("{{" in written and "site." in written):
        raise Mistake(TEMPLATE)
    if "{{" in written:
        raise Mistake(f"an address cannot hold a value: {written}")
    if not written.strip():
        raise Mistake("this link is empty; give it an address, or remove its brackets")
    try:
        parts = urlsplit(typed)
        _ = urlsplit(written).port  # A port is validated only when it is read.
    except ValueError as error:
        raise Mistake(f"{written!r} is not an address ({error})") from None
    return parts


def _external(typed: str, written: str, scheme: str, use: Use) -> Target:
    is_windows_drive = len(scheme) == 1
    if is_windows_drive or scheme == "attachment":
        raise Mistake(f"{written[:200]} is not in the site; put the file in docs/")
    if use == "link" or scheme == "data":
        return Target(typed)
    if use == "media" and scheme in WEB_SCHEMES:
        return Target(typed, remark=f"{written[:200]} is fetched from another site, which may remove it")
    raise Mistake(f"{written[:200]} would be fetched from another site; put it in docs/")


def wiki(typed: str, line: int, source: Source, world: Asking) -> Target:
    """Where the wikilink `[[name#heading]]` leads. Either part may be missing."""
    name, _, heading = typed.partition("#")
    name = name.strip()
    heading = heading.strip()
    uri = source.uri
    if name:
        uri = _meant_by(name, typed, source, world, has_heading=bool(heading))

    anchor = heading.rpartition("#")[2]  # Obsidian writes a subsection as `#section#subsection`.
    is_block_id = anchor.startswith("^")
    if not is_block_id and not world.label(uri, anchor):
        anchor = slug(anchor)
    return _in_site(uri, world.anchor(uri, anchor), line, f"[[{typed}]]", source, world)


def _meant_by(name: str, typed: str, source: Source, world: Asking, *, has_heading: bool) -> str:
    """Of the pages and files that go by the name, the nearest one wins, and a note before its lab."""
    candidates = world.named(name)
    if "/" in name:
        candidates = world.named(_relative_to(source.uri, name)) or candidates
    if not candidates:
        raise NoSuchPage(f"dead link [[{typed}]]: no page or file in docs/ has that name or title")

    def closeness(uri: str) -> tuple[int, bool]:
        shared_path = posixpath.commonpath([uri, source.uri])
        return len(shared_path), uri.startswith("notes/")

    closest = max(closeness(uri) for uri in candidates)
    best = [uri for uri in candidates if closeness(uri) == closest]
    others = [uri for uri in candidates if uri != source.uri]
    if best == [source.uri] and len(others) == 1 and not has_heading:
        return others[0]  # A lab that links to its own name means its note.
    if len(best) > 1:
        raise Mistake(f"[[{name}]] may be {' or '.join(best[:3])}; add its folder")
    return best[0]


def _in_site(uri: str, anchor: str, line: int, written: str, source: Source, world: Asking) -> Target:
    """The Target for a page or a file that is known to be in docs/."""
    url = world.address(uri)
    is_same_page = uri == source.uri
    is_hidden = not is_same_page and world.is_draft(uri) and not world.is_draft(source.uri)
    if url is None or is_hidden:
        raise Mistake(f"{uri} is a draft, so this link would be dead; remove the link, or publish the draft")

    fragment = f"#{quote(anchor, safe=':')}"
    if not anchor:
        href = source.link(url)
    elif is_same_page:
        href = fragment
    else:
        href = source.link(url) + fragment
    return Target(href, uri, Link(line, written, url, anchor, href))


def _relative_to(base: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), path))


def _decoded(text: str) -> str:
    return unicodedata.normalize("NFC", unquote(text))


def in_html(html: str) -> list[str]:
    """The addresses in every tag."""
    addresses = []
    for tag in Tags(html).found:
        for name, value in tag.attributes.items():
            addresses += in_attribute(name, value)
    return addresses


def in_attribute(name: str, value: str) -> list[str]:
    """The addresses in an attribute of raw HTML."""
    return [found["address"] for found in _find_addresses(name, value)]


def replaced(name: str, value: str, change: Callable[[str], str]) -> str:
    """The value of an attribute, with each address in it changed."""
    parts = []
    position = 0
    for found in _find_addresses(name, value):
        parts.append(value[position : found.start("address")])
        parts.append(change(found["address"]))
        position = found.end("address")
    parts.append(value[position:])
    return "".join(parts)


def _find_addresses(name: str, value: str) -> list[re.Match[str]]:
    if name == "style":
        return list(CSS_URL.finditer(value))
    if name == "srcset" and not value.startswith("data:"):
        return list(SRCSET_ITEM.finditer(value))
    if name in ADDRESSES:
        return list(WHOLE_VALUE.finditer(value))
    return []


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
        typed = self.get_starttag_text() or ""
        line, _ = self.getpos()
        self.found.append(Tag(tag, attributes, typed, line - 1))
