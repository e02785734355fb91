"""The MkDocs plugin: the only code that imports MkDocs. It calls the steps of `mathnotes.pages` in order."""

import gzip
import html
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from markdown.extensions.toc import slugify_unicode
from mkdocs.config.base import BaseConfigOption, Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.utils import write_file

from mathnotes import fonts
from mathnotes.jobs.computing import compute
from mathnotes.jobs.job import Job, Outcome
from mathnotes.pages import book, options, publishing, search
from mathnotes.pages.link import Linked
from mathnotes.pages.page import Heading
from mathnotes.pages.plan import plan
from mathnotes.pages.site import Rendered, Site, foreign, made_files
from mathnotes.pages.world import Settings, World
from mathnotes.plugin import collection, navigation, theming
from mathnotes.plugin.preview import Preview
from mathnotes.plugin.staging import Stage
from mathnotes.plugin.theming import Theming

log = get_plugin_logger(__name__)


class NotesConfig(Config):
    """`pages.options` checks these, since MkDocs would not say on which line a mistake is."""

    seed = BaseConfigOption[object]()
    time_limit = BaseConfigOption[object]()
    macros = BaseConfigOption[object]()
    bibliography = BaseConfigOption[object]()


class NotesPlugin(BasePlugin[NotesConfig]):
    """MkDocs keeps one instance for the life of `mkdocs serve`, because it defines `on_startup`."""

    def __init__(self) -> None:
        self.command, self.site, self.theming = "", Site(), Theming()
        self.stage: Stage | None = None
        self.preview: Preview | None = None

    def on_startup(self, *, command: str, dirty: bool) -> None:
        if dirty:
            raise PluginError("--dirty would leave stale numbers on the pages that it skips; leave it out")
        self.command = command

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        self.root = Path(config.config_file_path).resolve().parent
        self.is_served = collection.is_served(self.command, config)
        if self.is_served and not self.preview and collection.follows_edits():
            self.preview = Preview(self.root, _announce)
        if self.preview:
            self.preview.begin(config)
        elif self.command and not self.is_served:
            self.stage, self.site_config = Stage(Path(config.site_dir)), config
            config.site_dir = str(self.stage.folder)
        theming.add_to(config)
        config.mdx_configs.setdefault("toc", {})["slugify"] = slugify_unicode

    def on_serve(self, server: Any, /, *, config: MkDocsConfig, builder: Any) -> None:
        if self.preview:
            self.preview.attach(server, builder)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        given = options.read(self.config, Path(config.config_file_path))
        found = collection.collect(files, config, self.site, given.macros, drafts=self.command == "serve")
        if given.problems and not self.is_served:
            raise PluginError("\n".join(map(str, given.problems)))
        planned = plan(found.documents.values(), self.root, given.seed, given.time_limit)
        settings = Settings(
            self.root,
            given.seed,
            site_url=config.site_url or "",
            repo_url=config.repo_url or "",
            bibliography=tuple(given.bibliography),
            title=config.site_name,
            description=config.site_description or "",
            author=config.site_author or "",
        )
        world = World(settings, found.documents, found.files, planned, {}, frozenset(found.drafts))
        jobs = [*fonts.jobs(), *planned.jobs]  # Every page needs the fonts, so they go first.
        self.world, self.pages, problems = self.site.settle(world, jobs, self._results, found.documents)
        self.problems = [*given.problems, *problems, *found.problems]
        self.drafts = found.drafts
        config.nav = config.nav and navigation.expand(config.nav, self.world, config, self.problems)

    def _results(self, jobs: Sequence[Job]) -> dict[str, Outcome]:
        """Only the preview reuses a result."""
        if self.preview:
            return self.preview.keeper.results(jobs)
        return compute(jobs, self.root, _announce)

    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        """Our pages skip Python-Markdown."""
        if not (document := self.world.documents.get(page.file.src_uri)) or document.is_foreign:
            return
        drawn = self.pages[page.file.src_uri]
        page.meta = {**document.meta, "title": html.escape(self.world.titles[document.source.uri])}
        page.meta["search"] = {"exclude": True}  # We replace the theme's index.
        page.markdown, page.content, page.toc = "", drawn.top + drawn.body, _contents(drawn.headings)
        page.read_source = page.render = lambda *_: None  # type: ignore[method-assign,assignment]

    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        shown = {file.src_uri: file.page for file in files if file.page and file.src_uri in self.pages}
        for uri, document in self.world.documents.items():
            if document.is_foreign:
                self.pages[uri] = foreign(document, shown[uri].content or "", self.pages[uri], self.world)
                self.problems += self.pages[uri].problems
        for uri, document in self.world.documents.items():
            if document.is_book:
                self.pages[uri] = book.bind(document, self.world, self.pages)
                shown[uri].toc = _contents(self.pages[uri].headings)
        self.made = made_files(self.world, self.pages.values())
        self.made |= theming.search_workers(files)
        self.made[search.INDEX] = search.index(
            [*search.own_pages(self.world, self.pages), *self._other_pages(files)]
        )
        self.linked = Linked(
            self.world, self.pages, {*self.made, *(f.dest_uri for f in files if f.inclusion.is_in_serve())}
        )
        self.made |= self.linked.scripts
        named = collection.named_files(config)
        for uri in publishing.withheld(self.world.files, self.pages.values(), self.drafts.values(), named):
            files.remove(files.src_uris[uri])
        self.problems += [*self.linked.problems, *self.theming.check(env, self.world.documents, shown)]
        self.problems += self.preview.own_problems() if self.preview else []
        self.problems = list({str(problem): problem for problem in self.problems}.values())
        if self.problems and not self.is_served:
            raise PluginError("\n".join(map(str, self.problems)))
        for uri, page in shown.items():
            page.content = self.linked.html[uri]
        if self.preview:
            self.preview.take(Rendered(self.world, self.pages, self.problems), self.made)
            self.theming.reuse(env, config, shown)
        else:
            for problem in self.problems:
                log.error(str(problem))

    def _other_pages(self, files: Files) -> Iterator[search.Searched]:
        """Those that other plugins have made."""
        for file in files:
            page = file.page
            if page and page.content and file.src_uri not in self.pages:
                sections = search.sections_of(page.content, str(page.title))
                yield search.Searched(file.dest_uri.removesuffix("index.html"), sections, page.meta)

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        return self.theming.finish(output, page) if self.preview else output

    def on_post_template(self, output: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        return re.sub(r"\s*<lastmod>.*?</lastmod>", "", output) if template_name == "sitemap.xml" else output

    @event_priority(-10)  # after a search plugin has written its index, and before others read that
    def _add_files(self, *, config: MkDocsConfig) -> None:
        if not self.preview:  # The preview serves them from memory.
            for url, content in self.made.items():
                write_file(content, os.path.join(config.site_dir, url))
        sitemap = Path(config.site_dir, "sitemap.xml")
        if sitemap.exists():  # MkDocs stamps the build's date on its copy too
            sitemap.with_suffix(".xml.gz").write_bytes(gzip.compress(sitemap.read_bytes(), mtime=0))

    @event_priority(-100)
    def _mark_whole(self, *, config: MkDocsConfig) -> None:
        if self.stage:
            self.stage.whole = True

    on_post_build = CombinedEvent(_add_files, _mark_whole)

    def on_build_error(self, *, error: Exception) -> None:
        if self.stage:
            self.stage.whole = False

    def on_shutdown(self) -> None:
        if self.preview:
            self.preview.close()
        if self.stage:
            self.site_config.site_dir = str(self.stage.site)
            self.stage.close()


def _announce(job: Job) -> None:
    log.info(f"running {job.file}" + (f" under seed {job.seed}" if job.trial else ""))


def _contents(headings: list[Heading]) -> TableOfContents:
    top: list[AnchorLink] = []
    above: list[AnchorLink] = []
    for level, anchor, text in headings:
        above = [link for link in above if link.level < level]
        (above[-1].children if above else top).append(link := AnchorLink(html.escape(text), anchor, level))
        above.append(link)
    return TableOfContents(top)
