"""Raw HTML. Its tags pass through; the text between them is Markdown, so its formulas and values work.

What `<pre>`, `<code>`, `<script>` and the like hold stays as typed, and comments are dropped.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_inline import StateInline, html_inline

from mathnotes.publish.syntax.lines import push_inline, refuse, take, text_of, text_of_lines

VERBATIM = re.compile(r"<(?P<name>pre|code|script|style|textarea|svg|math)(?=[\s>])", re.IGNORECASE)
# The lines after which blocks of Markdown may follow without a blank line.
BEFORE_MARKDOWN = re.compile(
    r"""
      (?: <details [^<>]* > | </summary> | < [^<>]* [ ] markdown \b [^<>]* > ) \s* $
    | ^ </ \w+ > \s* $  # a closing tag on a line of its own
    | --> \s* $
    """,
    re.VERBOSE,
)
INLINE_ELEMENTS = """
    a abbr audio b big br button canvas cite code del dfn em font i img input ins kbd label mark picture pre q
    rp rt ruby s samp small span strike strong sub sup time tt u var video wbr
"""
ELEMENTS = {*block_names, *INLINE_ELEMENTS.split()}
TAG = re.compile(
    r"""
    </? (?P<name> [A-Za-z][\w-]* )
    (?:
        (?: \s+ (?: markdown | open | hidden | controls ) )* \s* /?>  # Either the tag ends,
      | (?P<attribute> (?: \s+ [\w:-]+ )+? \s* = )                    # or an attribute is given a value.
    )
    """,
    re.VERBOSE,
)


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.at("html_block", block, {"alt": ["paragraph", "reference", "blockquote"]})
    md.inline.ruler.at("html_inline", inline)


def block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    text = text_of(state, start)
    starts_with_html = text.startswith("<!--") or VERBATIM.match(text) or _is_tag(text, 0)
    if not starts_with_html or not html_block(state, start, end, silent):
        return False
    if silent:
        return True

    # markdown-it's token would be published as typed, so one whose text is parsed takes its place.
    html = state.tokens.pop().content
    block_end = _block_end(state, html, start, end)
    token = push_inline(state, text_of_lines(state, start, block_end), start, block_end)
    token.info = "html"
    state.line = block_end
    return True


def _block_end(state: StateBlock, html: str, start: int, end: int) -> int:
    """The line after the block. By CommonMark's rules the block is `html`, and ends before `state.line`."""
    verbatim = VERBATIM.search(html)
    if verbatim:
        closer = f"</{verbatim['name']}>"
        if closer not in html:  # The element holds a blank line, so the block goes on to its closing tag.
            for line in range(state.line, end):
                if closer in text_of(state, line):
                    return line + 1
    elif "<!--" not in html:
        for line in range(start, state.line):
            if BEFORE_MARKDOWN.search(text_of(state, line)):
                return line + 1
    return state.line


def inline(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "<":
        return False
    if state.src.startswith("<!--", state.pos):
        return _comment(state, silent)
    verbatim = VERBATIM.match(state.src, state.pos)
    if verbatim:
        return _verbatim_element(state, silent, verbatim["name"])
    return _is_tag(state.src, state.pos) and html_inline(state, silent)


def _comment(state: StateInline, silent: bool) -> bool:
    closer_start = state.src.find("-->", state.pos + len("<!"), state.posMax)  # <!--> is a whole comment.
    if closer_start < 0:
        return refuse(state, silent, state.posMax, "this <!-- comment is never closed; add -->")
    return take(state, silent, "comment", closer_start + len("-->"))


def _verbatim_element(state: StateInline, silent: bool, name: str) -> bool:
    closer = f"</{name}>"
    closer_start = state.src.find(closer, state.pos, state.posMax)
    if closer_start < 0:
        return refuse(state, silent, state.posMax, f"<{name}> is never closed; add {closer}")
    end = closer_start + len(closer)
    return take(state, silent, "html_inline", end, state.src[state.pos : end], verbatim=True)


def _is_tag(src: str, at: int) -> bool:
    """Any other `<` is a less-than sign, as in a<b and c>d, which a browser would hide with what follows it."""
    found = TAG.match(src, at)
    if not found:
        return False
    return found["attribute"] is not None or found["name"].lower() in ELEMENTS
