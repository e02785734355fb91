"""The MkDocs plugin. This package is the only code that imports MkDocs.

Here each of MkDocs' events is handed to the module that does the work. `build` has the steps of one build.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from jinja2 import Environment
from markdown.extensions.toc import slugify_unicode
from mkdocs.config.base import BaseConfigOption, Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from mathnotes.problem import Problem
from mathnotes.publish import options
from mathnotes.publish.jobs.computing import compute
from mathnotes.publish.jobs.job import Job, Outcome
from mathnotes.publish.plugin import collection, hooks, mode, output, theming
from mathnotes.publish.plugin.build import Build
from mathnotes.publish.plugin.page_cache import PageCache
from mathnotes.publish.plugin.preview import Preview
from mathnotes.publish.plugin.staging import Stage
from mathnotes.publish.site import Rendered, Site

log = get_plugin_logger(__name__)


class NotesConfig(Config):
    """`publish.options` checks these, since MkDocs would not say on which line a mistake is."""

    seed = BaseConfigOption[object]()
    time_limit = BaseConfigOption[object]()
    macros = BaseConfigOption[object]()
    bibliography = BaseConfigOption[object]()
    pyodide_packages = BaseConfigOption[object]()
    repository = BaseConfigOption[object]()


class NotesPlugin(BasePlugin[NotesConfig]):
    """MkDocs keeps one instance for the life of `mkdocs serve`, because it defines `on_startup`.

    The methods stand in the order in which MkDocs calls them.
    """

    def __init__(self) -> None:
        self.command = ""
        self.site = Site()
        self.hooked_site = Site()  # for the pages as hooks leave them, so that both forms stay remembered
        self.page_cache = PageCache()
        self.stage: Stage | None = None
        self.preview: Preview | None = None

    def on_startup(self, *, command: str, dirty: bool) -> None:
        if dirty:
            raise PluginError("--dirty would leave stale numbers on the pages that it skips; leave it out")
        self.command = command

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        self.root = collection.root_of(config)
        hooks.refuse_blog(config)
        self.is_served = mode.is_served(self.command, config)
        if self.is_served and not self.preview and mode.follows_edits():
            self.preview = Preview(self.root, _announce)
        if self.preview:
            self.preview.begin(config)
            theming.turn_off_instant_navigation(config)
        elif self.command and not self.is_served:
            self.stage = Stage(Path(config.site_dir))
            self.staged_config = config
            config.site_dir = str(self.stage.folder)
        theming.add_to(config)
        theming.link_to_repository(config, str(self.config.repository))
        config.mdx_configs.setdefault("toc", {})["slugify"] = slugify_unicode

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        given = options.read(self.config, Path(config.config_file_path))
        with_drafts = self.command == "serve"
        found = collection.collect(files, config, self.site, given.macros, drafts=with_drafts)
        if given.problems and not self.is_served:
            raise _failure(given.problems)
        self.build = Build(config, given, found, self._results)
        self.build.render(self.site)

    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        self.build.take_over(page)

    @event_priority(200)  # before plugins that look into finished pages, as that for tags does
    def _finish_pages(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        self.build.apply_markdown_hooks(files, self.hooked_site)
        linked = self.build.link(files, env)
        self._report(linked)
        self.build.fill_pages(files)

    @event_priority(-100)
    def _skip_unchanged_pages(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        if self.preview:
            self.page_cache.skip_unchanged(env, config, self.build.mkdocs_pages)

    on_env = CombinedEvent(_finish_pages, _skip_unchanged_pages)

    def on_post_template(self, html: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        if template_name == output.SITEMAP:
            return output.without_dates(html)
        return html

    def on_post_page(self, html: str, /, *, page: Page, config: MkDocsConfig) -> str:
        if self.preview:
            html = self.page_cache.finish(html, page)
        tags = self.build.open_graph_tags.get(page.file.src_uri, "")
        return output.with_open_graph(html, tags)

    @event_priority(-10)  # after a search plugin has written its index, and before others read that
    def _add_files(self, *, config: MkDocsConfig) -> None:
        if not self.preview:  # The preview serves them from memory.
            output.write_files(self.build.made, config.site_dir)
        output.compress_sitemap(config.site_dir)

    @event_priority(-100)
    def _mark_whole(self, *, config: MkDocsConfig) -> None:
        if self.stage:
            self.stage.whole = True

    on_post_build = CombinedEvent(_add_files, _mark_whole)

    def on_build_error(self, *, error: Exception) -> None:
        if self.stage:
            self.stage.whole = False

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[[], None]
    ) -> None:
        if self.preview:
            self.preview.attach(server, builder)

    def on_shutdown(self) -> None:
        if self.preview:
            self.preview.close()
        if self.stage:
            self.staged_config.site_dir = str(self.stage.site)
            self.stage.close()

    def _results(self, jobs: Sequence[Job]) -> dict[str, Outcome]:
        """Only the preview reuses a result."""
        if self.preview:
            return self.preview.keeper.results(jobs)
        return compute(jobs, self.root, _announce)

    def _report(self, rendered: Rendered) -> None:
        """A problem makes a build fail. A server goes on, and shows what is wrong."""
        problems = list(rendered.problems)
        if self.preview:
            problems += self.preview.own_problems()
        problems = _without_repeats(problems)

        if self.preview:
            self.preview.take(rendered._replace(problems=problems), self.build.made)
        elif self.is_served:
            for problem in problems:
                log.error(str(problem))
        elif problems:
            raise _failure(problems)


def _without_repeats(problems: Sequence[Problem]) -> list[Problem]:
    by_text = {str(problem): problem for problem in problems}
    return list(by_text.values())


def _failure(problems: Sequence[Problem]) -> PluginError:
    return PluginError("\n".join(map(str, problems)))


def _announce(job: Job) -> None:
    if job.trial:
        log.info(f"running {job.file} under seed {job.seed}")
    else:
        log.info(f"running {job.file}")
