"""What a search engine or a messenger shows of a page: its description, and its Open Graph tags."""

import textwrap
from collections.abc import Collection
from urllib.parse import quote, urljoin

from markupsafe import Markup

from mathnotes.publish.render import blocks
from mathnotes.publish.render.page import Page
from mathnotes.publish.render.world import Card, CardPicture, World

LENGTH = 160  # characters of a first paragraph that stand for a summary


def description(uri: str, page: Page, world: World) -> str:
    """The page's summary, or else the start of its first paragraph, or else the site's description."""
    summary = world.summaries.get(uri)
    if summary:
        return summary
    for section in page.sections:
        if section.paragraphs:
            return textwrap.shorten(section.paragraphs[0], LENGTH, placeholder=" …")
    return world.settings.description


class OpenGraph:
    """Makes the tags of each page. `published` has the addresses of the files that the build has made."""

    def __init__(self, world: World, published: Collection[str]) -> None:
        self._world = world
        self._published = published
        self._pictures: dict[str, CardPicture | None] = {}  # by the uri of their note
        for card in world.cards:
            if isinstance(card, Card):
                self._pictures.setdefault(card.uri, card.picture)

    def tags(self, uri: str, description: str) -> Markup:
        tags = []
        for name, value in self._properties(uri, description).items():
            if value:
                tags.append(blocks.tag("meta", {"property": f"og:{name}", "content": value}))
        return blocks.join(tags)

    def _properties(self, uri: str, description: str) -> dict[str, str]:
        settings = self._world.settings
        source = self._world.documents[uri].source
        kind = "article" if source.kind else "website"
        properties = {
            "type": kind,
            "site_name": settings.title,
            "title": self._world.title(uri),
            "description": description,
        }
        if (
            not settings.site_url
        ):  # Addresses must be whole, so there are none unless the site's own is known.
            return properties
        properties["url"] = urljoin(settings.site_url, quote(source.url))
        picture = self._pictures.get(uri)
        if picture and picture.png in self._published:  # No messenger takes an SVG.
            properties["image"] = urljoin(settings.site_url, quote(picture.png))
            properties["image:alt"] = picture.alt
        return properties
