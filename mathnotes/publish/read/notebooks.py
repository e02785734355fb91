"""Reading a lab. jupytext says what the cells are; any form of notebook then goes on as Markdown with fences."""

import json
import re
import unicodedata
from typing import Any

from mathnotes.problem import Problem
from mathnotes.publish.read.document import Cell, Document
from mathnotes.publish.read.grammars import skip_address_grammars
from mathnotes.publish.read.source import split
from mathnotes.publish.syntax.lines import line_of, mistake

PYTHON = "---\njupyter:\n  kernelspec: {display_name: Python 3, language: python, name: python3}\n---\n"
NOT_RUN = "this code would not be run; start it with ```python, or with ```text if it is only shown"


def of_markdown(text: str, document: Document) -> list[Any]:
    """The code cells of a lab in jupytext's or MyST's Markdown, whose text is already the document's.

    Markdown cells that are tagged to be left out become blank lines in it.
    """
    is_myst = bool(re.search(r"^`{3,} *\{code-cell\}", document.text, re.MULTILINE))
    cells = _read(PYTHON + document.text, "md:myst" if is_myst else "md", document).cells
    at = 0
    for cell in cells:
        found = re.compile(f"^{re.escape(cell.source)}$", re.MULTILINE).search(document.text, at)
        if found and cell.cell_type == "markdown" and "remove-cell" in _tags(cell):
            blank = "\n" * cell.source.count("\n")
            document.text = document.text[: found.start()] + blank + document.text[found.end() :]
            at = found.start()
        elif found:
            at = found.end()
    return [
        cell for cell in cells if cell.cell_type == "code" and not _in_another_language(cell, document.text)
    ]


def of_notebook(text: str, document: Document) -> list[Any]:
    """The code cells of any other form. Its Markdown, and where each line came from, go into the document."""
    suffix = document.source.path.suffix
    notebook = _read(text, {".qmd": "Rmd", ".myst": "md:myst"}.get(suffix, suffix[1:]), document)
    if (language := notebook.metadata.get("kernelspec", {}).get("language", "python")).lower() != "python":
        raise Problem(document.source.file, 1, f"this notebook is in {language}, and a lab must be in Python")
    lines, at, line = [], 0, 1
    for number, cell in enumerate(notebook.cells, 1):
        source = unicodedata.normalize("NFC", cell.source.replace("\r\n", "\n"))
        start = source.partition("\n")[0]
        found = text.find(json.dumps(start, ensure_ascii=False)[:-1] if suffix == ".ipynb" else start, at)
        line, at = (line + text.count("\n", at, found), found + 1) if found >= 0 and start else (line, at)
        if number == 1 and cell.cell_type != "code":
            document.front, source = split(source)
        if cell.cell_type == "code":
            fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", source)))
            source = f"{fence}{{code-cell}}\n{source}\n{fence}"
        if cell.cell_type != "raw" and not (cell.cell_type == "markdown" and "remove-cell" in _tags(cell)):
            # The comment ends any list.
            own = [*_with_attachments(source, cell).split("\n"), "", "<!---->", ""]
            first = line - 1 if cell.cell_type == "code" else line  # Code has gained a fence above it.
            name = f"cell {number}: " if suffix == ".ipynb" else ""
            document.places += [(max(first + i, 1), name) for i in range(len(own))]
            lines += own
    document.text = "\n".join(lines)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def mark_cells(document: Document, cells: list[Any]) -> None:
    """Turn the fences that hold these cells into `cell` tokens."""
    waiting, shown_only = list(reversed(cells)), False
    for at, token in enumerate(document.tokens):
        if token.type == "inline" and token.info == "html":
            marks = re.findall(r"<!-- *#(end)?(?:region|md|markdown|raw)\b", token.content)
            shown_only = not marks[-1] if marks else shown_only
        if token.type != "fence" or token.level or shown_only or re.search(r"\.noeval|active=", token.info):
            continue
        if document.source.path.suffix != ".md" and token.info != "{code-cell}":
            continue  # code that a Markdown cell shows
        code = unicodedata.normalize("NFC", waiting[-1].source.replace("\r\n", "\n")) if waiting else None
        if (
            re.match(r"python|\{code-cell", token.info)
            and code is not None
            and token.content.rstrip().endswith(code.rstrip())
        ):
            cell, skipped = waiting.pop(), token.content.rstrip().count("\n") - code.rstrip().count("\n")
            token.type, token.meta = "cell", {"number": len(document.cells)}
            document.cells.append(
                Cell(code, line_of(token) + skipped, _tags(cell), str(cell.metadata.get("alt", "")))
            )
        elif re.match(r"(?i)\{?i?py|\{code-cell", token.info):
            document.tokens[at] = mistake(NOT_RUN, line_of(token) - 1)
    for cell in waiting[-1:]:
        line = document.text.count("\n", 0, max(document.text.find(cell.source), 0))
        document.problems.append(
            document.problem(max(line, 1), "this cell lies inside a block that is never closed")
        )


def _read(text: str, form: str, document: Document) -> Any:
    skip_address_grammars()
    import jupytext

    try:
        return jupytext.reads(text, form)
    except Exception as error:  # whatever JSON, YAML or nbformat makes of a damaged file
        line = getattr(error.__cause__, "lineno", 1)
        raise Problem(
            document.source.file, line, f"this notebook cannot be read: {str(error)[:200]}"
        ) from None


def _in_another_language(cell: Any, text: str) -> bool:
    """jupytext runs a `bash` fence by a magic that the author did not type."""
    return "language" in cell.metadata or (cell.source.startswith("%%") and cell.source not in text)


def _tags(cell: Any) -> tuple[str, ...]:
    tags = cell.metadata.get("tags", [])
    return tuple(str(tag).replace("_", "-") for tag in (tags if isinstance(tags, list) else [tags]))


def _with_attachments(source: str, cell: Any) -> str:
    for name, bundle in cell.get("attachments", {}).items():
        kind, content = next(iter(bundle.items()))
        for typed in name, name.replace(" ", "%20"):
            source = source.replace(f"attachment:{typed}", f"data:{kind};base64,{''.join(content.split())}")
    return source
