"""The MkDocs plugin: the only code that imports MkDocs. It calls the steps of `mathnotes.pages` in order."""

import dataclasses
import gzip
import html
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from jinja2 import Environment
from markdown.extensions.toc import slugify_unicode
from markupsafe import escape
from mkdocs.config.base import BaseConfigOption, Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.utils import write_file

from mathnotes.publish import fonts, options
from mathnotes.publish.jobs.computing import compute
from mathnotes.publish.jobs.job import Job, Outcome
from mathnotes.publish.jobs.plan import plan
from mathnotes.publish.link import publishing, search, sharing
from mathnotes.publish.link.linking import Linked
from mathnotes.publish.plugin import collection, hooks, navigation, theming
from mathnotes.publish.plugin.preview import Preview
from mathnotes.publish.plugin.staging import Stage
from mathnotes.publish.plugin.theming import Theming
from mathnotes.publish.render.page import Heading
from mathnotes.publish.render.page import Page as DrawnPage
from mathnotes.publish.render.world import Settings, World
from mathnotes.publish.site import Rendered, Site, all_pages, made_files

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
        self.hooked_site = Site()  # for the pages as hooks leave them, so that both forms stay remembered
        self.stage: Stage | None = None
        self.preview: Preview | None = None

    def on_startup(self, *, command: str, dirty: bool) -> None:
        if dirty:
            raise PluginError("--dirty would leave stale numbers on the pages that it skips; leave it out")
        self.command = command

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        self.root = Path(config.config_file_path).resolve().parent
        if hooks.has_blog(config):
            raise PluginError(
                str(options.problem_at(Path(config.config_file_path), ["plugins", "blog"], hooks.BLOG))
            )
        self.is_served = collection.is_served(self.command, config)
        if self.is_served and not self.preview and collection.follows_edits():
            self.preview = Preview(self.root, _announce)
        if self.preview:
            self.preview.begin(config)
            # The preview's script belongs to the page that it came with.
            features = config.theme.get("features") or []
            config.theme["features"] = [
                each for each in features if not each.startswith("navigation.instant")
            ]
        elif self.command and not self.is_served:
            self.stage, self.site_config = Stage(Path(config.site_dir)), config
            config.site_dir = str(self.stage.folder)
        theming.add_to(config)
        config.mdx_configs.setdefault("toc", {})["slugify"] = slugify_unicode

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[[], None]
    ) -> None:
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
        self.rendered = self.site.settle(world, jobs, self._results, found.documents)
        self.problems = [*given.problems, *found.problems]
        self.drafts, self.macros = found.drafts, given.macros
        self.own = {uri: document for uri, document in found.documents.items() if not document.is_foreign}
        hooks.hold_back(config, self.own)
        config.nav = config.nav and navigation.expand(config.nav, self.rendered.world, config, self.problems)

    def _results(self, jobs: Sequence[Job]) -> dict[str, Outcome]:
        """Only the preview reuses a result."""
        if self.preview:
            return self.preview.keeper.results(jobs)
        return compute(jobs, self.root, _announce)

    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        """Our pages skip Python-Markdown."""
        uri = page.file.src_uri
        if uri not in self.own:
            return
        page.meta = {**self.own[uri].meta, "title": html.escape(self.rendered.world.titles[uri])}
        page.markdown, page.content = "", ""
        page.read_source = page.render = lambda *_: None  # type: ignore[method-assign,assignment]

    @event_priority(200)  # before plugins that look into finished pages, as that for tags does
    def _finish_pages(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        documents = self.rendered.world.documents
        self.shown = {file.src_uri: file.page for file in files if file.page and file.src_uri in documents}
        rendered = self._with_hooks(config, files)
        world = rendered.world
        html_by_mkdocs = {uri: page.content or "" for uri, page in self.shown.items() if uri not in self.own}
        pages = all_pages(rendered, html_by_mkdocs)

        made = made_files(world, pages.values()) | theming.search_workers(files)
        made[search.INDEX] = search.index(self._searched(world, pages, files))
        addresses = {*made, *(file.dest_uri for file in files if file.inclusion.is_in_serve())}
        linked = Linked(world, pages, addresses)
        self.made = made | linked.scripts
        named = collection.named_files(config)
        for uri in publishing.withheld(world.files, pages.values(), self.drafts.values(), named):
            files.remove(files.src_uris[uri])

        self.problems += rendered.problems
        self.problems += [problem for uri in html_by_mkdocs for problem in pages[uri].problems]
        self.problems += [*linked.problems, *self.theming.check(env, world.documents, self.shown)]
        self._report(Rendered(world, pages, self.problems))

        self.heads = {}
        for uri, page in self.shown.items():
            text = str(page.meta.get("description") or sharing.description(uri, pages[uri], world))
            page.meta["description"] = escape(text)  # The theme writes it as it is.
            page.meta["search"] = {"exclude": True}  # We replace the theme's index.
            self.heads[uri] = sharing.open_graph(uri, text, world, self.made)
            if uri in self.own:
                page.toc = _contents(pages[uri].headings)
                hooks.on_content(linked.html[uri], page, config, files)
            else:
                page.content = linked.html[uri]

    @event_priority(-100)
    def _skip_unchanged_pages(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        if self.preview:
            self.theming.reuse(env, config, self.shown)

    on_env = CombinedEvent(_finish_pages, _skip_unchanged_pages)

    def _with_hooks(self, config: MkDocsConfig, files: Files) -> Rendered:
        """The pages, drawn again if a hook changes the Markdown of any."""
        changed = {}
        for uri, document in self.own.items():
            text = hooks.on_markdown(document, self.shown[uri], config, files)
            self.problems += hooks.fields_set_too_late(document, self.shown[uri])
            if text != document.text:
                changed[uri] = text
        if not changed:
            return self.rendered
        world = self.rendered.world
        documents = world.documents
        again = self.hooked_site.read((documents[uri].source for uri in changed), self.macros, changed)
        world = dataclasses.replace(world, documents={**documents, **again})
        return self.hooked_site.settle(world, [], self._results, documents)

    def _report(self, rendered: Rendered) -> None:
        """A build fails. A server goes on, and shows what is wrong."""
        found = [*rendered.problems, *(self.preview.own_problems() if self.preview else [])]
        problems = list({str(problem): problem for problem in found}.values())
        if self.preview:
            self.preview.take(rendered._replace(problems=problems), self.made)
        elif self.is_served:
            for problem in problems:
                log.error(str(problem))
        elif problems:
            raise PluginError("\n".join(map(str, problems)))

    def _searched(
        self, world: World, pages: Mapping[str, DrawnPage], files: Files
    ) -> Iterator[search.Searched]:
        for uri, searched in search.own_pages(world, pages).items():
            yield searched._replace(meta=self.shown[uri].meta)  # which a folder's file may have added to
        for file in files:
            page = file.page
            if page and page.content and file.src_uri not in pages:  # Another plugin has made it.
                sections = search.sections_of(page.content, str(page.title))
                yield search.Searched(file.dest_uri.removesuffix("index.html"), sections, page.meta)

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        if self.preview:
            output = self.theming.finish(output, page)
        head, end, rest = output.partition("</head>")
        if not end or 'property="og:title"' in head:  # The author's template has its own.
            return output
        return f"{head}{self.heads.get(page.file.src_uri, '')}{end}{rest}"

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
