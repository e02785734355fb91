"""The value of a BibTeX field: its parts, and its TeX as plain text, which pylatexenc works out."""

import functools
import re
import unicodedata
from collections.abc import Mapping

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

ADDRESS = re.compile(r"\\(?:url|href)\s*\{(?P<url>[^{}]*)\}")
CHARACTER_OR_ESCAPE = re.compile(r"\\.|.", re.DOTALL)
BARE_DOLLAR = re.compile(r"(?<!\\)\$")
BARE_PERCENT_OR_AMPERSAND = re.compile(r"(?<!\\)[%&]")

# pylatexenc is taught the commands that stand for a text, and those whose argument is to be kept.
TEXTS = {
    "textbackslash": "\\",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textunderscore": "_",
    "textbraceleft": "{",
    "textbraceright": "}",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
}
WRAPPERS = ("texttt", "textsf", "textup", "mbox", "textsuperscript", "textsubscript")


def evaluate(typed: str, strings: Mapping[str, str]) -> str:
    """Join the parts of a value. Each is a text in braces or quotes, or the name of one of the @string entries."""
    texts = []
    for part in split_outside_texts(typed, "#"):
        part = part.strip()
        if part.startswith(("{", '"')):
            texts.append(part[1:-1])
        else:
            texts.append(strings.get(part.lower(), part))
    return "".join(texts)


def split_outside_texts(value: str, separator: str) -> list[str]:
    """Split at each separator that stands in neither braces nor quotes."""
    parts = []
    start = 0
    depth = 0
    is_quoted = False
    for found in CHARACTER_OR_ESCAPE.finditer(value):
        character = found[0]
        if character == "{":
            depth += 1
        elif character == "}":
            depth -= 1
        elif character == '"' and depth == 0:
            is_quoted = not is_quoted
        elif character == separator and depth == 0 and not is_quoted:
            parts.append(value[start : found.start()])
            start = found.end()
    parts.append(value[start:])
    return parts


def plain(tex: str) -> str:
    """The text that the TeX stands for. Formulas stay between their dollars, and addresses are dropped."""
    tex = ADDRESS.sub("", tex)

    # A bare %, a bare & and dollars that do not pair up are meant as typed, so they are escaped.
    if len(BARE_DOLLAR.findall(tex)) % 2 == 1:
        tex = BARE_DOLLAR.sub(_escaped, tex)
    tex = BARE_PERCENT_OR_AMPERSAND.sub(_escaped, tex)

    text = _decoder().latex_to_text(tex)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _escaped(found: re.Match[str]) -> str:
    return "\\" + found[0]


@functools.cache
def _decoder() -> LatexNodes2Text:
    macros = [MacroTextSpec(name, text) for name, text in TEXTS.items()]
    macros += [MacroTextSpec(name, discard=False) for name in WRAPPERS]
    context = get_default_latex_context_db()
    context.add_context_category("bibtex", macros=macros, prepend=True)
    return LatexNodes2Text(latex_context=context, math_mode="verbatim")
