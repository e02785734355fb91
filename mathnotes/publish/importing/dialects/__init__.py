"""Converts the Markdown of other tools to ours. Each module knows one tool, and leaves all else as it is."""

import re

from mathnotes.publish.importing.dialects import d2l, jekyll, myst, obsidian
from mathnotes.publish.importing.dialects.conversion import Conversion

# The Korean keyboard of macOS leaves these, and no browser shows them. Before a letter one may be TeX's \b.
STRAY_BACKSPACE = re.compile("\x08(?![A-Za-z])")


def convert(markdown: str, conversion: Conversion) -> str:
    """`markdown` is a note without its front matter, or one cell of a notebook."""
    text = STRAY_BACKSPACE.sub("", markdown)
    text = jekyll.before_markdown(text, conversion)
    text = conversion.mask.cover(text)
    for dialect in (jekyll, d2l, myst, obsidian):
        text = dialect.convert(text, conversion)
    return conversion.mask.uncover(text)
