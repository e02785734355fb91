"""Puts references in place of typed numbers, in the text of a note."""

import keyword
import re
import textwrap
import unicodedata
from collections.abc import Collection, Iterable
from typing import NamedTuple

import yaml

from mathnotes.exhibits.numbers import show
from mathnotes.publish.korean.particles import agree
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.front_matter import FRONT_MATTER
from mathnotes.publish.typed.computed import Computed
from mathnotes.publish.typed.finding import Typed
from mathnotes.report.model import RESERVED

MAX_NAME = 30  # characters
KEY = re.compile(r'"(?P<words>(?:[^"\\]|\\.)+)"|(?P<number>-?[\d.]*\d)')


class Fix(NamedTuple):
    typed: Typed
    match: Computed


def reference(typed: Typed, expression: str) -> str:
    if typed.in_formula:
        return f"\\val{{{expression}:{typed.spec}}}"
    return f"{{{{ {expression}:{typed.spec} }}}}"


def reads_the_same(fix: Fix) -> bool:
    """Whether the reference would print just what was typed, and leave the particle after it alone."""
    typed = fix.typed
    if typed.start is None:
        return False
    shown = show(fix.match.value, typed.spec)
    if typed.in_formula:
        shown = re.sub(r"e(.*)", r"\\times10^\1", shown)
    following = typed.after.lstrip("*_$’”'\"").removeprefix(" ")
    keeps_particle = typed.in_formula or agree(shown, following) == following
    return _bare(shown) == _bare(typed.text) and keeps_particle


def fixed(document: Document, text: str, fixes: Iterable[Fix], variables: Collection[str]) -> str:
    """`text` is the note's whole file. A printed number gets a short name, so that its sentence stays readable."""
    names = {expression: name for name, expression in document.short_names.items()}
    taken = {*variables, *document.short_names, *RESERVED, "after", "output", "printed"}
    added = {}
    parts = []
    done = 0
    for fix in sorted(fixes, key=lambda each: each.typed.start or 0):
        assert fix.typed.start is not None
        expression = fix.match.expression()
        if fix.match.text and expression not in names:
            names[expression] = _new_name(expression, taken)
            added[names[expression]] = expression
            taken.add(names[expression])
        parts.append(document.text[done : fix.typed.start])
        parts.append(reference(fix.typed, names.get(expression, expression)))
        done = fix.typed.start + len(fix.typed.text)
    body = "".join(parts) + document.text[done:]

    front = FRONT_MATTER.match(text)
    assert front  # It names the script.
    fields = _with_values(front["yaml"], added)
    body = body[front[0].count("\n") :]  # In a Document, blank lines stand for the front matter.
    return text[: front.start("yaml")] + fields + text[front.end("yaml") : front.end()] + body


def _bare(number: str) -> str:
    return re.sub(r"[\s{}\\]", "", number).replace("−", "-")


def _new_name(expression: str, taken: Collection[str]) -> str:
    """The keys or words of the expression as one word, such as `경사_하강_마지막_손실`. A number goes last."""
    keys = [each["words"] or each["number"] for each in KEY.finditer(expression)]
    if expression.startswith("printed"):
        del keys[0]  # It names the table.
    if expression.endswith(".se"):
        keys.append("오차")
    keys.sort(key=lambda key: key.lstrip("-")[:1].isdecimal())
    text = unicodedata.normalize("NFKC", " ".join(keys).replace("\\n", ""))
    stem = "_".join(re.findall(r"\w+", text))[:MAX_NAME].rstrip("_")
    if not stem.isidentifier() or keyword.iskeyword(stem):
        stem = re.sub(r"[^0-9A-Za-z가-힣_]", "", f"값_{stem}").rstrip("_")
    name = stem
    count = 1
    while name in taken:
        count += 1
        name = f"{stem}_{count}"
    return name


def _with_values(fields: str, added: dict[str, str]) -> str:
    """The front matter with more short names. All that is there stays as it was typed, where YAML allows."""
    if not added:
        return fields
    top = yaml.compose(fields, yaml.SafeLoader)
    assert top  # It names the script.
    found = [(key, node) for key, node in top.value if key.value == "values"]
    if not found:
        return f"{fields}values:\n{_entries(added, indent=2)}"

    key, node = found[-1]
    if isinstance(node, yaml.MappingNode) and not node.flow_style:
        first = node.value[0][0].start_mark
        start = first.index - first.column
        return fields[:start] + _entries(added, indent=first.column) + fields[start:]

    # It is empty or stands in braces, and becomes a block.
    everything = {**(yaml.safe_load(fields)["values"] or {}), **added}
    rest = fields[node.end_mark.index :].removeprefix("\n")
    return f"{fields[: key.end_mark.index]}:\n{_entries(everything, indent=2)}{rest}"


def _entries(values: dict[str, str], indent: int) -> str:
    dumped = yaml.safe_dump(values, allow_unicode=True, sort_keys=False, width=1_000_000)
    return textwrap.indent(dumped, " " * indent)
