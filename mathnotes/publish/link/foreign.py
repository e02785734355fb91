"""Makes a Page of what MkDocs has drawn itself, so that it is searched and has its links checked like any other."""

import posixpath
from collections.abc import Iterable

from mathnotes.problem import Mistake, Problem
from mathnotes.publish.link import search
from mathnotes.publish.read.document import Document
from mathnotes.publish.render import addresses
from mathnotes.publish.render.asking import Asking
from mathnotes.publish.render.page import Page
from mathnotes.publish.render.world import World


def as_page(document: Document, html: str, problems: Iterable[Problem], world: World) -> Page:
    """The sections, anchors and links are taken from the HTML. `problems` are those found so far."""
    sections = search.sections_of(html, world.title(document.source.uri))
    page = Page(body=html, sections=sections, problems=list(problems))
    for tag in addresses.Tags(html).found:
        for name, value in tag.attributes.items():
            if name in ("id", "name"):
                page.anchors[value] = ""
            for address in addresses.in_attribute(name, value):
                _add_link(page, address, document, world, addresses.use_of(tag.name, name))
    return page


def _add_link(page: Page, address: str, document: Document, world: World, use: addresses.Use) -> None:
    line = _guess_line(address, document.text)
    try:
        target = addresses.resolve(address, line, document.source, Asking(world), use=use, raw=True)
    except Mistake as mistake:
        page.problems.append(document.problem(line, str(mistake)))
        return
    if target.remark:
        page.remarks.append(document.problem(line, target.remark))
    if target.link:
        page.links.append(target.link._replace(href=address))


def _guess_line(address: str, text: str) -> int:
    """MkDocs rewrites addresses and keeps no lines, so this is the first line that mentions the file's name."""
    position = text.find(posixpath.basename(address))
    if position < 0:
        return 1
    return text.count("\n", 0, position) + 1
