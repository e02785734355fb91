"""Lets hooks and other plugins work on our pages' Markdown and HTML.

MkDocs would call them page by page, round its own renderer. Our pages are drawn together, since each may refer to
any other, so those calls are held back and made here: all for the Markdown first, and later all for the HTML.
"""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from mathnotes.problem import Problem
from mathnotes.publish.options import problem_at
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.front_matter import FIELDS

# These reach the theme or search from wherever they were set. `draft` is read from a folder's file by ourselves.
MAY_BE_SET_LATE = ("hide", "tags", "icon", "template", "search", "draft")
BLOG = (
    "the blog plugin draws its posts with Python-Markdown, so they could have no formulas, values or claims; "
    "remove it, and keep the posts as notes in a folder"
)


def hold_back(config: MkDocsConfig, uris: Collection[str]) -> None:
    """Keep MkDocs from calling the hooks for the Markdown and the HTML of these pages."""

    def except_for_ours(event: Callable[..., str]) -> Callable[..., str]:
        def call(text: str, *, page: Page, **others: object) -> str:
            if page.file.src_uri in uris:
                return text
            return event(text, page=page, **others)

        return call

    plugins = config.plugins
    plugins.on_page_markdown = except_for_ours(plugins.on_page_markdown)  # type: ignore[method-assign]
    plugins.on_page_content = except_for_ours(plugins.on_page_content)  # type: ignore[method-assign]


def on_markdown(document: Document, page: Page, config: MkDocsConfig, files: Files) -> str:
    """The document's text as the hooks leave it."""
    page.markdown = document.text.lstrip("\n")
    # These stand for the front matter, so that lines keep their numbers.
    blank_lines = document.text.removesuffix(page.markdown)
    page.markdown = config.plugins.run_event(
        "page_markdown", page.markdown, page=page, config=config, files=files
    )
    return blank_lines + page.markdown


def on_content(html: str, page: Page, config: MkDocsConfig, files: Files) -> None:
    page.content = html
    page.content = config.plugins.run_event("page_content", html, page=page, config=config, files=files)


def fields_set_too_late(document: Document, page: Page) -> Iterator[Problem]:
    for name in FIELDS:
        if name not in MAY_BE_SET_LATE and page.meta.get(name) != document.meta.get(name):
            message = f"{name} was set by a .meta.yml or a hook, after this page was planned; put it in the front matter"
            yield document.field_problem(name, message)


def refuse_blog(config: MkDocsConfig) -> None:
    """Raises PluginError if Material's blog is on. It may be listed several times, with a number after its name."""
    for name, plugin in config.plugins.items():
        if name.startswith("material/blog") and plugin.config["enabled"]:
            problem = problem_at(Path(config.config_file_path), ["plugins", "blog"], BLOG)
            raise PluginError(str(problem))
