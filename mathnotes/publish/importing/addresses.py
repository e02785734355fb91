"""Points the links and images of a page at what is imported or copied with it. Of any other, the words stay."""

import html
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from mathnotes.publish.importing import origins
from mathnotes.publish.importing.arrivals import Arrival, bare
from mathnotes.publish.importing.dialects.conversion import Conversion
from mathnotes.publish.importing.files import Batch, composed
from mathnotes.publish.jobs.paths import path_from
from mathnotes.publish.read.front_matter import as_list, split
from mathnotes.publish.read.outline import slug
from mathnotes.publish.render.addresses import MEDIA_TAGS, Tags
from mathnotes.publish.syntax.rules.links import IMAGE_FILE, ONLY_NUMBERS, REFERENCE_LINK, WIKILINK

# The folders, beside the page, for the files that cannot keep their path.
IMAGES = "images"
FILES = "files"

TEXT = r"(?P<text> (?: [^][] | \[ [^][]* \] ){0,1000} )"
DESTINATION = r"""
    \( \s*
    (?: < (?P<bracketed> [^<>\n]* ) > | (?P<bare> (?: [^()\n] | \( [^()\n]* \) )*? ) )
    (?P<title> \s+ (?: "[^\n]*?" | '[^\n]*?' ) )?
    \s* \)
"""
IMAGE = re.compile(rf"(?<!\\) !\[ {TEXT} \] {DESTINATION} (?P<attributes> \{{ [^{{}}\n]* \}} )?", re.VERBOSE)
LINK = re.compile(
    rf"(?<![\\!]) \[ {TEXT} \] {DESTINATION} (?P<attributes> \{{ [:.#][^{{}}\n]* \}} )?", re.VERBOSE
)
DEFINITION = re.compile(
    r"""^ [ ]{0,3} \[ (?P<name> [^][^\n] [^][\n]* ) \]: [ ]* <? (?P<address> [^\s<>]+ ) >? (?: [ ]+ ["'(] .* )? [ ]* $""",
    re.MULTILINE | re.VERBOSE,
)
ELEMENT = re.compile(
    r"""
      < (?P<name> script | iframe | object ) \s [^<>]* > (?: [^<]* </ (?P=name) > )?
    | < (?: a | img | video | audio | source | track | embed | link ) \s [^<>]* >
    """,
    re.IGNORECASE | re.VERBOSE,
)
ATTRIBUTE = re.compile(
    r"""\s(?P<key>href|src|poster|data)\s*=\s*(?P<value>"[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE
)
ELSEWHERE = re.compile(r"//|(?!file:)[a-z][a-z+.-]+:", re.IGNORECASE)
# What an index may follow, as in `f[i](x)`. Korean puts a real link right after a word.
INDEXED = re.compile(r"[^\W_가-힣]|[\])]")


class Destinations:
    """Where each page of the import goes."""

    def __init__(self, arrivals: Sequence[Arrival]) -> None:
        self._arrivals = {arrival.origin: arrival for arrival in arrivals}
        self.origins = origins.Origins(list(self._arrivals))

    def of(self, origin: Path) -> Arrival:
        return self._arrivals[origin.resolve()]


class Mover:
    """For one page. The files that it needs are added to `batch`."""

    def __init__(self, page: Arrival, destinations: Destinations, batch: Batch) -> None:
        self.page = page
        self.origin = page.origin.parent
        self.folder = page.target.parent
        self.destinations = destinations
        self.origins = destinations.origins
        self.batch = batch
        self.conversion = Conversion(page.account)
        self.mask = self.conversion.mask
        self.references: set[str] = set()  # the names that are defined, and lead somewhere

    def moved(self) -> str:
        self.page.text = self.page.changed(self._move_addresses)
        return self._with_bibliography(self.page.changed(self._undo_dead_references))

    def _with_bibliography(self, text: str) -> str:
        front, _ = split(text)
        for name in as_list(front.fields.get("bibliography", [])):
            address = self._address(name, is_shown=False)
            if address is not None:
                text = text.replace(name, unquote(address), 1)
        return text

    def _move_addresses(self, markdown: str) -> str:
        text = self.mask.cover(markdown)
        text = IMAGE.sub(self._image, text)
        text = LINK.sub(self._link, text)
        text = WIKILINK.sub(self._wikilink, text)
        text = DEFINITION.sub(self._definition, text)
        text = ELEMENT.sub(self._element, text)
        return self.mask.uncover(text)

    def _undo_dead_references(self, markdown: str) -> str:
        """Every tool prints `[text][name]` as it stands if the name is not defined."""

        def escaped(found: re.Match[str]) -> str:
            text, name = found[0][1:-1].split("][")
            if (name or text).casefold() in self.references or ONLY_NUMBERS.fullmatch(found[0]):
                return found[0]
            if "^" in found[0] or "@" in found[0] or found.string[found.end() :].startswith("("):
                return found[0]
            self.conversion.leave(f"{found[0]} is no link, since its reference leads nowhere")
            return f"[{text}]&#91;{name}]"

        return self.mask.uncover(REFERENCE_LINK.sub(escaped, self.mask.cover(markdown)))

    def _image(self, found: re.Match[str]) -> str:
        typed = found["bracketed"] or found["bare"] or ""
        address = self._address(typed, is_shown=True)
        if address is not None:
            return self.mask.hide(_with_address(found, typed, address))
        comment = self.conversion.silent_comment(found[0])
        if re.match(r"\s*\n: ", found.string[found.end() : found.end() + 10]):
            return f"![{found['text']}](data:,) {comment}"  # Its caption keeps its number and its anchor.
        return f"{found['text']} {comment}".lstrip()

    def _link(self, found: re.Match[str]) -> str:
        typed = found["bracketed"] or found["bare"] or ""
        is_prose = found["bare"] and " " in typed and not re.search(r"[/#]|\.[A-Za-z]", typed)
        if is_prose or self.mask.uncover(typed) != typed:
            return found[0]
        address = self._address(typed, is_shown=False)
        if address is not None:
            return _with_address(found, typed, address)
        if INDEXED.fullmatch(found.string[: found.start()][-1:]):
            return found[0].replace("](", "]&#40;")  # A backslash here would open a formula.
        return found["text"]

    def _definition(self, found: re.Match[str]) -> str:
        typed = found["address"]
        address = self._address(typed, is_shown=IMAGE_FILE.fullmatch(typed) is not None)
        if address is None:
            return self.conversion.silent_comment(found[0]) + "\n"
        self.references.add(found["name"].casefold())
        return _replaced(found, "address", address)

    def _element(self, found: re.Match[str]) -> str:
        tags = Tags(self.mask.uncover(found[0])).found
        if not tags:
            return found[0]
        tag = tags[0]
        text = found[0]
        for attribute in ATTRIBUTE.finditer(found[0]):
            typed = html.unescape(attribute["value"].strip("\"'")).strip()
            if ELSEWHERE.match(typed) and tag.name not in ("a", *MEDIA_TAGS):
                return self.conversion.comment(found[0])
            address = self._address(typed, is_shown=tag.name != "a")
            if address is None and tag.name == "a":
                text = text.replace(attribute[0], "")
            elif address is None:
                words = self.conversion.plain(tag.attributes.get("alt", ""))
                return words + self.conversion.silent_comment(found[0])
            elif address != typed:
                text = text.replace(attribute[0], f' {attribute["key"]}="{html.escape(address)}"')
        return text

    def _wikilink(self, found: re.Match[str]) -> str:
        """The build finds a page by its name, so only a file or a heading needs looking at."""
        target = found["target"].removesuffix("\\")
        name, _, heading = (part.strip() for part in target.partition("#"))
        if found["embed"] or re.search(r"\.(?!md$)[A-Za-z]\w{1,3}$", name):
            return self._wiki_file(found, name)

        pages = self.origins.named(Path(name).name.removesuffix(".md")) if name else [self.page.origin]
        if len(pages) != 1:
            return found[0]
        page = self.destinations.of(pages[0])
        words = found["text"] or target.strip("#").replace("#", " > ")
        if page.is_draft and not self.page.is_draft:
            self.conversion.leave(f"{name} is a draft, so the link to it is plain text")
            return words

        anchor = self._anchor(page, heading.rpartition("#")[2])
        finds_page = "/" not in name or page.target.with_suffix("").as_posix().endswith(f"/{name}")
        finds_heading = not heading or (anchor != "" and anchor in (heading, slug(heading)))
        if finds_page and finds_heading:
            return found[0]
        return f"[{words}]({self._address_of(page, anchor) or quote(page.target.name)})"

    def _wiki_file(self, found: re.Match[str], name: str) -> str:
        if not found["embed"] and not self.origins.namesakes(name, self.origin):
            return found[0]  # It may be a note with a dot in its name.
        is_from_top = not self.origins.file(name, self.origin) and self.origins.file(f"/{name}", self.origin)
        path = self._copy(f"/{name}" if is_from_top else name, is_shown=bool(found["embed"]))
        if path is None:
            return self.conversion.silent_comment(found[0])
        if name in (path, Path(path).name):
            return found[0]
        return found[0].replace(name, path, 1)

    def _address(self, typed: str, *, is_shown: bool) -> str | None:
        """The address in the site, or None if it would lead nowhere."""
        if ELSEWHERE.match(typed):
            return typed.replace(" ", "%20")
        if not typed:
            self.conversion.leave("a link without an address is plain text")
            return None
        path = _path_of(typed)
        origin = self.origins.page(path, self.origin) if path else self.page.origin
        if origin and not is_shown:
            return self._page_address(self.destinations.of(origin), typed)
        if self._is_in_site(path):
            return typed
        if path.endswith(origins.PAGES):
            self.conversion.leave(f"{path} was not imported, so the link to it is plain text")
            return None
        return self._copy_address(typed, is_shown=is_shown)

    def _is_in_site(self, path: str) -> bool:
        """Whether the path already leads to a file of the site, and no file of the source is to replace it."""
        if path.startswith("/") or not os.path.isfile(self.folder / path):
            return False
        return path.endswith(origins.PAGES) or not self.origins.file(path, self.origin)

    def _copy_address(self, typed: str, *, is_shown: bool) -> str | None:
        copy = self._copy(_path_of(typed), is_shown=is_shown)
        if copy is None:
            return None
        anchor = typed.partition("#")[2]
        address = _quoted(copy) + (f"#{anchor}" if anchor else "")
        return typed if unquote(address) == unquote(typed) else address

    def _page_address(self, page: Arrival, typed: str) -> str | None:
        if page.is_draft and not self.page.is_draft:
            self.conversion.leave(f"{page.target.name} is a draft, so the link to it is plain text")
            return None
        anchor = self._anchor(page, unquote(typed.partition("#")[2]))
        address = self._address_of(page, anchor)
        if unquote(address) == unquote(typed):
            return typed
        return address or None

    def _address_of(self, page: Arrival, anchor: str) -> str:
        path = "" if page is self.page else path_from(self.folder, page.target)
        return _quoted(path) + (f"#{_quoted(anchor)}" if anchor else "")

    def _anchor(self, page: Arrival, typed: str) -> str:
        """Empty if the page has no such anchor."""
        typed = composed(self.mask.uncover(typed))
        anchor = page.anchors.get(typed) or page.anchors.get(bare(typed), "")
        if typed and not anchor:
            self.conversion.leave(f"{page.target.name} has no anchor {typed}, so a link lost it")
        return anchor if typed else ""

    def _copy(self, name: str, *, is_shown: bool) -> str | None:
        """The path from the page to the copy."""
        found = self._find(name, is_shown=is_shown)
        if not found:
            return None
        is_image = IMAGE_FILE.fullmatch(found.name) is not None
        # A note may name an image anywhere, but a symlink with an image's name can lead to any file.
        is_plain_image = is_image and found.resolve() == found
        if not is_plain_image and not self._is_public(found):
            self.conversion.leave(f"{name} is hidden or lies outside the source's folder, and was not copied")
            return None
        keeps_path = found == self.origin / name and ".." not in Path(name).parts and not os.path.isabs(name)
        if keeps_path:
            wanted = self.folder / composed(name)
        else:
            wanted = self.folder / (IMAGES if is_image else FILES) / composed(found.name)
        return self.batch.copy(found, wanted).relative_to(self.folder).as_posix()

    def _find(self, name: str, *, is_shown: bool) -> Path | None:
        found = self.origins.file(name, self.origin)
        if found:
            return found
        namesakes = []
        if "/" not in name or IMAGE_FILE.fullmatch(name):
            namesakes = self.origins.namesakes(name, self.origin)
        if len(namesakes) == 1:
            taken = path_from(self.origin, namesakes[0])
            self.conversion.leave(f"{name} was looked for by its name, and {taken} was found")
            return namesakes[0]
        if namesakes:
            self.conversion.leave(f"{len(namesakes)} files are called {Path(name).name}, so none was taken")
        elif is_shown:
            self.conversion.leave(f"the image {name} was not found")
        else:
            self.conversion.leave(f"{name} was not found, so the link to it is plain text")
        return None

    def _is_public(self, file: Path) -> bool:
        """A copy is published, so a link must not reach a key or a password elsewhere on the machine."""
        top = (origins.roots(self.origin) or [self.origin])[-1]
        real = file.resolve()
        if not real.is_relative_to(top):
            return False
        return not any(part.startswith(".") for part in real.relative_to(top).parts)


def _path_of(address: str) -> str:
    path = address.partition("#")[0].partition("?")[0]
    return unquote(path).replace("\\", "/").removeprefix("file://")


def _with_address(found: re.Match[str], typed: str, address: str) -> str:
    if address == typed:
        return found[0]
    return _replaced(found, "bracketed" if found["bracketed"] else "bare", address)


def _replaced(found: re.Match[str], group: str, text: str) -> str:
    start, end = found.span(group)
    return found.string[found.start() : start] + text + found.string[end : found.end()]


def _quoted(text: str) -> str:
    """Hangul stays readable."""
    return re.sub(r"[^\w/:.-]", lambda sign: quote(sign[0]), text)
