"""The site that a command runs in: its settings and its pages, read without MkDocs."""

import os
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
import yaml
from yaml_env_tag import construct_env_tag

from mathnotes import cache
from mathnotes.jobs.computing import compute
from mathnotes.jobs.job import Job, Outcome, slug
from mathnotes.pages import options
from mathnotes.pages.document import Document
from mathnotes.pages.options import Options
from mathnotes.pages.plan import plan
from mathnotes.pages.site import Rendered, Site
from mathnotes.pages.source import Source, is_draft_folder, is_notebook
from mathnotes.pages.world import Settings, World
from mathnotes.report.problem import Problem, unknown


@dataclass
class Project:
    root: Path
    docs: Path
    options: Options = field(default_factory=Options)
    site: Site = field(default_factory=Site)

    @classmethod
    def here(cls, command: str = "") -> "Project":
        """The site that holds the working directory. A named `command` cannot do without one."""
        root = next(filter(_is_site, (Path.cwd(), *Path.cwd().parents)), None)
        if root is None and command:
            raise ValueError(
                f"`{command}` works only in a site, and no mkdocs.yml here or above names mathnotes; "
                "start one with `mathnotes init DIR`"
            )
        if root is None and not cache.is_checkout(cache.ROOT):
            return cls(Path.cwd(), cache.ROOT / "docs")
        root = root or cache.ROOT
        try:
            config = yaml.load((root / "mkdocs.yml").read_bytes(), _Loader)
        except yaml.YAMLError as error:
            raise ValueError(f"mkdocs.yml cannot be read: {' '.join(str(error).split())}") from None
        plugins = config.get("plugins", [])
        listed = [
            each for each in (plugins if isinstance(plugins, list) else [plugins]) if isinstance(each, dict)
        ]
        given: dict[str, Any] = next((each["mathnotes"] for each in listed if each.get("mathnotes")), {})
        checked = options.read(given, root / "mkdocs.yml")
        if checked.problems:
            raise ValueError(str(checked.problems[0]))
        return cls(root, root / config.get("docs_dir", "docs"), checked)

    def files(self) -> Iterator[tuple[str, Path]]:
        for path in sorted(self.docs.rglob("*")):
            uri = unicodedata.normalize("NFC", path.relative_to(self.docs).as_posix())
            if path.is_file() and "/." not in f"/{uri}":
                yield uri, path

    def sources(self) -> Iterator[Source]:
        for uri, path in self.files():
            if path.suffix == ".md" or is_notebook(uri, path):
                url = f"{os.path.splitext(uri)[0]}/".removesuffix("index/")
                try:
                    in_draft_folder = is_draft_folder(path.parent, self.docs)
                except Problem as problem:
                    raise ValueError(str(problem)) from None
                yield Source(uri, url, self.name(path), path, in_draft_folder=in_draft_folder)

    def documents(self) -> dict[str, Document]:
        return self.site.read(self.sources(), self.options.macros)

    def world(self, other_seeds: int = 0) -> World:
        """The pages as they are now, with no result yet."""
        documents = self.documents()
        planned = plan(documents.values(), self.root, self.options.seed, self.options.time_limit)
        files = {uri: path for uri, path in self.files() if uri not in documents}
        bibliography = tuple(self.options.bibliography)
        settings = Settings(self.root, self.options.seed, other_seeds=other_seeds, bibliography=bibliography)
        return World(settings, documents, files, planned, {})

    def render(self, world: World, chosen: Collection[Document]) -> Rendered:
        """Every page, with just the results that the `chosen` ones need."""
        jobs = [job for document in chosen for job in world.plan.jobs_of(document.source.uri)]
        jobs = [job for job in jobs if job.name not in world.results]
        return self.site.settle(world, jobs, self.run, [document.source.uri for document in chosen])

    def name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def run(self, jobs: Sequence[Job]) -> dict[str, Outcome]:
        """Each job's result, or its Problem, by name."""
        return compute(jobs, self.root, announce)


def _is_site(folder: Path) -> bool:
    config = folder / "mkdocs.yml"
    return config.is_file() and b"mathnotes" in config.read_bytes()


def announce(job: Job) -> None:
    click.echo(f"running {job.file} (seed {job.seed})", err=True)


def named_pages(name: str, world: World) -> list[Document]:
    """The pages that a slug, a file's name or a path stands for. A note comes before the lab of its name."""
    wanted = slug(unicodedata.normalize("NFC", name.removesuffix(".md")))
    path = Path(name).resolve()
    found = []
    for uri, document in world.documents.items():
        source = document.source
        names = slug(source.slug), slug(source.path.stem), slug(f"{source.kind}/{source.slug}")
        files = [source.path, *(world.settings().root / job.file for job in world.plan.jobs_of(uri))]
        if wanted in names or path in files:
            found.append(document)
    if not found:
        raise ValueError(str(unknown("note", name, (each.source.slug for each in world.documents.values()))))
    return [document for document in found if document.source.kind != "labs"] or found


class _Loader(yaml.SafeLoader):
    """Tags other than !ENV belong to Markdown extensions."""


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda *_: None)
