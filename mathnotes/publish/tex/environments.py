"""Environments as KaTeX takes them. Each numbered line has its `\\tag` by now, so none may count by itself."""

import re
from collections import deque
from collections.abc import Iterator

from mathnotes.publish.tex.numbering import ONE_NUMBER, Row, join_rows, separate_marks, split_rows
from mathnotes.publish.tex.tokens import Group, Node, braced, optional, skip_spaces, source, take

INNER = {  # what each display is, when it has no tags
    **dict.fromkeys(("align", "flalign", "eqnarray", "split", "aligned"), "aligned"),
    **dict.fromkeys(("alignat", "alignedat"), "alignedat"),
    **dict.fromkeys(("gather", "gathered", "equation", "multline", "multlined", "displaymath"), "gathered"),
}
WITH_TAGS = {"aligned": "align*", "alignedat": "alignat*", "gathered": "gather*"}
POSITIONED = ("aligned", "alignedat", "gathered", "multlined", "array")  # These may start with [t].
LENGTH = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)\s*(em|ex|pt|px|mm|cm|in|pc|mu|bp)\s*")


def as_display(nodes: list[Node]) -> list[Node]:
    """A formula with one tag for all its lines has that tag outside them."""
    filled = [node for node in nodes if node != " "]
    if len(filled) == 1 and isinstance(filled[0], Group) and filled[0].kind.rstrip("*") in ONE_NUMBER:
        nodes = filled[0].nodes
    if nodes.count("\\tag") == 1 and ("\\\\" in nodes or "&" in nodes):
        rest, marks = separate_marks(nodes)
        return [Group("gathered", rest), *marks]
    return nodes


def known_to_katex(group: Group) -> Group:
    name = group.kind.rstrip("*")
    stream = deque(group.nodes)
    if name in POSITIONED and re.match(r"\s*\[[tbc]\]", source(group.nodes[:5])):
        optional(stream)
    if name in INNER:
        return _display(name, stream)

    columns: list[Node] = []
    if name in ("array", "darray", "subarray"):
        columns = [braced([_columns(source(take(stream)))])]
    rows = [_with_tag_as_text(row) for row in _rows(stream)]
    may_have_star = re.fullmatch("[pbBvV]?matrix", name)
    return Group(group.kind if may_have_star else name, columns + join_rows(rows))


def tags_of_rows(nodes: list[Node]) -> Iterator[str]:
    """As text, in the order in which they are drawn."""
    for group in nodes:
        if not isinstance(group, Group):
            continue
        for row in split_rows(group.nodes):
            yield from tags_of_rows(row)
            if "\\tag" in row and group.kind in WITH_TAGS.values():
                yield re.sub(r"\\[A-Za-z]+|[${}]", "", source(_tag(row))).strip()


def _display(name: str, stream: deque[Node]) -> Group:
    kind = INNER[name]
    if kind == "alignedat":
        take(stream)  # Its number of columns is counted below.
    rows = _rows(stream)
    if name == "eqnarray":
        rows = [_with_two_cells(row) for row in rows]
    body = join_rows(rows)
    if kind == "gathered" and "&" in body:
        kind = "aligned"
    if kind == "alignedat":
        pairs = max(row.count("&") for row in rows) // 2 + 1
        body = [braced([str(pairs)]), *body]
    if "\\tag" in body:
        kind = WITH_TAGS[kind]
    return Group(kind, body)


def _rows(stream: deque[Node]) -> list[Row]:
    """Empty ones go, since Markdown for other sites often doubles each `\\\\`."""
    first, *others = split_rows(list(stream))
    return [first, *(_with_plain_start(row) for row in others if source(row).strip())]


def _columns(typed: str) -> str:
    """KaTeX has only l, c, r and lines."""
    without_widths = re.sub(r"[pmb]\{[^{}]*\}", "l", typed)
    without_gaps = re.sub(r"[@!]\{[^{}]*\}|\s", "", without_widths)
    spelled_out = re.sub(r"\*\{(\d\d?)\}\{([^{}]*)\}", lambda found: int(found[1]) * found[2], without_gaps)
    return spelled_out or "c"


def _with_plain_start(row: Row) -> Row:
    """Brackets after `\\\\` are a gap if they hold a length. Otherwise they are the row's, as in an interval."""
    stream = deque(row)
    skip_spaces(stream)
    bracketed = re.match(r"\[([^]]*)", source(list(stream)[:20]))
    if bracketed and not LENGTH.fullmatch(bracketed[1]):
        return [" ", *stream]
    return list(stream)


def _with_tag_as_text(row: Row) -> Row:
    """KaTeX has no margin for the tags of a matrix, or of cases."""
    if "\\tag" not in row:
        return row
    return [*row[: row.index("\\tag")], "\\qquad", "\\text", braced(_tag(row))]


def _tag(row: Row) -> list[Node]:
    """With its brackets, unless it has a star."""
    stream = deque(row[row.index("\\tag") + 1 :])
    if optional(stream, "*") is None:
        return ["(", *take(stream), ")"]
    return take(stream)


def _with_two_cells(row: Row) -> Row:
    """`a &=& b` is `a &= b`."""
    left, *others = split_rows(row, "&")
    return [*left, "&", *(node for cell in others for node in cell)]
