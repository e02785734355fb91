"""Rewrites the parts of a lab's Markdown that Jupyter would not understand, and leaves the rest as it was typed."""

import base64
import mimetypes
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin

from markdown_it.token import Token

from mathnotes.publish.korean.breaks import Piece, as_plain
from mathnotes.publish.render import formulas
from mathnotes.publish.render.addresses import NoSuchPage
from mathnotes.publish.render.prose import Prose

# Tokens find their text by line number, so an edit must keep the number of lines.
# A line that it removes is marked with this, and is dropped at the end.
REMOVED = "\0"
WILDCARD = "\1"  # in an Edit, any text within one line

ADMONITION_HEADER = re.compile(
    r"""
    ^ \s* \S+ [ ]*                    # !!! or ???
    (?P<kind> [\w -]*? ) [ ]*         # note
    (?: " (?P<title> .* ) " )? [ ]* $
    """,
    re.VERBOSE,
)
INDENT = re.compile(r"^(    |\t)?")
HANGUL = re.compile("[가-힣]+")

Attachment = dict[str, str]
"""An image as base64, under its MIME type."""


class Edit(NamedTuple):
    """What was `typed`, which may hold WILDCARDs, and the `replacement` that Jupyter gets."""

    typed: str
    replacement: str


class Translator:
    """Edits `lines` block by block, and gathers the images in them as `attachments`, by name."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose
        self.lines = prose.document.text.split("\n")
        self.attachments: dict[str, Attachment] = {}

    def translate(self, block: Token) -> None:
        if not block.map:
            return
        start, end = block.map
        attributes = block.meta.get("attributes")
        if attributes:
            self._apply([Edit(attributes, "")], start, end)
        if block.type == "box_open" and block.markup:
            self._quote_admonition(start, end)
        if block.type == "inline":
            edits = list(self._edits(block.children or []))
            self._apply(edits, start, end)

    def text(self, start: int, end: int) -> str:
        """These lines as they now stand."""
        text = "\n".join(self.lines[start:end])
        return text.replace(f"{REMOVED}\n", "").replace(REMOVED, "").strip()

    def _quote_admonition(self, start: int, end: int) -> None:
        """Jupyter has no admonitions, so one becomes a quotation under a bold title."""
        title = ADMONITION_HEADER.sub(lambda found: found["title"] or found["kind"], self.lines[start])
        quoted = [f"> **{title}**\n>"]
        for line in self.lines[start + 1 : end]:
            if line.strip():
                quoted.append(INDENT.sub("> ", line))
            else:
                quoted.append(">")
        self.lines[start:end] = quoted
        self.lines[end - 1] = self.lines[end - 1].removesuffix(">")  # A last blank line ends the quotation.

    def _apply(self, edits: Sequence[Edit], start: int, end: int) -> None:
        """Make the edits in order, each to the first match after the one before."""
        text = "\n".join(self.lines[start:end])
        position = 0
        for edit in edits:
            found = _pattern(edit.typed).search(text, position)
            if not found:
                continue
            lines_lost = found[0].count("\n") - edit.replacement.count("\n")
            replacement = edit.replacement + f"{REMOVED}\n" * lines_lost
            text = text[: found.start()] + replacement + text[found.end() :]
            position = found.start() + len(replacement)
        # Lines that the edits added stay inside the last item.
        self.lines[start:end] = text.split("\n", end - start - 1)

    def _edits(self, tokens: Sequence[Token]) -> Iterator[Edit]:
        link_start = 0
        citation_start = 0
        for index, token in enumerate(tokens):
            match token.type:
                case "claim" | "comment" | "attributes":
                    yield Edit(token.markup, "")
                case (
                    "code_inline"
                ):  # This changes nothing, but keeps the next edit from matching inside the code.
                    yield Edit(token.content, token.content)
                case "value":
                    yield self._value(token, _particle_after(tokens, index))
                case "math" if _is_expanded(token):
                    yield self._formula(token)
                case "image":
                    yield self._image(token)
                case "cited" if token.info == "narrative":
                    yield Edit(token.markup, self.prose.plain([token]))
                case "citation_open":
                    citation_start = index
                case "citation_close":
                    citation = self.prose.plain(tokens[citation_start:index])
                    yield Edit(tokens[citation_start].markup, f"{citation})")
                case "link_open":
                    link_start = index
                case "link_close":
                    edit = self._link(tokens[link_start : index + 1])
                    if edit is not None:
                        yield edit

    def _value(self, token: Token, particle: str) -> Edit:
        """The particle is replaced too, because it has to agree with the value."""
        pieces = self.prose.pieces([token])
        pieces.append(Piece("text", "", particle))
        return Edit(token.markup + particle, as_plain(pieces))

    def _formula(self, token: Token) -> Edit:
        tex = formulas.with_values(token.meta["tex"], self.prose.scope)
        if not tex:  # It only defined macros.
            return Edit(token.markup, "")
        dollars = "$$" if token.meta["display"] else "$"
        return Edit(token.markup, f"{dollars}{tex}{dollars}")

    def _image(self, token: Token) -> Edit:
        alt = self.prose.plain(token.children or [])
        address = self._address(token, "src")
        typed = token.markup or f"![{WILDCARD}]({WILDCARD})"
        return Edit(typed, f"![{alt}]({address})")

    def _link(self, link: Sequence[Token]) -> Edit | None:
        """`link` runs from its opening token to its closing one. None if it can stay as it is."""
        opening = link[0]
        address = self._address(opening, "href")
        if address == opening.attrs["href"]:
            return None

        typed = opening.markup
        if not typed:  # The parser does not keep how an ordinary link was typed.
            first_letter = ""
            if link[1].type == "text":
                first_letter = link[1].content[:1]
            typed = f"[{first_letter}{WILDCARD}]({WILDCARD})"
        text = self.prose.plain(link)
        if not address:
            return Edit(typed, text)
        return Edit(typed, f"[{text}]({address})")

    def _address(self, token: Token, attribute: str) -> str:
        """An address that works outside the site. It is empty for a page of a site that has no `site_url`.

        It is also empty for a note that is not there yet.
        """
        typed = str(token.attrs[attribute])
        try:
            target = self.prose.target(token, typed)
        except NoSuchPage:
            return ""
        if attribute == "src" and target.uri:
            return self._attach(target.uri)
        if not target.link:
            return typed
        site_url = self.prose.world.settings().site_url
        if not site_url:
            return ""
        page_url = site_url + quote(self.prose.source.url)
        return urljoin(page_url, target.href)

    def _attach(self, uri: str) -> str:
        """Add an image to the attachments, and give its address there."""
        suffix = uri.rpartition(".")[2]
        name = f"{len(self.attachments) + 1}.{suffix}"
        mime_type, _ = mimetypes.guess_type(unquote(name))
        content = base64.b64encode(self.prose.world.content(uri)).decode()
        self.attachments[name] = {mime_type or "image/png": content}
        return f"attachment:{name}"


def _pattern(typed: str) -> re.Pattern[str]:
    """Finds typed text in the source, where each line may also have the indent of a list or a quotation's `>`."""
    pattern = re.escape(typed)
    pattern = pattern.replace(re.escape("\n"), r"\n[ \t>]*")
    pattern = pattern.replace(WILDCARD, r"[^\n]*?")
    return re.compile(pattern)


def _is_expanded(formula: Token) -> bool:
    """Whether a formula uses anything of ours, such as a macro or a value."""
    return formula.meta["tex"] != formula.content.strip() or "\\val" in formula.content


def _particle_after(tokens: Sequence[Token], index: int) -> str:
    """The Hangul that follows a token with no space between."""
    if index + 1 == len(tokens) or tokens[index + 1].type != "text":
        return ""
    found = HANGUL.match(tokens[index + 1].content)
    return found[0] if found else ""
