"""MathML as plain text, for titles and search."""

import re
import unicodedata
from xml.etree import ElementTree

from mathnotes.numerals import SUPERSCRIPTS

SPACED_SIGNS = tuple("=<>≤≥≈+")
SCRIPTED = ("msub", "msup", "msubsup")
WITH_LIMITS = tuple("∑∏⋃⋂")
APPLICATION = "\u2061"  # the unseen operator after the name of a function
NO_BREAK_SPACE = "\xa0"
COMBINING_HAT = "\u0302"


def words(mathml: str) -> str:
    text = _read(ElementTree.fromstring(mathml))
    return " ".join(text.split())


def _read(element: ElementTree.Element) -> str:
    _, _, tag = element.tag.rpartition("}")  # The namespace comes first, in braces.
    parts = [_read(child) for child in element]
    if tag in SCRIPTED and parts[0].endswith(" "):
        # The space after a function's name moves behind its script, as in log₂ n.
        parts[0] = parts[0].rstrip()
        return _joined(tag, parts) + " "
    if parts:
        return _joined(tag, parts)
    text = unicodedata.normalize("NFKC", element.text or "")
    if text.isspace() and element.text != NO_BREAK_SPACE:  # This is a thin space, which parts no words.
        return ""
    if tag == "mo" and text in SPACED_SIGNS:
        return f" {text} "
    return text.replace(APPLICATION, " ")


def _joined(tag: str, parts: list[str]) -> str:
    """The text of an element, from the texts of its children."""
    match tag:
        case "msub" if parts[0] in WITH_LIMITS:
            return parts[0]
        case "mfrac":
            return "/".join(map(_grouped, parts))
        case "msqrt":
            return "√" + _grouped("".join(parts))
        case "msup" if re.fullmatch("−?[0-9]+", parts[1]):
            return parts[0] + parts[1].replace("−", "-").translate(SUPERSCRIPTS)
        case "msup" if parts[1].isalnum():
            return f"{parts[0]}^{parts[1]}"
        case "mover" if parts[1] == "^":
            return parts[0] + COMBINING_HAT
        case "mover" | "munder":
            return parts[0]
        case "mtr" | "mtd":
            return f" {''.join(parts)} "
    return "".join(parts)


def _grouped(text: str) -> str:
    """Put parentheses round what is more than one term."""
    if text.isalnum() or len(text) < 2:
        return text
    return f"({text})"
