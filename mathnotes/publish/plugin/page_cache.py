"""Spares the preview from putting a page through the theme again when it would come out the same."""

import os
from collections.abc import Mapping
from types import CodeType
from typing import NamedTuple

from jinja2 import Environment
from jinja2.bccache import Bucket, BytecodeCache
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from mathnotes.publish.jobs import inputs

EMPTY_TEMPLATE = "unchanged.html"
FIELDS_IN_NAVIGATION = ("icon", "status", "subtitle")


class SiteInputs(NamedTuple):
    """What the theme puts into every page. `file_states` are those of mkdocs.yml and the author's templates."""

    file_states: list[str]
    nav: str
    labels: list[object]


class PageInputs(NamedTuple):
    """All that decides how the theme draws one page."""

    site: SiteInputs
    content: str | None
    meta: dict[str, object]


class CachedPage(NamedTuple):
    inputs: PageInputs | None  # None for a page that another plugin has made
    html: str


class PageCache:
    def __init__(self) -> None:
        self._templates = _CompiledTemplates()
        self._cached: dict[str, CachedPage] = {}
        self._inputs: dict[str, PageInputs] = {}  # in the build that is under way

    def skip_unchanged(self, env: Environment, config: MkDocsConfig, pages: Mapping[str, Page]) -> None:
        """Give an empty template to each page that would come out as it did the last time."""
        env.bytecode_cache = self._templates
        site = _site_inputs(config, pages)
        self._inputs = {uri: PageInputs(site, page.content, dict(page.meta)) for uri, page in pages.items()}
        for uri, page in pages.items():
            if uri in self._cached and self._cached[uri].inputs == self._inputs[uri]:
                page.meta["template"] = EMPTY_TEMPLATE

    def finish(self, html: str, page: Page) -> str:
        """The cached HTML of a page that was skipped. Any other page's `html` is cached and returned."""
        uri = page.file.src_uri
        if page.meta.get("template") != EMPTY_TEMPLATE:
            self._cached[uri] = CachedPage(self._inputs.get(uri), html)
        return self._cached[uri].html


def _site_inputs(config: MkDocsConfig, pages: Mapping[str, Page]) -> SiteInputs:
    files = [config.config_file_path]
    for folder, _, names in os.walk(config.theme.custom_dir or ""):
        files += [os.path.join(folder, name) for name in names]
    labels: list[object] = []
    for uri, page in pages.items():
        fields = [page.meta.get(name) for name in FIELDS_IN_NAVIGATION]
        labels.append((uri, page.title, fields))
    return SiteInputs([inputs.state(file) for file in files], repr(config.nav), labels)


class _CompiledTemplates(BytecodeCache):
    """MkDocs makes a new Jinja environment for each build, which would compile every template again."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code
