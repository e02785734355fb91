"""`mathnotes init` and `mathnotes new`."""

import os
from pathlib import Path

import click

from mathnotes.publish import origin, starter


def init(folder: Path) -> None:
    _create(starter.site(folder), Path())
    if folder.resolve() == Path.cwd():
        click.echo("next: mkdocs serve")
    else:
        click.echo(f"next: cd {folder}, and then mkdocs serve")
    if origin.is_local():
        click.echo(
            "requirements.txt names a path on this machine. Before you publish from another, "
            "put the git address of mathnotes there."
        )


def new(slug: str) -> None:
    from mathnotes.publish.project import Project  # `init` does without its imports.

    project = Project.here("new")
    _create(starter.note(project.root, project.docs, slug), project.root)


def _create(files: starter.Files, shown_from: Path) -> None:
    def name(path: Path) -> str:
        return Path(os.path.relpath(path, shown_from)).as_posix()

    try:
        starter.write(files)
    except FileExistsError as error:
        raise ValueError(f"{name(error.filename)} already exists; nothing was written") from None
    for path in files:
        click.echo(f"created {name(path)}")
