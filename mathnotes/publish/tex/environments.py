"""Environments as KaTeX takes them. Each numbered line has its `\\tag` by now, so none may count by itself."""

import re
from collections import deque
from collections.abc import Iterator

from mathnotes.publish.tex.numbering import ONE_NUMBER, Row, join_rows, separate_marks, split_rows
from mathnotes.publish.tex.tokens import Group, Node, braced, optional, skip, skip_spaces, source, take

INNER = {  # what each display is, when it has no tags
    **dict.fromkeys(("align", "flalign", "eqnarray", "split", "aligned"), "aligned"),
    **dict.fromkeys(("alignat", "alignedat"), "alignedat"),
    **dict.fromkeys(("gather", "gathered", "equation", "multline", "multlined", "displaymath"), "gathered"),
}
WITH_TAGS = {"aligned": "align*", "alignedat": "alignat*", "gathered": "gather*"}
POSITIONED = ("aligned", "alignedat", "gathered", "multlined", "array")  # These may start with [t].
POSITION = re.compile(r"\s*\[[tbc]\]")
MATRIX = re.compile("[pbBvV]?matrix")
BRACKETED = re.compile(r"\[(?P<inside>[^]]*)")
LENGTH = re.compile(
    r"""
    \s* [-+]? (?: \d+ \.? \d* | \. \d+ )
    \s* (?: em | ex | pt | px | mm | cm | in | pc | mu | bp ) \s*
    """,
    re.VERBOSE,
)
TEX_MARKUP = re.compile(r"\\[A-Za-z]+|[${}]")

# These stand among the columns of an array.
COLUMN_WITH_WIDTH = re.compile(r"[pmb]\{[^{}]*\}")
COLUMN_GAP = re.compile(r"[@!]\{[^{}]*\}|\s")
REPEATED_COLUMNS = re.compile(r"\*\{(?P<times>\d\d?)\}\{(?P<columns>[^{}]*)\}")


def as_display(nodes: list[Node]) -> list[Node]:
    """A formula with one tag for all its lines has that tag outside them."""
    filled = [node for node in nodes if node != " "]
    match filled:
        case [Group() as group] if group.kind.rstrip("*") in ONE_NUMBER:
            nodes = group.nodes
    has_rows_or_columns = "\\\\" in nodes or "&" in nodes
    if has_rows_or_columns and nodes.count("\\tag") == 1:
        content, marks = separate_marks(nodes)
        return [Group("gathered", content), *marks]
    return nodes


def known_to_katex(group: Group) -> Group:
    """The environment with a name, columns and rows that KaTeX takes. Its cells are left as they are."""
    name = group.kind.rstrip("*")
    stream = deque(group.nodes)
    if name in POSITIONED and POSITION.match(source(group.nodes[:5])):
        optional(stream)
    if name in INNER:
        return _display(name, stream)

    columns: list[Node] = []
    if name in ("array", "darray", "subarray"):
        typed_columns = source(take(stream))
        columns.append(braced([_columns(typed_columns)]))
    rows = [_with_tag_as_text(row) for row in _rows(stream)]
    kind = group.kind if MATRIX.fullmatch(name) else name  # Only a matrix keeps its star.
    return Group(kind, columns + join_rows(rows))


def tags_of_rows(nodes: list[Node]) -> Iterator[str]:
    """The text of each row's tag, in the order in which they are drawn."""
    for group in nodes:
        if not isinstance(group, Group):
            continue
        for row in split_rows(group.nodes):
            yield from tags_of_rows(row)
            if "\\tag" in row and group.kind in WITH_TAGS.values():
                yield TEX_MARKUP.sub("", source(_tag(row))).strip()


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
        most_separators = max(row.count("&") for row in rows)
        column_pairs = most_separators // 2 + 1
        body.insert(0, braced([str(column_pairs)]))
    if "\\tag" in body:
        kind = WITH_TAGS[kind]
    return Group(kind, body)


def _rows(stream: deque[Node]) -> list[Row]:
    """Empty rows are dropped, since Markdown for other sites often doubles each `\\\\`."""
    first, *others = split_rows(list(stream))
    rows = [first]
    for row in others:
        if source(row).strip():
            rows.append(_with_plain_start(row))
    return rows


def _columns(typed: str) -> str:
    """KaTeX has only l, c, r and lines."""
    without_widths = COLUMN_WITH_WIDTH.sub("l", typed)
    without_gaps = COLUMN_GAP.sub("", without_widths)
    spelled_out = REPEATED_COLUMNS.sub(lambda found: found["columns"] * int(found["times"]), without_gaps)
    return spelled_out or "c"


def _with_plain_start(row: Row) -> Row:
    """Brackets after `\\\\` are a gap if they hold a length. Otherwise they are the row's, as in an interval."""
    stream = deque(row)
    skip_spaces(stream)
    row = list(stream)
    bracketed = BRACKETED.match(source(row[:20]))
    if bracketed and not LENGTH.fullmatch(bracketed["inside"]):
        return [" ", *row]  # After a space, KaTeX does not take the brackets for a gap.
    return row


def _with_tag_as_text(row: Row) -> Row:
    """KaTeX has no margin for the tags of a matrix, or of cases."""
    if "\\tag" not in row:
        return row
    before_tag = row[: row.index("\\tag")]
    return [*before_tag, "\\qquad", "\\text", braced(_tag(row))]


def _tag(row: Row) -> list[Node]:
    """The row's tag as it is shown: in parentheses, unless it has a star."""
    stream = deque(row[row.index("\\tag") + 1 :])
    if skip(stream, "*"):
        return take(stream)
    return ["(", *take(stream), ")"]


def _with_two_cells(row: Row) -> Row:
    """Turn the `a &=& b` of eqnarray into `a &= b`."""
    left, *others = split_rows(row, "&")
    merged = [*left, "&"]
    for cell in others:
        merged += cell
    return merged
