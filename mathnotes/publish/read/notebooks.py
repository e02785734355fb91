"""Reads a lab. jupytext says what the cells are; any form of notebook then goes on as Markdown with fences."""

import json
import re
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mathnotes.problem import Problem
from mathnotes.publish.read.document import Document, Place
from mathnotes.publish.read.front_matter import as_list, split
from mathnotes.publish.read.grammars import skip_address_grammars

if TYPE_CHECKING:
    from nbformat import NotebookNode

PYTHON_HEADER = (
    "---\njupyter:\n  kernelspec: {display_name: Python 3, language: python, name: python3}\n---\n"
)
FORMATS = {".qmd": "Rmd", ".myst": "md:myst"}  # jupytext's names, where they are not the suffix itself
MYST_CELL = re.compile(r"^`{3,} *\{code-cell\}", re.MULTILINE)
CODE_CELL = "{code-cell}"  # what follows the opening fence of a code cell that is written as Markdown
AFTER_CELL = [
    "",
    "<!---->",
    "",
]  # The comment ends any list, which would otherwise run on into the next cell.


def read_markdown(document: Document) -> list["NotebookNode"]:
    """The code cells of a lab in jupytext's or MyST's Markdown, whose text is already the document's.

    Markdown cells that are tagged to be left out become blank lines in it.
    """
    form = "md:myst" if MYST_CELL.search(document.text) else "md"
    notebook = _parse(PYTHON_HEADER + document.text, form, document)
    document.text = _blank_removed_cells(document.text, notebook)
    return [cell for cell in _code_cells(notebook) if not _in_another_language(cell, document.text)]


def read_notebook(text: str, document: Document) -> list["NotebookNode"]:
    """The code cells of any other form. Its Markdown, and where each line came from, go into the document."""
    suffix = document.source.path.suffix
    notebook = _parse(text, FORMATS.get(suffix, suffix.removeprefix(".")), document)
    kernel = notebook.metadata.get("kernelspec", {})
    language = kernel.get("language", "python")
    if language.lower() != "python":
        raise Problem(document.source.file, 1, f"this notebook is in {language}, and a lab must be in Python")

    is_json = suffix == ".ipynb"
    first_lines = _first_lines(notebook, text, is_json=is_json)
    markdown_lines = []
    for number, (cell, first_line) in enumerate(zip(notebook.cells, first_lines, strict=True), 1):
        markdown = source_of(cell)
        if cell.cell_type == "code":
            markdown = _fenced(markdown)
            first_line -= 1  # The fence is a line above the code.
        elif number == 1:
            document.front, markdown = split(markdown)
        if cell.cell_type == "raw" or _is_removed_markdown(cell):
            continue

        prefix = f"cell {number}: " if is_json else ""
        cell_lines = _with_attachments(markdown, cell).split("\n") + AFTER_CELL
        for line_in_file, line in enumerate(cell_lines, first_line):
            markdown_lines.append(line)
            document.places.append(Place(max(line_in_file, 1), prefix))
    document.text = "\n".join(markdown_lines)
    return _code_cells(notebook)


def source_of(cell: "NotebookNode") -> str:
    """A cell's text, with its line ends and its Hangul normalised as those of a file are."""
    return unicodedata.normalize("NFC", cell.source.replace("\r\n", "\n"))


def tags_of(cell: "NotebookNode") -> tuple[str, ...]:
    """A cell's tags, with hyphens for underscores, since both spellings are in use."""
    tags = as_list(cell.metadata.get("tags", []))
    return tuple(str(tag).replace("_", "-") for tag in tags)


def _parse(text: str, form: str, document: Document) -> "NotebookNode":
    skip_address_grammars()
    import jupytext

    try:
        notebook: NotebookNode = jupytext.reads(text, form)
    except Exception as error:  # JSON, YAML and nbformat each have their own errors for a damaged file.
        line = getattr(error.__cause__, "lineno", 1)
        reason = str(error)[:200]
        raise Problem(document.source.file, line, f"this notebook cannot be read: {reason}") from None
    return notebook


def _code_cells(notebook: "NotebookNode") -> list["NotebookNode"]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _is_removed_markdown(cell: "NotebookNode") -> bool:
    return cell.cell_type == "markdown" and "remove-cell" in tags_of(cell)


def _in_another_language(cell: "NotebookNode", text: str) -> bool:
    """jupytext runs a `bash` fence by a magic that the author did not type."""
    has_added_magic = cell.source.startswith("%%") and cell.source not in text
    return "language" in cell.metadata or has_added_magic


def _blank_removed_cells(text: str, notebook: "NotebookNode") -> str:
    """Blank lines take their place, so that the other lines keep their numbers."""
    at = 0
    for cell in notebook.cells:
        whole_lines = re.compile(f"^{re.escape(cell.source)}$", re.MULTILINE)
        found = whole_lines.search(text, at)
        if not found:
            continue
        if _is_removed_markdown(cell):
            blank_lines = "\n" * cell.source.count("\n")
            text = text[: found.start()] + blank_lines + text[found.end() :]
            at = found.start()
        else:
            at = found.end()
    return text


def _first_lines(notebook: "NotebookNode", text: str, *, is_json: bool) -> Iterator[int]:
    """The line of the file on which each cell starts. One that is not found gets the line of the one before."""
    line = 1
    at = 0
    for cell in notebook.cells:
        opening, _, _ = source_of(cell).partition("\n")
        as_stored = opening
        if is_json:
            as_stored = json.dumps(opening, ensure_ascii=False).removesuffix('"')
        position = text.find(as_stored, at)
        if opening and position >= 0:
            line += text.count("\n", at, position)
            at = position + 1
        yield line


def _fenced(code: str) -> str:
    """The fence is longer than any run of backticks in the code."""
    longest_run = max(map(len, re.findall("`+", code)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}{CODE_CELL}\n{code}\n{fence}"


def _with_attachments(markdown: str, cell: "NotebookNode") -> str:
    """Replace the address of each image that was pasted into the cell by the image's data."""
    for name, bundle in cell.get("attachments", {}).items():
        mime_type = next(iter(bundle))
        base64 = "".join(bundle[mime_type].split())
        for typed in (name, name.replace(" ", "%20")):
            markdown = markdown.replace(f"attachment:{typed}", f"data:{mime_type};base64,{base64}")
    return markdown
