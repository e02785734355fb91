"""Obsidian's `[[note#heading|text]]` and `![[image|width]]`, bare addresses, and links that would print raw."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from mathnotes.publish.syntax.lines import as_markdown, take

WIKI = re.compile(r"(!?)\[\[([^][|\n]+)(?:\|([^][\n]*))?\]\]")
IMAGE = re.compile(r".*\.(png|jpe?g|gif|svg|webp|avif|bmp)", re.IGNORECASE)
ADDRESS = re.compile(r"://[!#-&(-;=?-Z_a-z~]*[\w/#=]", re.ASCII)
UNDEFINED = re.compile(r"(?<![\w\]])\[[^][<>\n]+\]\[[^][<>\n]*\]")
SPACED = re.compile(r"\[[^][\n]*\]\(([^(){}<>\n\"]* [^(){}<>\n\"]*\.\w{2,5}(?:#[^()\n]*)?)\)")


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("link", "wikilink", wikilink)
    md.inline.ruler.push("bare_address", bare_address)
    md.inline.ruler.push("broken_link", broken_link)


def wikilink(state: StateInline, silent: bool) -> bool:
    if (
        silent
        or state.src[state.pos] not in "!["
        or not (found := WIKI.match(state.src, state.pos, state.posMax))
    ):
        return False
    target, text = found[2].strip(), (found[3] or "").strip()
    if (
        state.src.startswith(("(", "["), found.end())
        or state.linkLevel
        or target.upper() in state.env.get("references", ())
    ):
        return False  # CommonMark's own link, whose text has brackets
    if found[1] and IMAGE.fullmatch(target):
        token = state.push("image", "img", 0)
        token.attrs, token.children = (
            {"src": target},
            [Token("text", "", 0, content=f"|{text}" if text[:1].isdigit() else text)],
        )
    elif text:
        token = _link_with_markdown(state, target, found.start(3) + found[3].index(text), len(text))
    else:
        token = _link(state, target, target.strip("#").replace("#", " > "))
    token.info, token.markup, token.meta, state.pos = "wiki", found[0], {"named": bool(text)}, found.end()
    return True


def bare_address(state: StateInline, silent: bool) -> bool:
    if silent or state.linkLevel or not (found := ADDRESS.match(state.src, state.pos, state.posMax)):
        return False
    if not (scheme := re.search(r"(?<![<\w])(?<!< )https?$", state.pending[-8:], re.ASCII)):
        return False
    address = scheme[0] + found[0]
    if address.count("(") > address.count(")") and state.src.startswith(")", found.end()):
        address += ")"
    state.pending = state.pending[: -len(scheme[0])]
    _link(state, address, address)
    state.pos += len(address) - len(scheme[0])
    return True


def broken_link(state: StateInline, silent: bool) -> bool:
    if silent or state.src[state.pos] != "[":
        return False
    if found := SPACED.match(state.src, state.pos, state.posMax):
        return take(
            state, silent, "mistake", found.end(), f"an address with spaces needs brackets: (<{found[1]}>)"
        )
    if (found := UNDEFINED.match(state.src, state.pos, state.posMax)) and not re.fullmatch(
        r"[][\d,.\s-]+", found[0]
    ):
        return take(state, silent, "mistake", found.end(), f"dead link {found[0]}; define its reference")
    return False


def _link_with_markdown(state: StateInline, address: str, start: int, length: int) -> Token:
    token = state.push("link_open", "a", 1)
    token.attrs = {"href": address}
    state.linkLevel += 1
    as_markdown(state, start, start + length)
    state.linkLevel -= 1
    state.push("link_close", "a", -1)
    return token


def _link(state: StateInline, address: str, text: str) -> Token:
    token = state.push("link_open", "a", 1)
    token.attrs = {"href": address}
    state.push("text", "", 0).content = text
    state.push("link_close", "a", -1)
    return token
