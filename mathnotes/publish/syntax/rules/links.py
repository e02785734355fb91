"""Obsidian's `[[note#heading|text]]` and `![[image|width]]`, bare addresses, and links that would print raw."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from mathnotes.publish.syntax.lines import parse_span, refuse

WIKILINK = re.compile(
    r"""
    (?P<embed> !? )
    \[\[
    (?P<target> [^][|\n]+ )
    (?: \| (?P<text> [^][\n]* ) )?
    \]\]
    """,
    re.VERBOSE,
)
IMAGE_FILE = re.compile(r".*\.(png|jpe?g|gif|svg|webp|avif|bmp)", re.IGNORECASE)

SCHEME = re.compile(r"(?<![<\w])(?<!< )https?$", re.ASCII)  # not one in angle brackets, or in a word
SCHEME_CONTEXT = 8  # characters before the colon, which are enough for SCHEME to look at
AFTER_SCHEME = re.compile(
    r"""
    ://
    [!#-&(-;=?-Z_a-z~]*
    [\w/#=]  # Punctuation at the end belongs to the sentence.
    """,
    re.ASCII | re.VERBOSE,
)

REFERENCE_LINK = re.compile(r"(?<![\w\]]) \[ [^][<>\n]+ \] \[ [^][<>\n]* \]", re.VERBOSE)  # [text][name]
ONLY_NUMBERS = re.compile(r"[][\d,.\s-]+")  # such as [1][2], which is no link
LINK_WITH_SPACE = re.compile(
    r"""
    (?P<image> !? )
    \[ (?P<text> [^][\n]* ) \]
    \( [ ]*
    (?= [^\n)]* [ ] )
    (?P<address>
        (?: [^(){}<>\n"] | \( [^()\n]* \) )+?  # a path, which may have parentheses of its own
        \. [A-Za-z] \w{1,4}                    # the file's extension
        (?: \# [^()\n"]*? )?                   # an anchor
    )
    (?: [ ]+ " (?P<title> [^"\n]* ) " )?
    [ ]* \)
    """,
    re.VERBOSE,
)
ROW_OF_NUMBERS = re.compile(r"[\d.\s-]+(?:,[\d.\s-]+)+")  # as in the matrix [[1, 2]]

EMBED = "Obsidian shows this in place, and a page here cannot; remove the ! to link to it"


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("link", "wikilink", wikilink)
    md.inline.ruler.push("bare_address", bare_address)
    md.inline.ruler.after("image", "link_with_space", link_with_space)
    md.inline.ruler.push("broken_link", broken_link)


def wikilink(state: StateInline, silent: bool) -> bool:
    if silent or state.src[state.pos] not in "![":
        return False
    found = WIKILINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    target = found["target"].strip()
    text = (found["text"] or "").strip()

    has_destination = state.src.startswith(("(", "["), found.end())
    is_reference = target.upper() in state.env.get("references", ())
    if has_destination or is_reference or state.linkLevel:
        return False  # This is CommonMark's own link, whose text has brackets.

    if ROW_OF_NUMBERS.fullmatch(target):
        return False
    if found["embed"] and not IMAGE_FILE.fullmatch(target):
        return refuse(state, silent, found.end(), EMBED)

    if found["embed"]:
        token = _push_image(state, target, text)
    elif text:
        text_start = found.start("text") + found["text"].index(text)
        token = _push_link_with_markdown(state, target, text_start, text_start + len(text))
    else:
        token = _push_link(state, target, target.strip("#").replace("#", " > "))
    token.info = "wiki"
    token.markup = found[0]
    token.meta = {"named": bool(text)}
    state.pos = found.end()
    return True


def bare_address(state: StateInline, silent: bool) -> bool:
    """Inline rules are tried only at punctuation, so this starts at the colon, with the scheme already read."""
    if silent or state.linkLevel:
        return False
    found = AFTER_SCHEME.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    scheme = SCHEME.search(state.pending[-SCHEME_CONTEXT:])
    if not scheme:
        return False

    rest = found[0]
    has_open_parenthesis = rest.count("(") > rest.count(")")
    if has_open_parenthesis and state.src.startswith(")", found.end()):
        rest += ")"
    address = scheme[0] + rest
    state.pending = state.pending[: -len(scheme[0])]
    _push_link(state, address, address)
    state.pos += len(rest)
    return True


def link_with_space(state: StateInline, silent: bool) -> bool:
    """CommonMark wants such an address in angle brackets, but kramdown and most editors do not."""
    if silent or state.src[state.pos] not in "![":
        return False
    found = LINK_WITH_SPACE.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    address = state.md.normalizeLink(found["address"])
    if not state.md.validateLink(address):
        return False

    if found["image"]:
        alt: list[Token] = []
        state.md.inline.parse(found["text"], state.md, state.env, alt)
        token = _push_image(state, address, "")
        token.children = alt
    else:
        token = _push_link_with_markdown(state, address, found.start("text"), found.end("text"))
    if found["title"]:
        token.attrSet("title", found["title"])
    token.markup = found[0]
    state.pos = found.end()
    return True


def broken_link(state: StateInline, silent: bool) -> bool:
    """Refuse what was meant as a link, but was taken by none of the rules before this one."""
    if silent or state.src[state.pos] != "[":
        return False
    found = REFERENCE_LINK.match(state.src, state.pos, state.posMax)
    if found and not ONLY_NUMBERS.fullmatch(found[0]):
        return refuse(state, silent, found.end(), f"dead link {found[0]}; define its reference")
    return False


def _push_image(state: StateInline, address: str, text: str) -> Token:
    if text[:1].isdigit():
        text = f"|{text}"  # A width is written as it is in ![|300](address).
    token = state.push("image", "img", 0)
    token.attrs = {"src": address}
    token.children = [Token("text", "", 0, content=text)]
    return token


def _push_link_with_markdown(state: StateInline, address: str, text_start: int, text_end: int) -> Token:
    opener = state.push("link_open", "a", 1)
    opener.attrs = {"href": address}
    state.linkLevel += 1
    parse_span(state, text_start, text_end)
    state.linkLevel -= 1
    state.push("link_close", "a", -1)
    return opener


def _push_link(state: StateInline, address: str, text: str) -> Token:
    opener = state.push("link_open", "a", 1)
    opener.attrs = {"href": address}
    text_token = state.push("text", "", 0)
    text_token.content = text
    state.push("link_close", "a", -1)
    return opener
