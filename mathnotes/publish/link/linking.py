"""Checks every link, and adds to each page what the others say of it."""

from collections.abc import Collection, Iterable, Mapping

from mathnotes.problem import Problem
from mathnotes.publish.link.dead_links import DeadLink, LinkChecker, with_mark
from mathnotes.publish.link.facts import Facts
from mathnotes.publish.read.document import Document
from mathnotes.publish.render import blocks
from mathnotes.publish.render.page import Page
from mathnotes.publish.render.world import World


class Linked:
    """`html` has each page whole, by its uri. `files` are the addresses of all that is not a page.

    `scripts` has the content of each script that a note offers for download, by its address.
    """

    def __init__(self, world: World, pages: Mapping[str, Page], files: Collection[str]) -> None:
        facts = Facts(world, pages)
        self.scripts = {script.url: script.path.read_bytes() for script in facts.scripts()}
        self.html: dict[str, str] = {}
        self.problems: list[Problem] = []

        checker = LinkChecker(world, pages, {*files, *self.scripts})
        for uri, page in pages.items():
            dead_links = checker.dead_links(uri)
            self.problems += [dead.problem for dead in dead_links]
            self.html[uri] = _whole_page(world.documents[uri], page, facts, dead_links)
        self.problems += facts.problems


def _whole_page(document: Document, page: Page, facts: Facts, dead_links: Iterable[DeadLink]) -> str:
    header = blocks.facts(facts.header(document))
    html = f"{page.top}{header}{page.body}{facts.backlinks(document)}"
    for dead in dead_links:
        html = with_mark(html, dead)
    if document.language:
        start = blocks.tag("div", {"lang": document.language})
        return f"{start}{html}</div>"
    return html
