"""The site's navigation, and the table of contents of a page.

In the navigation, a folder stands for its pages in their own order, and its subfolders for sections.
"""

import html
import posixpath
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.toc import AnchorLink, TableOfContents

from mathnotes.problem import Problem, suggestion
from mathnotes.publish.options import problem_at
from mathnotes.publish.read.order import in_order
from mathnotes.publish.render.introductions import section_title
from mathnotes.publish.render.page import Heading
from mathnotes.publish.render.world import World, short

USUAL_FOLDERS = ("notes/", "labs/", "manual/")  # A site may list these before it has pages in them.


class Expander:
    """Expands the `nav` of mkdocs.yml. A dead entry is left out, and added to `problems`."""

    def __init__(self, world: World, config: MkDocsConfig) -> None:
        self.problems: list[Problem] = []
        self._world = world
        self._config_file = Path(config.config_file_path)

    def expand(self, entry: object) -> object:
        """An entry is a list of entries, a mapping from titles to entries, or an address."""
        if isinstance(entry, list):
            items = [self.expand(item) for item in entry]
            return [item for item in items if item]
        if isinstance(entry, dict):
            expanded = {title: self.expand(item) for title, item in entry.items()}
            return {title: item for title, item in expanded.items() if item}
        typed = str(entry)
        uri = unicodedata.normalize("NFC", typed)
        if ":" in uri or uri.startswith("/"):  # It leads out of docs/.
            return entry
        if uri.endswith("/"):
            self._check_folder(uri, typed)
            return _folder_entries(uri, self._world)
        if self._world.address(uri) is not None:
            return uri
        if uri not in self._world.hidden:
            self._complain(typed, f"dead link {uri!r} in nav; {suggestion(uri, self._world.documents)}")
        return None

    def _check_folder(self, folder: str, typed: str) -> None:
        uris = [*self._world.documents, *self._world.hidden]
        if folder in USUAL_FOLDERS or any(uri.startswith(folder) for uri in uris):
            return
        folders = {f"{posixpath.dirname(uri)}/" for uri in self._world.documents}
        self._complain(typed, f"no page lies in the folder {folder!r} of nav; {suggestion(folder, folders)}")

    def _complain(self, typed: str, message: str) -> None:
        self.problems.append(problem_at(self._config_file, ["nav", typed], message))


def _folder_entries(folder: str, world: World) -> list[object]:
    top: list[object] = []
    sections = {folder.rstrip("/"): top}

    def section(path: str) -> list[object]:
        """The entries of a subfolder. The first call for it adds it to the section above."""
        if path not in sections:
            sections[path] = []
            title = html.escape(section_title(path, world))
            section(posixpath.dirname(path)).append({title: sections[path]})
        return sections[path]

    for document in in_order(world.documents, folder):
        uri = document.source.uri
        title = html.escape(short(world.titles[uri]))
        section(posixpath.dirname(uri)).append({title: uri})
    return top


def table_of_contents(headings: Iterable[Heading]) -> TableOfContents:
    """Each heading goes under the nearest one before it that has a higher rank."""
    top: list[AnchorLink] = []
    parents: list[AnchorLink] = []
    for heading in headings:
        link = AnchorLink(html.escape(heading.text), heading.anchor, heading.level)
        parents = [parent for parent in parents if parent.level < heading.level]
        if parents:
            parents[-1].children.append(link)
        else:
            top.append(link)
        parents.append(link)
    return TableOfContents(top)
