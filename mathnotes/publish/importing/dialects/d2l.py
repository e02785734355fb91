"""d2l-book, in which Dive into Deep Learning is written: labels, references, tabs and the marks for slides."""

import re
import textwrap

from mathnotes.publish.importing.dialects.conversion import HEADING, Conversion
from mathnotes.publish.importing.dialects.masking import CODE, FORMULA

SIGN = re.compile(rf"^:(?:label|eqlabel|begin_tab):{CODE}", re.MULTILINE)
LABEL = rf"\s* :label: (?P<name> {CODE} ) [ ]*"
LABELLED_HEADING = re.compile(rf"^ (?P<heading> {HEADING} ) \n {LABEL}", re.MULTILINE | re.VERBOSE)
LABELLED_FORMULA = re.compile(rf"(?P<formula> {FORMULA} ) \s* :eqlabel: (?P<name> {CODE} )", re.VERBOSE)
FIGURE = re.compile(
    rf"""
    ^ !\[ (?P<caption> [^\n]* ) \] (?P<address> \( [^\n]* \) ) [ ]*
    (?P<options> (?: \s* : (?: width | height | label ) : {CODE} [ ]* )+ )
    """,
    re.MULTILINE | re.VERBOSE,
)
TAB = re.compile(rf"^:begin_tab:(?P<name>{CODE})[ ]*\n(?P<body>.*?)\s*:end_tab:", re.DOTALL | re.MULTILINE)
ROLE = re.compile(rf"(?<![A-Za-z0-9]):(?P<role>[a-z_]{{2,}}):(?P<name>{CODE})")
ALSO_ON_SLIDE = re.compile(r"[\[(]\*\*(?P<text>.*?)\*\*[\])](?!\([^\s()]*[/#.][^\s()]*\))", re.DOTALL)
ONLY_ON_SLIDE = re.compile(r"[\[(]~~(?P<text>.*?)~~[\])]", re.DOTALL)


def convert(text: str, conversion: Conversion) -> str:
    def heading(found: re.Match[str]) -> str:
        name = conversion.mask.code(found["name"])
        return f"{found['heading'].rstrip(' #')} {conversion.define(name, 'other', found['title'])}"

    def formula(found: re.Match[str]) -> str:
        name = conversion.mask.code(found["name"])
        if not conversion.mask.uncover(found["formula"]).endswith("$$"):
            return found[0]
        return f"{found['formula']} {conversion.define(name, '식')}"

    def tab(found: re.Match[str]) -> str:
        body = textwrap.indent(found["body"], "    ")
        return f'\n=== "{conversion.mask.code(found["name"])}"\n\n{body}\n'

    if SIGN.search(text):  # In any other text these are brackets round bold or struck words.
        text = ALSO_ON_SLIDE.sub(r"\g<text>", text)
        text = ONLY_ON_SLIDE.sub(lambda found: conversion.silent_comment(found["text"]), text)
    text = LABELLED_HEADING.sub(heading, text)
    text = LABELLED_FORMULA.sub(formula, text)
    text = FIGURE.sub(lambda found: _figure(found, conversion), text)
    text = TAB.sub(tab, text)
    return ROLE.sub(lambda found: _role(found, conversion), text)


def _figure(found: re.Match[str], conversion: Conversion) -> str:
    options = {each["role"]: conversion.mask.code(each["name"]) for each in ROLE.finditer(found["options"])}
    image = f"![{found['caption']}]{found['address']}"
    if "width" in options:
        image += f'{{width="{options["width"].removesuffix("px")}"}}'
    label = ""
    if "label" in options:
        label = conversion.define(options["label"], "그림")
    return f"\n{image}\n: {found['caption']} {label}\n"


def _role(found: re.Match[str], conversion: Conversion) -> str:
    name = conversion.mask.code(found["name"])
    match found["role"]:
        case "ref" | "numref" | "eqref":
            return conversion.refer(name)
        case "cite" | "citet" | "citep":
            return conversion.cite(name)
        case "label" | "eqlabel":
            is_under_table = found.string[: found.start()].rstrip().endswith("|")
            if is_under_table:
                return f"\n: {conversion.mask.hide('<!---->')} {conversion.define(name, '표')}\n"
            return conversion.anchor(name)
        case "class" | "func" | "mod" | "meth":
            return found["name"]
        case _:
            return conversion.comment(found[0])
