"""Raw HTML. Its tags pass through; the text between them is Markdown, so its formulas and values work.

What `<pre>`, `<code>`, `<script>` and the like hold stays as typed, and comments are dropped.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_inline import StateInline, html_inline

from mathnotes.publish.syntax.lines import push_inline, take, text_of

VERBATIM = re.compile(r"<(pre|code|script|style|textarea|svg|math)(?=[\s>])", re.IGNORECASE)
THEN_MARKDOWN = re.compile(
    r"(?:<details[^<>]*>|</summary>|<[^<>]* markdown\b[^<>]*>)\s*$|^</\w+>\s*$|-->\s*$"
)
ELEMENTS = {
    *block_names,
    *"a abbr audio b big br button canvas cite code del dfn em font i img input ins kbd label mark picture pre q".split(),  # noqa: SIM905
    *"rp rt ruby s samp small span strike strong sub sup time tt u var video wbr".split(),  # noqa: SIM905
}
# Any other `<` is a less-than sign, as in a<b and c>d, which a browser would hide with what follows it.
TAG = re.compile(
    r"</?([A-Za-z][\w-]*)(?:(?:\s+(?:markdown|open|hidden|controls))*\s*/?>|(?P<attribute>(?:\s+[\w:-]+)+?\s*=))"
)


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.at("html_block", block, {"alt": ["paragraph", "reference", "blockquote"]})
    md.inline.ruler.at("html_inline", inline)


def block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    text = text_of(state, start)
    if not (text.startswith("<!--") or VERBATIM.match(text) or _is_tag(text, 0)) or not html_block(
        state, start, end, silent
    ):
        return False
    if silent:
        return True
    whole, last = state.tokens.pop(), state.line
    if not (VERBATIM.search(whole.content) or "<!--" in whole.content):
        last = next(
            (line + 1 for line in range(start, last) if THEN_MARKDOWN.search(text_of(state, line))), last
        )
    elif (
        inner := VERBATIM.search(whole.content)
    ) and f"</{inner[1]}>" not in whole.content:  # it has a blank line
        last = next((line + 1 for line in range(last, end) if f"</{inner[1]}>" in text_of(state, line)), last)
    push_inline(state, state.getLines(start, last, state.blkIndent, False), start, last).info = "html"
    state.line = last
    return True


def inline(state: StateInline, silent: bool) -> bool:
    src, start = state.src, state.pos
    if src[start] != "<":
        return False
    if src.startswith("<!--", start):
        if (end := src.find("-->", start + 2, state.posMax)) < 0:
            return take(state, silent, "mistake", state.posMax, "this <!-- comment is never closed; add -->")
        return take(state, silent, "comment", end + 3)
    if found := VERBATIM.match(src, start):
        if (end := src.find(closer := f"</{found[1]}>", start, state.posMax)) < 0:
            return take(state, silent, "mistake", state.posMax, f"{found[0]}> is never closed; add {closer}")
        return take(
            state, silent, "html_inline", end + len(closer), src[start : end + len(closer)], verbatim=True
        )
    return _is_tag(src, start) and html_inline(state, silent)


def _is_tag(src: str, at: int) -> bool:
    return bool((found := TAG.match(src, at)) and (found["attribute"] or found[1].lower() in ELEMENTS))
