"""Finds the links that lead to no page, file or anchor of the site, and marks them for the preview."""

import posixpath
import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from markupsafe import Markup

from mathnotes.problem import Problem, suggestion, unknown
from mathnotes.publish.link.targets import RESULTS, PageFinder
from mathnotes.publish.render import blocks
from mathnotes.publish.render.page import Link, Page
from mathnotes.publish.render.world import World


class DeadLink(NamedTuple):
    link: Link
    problem: Problem


class LinkChecker:
    """`files` are the addresses of all that is not a page."""

    def __init__(self, world: World, pages: Mapping[str, Page], files: Collection[str]) -> None:
        self._world = world
        self._pages = pages
        self._files = files
        self._finder = PageFinder(world)
        self._results_are_pending = any(page.awaited for page in pages.values())

    def dead_links(self, uri: str) -> list[DeadLink]:
        """The dead links on one page."""
        document = self._world.documents[uri]
        dead = []
        for link in self._pages[uri].links:
            target = self._finder.target_of(link)
            if target is None:
                message = self._check_file(link, uri)
            else:
                message = self._check_anchor(link.anchor, target)
            if message:
                dead.append(DeadLink(link, document.problem(link.line, message)))
        return dead

    def _check_file(self, link: Link, uri: str) -> str | None:
        """What is wrong, if anything, with a link from the page `uri` that leads to no page."""
        if link.target in self._files:
            return None
        if link.target.startswith(RESULTS) and self._results_are_pending:
            return None  # A job that is still running may make this file.
        path, _, _ = link.written.partition("#")
        hint = suggestion(path, self._paths_seen_from(uri))
        if not hint.endswith("?"):  # Nothing is close, and a list of every file would not help.
            hint = "no such file is in docs/"
        return f"dead link {link.written!r}; {hint}"

    def _paths_seen_from(self, uri: str) -> list[str]:
        """The relative path of each page and file that an author might want to link to."""
        folder = posixpath.dirname(f"/{uri}")
        uris = [*self._world.documents, *self._world.files]
        paths = [posixpath.relpath(f"/{each}", folder) for each in uris]
        return [path for path in paths if not path.endswith((".css", ".js"))]

    def _check_anchor(self, anchor: str, target: str) -> str | None:
        """What is wrong, if anything, with a link to this anchor of the page `target`."""
        if not anchor or anchor in self._pages[target].anchors:
            return None
        if not self._world.documents[target].tokens:
            return None  # A page that could not be read lacks anchors that it will have once it is mended.
        mistake = unknown("anchor", anchor, self._pages[target].anchors)
        return f"dead link to {target}: {mistake}"


def with_mark(html: str, dead: DeadLink) -> str:
    """A mark goes before the next tag with the link's address. Only the preview shows a page that has one."""
    address = re.escape(Markup.escape(dead.link.href))
    not_marked_yet = "(?<!</mark>)"
    tag_with_address = rf"""<\w+ [^<>]*=["']?{address}["'\s>]"""
    mark = str(blocks.mistake(dead.problem, dead.link.written))
    return re.sub(not_marked_yet + tag_with_address, lambda tag: mark + tag[0], html, count=1)
