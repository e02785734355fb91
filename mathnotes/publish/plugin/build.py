"""One build of the site, from the pages that were read to the content that MkDocs puts into its theme."""

import dataclasses
import html
from collections.abc import Callable, Iterator, Mapping, Sequence

from jinja2 import Environment
from markupsafe import escape
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page as MkDocsPage

from mathnotes.publish import fonts
from mathnotes.publish.jobs.job import Job, Outcome
from mathnotes.publish.jobs.plan import plan
from mathnotes.publish.link import publishing, search, sharing
from mathnotes.publish.link.linking import Linked
from mathnotes.publish.options import Options
from mathnotes.publish.plugin import collection, hooks, navigation, theming
from mathnotes.publish.plugin.collection import Collection
from mathnotes.publish.render.page import Page
from mathnotes.publish.render.world import Settings, World
from mathnotes.publish.site import Rendered, Site, all_pages, made_files


class Build:
    """The public methods are the steps, and are called in their order. `results_of` runs jobs, or looks them up."""

    _rendered: Rendered  # set by `render`

    def __init__(
        self,
        config: MkDocsConfig,
        options: Options,
        found: Collection,
        results_of: Callable[[Sequence[Job]], Mapping[str, Outcome]],
    ) -> None:
        self._config = config
        self._options = options
        self._found = found
        self._results_of = results_of
        self._problems = options.problems + found.problems
        # We draw these pages ourselves, and MkDocs draws the others.
        self._own = {uri: document for uri, document in found.documents.items() if not document.is_foreign}
        self._pages: dict[str, Page] = {}
        self._html: dict[str, str] = {}

        self.mkdocs_pages: dict[str, MkDocsPage] = {}  # by uri
        self.open_graph_tags: dict[str, str] = {}  # by uri
        self.made: dict[str, bytes] = {}  # the files that we add to the site, by address

    def render(self, site: Site) -> None:
        """Run the jobs, draw our pages, and fill in the navigation, which needs their titles."""
        config = self._config
        world = self._first_world()
        jobs = fonts.jobs() + world.plan.jobs  # Every page needs the fonts, so they go first.
        self._rendered = site.settle(world, jobs, self._results_of, world.documents)
        hooks.hold_back(config, self._own)
        if config.nav:
            expander = navigation.Expander(self._rendered.world, config)
            config.nav = expander.expand(config.nav)
            self._problems += expander.problems

    def take_over(self, page: MkDocsPage) -> None:
        """If the page is one of ours, keep MkDocs from reading it and from drawing it with Python-Markdown."""
        uri = page.file.src_uri
        if uri not in self._own:
            return
        title = self._rendered.world.titles[uri]
        page.meta = {**self._own[uri].meta, "title": html.escape(title)}
        page.markdown = ""
        page.content = ""
        page.read_source = _do_nothing  # type: ignore[method-assign,assignment]
        page.render = _do_nothing  # type: ignore[method-assign,assignment]

    def apply_markdown_hooks(self, files: Files, site: Site) -> None:
        """Show each of our pages to the hooks. If they change any Markdown, `site` draws the pages again."""
        world = self._rendered.world
        for file in files:
            if file.page and file.src_uri in world.documents:
                self.mkdocs_pages[file.src_uri] = file.page

        changed = {}
        for uri, document in self._own.items():
            page = self.mkdocs_pages[uri]
            text = hooks.on_markdown(document, page, self._config, files)
            self._problems += hooks.fields_set_too_late(document, page)
            if text != document.text:
                changed[uri] = text
        if not changed:
            return

        sources = [world.documents[uri].source for uri in changed]
        read_again = site.read(sources, self._options.macros, changed)
        world = dataclasses.replace(world, documents={**world.documents, **read_again})
        self._rendered = site.settle(world, [], self._results_of, world.documents)

    def link(self, files: Files, env: Environment) -> Rendered:
        """Do all that needs every page. Returns them all, with every problem of this build."""
        world = self._rendered.world
        html_by_mkdocs = {}
        for uri, page in self.mkdocs_pages.items():
            if uri not in self._own:
                html_by_mkdocs[uri] = page.content or ""
        self._pages = all_pages(self._rendered, html_by_mkdocs)

        self.made = made_files(world, self._pages.values()) | theming.search_workers(files)
        self.made[search.INDEX] = search.index(self._searched_pages(files))
        served = [file.dest_uri for file in files if file.inclusion.is_in_serve()]
        linked = Linked(world, self._pages, {*self.made, *served})
        self.made |= linked.scripts
        self._html = linked.html
        self._withhold_private_files(files)

        self._problems += self._rendered.problems
        for uri in html_by_mkdocs:
            self._problems += self._pages[uri].problems
        self._problems += linked.problems
        self._problems += theming.check(env, world.documents, self.mkdocs_pages)
        return Rendered(world, self._pages, self._problems)

    def fill_pages(self, files: Files) -> None:
        """Give each of MkDocs' pages its description, its table of contents and its content."""
        world = self._rendered.world
        open_graph = sharing.OpenGraph(world, self.made)
        for uri, page in self.mkdocs_pages.items():
            drawn = self._pages[uri]
            description = str(page.meta.get("description") or sharing.description(uri, drawn, world))
            page.meta["description"] = escape(description)  # The theme writes it as it is.
            page.meta["search"] = {"exclude": True}  # We replace the theme's index.
            self.open_graph_tags[uri] = open_graph.tags(uri, description)
            if uri in self._own:
                page.toc = navigation.table_of_contents(drawn.headings)
                hooks.on_content(self._html[uri], page, self._config, files)
            else:
                page.content = self._html[uri]

    def _first_world(self) -> World:
        """The pages and the plan of their jobs, with no result yet."""
        config = self._config
        options = self._options
        found = self._found
        root = collection.root_of(config)
        planned = plan(found.documents.values(), root, options.seed, options.time_limit)
        settings = Settings(
            root,
            options.seed,
            site_url=config.site_url or "",
            repo_url=options.repository or config.repo_url or "",
            packages_url=options.pyodide_packages,
            bibliography=tuple(options.bibliography),
            title=config.site_name,
            description=config.site_description or "",
            author=config.site_author or "",
        )
        return World(
            settings, found.documents, found.files, planned, results={}, hidden=frozenset(found.drafts)
        )

    def _searched_pages(self, files: Files) -> Iterator[search.Searched]:
        for uri, searched in search.own_pages(self._rendered.world, self._pages).items():
            # A folder's .meta.yml may have added to the front matter.
            yield searched._replace(meta=self.mkdocs_pages[uri].meta)
        for file in files:
            page = file.page
            if page and page.content and file.src_uri not in self._pages:  # Another plugin has made it.
                sections = search.sections_of(page.content, str(page.title))
                yield search.Searched(collection.url_of(file), sections, page.meta)

    def _withhold_private_files(self, files: Files) -> None:
        named = collection.named_files(self._config)
        drafts = self._found.drafts.values()
        for uri in publishing.withheld(self._found.files, self._pages.values(), drafts, named):
            files.remove(files.src_uris[uri])


def _do_nothing(*arguments: object) -> None:
    pass
