"""MathML as plain text, for titles and search."""

import re
import unicodedata
from xml.etree import ElementTree

from mathnotes.numerals import SUPERSCRIPTS

SPACED_SIGNS = tuple("=<>≤≥≈+")
SCRIPTED = ("msub", "msup", "msubsup")
WITH_LIMITS = tuple("∑∏⋃⋂")
APPLICATION = "\u2061"  # the unseen operator after the name of a function


def words(mathml: str) -> str:
    return " ".join(_read(ElementTree.fromstring(mathml)).split())


def _read(element: ElementTree.Element) -> str:
    tag = element.tag.rpartition("}")[2]
    parts = [_read(child) for child in element]
    if tag in SCRIPTED and parts[0].endswith(" "):  # as in log₂ n
        return _joined(tag, [parts[0].rstrip(), *parts[1:]]) + " "
    if parts:
        return _joined(tag, parts)
    text = unicodedata.normalize("NFKC", element.text or "")
    if text.isspace() and element.text != "\xa0":  # a thin space
        return ""
    if tag == "mo" and text in SPACED_SIGNS:
        return f" {text} "
    return text.replace(APPLICATION, " ")


def _joined(tag: str, parts: list[str]) -> str:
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
            return parts[0] + "\u0302"
        case "mover" | "munder":
            return parts[0]
        case "mtr" | "mtd":
            return f" {''.join(parts)} "
    return "".join(parts)


def _grouped(text: str) -> str:
    return text if text.isalnum() or len(text) < 2 else f"({text})"
