"""The theme's part of a page: our files in it, and what front matter may ask of it."""

import fnmatch
import json
from collections.abc import Iterator, Mapping
from urllib.parse import urlsplit

from jinja2 import Environment, TemplateNotFound
from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from mathnotes.problem import Problem
from mathnotes.publish import theme
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.source import way

# The fields of front matter that name a file of the theme, and the path of that file.
THEME_FILES = {"icon": ".icons/{}.svg", "template": "{}"}


def add_to(config: MkDocsConfig) -> None:
    """Add our templates, style sheets and script, in places where the author's own overrule them."""
    position = 1 if config.theme.custom_dir else 0
    config.theme.dirs.insert(position, str(theme.TEMPLATES))
    config.extra_css = [*theme.STYLES, *config.extra_css]
    script = ExtraScriptValue(theme.SCRIPT)
    script.type = "module"
    config.extra_javascript = [script, *config.extra_javascript]


def link_to_repository(config: MkDocsConfig, address: str) -> None:
    """The header gets a link to the repository, if a browser can open it."""
    if address.startswith(("https://", "http://")) and not config.repo_url:
        config.repo_url = address
        config.repo_name = config.repo_name or urlsplit(address).hostname


def turn_off_instant_navigation(config: MkDocsConfig) -> None:
    """The preview's script belongs to the page that it came with, so each page must be loaded whole."""
    features = config.theme.get("features") or []
    config.theme["features"] = [each for each in features if not each.startswith("navigation.instant")]


def search_workers(files: Files) -> dict[str, bytes]:
    """Material's search box starts a worker whose address cannot be set, so ours takes that address."""
    files_by_address = {}
    for worker in fnmatch.filter(files.src_uris, "assets/javascripts/workers/search.*.js"):
        scripts = [way(worker, f"{theme.FOLDER}/{name}") for name in theme.SEARCH]
        files_by_address[worker] = f"importScripts(...{json.dumps(scripts)});".encode()
    return files_by_address


def check(
    env: Environment, documents: Mapping[str, Document], pages: Mapping[str, Page]
) -> Iterator[Problem]:
    """An icon or a template that the theme lacks is a Problem, and is taken off its page."""
    for uri, page in pages.items():
        for field, path in THEME_FILES.items():
            if field not in page.meta or _theme_has(env, path.format(page.meta[field])):
                continue
            name = page.meta.pop(field)
            message = f"the theme has no {field} {name!r}"
            if field == "icon":
                message += "; name its set too, as in material/dice-5"
            yield documents[uri].field_problem(field, message)


def _theme_has(env: Environment, path: str) -> bool:
    assert env.loader
    try:
        env.loader.get_source(env, path)
    except TemplateNotFound:
        return False
    return True
