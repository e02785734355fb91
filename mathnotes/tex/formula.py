"""A formula as KaTeX sets it: HTML for the eye, and MathML for screen readers."""

import functools
import re
from typing import NamedTuple

from mathnotes.tex import dialect, katex
from mathnotes.tex.macros import BUILT_IN, DEFINING
from mathnotes.tex.tokens import source, tokenize, tree
from mathnotes.tex.words import words

MATHML = re.compile(r"<math\b.*?</math>", re.DOTALL)
ANNOTATION = re.compile(r"<annotation\b.*?</annotation>", re.DOTALL)


class Formula(NamedTuple):
    html: str
    plain: str  # for titles and search


@functools.lru_cache(maxsize=2**15)
def typeset(tex: str, display: bool) -> Formula:
    """`tex` has had its macros expanded and its lines numbered."""
    translated = source(dialect.translate(tree(tokenize(tex))))
    html = katex.render(translated, display)
    html = ANNOTATION.sub("", html)  # It holds our translation, which is of no use to a reader.
    # Screen readers are told to skip the drawn half, so the keyboard must not stop there.
    html = html.replace("<a href=", '<a tabindex="-1" href=')
    return Formula(html, words(MATHML.findall(html)[0]))


def is_known(command: str) -> bool:
    """Whether a word such as \\sum means something in a formula."""
    if command in BUILT_IN or command in DEFINING or command in dialect.COMMANDS:
        return True
    return katex.is_defined(command)
