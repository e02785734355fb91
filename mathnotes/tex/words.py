"""MathML as plain text, for titles and search."""

import functools
import html
import re
import unicodedata
from xml.etree import ElementTree

from mathnotes.numerals import SUPERSCRIPTS


@functools.lru_cache(maxsize=2**15)
def words(mathml: str) -> str:
    xml = re.sub(r"&(?!lt;|gt;|amp;|quot;)\w+;", lambda entity: html.unescape(entity[0]), mathml)
    return " ".join(_read(ElementTree.fromstring(xml)).split())


def _read(element: ElementTree.Element) -> str:
    parts = [_read(child) for child in element if child.tag != "mspace" or element.tag != "msqrt"]
    grouped = [part if part.isalnum() or len(part) < 2 else f"({part})" for part in parts]
    match element.tag:
        case "mfrac":
            return "/".join(grouped)
        case "msqrt":
            return f"√{grouped[0]}" if len(parts) == 1 else f"√({''.join(parts)})"
        case "msup" if re.fullmatch("−?[0-9]+", parts[1]):
            return parts[0] + parts[1].replace("−", "-").translate(SUPERSCRIPTS)
        case "msup" if parts[1].isalnum():
            return f"{parts[0]}^{parts[1]}"
        case "mover" | "munder":
            return parts[0] + ("\u0302" if parts[1] == "ˆ" else "")
        case "mtr" | "mtd":
            return f" {''.join(parts)} "
    text = unicodedata.normalize("NFKC", element.text or "").replace("\u2061", " ")
    return (f" {text} " if element.tag == "mo" and text in "=<>≤≥≈+" else text) + "".join(parts)
