"""A lab as a notebook for Jupyter: not yet run, with its values filled in and its links leading to the site."""

import json
from collections.abc import Mapping

from markupsafe import Markup

from mathnotes.publish.read.document import Cell
from mathnotes.publish.render import citing, recipe
from mathnotes.publish.render.jupyter_markdown import Attachment, Translator
from mathnotes.publish.render.prose import Prose

LEFT_OUT_TAGS = {
    "remove-cell",
    "remove-input",
}  # Code that the page leaves out is not in the download either.
COLLAPSED_TAGS = {"solution", "check", "hide-input"}
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}

JupyterCell = dict[str, object]


def notebook(prose: Prose) -> bytes:
    """The .ipynb file of a page that was drawn without a problem."""
    how_to_run = recipe.markdown(prose.world.settings())
    cells = [_markdown_cell(f"이 노트북을 돌리는 법:\n\n{how_to_run}")]
    cells += _lab_cells(prose)
    cells += _sources_cells(prose)

    numbered = [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells, 1)]
    whole = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": KERNEL}, "cells": numbered}
    return json.dumps(whole, ensure_ascii=False, indent=1).encode()


def _lab_cells(prose: Prose) -> list[JupyterCell]:
    """The lab's code cells, with the text between them as Markdown cells."""
    document = prose.document
    translator = Translator(prose)
    line_count = len(translator.lines)
    cells = []
    text_start = 0
    follows_exercise = False
    for token in document.tokens:
        if token.type != "cell":
            translator.translate(token)
            continue
        if not token.map:
            continue
        code_start, code_end = token.map
        cells += _text_cells(translator, text_start, code_start)
        text_start = code_end

        cell = document.cells[token.meta["number"]]
        if LEFT_OUT_TAGS.intersection(cell.tags):
            continue
        if "solution" in cell.tags and follows_exercise:
            cells.append(_solution_cell(cell))
        else:
            cells.append(_code_cell(cell))
        follows_exercise = "exercise" in cell.tags
    return cells + _text_cells(translator, text_start, line_count)


def _text_cells(translator: Translator, start: int, end: int) -> list[JupyterCell]:
    """One cell for these lines, or none if they are blank."""
    text = translator.text(start, end)
    if not text:
        return []
    used = {name: image for name, image in translator.attachments.items() if f"attachment:{name}" in text}
    return [_markdown_cell(text, used)]


def _sources_cells(prose: Prose) -> list[JupyterCell]:
    """One cell that lists the works that the lab cites, or none if it cites nothing."""
    references = citing.references(prose.world.cited_on(prose.source.uri))
    if not references:
        return []
    text = f"## {citing.TITLE}\n\n"
    for reference in sorted(references, key=lambda reference: reference.work.identity):
        entry = reference.work.entry(reference.year, Markup.escape)
        text += f"- {entry}\n"
    return [_markdown_cell(text)]


def _markdown_cell(text: str, attachments: Mapping[str, Attachment] | None = None) -> JupyterCell:
    cell: JupyterCell = {"cell_type": "markdown", "metadata": {}, "source": text}
    if attachments:
        cell["attachments"] = attachments
    return cell


def _solution_cell(cell: Cell) -> JupyterCell:
    """The solution of an exercise is only shown, so that running every cell tests the reader's own answer."""
    return _markdown_cell(f"<details><summary>풀이</summary>\n\n````python\n{cell.code}\n````\n\n</details>")


def _code_cell(cell: Cell) -> JupyterCell:
    metadata: dict[str, object] = {}
    if cell.tags:
        metadata["tags"] = list(dict.fromkeys(cell.tags))  # Jupyter refuses a tag that is given twice.
    if COLLAPSED_TAGS.intersection(cell.tags):
        metadata["jupyter"] = {"source_hidden": True}
    return {
        "cell_type": "code",
        "metadata": metadata,
        "source": cell.code,
        "execution_count": None,
        "outputs": [],
    }
