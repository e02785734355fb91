"""The pages of a Project, read and drawn without MkDocs."""

import unicodedata
from collections.abc import Collection
from pathlib import Path

from mathnotes.problem import unknown
from mathnotes.publish.jobs.job import slug
from mathnotes.publish.jobs.plan import plan
from mathnotes.publish.project import Project
from mathnotes.publish.read.document import Document
from mathnotes.publish.render.world import Settings, World
from mathnotes.publish.site import Rendered, Site


class Contents:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.site = Site()

    def documents(self) -> dict[str, Document]:
        return self.site.read(self.project.sources(), self.project.options.macros)

    def world(self, other_seeds: int = 0) -> World:
        """The pages as they are now, with no result yet."""
        documents = self.documents()
        planned = plan(
            documents.values(), self.project.root, self.project.options.seed, self.project.options.time_limit
        )
        files = {uri: path for uri, path in self.project.files() if uri not in documents}
        bibliography = tuple(self.project.options.bibliography)
        settings = Settings(
            self.project.root, self.project.options.seed, other_seeds=other_seeds, bibliography=bibliography
        )
        return World(settings, documents, files, planned, {})

    def render(self, world: World, chosen: Collection[Document]) -> Rendered:
        """Every page, with just the results that the `chosen` ones need."""
        jobs = [job for document in chosen for job in world.plan.jobs_of(document.source.uri)]
        jobs = [job for job in jobs if job.name not in world.results]
        return self.site.settle(world, jobs, self.project.run, [document.source.uri for document in chosen])


def named_pages(name: str, world: World) -> list[Document]:
    """The pages that a slug, a file's name or a path stands for. A note comes before the lab of its name."""
    wanted = slug(unicodedata.normalize("NFC", name.removesuffix(".md")))
    path = Path(name).resolve()
    found = []
    for uri, document in world.documents.items():
        source = document.source
        names = slug(source.slug), slug(source.path.stem), slug(f"{source.kind}/{source.slug}")
        files = [source.path, *(world.settings.root / job.file for job in world.plan.jobs_of(uri))]
        if wanted in names or path in files:
            found.append(document)
    if not found:
        raise ValueError(str(unknown("note", name, (each.source.slug for each in world.documents.values()))))
    return [document for document in found if document.source.kind != "labs"] or found
