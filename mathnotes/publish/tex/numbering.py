"""Equation numbers through a page. Each numbered line is given a `\\tag`, so typesetting needs no counter."""

import itertools
import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from mathnotes.problem import Mistake
from mathnotes.publish.tex.tokens import Group, Node, braced, skip, source, take

NUMBERED = {"equation", "align", "alignat", "gather", "multline", "eqnarray", "flalign"}
ONE_NUMBER = {"equation", "multline"}  # These have one number for all their lines.
DISPLAYS = NUMBERED | {f"{name}*" for name in NUMBERED} | {"displaymath"}  # Each is a display by itself.
NO_NUMBER = ("\\notag", "\\nonumber")
BLANK = re.compile(
    r"""
      ^ \s* \[ [^]]* \]  # the gap after a line break, such as [2pt]
    | \\hline
    | \s
    """,
    re.VERBOSE,
)

Row = list[Node]


class EquationLabel(NamedTuple):
    name: str
    number: str


class Separated(NamedTuple):
    """`marks` are each `\\tag`, `\\label` and `\\notag` of a formula, with their arguments."""

    content: list[Node]
    marks: list[Node]


class Tagger:
    """Tags the lines of a formula with numbers from the page's `counter`, and collects their `labels`."""

    def __init__(self, counter: Iterator[int]) -> None:
        self.counter = counter
        self.labels: list[EquationLabel] = []

    def tag(self, nodes: list[Node]) -> list[Node]:
        """The formula with its tags."""
        displays = [node for node in nodes if isinstance(node, Group) and node.kind in DISPLAYS]
        if not displays:
            if not separate_marks(nodes).marks:
                return nodes
            return self._tag_lines(nodes, is_numbered=False)

        if len(displays) == 1:
            nodes = _move_marks_into(displays[0], nodes)
        for display in displays:
            self._tag_display(display)
        return nodes

    def _next_number(self) -> int:
        number = next(self.counter, None)
        if number is None:
            raise Mistake("only a formula in the text can be numbered")
        return number

    def _tag_display(self, display: Group) -> None:
        if display.kind.rstrip("*") in ONE_NUMBER:
            rows = [display.nodes]
        else:
            rows = split_rows(display.nodes)
        tagged = []
        for row in rows:
            if _is_blank(row):
                tagged.append(row)
            else:
                tagged.append(self._tag_lines(row, is_numbered=display.kind in NUMBERED))
        display.nodes = join_rows(tagged)

    def _tag_lines(self, nodes: list[Node], *, is_numbered: bool) -> list[Node]:
        """Lines share one tag, unless the author has typed several."""
        if nodes.count("\\tag") <= 1:
            return self._tag_once(nodes, is_numbered=is_numbered)
        rows = [self._tag_once(row, is_numbered=False) for row in split_rows(nodes)]
        return join_rows(rows)

    def _tag_once(self, nodes: list[Node], *, is_numbered: bool) -> list[Node]:
        """Put the labels and the tag at the end. A line with a label always has a tag."""
        content, marks = separate_marks(nodes)
        names = [source(name).strip() for name in _arguments_after(marks, "\\label")]
        typed_tags = _arguments_after(marks, "\\tag", "*")
        is_exempt = any(mark in NO_NUMBER for mark in marks)

        tag: list[Node]
        if typed_tags:
            tag = typed_tags[0]
        elif names or (is_numbered and not is_exempt):
            number = self._next_number()
            tag = list(str(number))
        else:
            return content

        for name in names:
            self.labels.append(EquationLabel(name, source(tag).replace("$", "")))
            content += ["\\label", braced(list(name))]
        content.append("\\tag")
        if "*" in marks:
            content.append("*")
        content.append(braced(tag))
        return content


def split_rows(nodes: list[Node], separator: str = "\\\\") -> list[Row]:
    rows: list[Row] = [[]]
    for node in nodes:
        if node == separator:
            rows.append([])
        else:
            rows[-1].append(node)
    return rows


def join_rows(rows: list[Row]) -> list[Node]:
    """Put together what `split_rows` took apart."""
    nodes = list(rows[0])
    for row in rows[1:]:
        nodes += ["\\\\", *row]
    return nodes


def is_display(nodes: list[Node]) -> bool:
    """Whether the formula can be set only as a display, however it was typed."""
    kinds = {node.kind for node in nodes if isinstance(node, Group)}
    return "\\tag" in nodes or "CD" in kinds or not kinds.isdisjoint(DISPLAYS)


def separate_marks(nodes: list[Node]) -> Separated:
    """The marks of an inner group are lifted out too, unless it has several tags of its own."""
    stream = deque(nodes)
    content: list[Node] = []
    marks: list[Node] = []
    while stream:
        node = stream.popleft()
        if isinstance(node, Group):
            inner = separate_marks(node.nodes)
            if inner.marks.count("\\tag") > 1:
                content.append(node)
            else:
                content.append(Group(node.kind, inner.content, node.fences))
                marks += inner.marks
        elif node in ("\\tag", "\\label"):
            marks.append(node)
            if skip(stream, "*"):
                marks.append("*")
            marks.append(braced(take(stream)))
        elif node in NO_NUMBER:
            marks.append(node)
        else:
            content.append(node)
    return Separated(content, marks)


def _move_marks_into(display: Group, nodes: list[Node]) -> list[Node]:
    """A mark that is typed after `\\end` belongs to the environment. Returns the formula's nodes."""
    outside = separate_marks([node for node in nodes if node is not display])
    if not outside.marks:
        return nodes
    display.nodes += outside.marks
    if source(outside.content).strip():
        return nodes
    return [display, *outside.content]


def _arguments_after(marks: list[Node], *commands: str) -> list[list[Node]]:
    """What is in the braces straight after any of these commands."""
    arguments = []
    for mark, following in itertools.pairwise(marks):
        if mark in commands and isinstance(following, Group):
            arguments.append(following.nodes)
    return arguments


def _is_blank(row: Row) -> bool:
    return not BLANK.sub("", source(row))
