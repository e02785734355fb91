"""A Report on the terminal and on disk."""

import json
from collections.abc import Mapping
from pathlib import Path

import click
from rich.cells import cell_len

from mathnotes.numerals import NumberText
from mathnotes.report import Report, Table, export


def print_json(data: Mapping[str, object]) -> None:
    click.echo(json.dumps(data, indent=2))


def print_tables(report: Report) -> None:
    for table in report.tables.values():
        click.echo(as_text(table))


def as_text(table: Table) -> str:
    """Aligned columns that are never wrapped or cut, whatever the terminal's width."""
    headings = list(table.columns)
    body = []
    for row in table.cells():
        body.append([_with_error(cell) for cell in row])
    widths = []
    for column in zip(headings, *body, strict=True):
        widths.append(max(cell_len(cell) for cell in column))
    rule = ["-" * width for width in widths]
    lines = [_aligned(row, widths) for row in (headings, rule, *body)]
    return "\n".join([table.caption, *lines, ""])


def _with_error(cell: NumberText) -> str:
    if not cell.error:
        return cell.value
    return f"{cell.value} ± {cell.error}"


def _aligned(row: list[str], widths: list[int]) -> str:
    """The first column is aligned to the left, and the others to the right."""
    padded = []
    for column, (cell, width) in enumerate(zip(row, widths, strict=True)):
        padding = " " * (width - cell_len(cell))  # A Hangul letter is two cells wide, so `ljust` will not do.
        if column == 0:
            padded.append(cell + padding)
        else:
            padded.append(padding + cell)
    return "  ".join(padded)


def write_files(report: Report, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    files = dict(export.files(report))
    for name, content in files.items():
        (folder / name).write_bytes(content)
    click.echo(f"wrote {len(files)} files to {folder}", err=True)
