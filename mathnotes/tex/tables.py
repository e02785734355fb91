"""Environments, and lines broken by `\\\\`, as MathML tables."""

import re
from collections import deque
from collections.abc import Callable
from html import escape

from mathnotes.report.problem import Mistake, unknown
from mathnotes.tex.numbering import lines
from mathnotes.tex.tokens import Group, Node, optional, source, take

Convert = Callable[[list[Node]], str]

FENCES = {
    **{"pmatrix": "( )", "bmatrix": "[ ]", "Bmatrix": r"\{ \}", "vmatrix": "| |", "Vmatrix": r"\| \|"},
    **{"cases": r"\{ .", "dcases": r"\{ .", "rcases": r". \}", "drcases": r". \}"},
}
# Each column's alignment, repeated as needed. R and L are a pair with no gap between them.
COLUMNS = {
    **dict.fromkeys(("align", "aligned", "split", "alignat", "alignedat", "flalign"), "RL"),
    **dict.fromkeys(("gather", "gathered", "equation", "multline", "multlined", "displaymath"), "c"),
    "eqnarray": "RcL",
    **dict.fromkeys(("cases", "dcases", "rcases", "drcases"), "l"),
    **dict.fromkeys(("matrix", "smallmatrix", "array", "darray", "subarray"), "c"),
    **{name: "c" for name in FENCES if "matrix" in name},
}
TEXT_SIZE = {"cases", "rcases", "array", *(name for name in COLUMNS if "matrix" in name)}
SCRIPT_SIZE = {"smallmatrix", "subarray"}
LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*(em|ex|pt|px|mm|cm|in|pc|mu|bp)\s*")
RULES = {"\\hline": "solid", "\\hdashline": "dashed"}


def length(text: str) -> str:
    """A TeX length for CSS."""
    if not (found := LENGTH.fullmatch(text)):
        raise Mistake(f"{text.strip()!r} is not a length such as 4pt or 1em")
    size, unit = float(found[1]), found[2]
    return (
        f"{size / {'mu': 18, 'pt': 10, 'bp': 10}[unit]:.4g}em"
        if unit in ("mu", "pt", "bp")
        else f"{size:g}{unit}"
    )


def table(group: Group, math: Convert, text: Convert) -> str:
    """`math` and `text` give the MathML of a cell and of a tag."""
    name, stream = group.kind.rstrip("*"), deque(group.nodes)
    if name not in COLUMNS:
        raise unknown("environment", group.kind, COLUMNS)
    columns, bars = _columns(group.kind, stream)
    rows = [_Row(nodes, first=not i) for i, nodes in enumerate(lines(list(stream)))]
    closing = rows[-1].rule if not rows[-1].is_filled else ""
    rows = [row for row in rows if row.is_filled]
    width, tagged = max((len(row.cells) for row in rows), default=0), any(row.tag for row in rows)
    drawn = []
    for row in rows:
        cells = []
        for i, nodes in enumerate(row.cells + [[]] * (width - len(row.cells))):
            align = columns[i % len(columns)]
            edges = {"top": row.rule, "bottom": closing * (row is rows[-1]), "left": bars.get(i, "")}
            edges["right"] = bars.get(width, "") * (i == width - 1)
            style = "".join(f"border-{side}:0.05em {line};" for side, line in edges.items() if line)
            style += f"padding-top:calc(0.3em + {row.gap});" * bool(row.gap)
            # An empty group lets an operator at the start of a cell keep its space.
            padded = [*[Group("{", [])] * (align == "L"), *nodes]
            styled = f' style="{style}"' * bool(style)
            classes = "pair " * align.isupper() + align.lower() + " ruled" * bool(bars)
            cells.append(f'<mtd class="{classes}"{styled}>{math(padded)}</mtd>')
        if tagged:
            anchors = "".join(f'<mspace id="{escape(label)}"></mspace>' for label in row.labels)
            cells = [
                '<mtd class="margin"></mtd>',
                *cells,
                f'<mtd class="margin r">{anchors}{text(row.tag)}</mtd>',
            ]
        drawn.append(f"<mtr>{''.join(cells)}</mtr>")
    size = 'displaystyle="false"' if name in TEXT_SIZE | SCRIPT_SIZE else 'displaystyle="true"'
    size += ' scriptlevel="1"' * (name == "smallmatrix")
    kind = "tagged" if tagged else "small" if name in SCRIPT_SIZE else "cases" if "cases" in name else "rows"
    return f'<mtable class="{kind}" {size}>{"".join(drawn)}</mtable>'


def _columns(kind: str, stream: deque[Node]) -> tuple[str, dict[int, str]]:
    """The alignments, and the kind of line before each column that has one."""
    name = kind.rstrip("*")
    if name in ("aligned", "gathered", "alignedat", "array") and re.match(
        r"\s*\[[tbc]\]", source(list(stream)[:5])
    ):
        optional(stream)
    if name in ("alignat", "alignedat"):
        take(stream)
    if kind.endswith("matrix*") and (align := source(optional(stream) or "").strip()) in ("l", "c", "r"):
        return align, {}
    if not name.endswith("array") or name == "eqnarray":
        return COLUMNS[name], {}
    written = re.sub(
        r"\*\{(\d\d?)\}\{([^{}]*)\}", lambda found: int(found[1]) * found[2], source(take(stream))
    )
    written = re.sub(r"[@!]\{[^{}]*\}|\s", "", re.sub(r"[pmb]\{[^{}]*\}", "l", written))
    if set(written) - set("lcr|:"):
        raise Mistake(f"an array's columns are l, c, r and |, not {written!r}")
    lined = ((len(re.sub("[|:]", "", written[:at])), mark) for at, mark in enumerate(written) if mark in "|:")
    return re.sub("[|:]", "", written) + "c" * 50, {
        i: "solid" if mark == "|" else "dashed" for i, mark in lined
    }


class _Row:
    """The `cells` of a line, with the `gap` and the `rule` above it, its `tag` and its `labels`."""

    def __init__(self, nodes: list[Node], first: bool) -> None:
        stream, rest = deque(nodes), []
        self.gap, self.rule, self.labels = "", "", []
        self.tag: list[Node] = []
        # Brackets that hold no length are the start of the row, as in an interval.
        if (
            not first
            and (found := re.match(r"\s*\[([^]]*)\]", source(nodes[:20])))
            and LENGTH.fullmatch(found[1])
        ):
            self.gap = length(source(optional(stream) or ""))
        while stream:
            node = stream.popleft()
            if node == "\\tag":
                self.tag = take(stream) if optional(stream, "*") is not None else ["(", *take(stream), ")"]
            elif node == "\\label":
                self.labels.append(source(take(stream)))
            elif isinstance(node, str) and node in RULES:
                self.rule = RULES[node]
            elif node not in ("\\notag", "\\nonumber"):
                rest.append(node)
        self.cells = lines(rest, "&")
        self.is_filled = bool(self.tag) or any(node != " " for node in rest)
