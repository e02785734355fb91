"""Environments as KaTeX takes them. Each numbered line has its `\\tag` by now, so none may count by itself."""

import re
from collections import deque

from mathnotes.tex.numbering import ONE_NUMBER, joined, lines, without_marks
from mathnotes.tex.tokens import Group, Node, braced, optional, skip_spaces, source, take

INNER = {  # what each display is, when it lies inside a formula or has no tags
    **dict.fromkeys(("align", "flalign", "eqnarray", "split", "aligned"), "aligned"),
    **dict.fromkeys(("alignat", "alignedat"), "alignedat"),
    **dict.fromkeys(("gather", "gathered", "equation", "multline", "multlined", "displaymath"), "gathered"),
}
WITH_TAGS = {"aligned": "align*", "alignedat": "alignat*", "gathered": "gather*"}
LENGTH = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)\s*(em|ex|pt|px|mm|cm|in|pc|mu|bp)\s*")


def as_display(nodes: list[Node]) -> list[Node]:
    """A formula with one tag for all its lines has that tag outside them."""
    filled = [node for node in nodes if node != " "]
    if len(filled) == 1 and isinstance(filled[0], Group) and filled[0].kind.rstrip("*") in ONE_NUMBER:
        nodes = filled[0].nodes
    if nodes.count("\\tag") == 1 and ("\\\\" in nodes or "&" in nodes):
        rest, marks = without_marks(nodes)
        return [Group("gathered", rest), *marks]
    return nodes


def known_to_katex(group: Group) -> Group:
    name = group.kind.rstrip("*")
    stream = deque(group.nodes)
    if re.match(r"\s*\[[tbc]\]", source(group.nodes[:5])) and not name.endswith("matrix"):
        optional(stream)
    head: list[Node] = []
    if name in ("array", "darray", "subarray"):
        head.append(braced([_columns(source(take(stream)))]))
    elif name in ("alignat", "alignedat"):
        take(stream)  # The number of columns is counted instead.
    first, *others = lines(list(stream))
    rows = [first, *map(_with_plain_start, others)]
    if name == "eqnarray":
        rows = list(map(_with_two_cells, rows))
    if name not in INNER:
        kind = group.kind if re.fullmatch("[pbBvV]?matrix", name) else name
        return Group(kind, [*head, *joined(list(map(_with_tag_as_text, rows)))])

    body = joined(rows)
    kind = "aligned" if INNER[name] == "gathered" and "&" in body else INNER[name]
    if kind == "alignedat":
        head.append(braced([str(max(row.count("&") for row in rows) // 2 + 1)]))
    return Group(WITH_TAGS[kind] if "\\tag" in body else kind, [*head, *body])


def _columns(typed: str) -> str:
    """KaTeX has only l, c, r and lines."""
    spelled_out = re.sub(r"\*\{(\d\d?)\}\{([^{}]*)\}", lambda found: int(found[1]) * found[2], typed)
    without_widths = re.sub(r"[pmb]\{[^{}]*\}", "l", spelled_out)
    return re.sub(r"[@!]\{[^{}]*\}|\s", "", without_widths) or "c"


def _with_plain_start(row: list[Node]) -> list[Node]:
    """Brackets after `\\\\` are a gap if they hold a length. Otherwise they are the row's, as in an interval."""
    stream = deque(row)
    skip_spaces(stream)
    bracketed = re.match(r"\[([^]]*)", source(list(stream)[:20]))
    if bracketed and not LENGTH.fullmatch(bracketed[1]):
        return [" ", *stream]
    return list(stream)


def _with_tag_as_text(row: list[Node]) -> list[Node]:
    """KaTeX has no margin for the tags of a matrix, or of cases."""
    if "\\tag" not in row:
        return row
    at = row.index("\\tag")
    tag = row[-1:] if "*" in row[at:] else ["(", row[-1], ")"]
    return [*row[:at], "\\qquad", "\\text", braced(tag)]


def _with_two_cells(row: list[Node]) -> list[Node]:
    """`a &=& b` is `a &= b`."""
    left, *others = lines(row, "&")
    return [*left, "&", *(node for cell in others for node in cell)]
