"""The pages of a Project, read and drawn without MkDocs."""

import unicodedata
from collections.abc import Collection
from pathlib import Path

from mathnotes.problem import unknown
from mathnotes.publish.jobs.job import Job, slug
from mathnotes.publish.jobs.plan import plan
from mathnotes.publish.project import Project
from mathnotes.publish.read.document import Document
from mathnotes.publish.render.world import Settings, World
from mathnotes.publish.site import Rendered, Site


class Contents:
    """The steps of a build, for the commands that need no HTML files."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.site = Site()

    def documents(self) -> dict[str, Document]:
        return self.site.read(self.project.sources(), self.project.options.macros)

    def world(self, other_seeds: int = 0) -> World:
        """The pages as they are now, with no result yet."""
        root = self.project.root
        options = self.project.options
        documents = self.documents()
        planned = plan(documents.values(), root, options.seed, options.time_limit)
        files = {uri: path for uri, path in self.project.files() if uri not in documents}
        settings = Settings(
            root, options.seed, other_seeds=other_seeds, bibliography=tuple(options.bibliography)
        )
        return World(settings, documents, files, planned, results={})

    def render(self, world: World, chosen: Collection[Document]) -> Rendered:
        """Every page, with just the results that the `chosen` ones need."""
        uris = [document.source.uri for document in chosen]
        jobs: list[Job] = []
        for uri in uris:
            jobs += [job for job in world.plan.jobs_of(uri) if job.name not in world.results]
        return self.site.settle(world, jobs, self.project.run, uris)


def named_pages(name: str, world: World) -> list[Document]:
    """The pages that a slug, a file's name or a path stands for. A note and its lab share a name."""
    wanted = slug(unicodedata.normalize("NFC", name.removesuffix(".md")))
    path = Path(name).resolve()
    found = []
    for document in world.documents.values():
        if wanted in _names_of(document) or path in _files_of(document, world):
            found.append(document)
    if not found:
        slugs = [document.source.slug for document in world.documents.values()]
        raise ValueError(str(unknown("note", name, slugs)))
    return found


def _names_of(document: Document) -> list[str]:
    source = document.source
    return [slug(source.slug), slug(source.path.stem), slug(f"{source.kind}/{source.slug}")]


def _files_of(document: Document, world: World) -> list[Path]:
    """The page's own file, and that of its experiment or script."""
    files = [document.source.path]
    for job in world.plan.jobs_of(document.source.uri):
        files.append(world.settings.root / job.file)
    return files
