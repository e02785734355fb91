"""A formula as KaTeX sets it: HTML for the eye, and MathML for screen readers."""

import functools
import re
from html import escape
from typing import NamedTuple

from mathnotes.problem import Mistake
from mathnotes.publish.tex import dialect, katex
from mathnotes.publish.tex.environments import tags_of_rows
from mathnotes.publish.tex.macros import BUILT_IN, DEFINING
from mathnotes.publish.tex.tokens import source, tokenize, tree
from mathnotes.publish.tex.words import words

COUNTED_CELL = '<mtd class ="mml-eqn-num"></mtd>'
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
MATHML = re.compile(r"<math\b.*?</math>", re.DOTALL)
ANNOTATION = re.compile(r"<annotation\b.*?</annotation>", re.DOTALL)


class Formula(NamedTuple):
    html: str
    plain: str  # for titles and search


@functools.lru_cache(maxsize=2**15)
def typeset(tex: str, *, display: bool) -> Formula:
    """`tex` has had its macros expanded and its lines numbered."""
    translated = dialect.translate(tree(tokenize(tex)))
    html = katex.render(source(translated), display=display)
    if CONTROL.search(html):
        raise Mistake("a control character cannot be drawn")
    for tag in tags_of_rows(translated):  # In its MathML KaTeX would count the rows itself.
        html = html.replace(COUNTED_CELL, f"<mtd><mtext>{escape(tag)}</mtext></mtd>", 1)
    html = ANNOTATION.sub("", html)  # It holds our translation, which is of no use to a reader.
    # Screen readers are told to skip the drawn half, so the keyboard must not stop there.
    html = html.replace("<a href=", '<a tabindex="-1" href=')
    mathml = MATHML.findall(html)[0]
    return Formula(html, words(mathml))


def is_known(command: str) -> bool:
    """Whether a word such as \\sum means something in a formula."""
    if command in BUILT_IN or command in DEFINING or command in dialect.BEYOND_KATEX:
        return True
    return katex.is_defined(command)
