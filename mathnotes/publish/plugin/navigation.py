"""In the navigation, a folder stands for its pages in their own order, and its subfolders for sections."""

import html
import posixpath
import unicodedata
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from mathnotes.problem import Problem, suggestion
from mathnotes.publish.options import problem_at
from mathnotes.publish.read.order import in_order
from mathnotes.publish.render.introductions import section_title
from mathnotes.publish.render.world import World, short

USUAL_FOLDERS = ("notes/", "labs/", "manual/")  # A site may list these before it has pages in them.


def expand(entry: Any, world: World, config: MkDocsConfig, problems: list[Problem]) -> Any:
    """A dead entry is left out, and added to `problems`."""
    if isinstance(entry, list):
        return [item for each in entry if (item := expand(each, world, config, problems))]
    if isinstance(entry, dict):
        return {
            title: inner for title, item in entry.items() if (inner := expand(item, world, config, problems))
        }
    uri = unicodedata.normalize("NFC", str(entry))
    if ":" in uri or uri.startswith("/"):
        return entry
    file = Path(config.config_file_path)
    if uri.endswith("/"):
        if uri not in USUAL_FOLDERS and not any(
            each.startswith(uri) for each in (*world.documents, *world.hidden)
        ):
            folders = {f"{posixpath.dirname(each)}/" for each in world.documents}
            message = f"no page lies in the folder {uri!r} of nav; {suggestion(uri, folders)}"
            problems.append(problem_at(file, ["nav", str(entry)], message))
        return _folder(uri, world)
    if world.address(uri) is None and uri not in world.hidden:
        message = f"dead link {uri!r} in nav; {suggestion(uri, world.documents)}"
        problems.append(problem_at(file, ["nav", str(entry)], message))
    return uri if world.address(uri) is not None else None


def _folder(folder: str, world: World) -> list[Any]:
    lists: dict[str, list[Any]] = {folder.rstrip("/"): []}

    def section(path: str) -> list[Any]:
        if path not in lists:
            lists[path] = []
            section(path.rpartition("/")[0]).append({html.escape(section_title(path, world)): lists[path]})
        return lists[path]

    for document in in_order(world.documents, folder):
        uri = document.source.uri
        section(uri.rpartition("/")[0]).append({html.escape(short(world.titles[uri])): uri})
    return lists[folder.rstrip("/")]
