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
    summary = world.summaries.get(uri)
    if summary:
        return summary
    paragraphs = [text for section in page.sections for text in section.paragraphs]
    if not paragraphs:
        return world.settings.description
    return textwrap.shorten(paragraphs[0], LENGTH, placeholder=" …")


def open_graph(uri: str, text: str, world: World, published: Collection[str]) -> Markup:
    """`text` is the description. Addresses must be whole, so there are none unless the site's own is known."""
    settings = world.settings
    source = world.documents[uri].source
    facts = {
        "type": "article" if source.kind else "website",
        "site_name": settings.title,
        "title": world.title(uri),
        "description": text,
    }
    if settings.site_url:
        facts["url"] = urljoin(settings.site_url, quote(source.url))
        picture = _picture(uri, world)
        if picture and picture.png in published:  # No messenger takes an SVG.
            facts["image"] = urljoin(settings.site_url, quote(picture.png))
            facts["image:alt"] = picture.alt
    tags = (
        blocks.tag("meta", {"property": f"og:{name}", "content": value})
        for name, value in facts.items()
        if value
    )
    return blocks.join(tags)


def _picture(uri: str, world: World) -> CardPicture | None:
    cards = (card for card in world.cards if isinstance(card, Card))
    return next((card.picture for card in cards if card.uri == uri), None)
