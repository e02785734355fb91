"""Equation numbers through a page. Each numbered line is given a `\\tag`, so typesetting needs no counter."""

import itertools
import re
from collections import deque
from collections.abc import Iterator

from mathnotes.publish.tex.tokens import Group, Node, optional, source, take

NUMBERED = {"equation", "align", "alignat", "gather", "multline", "eqnarray", "flalign"}
ONE_NUMBER = {"equation", "multline"}
WHOLE = NUMBERED | {f"{name}*" for name in NUMBERED} | {"displaymath"}  # each makes a display by itself


def number(nodes: list[Node], counter: Iterator[int], labels: list[tuple[str, str]]) -> list[Node]:
    """`nodes` with their tags. Each label is added to `labels` with its number."""
    groups = [node for node in nodes if isinstance(node, Group) and node.kind in WHOLE]
    if not groups:
        return _line(nodes, False, counter, labels) if _has_marks(nodes) else nodes
    if len(groups) == 1 and _has_marks(outside := [node for node in nodes if node is not groups[0]]):
        rest, marks = without_marks(outside)  # a \tag typed after \end
        groups[0].nodes += marks
        nodes = [groups[0], *rest] if not source(rest).strip() else nodes
    for group in groups:
        counted = group.kind in NUMBERED
        rows = [group.nodes] if group.kind.rstrip("*") in ONE_NUMBER else lines(group.nodes)
        done = [_line(row, counted, counter, labels) if _is_filled(row) else row for row in rows]
        group.nodes = joined(done)
    return nodes


def lines(nodes: list[Node], separator: str = "\\\\") -> list[list[Node]]:
    rows: list[list[Node]] = [[]]
    for node in nodes:
        rows.append([]) if node == separator else rows[-1].append(node)
    return rows


def joined(rows: list[list[Node]]) -> list[Node]:
    """What `lines` took apart."""
    nodes = list(rows[0])
    for row in rows[1:]:
        nodes += ["\\\\", *row]
    return nodes


def is_display(nodes: list[Node]) -> bool:
    kinds = {node.kind for node in nodes if isinstance(node, Group)}
    return "\\tag" in nodes or "CD" in kinds or not kinds.isdisjoint(WHOLE)


def _is_filled(row: list[Node]) -> bool:
    return bool(re.sub(r"^\s*\[[^]]*\]|\\hline|\s", "", source(row)))


def _has_marks(nodes: list[Node]) -> bool:
    return bool(without_marks(nodes)[1])


def without_marks(nodes: list[Node]) -> tuple[list[Node], list[Node]]:
    """The nodes without any `\\tag`, `\\label` or `\\notag`, and those apart. A lone inner one is lifted out."""
    stream = deque(nodes)
    rest: list[Node] = []
    marks: list[Node] = []
    while stream:
        node = stream.popleft()
        if node in ("\\tag", "\\label"):
            marks.append(node)
            if optional(stream, "*") is not None:
                marks.append("*")
            marks.append(Group("{", take(stream)))
        elif node in ("\\notag", "\\nonumber"):
            marks.append(node)
        elif isinstance(node, Group) and (inner := without_marks(node.nodes))[1].count("\\tag") < 2:
            rest.append(Group(node.kind, inner[0], node.fences))
            marks += inner[1]
        else:
            rest.append(node)
    return rest, marks


def _line(
    nodes: list[Node], counted: bool, counter: Iterator[int], labels: list[tuple[str, str]]
) -> list[Node]:
    if nodes.count("\\tag") > 1:  # lines of one display, each with its own
        return joined([_one(row, False, counter, labels) for row in lines(nodes)])
    return _one(nodes, counted, counter, labels)


def _one(
    nodes: list[Node], counted: bool, counter: Iterator[int], labels: list[tuple[str, str]]
) -> list[Node]:
    rest, marks = without_marks(nodes)
    pairs = list(itertools.pairwise(marks))
    names = [source(b.nodes).strip() for a, b in pairs if a == "\\label" and isinstance(b, Group)]
    tag = next((b.nodes for a, b in pairs if a in ("\\tag", "*") and isinstance(b, Group)), None)
    if tag is None and (names or (counted and not {"\\notag", "\\nonumber"} & {*map(str, marks)})):
        tag = list(str(next(counter)))
    if tag is None:
        return rest
    labels += [(name, source(tag).replace("$", "")) for name in names]
    anchors = [node for name in names for node in ("\\label", Group("{", list(name)))]
    star = ["*"] if "*" in marks else []
    return [*rest, *anchors, "\\tag", *star, Group("{", tag)]
