"""Matches the code cells of a lab with the fences in its parsed Markdown."""

import re
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

from markdown_it.token import Token

from mathnotes.publish.read.document import Cell, Document
from mathnotes.publish.read.notebooks import CODE_CELL, source_of, tags_of
from mathnotes.publish.syntax.lines import line_of, mistake

if TYPE_CHECKING:
    from nbformat import NotebookNode

# These are jupytext's ways to show code without running it: comments round the fence, or options after it.
REGION_MARK = re.compile(r"<!-- *#(?P<end>end)?(?:region|md|markdown|raw)\b")
INACTIVE = re.compile(r"\.noeval|active=")

CELL_LANGUAGES = ("python", "{code-cell")
LOOKS_LIKE_PYTHON = re.compile(r"\{?i?py|\{code-cell", re.IGNORECASE)
NOT_RUN = "this code would not be run; start it with ```python, or with ```text if it is only shown"


def mark_cells(document: Document, cells: list["NotebookNode"]) -> None:
    """Turn the fences that hold these cells into `cell` tokens, and add the cells to the document."""
    waiting = deque(cells)
    for at in _runnable_fences(document):
        fence = document.tokens[at]
        if waiting and _holds(fence, waiting[0]):
            _add_cell(document, fence, waiting.popleft())
        elif LOOKS_LIKE_PYTHON.match(fence.info):
            document.tokens[at] = mistake(NOT_RUN, line_of(fence) - 1)
    if waiting:
        _report_lost_cell(document, waiting[0])


def _runnable_fences(document: Document) -> Iterator[int]:
    """The indexes of the fences that may be cells."""
    is_markdown_file = document.source.path.suffix == ".md"
    in_text_region = False
    for at, token in enumerate(document.tokens):
        if token.type == "inline" and token.info == "html":
            for mark in REGION_MARK.finditer(token.content):
                in_text_region = not mark["end"]
        if token.type != "fence" or token.level > 0:
            continue
        if in_text_region or INACTIVE.search(token.info):
            continue
        # In a notebook, any other fence is code that a Markdown cell shows.
        if is_markdown_file or token.info == CODE_CELL:
            yield at


def _holds(fence: Token, cell: "NotebookNode") -> bool:
    """The fence may have lines of options before the cell's code."""
    if not fence.info.startswith(CELL_LANGUAGES):
        return False
    return fence.content.rstrip().endswith(source_of(cell).rstrip())


def _add_cell(document: Document, fence: Token, cell: "NotebookNode") -> None:
    fence.type = "cell"
    fence.meta = {"number": len(document.cells)}

    code = source_of(cell)
    option_lines = fence.content.rstrip().count("\n") - code.rstrip().count("\n")
    alt = str(cell.metadata.get("alt", ""))
    document.cells.append(Cell(code, line_of(fence) + option_lines, tags_of(cell), alt))


def _report_lost_cell(document: Document, cell: "NotebookNode") -> None:
    position = max(document.text.find(cell.source), 0)
    fence_line = max(document.text.count("\n", 0, position), 1)
    problem = document.problem(fence_line, "this cell lies inside a block that is never closed")
    document.problems.append(problem)
