"""MyST, as in Jupyter Book, and Quarto: roles, labels and shortcodes. `fences` has their directives."""

import re

from mathnotes.publish.importing.dialects import fences, hidden
from mathnotes.publish.importing.dialects.conversion import HEADING, Conversion
from mathnotes.publish.importing.dialects.masking import CODE, FORMULA

TARGET = re.compile(
    rf"^ \( (?P<name> [^\s()]+ ) \)= [ ]* $ (?: \s* ^ (?P<heading> {HEADING} ) $ )?",
    re.MULTILINE | re.VERBOSE,
)
NUMBERED_FORMULA = re.compile(rf"(?P<formula>{FORMULA}) *\((?P<name>[A-Za-z][\w:.-]+)\) *$", re.MULTILINE)
ROLE = re.compile(rf"\{{(?P<role>[a-z][a-z:-]+)\}}(?P<content>{CODE}(?:\n{CODE})*)")
TEXT_AND_TARGET = re.compile(r"(?P<text>.*?)\s*<(?P<target>[^<>]+)>")
NUMBER_IN_TEXT = re.compile(r"\s*(?:%s|\{number\})")
HTML_ROLES = {"sub": "sub", "subscript": "sub", "sup": "sup", "superscript": "sup", "kbd": "kbd"}

SHORTCODE = re.compile(r"\{\{<.*?>\}\}")
SPAN = re.compile(r"\[(?:[^][]|\[[^][]*\])*\](?P<attributes>\{[^{}\n]*\})")
QUARTO_NAME = r"(?P<name>(?P<prefix>fig|tbl|eq|sec|thm|lem|cor|prp|def|exm|exr)-[A-Za-z0-9_-]*[A-Za-z0-9])"
QUARTO_FIGURE = re.compile(
    r"^(?P<image>!\[(?P<caption>.+)\]\(.*\))\{#(?P<name>fig-[\w-]+) *(?P<others>[^{}]*)\} *$", re.MULTILINE
)
QUARTO_LABEL = re.compile(rf"^(?:#+ +(?P<title>.*?) *|.*)\{{#{QUARTO_NAME}[ }}]", re.MULTILINE)
QUARTO_REFERENCE = re.compile(rf"(?<![A-Za-z0-9])@{QUARTO_NAME}")


def convert(text: str, conversion: Conversion) -> str:
    def target(found: re.Match[str]) -> str:
        if not found["heading"]:
            return f"{conversion.anchor(found['name'])}\n"
        return f"{found['heading'].rstrip(' #')} {conversion.define(found['name'], 'other', found['title'])}"

    def formula(found: re.Match[str]) -> str:
        last_line = conversion.mask.uncover(found["formula"])
        if not last_line.endswith("$$") or conversion.variables is not None:
            return found[0]
        return f"{found['formula']} {conversion.define(found['name'], '식')}"

    text = _quarto(text, conversion)
    text = TARGET.sub(target, text)
    text = NUMBERED_FORMULA.sub(formula, text)
    text = ROLE.sub(lambda found: _role(found, conversion), text)
    return fences.convert(text, conversion)


def _role(found: re.Match[str], conversion: Conversion) -> str:
    role = found["role"]
    content = conversion.mask.code(found["content"])
    titled = TEXT_AND_TARGET.fullmatch(content)
    target = titled["target"] if titled else content
    text = NUMBER_IN_TEXT.sub("", titled["text"]) if titled else ""

    if role in ("ref", "numref", "eq", "prf:ref"):
        return conversion.refer(target, text)
    if role in ("doc", "download"):
        return f"[{text or conversion.plain(target)}](<{target}>)"
    if role.startswith("cite"):
        return conversion.cite(content)
    if role == "math":
        return conversion.mask.hide(f"${content}$")
    if role in HTML_ROLES:
        return f"<{HTML_ROLES[role]}>{conversion.plain(content)}</{HTML_ROLES[role]}>"
    if role in ("code", "file", "class", "func", "meth", "mod") or role.startswith("py:"):
        return found["content"]
    conversion.leave(f"the role {{{role}}} has no equivalent here, so its words are plain text")
    return conversion.plain(text or content)


def _quarto(text: str, conversion: Conversion) -> str:
    def figure(found: re.Match[str]) -> str:
        others = f"{{{found['others']}}}" if found["others"] else ""
        return f"{found['image']}{others}\n: {found['caption']} {{#{found['name']}}}"

    def reference(found: re.Match[str]) -> str:
        if not conversion.find(found["name"]):
            return found[0]  # It may be a citation, or someone's name.
        return conversion.refer(found["name"])

    def span(found: re.Match[str]) -> str:
        if hidden.has_hiding_class(found["attributes"]):
            return conversion.keep_hidden(found[0])
        return found[0]

    text = SPAN.sub(span, text)
    text = SHORTCODE.sub(lambda found: conversion.comment(found[0]), text)
    text = QUARTO_FIGURE.sub(figure, text)
    for label in QUARTO_LABEL.finditer(text):
        match label["prefix"]:
            case "eq":
                conversion.define(label["name"], "식")
            case "fig":
                conversion.define(label["name"], "그림")
            case "tbl":
                conversion.define(label["name"], "표")
            case _:
                conversion.define(label["name"], "other", label["title"] or "")
    return QUARTO_REFERENCE.sub(reference, text)
