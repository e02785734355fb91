"""GitHub's tables, in which a `|` inside a formula, code or a wikilink does not end the cell."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from mathnotes.publish.syntax.lines import ends_paragraph, mistake, push_inline, text_of
from mathnotes.publish.syntax.rules.dollars import reading

DELIMITER_ROW = re.compile(
    r"""
    (?= .* \| )  # It has a bar,
    (?! -[ ] )   # and is no item of a list.
    \|?
    ( \s* :?-+:? \s* \| )*
    ( \s* :?-+:? \s* )?
    """,
    re.VERBOSE,
)
ALIGNMENTS = {"-:": "right", "::": "center", ":-": "left"}  # by the two ends of a cell of the delimiter row

# A row is read piece by piece, and only a bar that is a piece of its own ends a cell.
PIECE = re.compile(
    r"""
      (?P<ticks> `+ ) .*? (?P=ticks)  # code
    | \[\[ [^][]* \]\]                # a wikilink
    | \$\$ .+? \$\$
    | \\\( .+? \\\)
    | \$ (?P<between_dollars> (?: \\. | [^$\\] )+ ) \$
    | \\.                             # an escape
    | .
    """,
    re.VERBOSE,
)
FORMULA = re.compile(r"\$[^$]+\$")
# In a probability or an expectation a lone bar can only be a condition.
CONDITION = re.compile(
    r"""
    (?: (?<![A-Za-z]) (?: [PpE] | \\Pr | \\pi ) | \{ [PE] \} )  # its name, as in P or \mathbb{E}
    \s* (?: \\left )? [(\[]
    [^()]* \\\|
    """,
    re.VERBOSE,
)
LONE_BAR = "in a table a single \\| may be an escaped | or a ‖; write \\mid for a condition, or \\Vert"


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("code", "pipe_table", table, {"alt": ["paragraph", "reference"]})


def table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not _starts_table(state, start, end):
        return False
    if silent:
        return True

    alignments = _alignments(text_of(state, start + 1))
    body_start = start + 2
    body_end = body_start
    while body_end < end and not _ends_table(state, body_end):
        body_end += 1

    opener = state.push("table_open", "table", 1)
    opener.map = [start, body_end]
    state.push("thead_open", "thead", 1)
    mistakes = _push_rows(state, [start], "th", alignments)
    state.push("thead_close", "thead", -1)
    if body_end > body_start:
        state.push("tbody_open", "tbody", 1)
        mistakes += _push_rows(state, range(body_start, body_end), "td", alignments)
        state.push("tbody_close", "tbody", -1)
    state.tokens += mistakes
    state.push("table_close", "table", -1)
    state.line = body_end
    return True


def _starts_table(state: StateBlock, start: int, end: int) -> bool:
    """Whether the line is a header row with a delimiter row under it."""
    second = start + 1
    if second >= end or state.sCount[second] < state.blkIndent:
        return False
    if "|" not in text_of(state, start):
        return False
    delimiter_row = text_of(state, second).rstrip()
    if "-" not in delimiter_row or not DELIMITER_ROW.fullmatch(delimiter_row):
        return False
    return not state.is_code_block(start) and not state.is_code_block(second)


def _ends_table(state: StateBlock, line: int) -> bool:
    if state.sCount[line] < state.blkIndent or state.isEmpty(line):
        return True
    text = text_of(state, line)
    if text.startswith((": ", "$$")):  # This is a caption or a display formula.
        return True
    return not text.startswith("|") and ends_paragraph(state, line)


def _alignments(delimiter_row: str) -> list[str | None]:
    return [ALIGNMENTS.get(cell[0] + cell[-1]) for cell in _split_cells(delimiter_row)]


def _split_cells(row: str) -> list[str]:
    row = row.rstrip()
    cells = [""]
    at = 0
    while at < len(row):
        piece = _piece_at(row, at)
        at += len(piece)
        if piece == "|":
            cells.append("")
        elif piece.startswith(("`", "[")):
            # In code or a wikilink, a bar was escaped only for the sake of the table.
            cells[-1] += piece.replace("\\|", "|")
        else:
            cells[-1] += piece

    # The bars at the two ends of a row have no cell outside them.
    if len(cells) > 1 and not cells[-1].strip():
        cells.pop()
    if row.startswith("|"):
        cells.pop(0)
    return [cell.strip() for cell in cells]


def _piece_at(row: str, at: int) -> str:
    found = PIECE.match(row, at)
    assert found  # Any one character is a piece.
    body = found["between_dollars"]
    if body and "|" in body:
        after = row[found.end() : found.end() + 2]
        if reading(body, after) != "formula":
            return "$"  # A bar between two amounts of money does end its cell.
    return found[0]


def _push_rows(
    state: StateBlock, lines: Sequence[int], tag: str, alignments: list[str | None]
) -> list[Token]:
    """Returns a `mistake` token for each row that is wrong."""
    mistakes = []
    for line in lines:
        message = _push_row(state, line, tag, alignments)
        if message:
            mistakes.append(mistake(message, line))
    return mistakes


def _push_row(state: StateBlock, line: int, tag: str, alignments: list[str | None]) -> str | None:
    """Returns what is wrong with the row, if anything is."""
    cells = _split_cells(text_of(state, line))
    columns = len(alignments)
    message = None
    if any(cells[columns:]):
        message = (
            f"this row has {len(cells)} cells, but the table has {columns} columns; move the rest into a cell"
        )
    while len(cells) < columns:
        cells.append("")

    opener = state.push("tr_open", "tr", 1)
    opener.map = [line, line + 1]
    for text, alignment in zip(cells[:columns], alignments, strict=True):
        for formula in _formulas_with_lone_bar(text):
            text = text.replace(formula, formula.replace("\\|", "|"))
            if not CONDITION.search(formula):
                message = LONE_BAR
        _push_cell(state, text, line, tag, alignment)
    state.push("tr_close", "tr", -1)
    return message


def _formulas_with_lone_bar(text: str) -> list[str]:
    return [formula for formula in FORMULA.findall(text) if formula.count("\\|") == 1]


def _push_cell(state: StateBlock, text: str, line: int, tag: str, alignment: str | None) -> None:
    opener = state.push(f"{tag}_open", tag, 1)
    if alignment:
        opener.attrSet("style", f"text-align:{alignment}")
    inline = push_inline(state, text, line, line + 1)
    state.push(f"{tag}_close", tag, -1)

    # The rule for $$ looks here, since a formula in a cell is not set as a display.
    cell_texts = state.env.setdefault("cells", set())
    cell_texts.add(inline.content)
