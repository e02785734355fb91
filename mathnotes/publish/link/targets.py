"""What an address in the site leads to: a page, or a file that belongs to an experiment."""

from mathnotes.publish.read.source import address_key
from mathnotes.publish.render.page import Link
from mathnotes.publish.render.world import World

RESULTS = "results/"  # the folder of the site that holds the files of each experiment


class PageFinder:
    def __init__(self, world: World) -> None:
        self._uris = {address_key(document.source.url): uri for uri, document in world.documents.items()}

    def target_of(self, link: Link) -> str | None:
        """The uri of the page that the link leads to, or None if it leads to no page."""
        return self._uris.get(address_key(link.target))
