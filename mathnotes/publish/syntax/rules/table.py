"""GitHub's tables, in which a `|` inside a formula, code or a wikilink does not end the cell."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from mathnotes.publish.syntax.lines import ends_paragraph, mistake, push_inline, text_of
from mathnotes.publish.syntax.rules.dollars import reading

RULE = re.compile(r"(?=.*\|)(?!- )\|?(\s*:?-+:?\s*\|)*(\s*:?-+:?\s*)?")
PIECE = re.compile(r"(`+).*?\1|\[\[[^][]*\]\]|\$\$.+?\$\$|\\\(.+?\\\)|\$((?:\\.|[^$\\])+)\$|\\.|.")
# In a probability or an expectation a lone bar can only be a condition.
CONDITION = re.compile(r"(?:(?<![A-Za-z])(?:[PpE]|\\Pr|\\pi)|\{[PE]\})\s*(?:\\left)?[(\[][^()]*\\\|")
LONE_BAR = "in a table a single \\| may be an escaped | or a ‖; write \\mid for a condition, or \\Vert"


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("code", "pipe_table", table, {"alt": ["paragraph", "reference"]})


def table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if start + 2 > end or state.sCount[start + 1] < state.blkIndent or "|" not in text_of(state, start):
        return False
    rule = text_of(state, start + 1).rstrip()
    if (
        "-" not in rule
        or not RULE.fullmatch(rule)
        or state.is_code_block(start)
        or state.is_code_block(start + 1)
    ):
        return False
    if silent:
        return True
    aligns = [{"-:": "right", "::": "center", ":-": "left"}.get(mark[0] + mark[-1]) for mark in cells(rule)]
    last = start + 2
    while last < end and state.sCount[last] >= state.blkIndent and not _ends_table(state, last):
        last += 1
    state.push("table_open", "table", 1).map = [start, last]
    problems = []
    for part, tag, rows in ("thead", "th", [start]), ("tbody", "td", range(start + 2, last)):
        if rows:
            state.push(f"{part}_open", part, 1)
            problems += [mistake(said, line) for line in rows if (said := _row(state, line, tag, aligns))]
            state.push(f"{part}_close", part, -1)
    state.tokens += problems
    state.push("table_close", "table", -1)
    state.line = last
    return True


def cells(row: str) -> list[str]:
    found, at = [""], 0
    while piece := PIECE.match(row, at):
        typed = piece[0]
        # A bar with space on both sides, between amounts of money, does end its cell.
        if piece[2] and "|" in typed and reading(piece[2], row[piece.end() :][:2]) != "formula":
            typed = "$"
        if typed == "|":
            found.append("")
        elif typed[0] in "`[":  # code or a wikilink, in which a bar had to be escaped only for the table
            found[-1] += typed.replace("\\|", "|")
        else:
            found[-1] += typed
        at += len(typed)
    return [
        cell.strip()
        for cell in found[row.startswith("|") : len(found) - (len(found) > 1 and not found[-1].strip())]
    ]


def _ends_table(state: StateBlock, line: int) -> bool:
    text = text_of(state, line)
    return (
        state.isEmpty(line)
        or text.startswith((": ", "$$"))
        or ("|" not in text[:1] and ends_paragraph(state, line))
    )


def _row(state: StateBlock, line: int, tag: str, aligns: list[str | None]) -> str:
    """Push the row, and say what is wrong with it."""
    texts, said = cells(text_of(state, line).rstrip()), ""
    if any(texts[len(aligns) :]):
        said = f"this row has {len(texts)} cells, but the table has {len(aligns)} columns; move the rest into a cell"
    state.push("tr_open", "tr", 1).map = [line, line + 1]
    for text, align in zip(texts + [""] * len(aligns), aligns, strict=False):
        for formula in re.findall(r"\$[^$]+\$", text):
            if formula.count("\\|") == 1:
                text = text.replace(formula, formula.replace("\\|", "|"))
                said = said if CONDITION.search(formula) else LONE_BAR
        state.push(f"{tag}_open", tag, 1).attrs = {"style": f"text-align:{align}"} if align else {}
        state.env.setdefault("cells", set()).add(push_inline(state, text, line).content)
        state.push(f"{tag}_close", tag, -1)
    state.push("tr_close", "tr", -1)
    return said
