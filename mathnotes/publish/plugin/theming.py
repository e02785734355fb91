"""The theme's part of a page: our files in it, what front matter may ask of it, and not drawing it twice in the preview."""

import fnmatch
import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

from jinja2 import Environment, TemplateNotFound
from jinja2.bccache import Bucket, BytecodeCache
from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from mathnotes.problem import Problem
from mathnotes.publish import theme
from mathnotes.publish.jobs import inputs
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.source import way

ASKED = {"icon": ".icons/{}.svg", "template": "{}"}


def add_to(config: MkDocsConfig) -> None:
    """Ours go before the author's own, which can then overrule them."""
    config.theme.dirs.insert(1 if config.theme.custom_dir else 0, str(theme.TEMPLATES))
    config.extra_css = [*theme.STYLES, *config.extra_css]
    script = ExtraScriptValue(theme.SCRIPT)
    script.defer = True
    config.extra_javascript = [script, *config.extra_javascript]


def search_workers(files: Files) -> dict[str, bytes]:
    """Material's search box starts a worker whose address cannot be set, so ours takes that address."""
    workers = fnmatch.filter(files.src_uris, "assets/javascripts/workers/search.*.js")
    scripts = [f"{theme.FOLDER}/{name}" for name in theme.SEARCH]
    return {
        worker: f"importScripts(...{json.dumps([way(worker, script) for script in scripts])});".encode()
        for worker in workers
    }


class Theming(BytecodeCache):
    def __init__(self) -> None:
        self._code: dict[tuple[str, str], Any] = {}
        self._drawn: dict[str, tuple[Any, str]] = {}
        self._wanted: dict[str, Any] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code

    def check(
        self, env: Environment, documents: Mapping[str, Document], pages: Mapping[str, Page]
    ) -> Iterator[Problem]:
        """An icon or a template that the theme lacks is a Problem, and is taken off its page."""
        assert env.loader
        for uri, page in pages.items():
            for field in ASKED.keys() & page.meta.keys():
                try:
                    env.loader.get_source(env, ASKED[field].format(name := page.meta[field]))
                except TemplateNotFound:
                    del page.meta[field]
                    hint = "; name its set too, as in material/dice-5" if field == "icon" else ""
                    yield documents[uri].field_problem(field, f"the theme has no {field} {name!r}{hint}")

    def reuse(self, env: Environment, config: MkDocsConfig, pages: Mapping[str, Page]) -> None:
        """Give an empty template to each page that would come out as it did the last time."""
        env.bytecode_cache = self
        overrides = [config.config_file_path]
        overrides += (
            os.path.join(f, name) for f, _, names in os.walk(config.theme.custom_dir or "") for name in names
        )
        shared = [inputs.state(file) for file in overrides], repr(config.nav)
        listed = [
            (uri, page.title, [page.meta.get(key) for key in ("icon", "status", "subtitle")])
            for uri, page in pages.items()
        ]
        self._wanted = {uri: (shared, listed, page.content, dict(page.meta)) for uri, page in pages.items()}
        for uri, page in pages.items():
            if self._drawn.get(uri, [None])[0] == self._wanted[uri]:
                page.meta["template"] = "unchanged.html"

    def finish(self, output: str, page: Page) -> str:
        uri = page.file.src_uri
        if page.meta.get("template") != "unchanged.html":
            self._drawn[uri] = self._wanted.get(uri), output
        return self._drawn[uri][1]
