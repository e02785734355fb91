"""The site as a whole, as far as it is known before its pages are drawn."""

import functools
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mathnotes.exhibits.picture import Picture
from mathnotes.problem import Problem, unknown
from mathnotes.publish.jobs.job import Job, Outcome, Pending, slug
from mathnotes.publish.jobs.plan import Plan
from mathnotes.publish.read.citations import Citations, Cited
from mathnotes.publish.read.document import Document, Label
from mathnotes.publish.render import api
from mathnotes.report import Report


class Settings(NamedTuple):
    root: Path
    seed: int = 0
    site_url: str = ""
    repo_url: str = ""
    packages_url: str = ""  # of Pyodide's distribution, if not its own
    other_seeds: int = 0  # that every claim is tried under, whatever its numbers
    bibliography: tuple[str, ...] = ()
    title: str = ""
    description: str = ""
    author: str = ""


class Experiment(NamedTuple):
    """An experiment or a script: its full `name`, its note's `title`, and how many `seeds` its claims take.

    `short_names` are the `values` in its note's front matter.
    """

    name: str
    job: Job
    title: str
    seeds: int
    short_names: Mapping[str, str]


class CardPicture(NamedTuple):
    """`svg` and `png` are addresses in the site."""

    svg: str
    png: str
    alt: str
    drawn: Picture


class Card(NamedTuple):
    """A note on the home page. `summary` is HTML."""

    uri: str
    url: str
    title: str
    summary: str
    picture: CardPicture | None


@dataclass(frozen=True)
class World:
    """`files` has the path of each file that is not a page, and `hidden` the pages that are not published."""

    settings: Settings
    documents: Mapping[str, Document]
    files: Mapping[str, Path]
    plan: Plan
    results: Mapping[str, Outcome]
    hidden: frozenset[str] = frozenset()
    citations: Citations = field(default_factory=Citations)
    titles: Mapping[str, str] = field(default_factory=dict)
    summaries: Mapping[str, str] = field(default_factory=dict)  # as plain text
    cards: tuple[Card | str, ...] = ()  # A string heads a section.

    def cited_on(self, uri: str) -> dict[str, Cited | str] | None:
        """What each key of the page means, or what is wrong with it. None if the page has no bibliography."""
        return self.citations.by_page.get(uri)

    def own(self, uri: str) -> str | Problem | None:
        """The name of the experiment or script that the page names, or what is wrong with it."""
        return self.plan.own.get(uri)

    def experiment(self, name: str) -> Experiment:
        """Raises Mistake if no page names it."""
        key = self._experiments_by_name.get(slug(name))
        if key is None:
            raise unknown("experiment", name, self.plan.reports)
        owner = self._owners[key]
        title = short(self.titles.get(owner, key))
        short_names = self.documents[owner].short_names
        return Experiment(key, self.plan.reports[key], title, self.plan.seeds[key], short_names)

    def own_report(self, uri: str) -> Report | None:
        """The result of the experiment or script that the page names, once it has come."""
        name = self.own(uri)
        if not isinstance(name, str):
            return None
        outcome = self.result(self.plan.reports[name].name)
        return outcome if isinstance(outcome, Report) else None

    def lab(self, uri: str) -> Job:
        return self.plan.labs[uri]

    def result(self, job_name: str) -> Outcome:
        return self.results.get(job_name, Pending(job_name))

    def address(self, uri: str) -> str | None:
        """Where the page or file at this path below docs/ is published."""
        if uri in self.documents:
            return self.documents[uri].source.url
        return uri if uri in self.files else None

    def is_draft(self, uri: str) -> bool:
        return uri in self.hidden or (uri in self.documents and self.documents[uri].is_draft)

    def label(self, uri: str, anchor: str) -> Label | None:
        if uri not in self.documents:
            return None
        return self.documents[uri].labels.get(anchor)

    def anchor(self, uri: str, heading: str) -> str:
        """The anchor of the heading with this slug, which may have been given another."""
        if uri not in self.documents:
            return heading
        return self.documents[uri].anchors.get(heading, heading)

    def has_anchor(self, uri: str, anchor: str) -> bool:
        return uri in self.documents and anchor in self.documents[uri].anchors.values()

    def title(self, uri: str) -> str:
        return self.titles.get(uri, "")

    def named(self, name: str) -> list[str]:
        """The pages or files that a wikilink may mean: by path or file name, or else by title or alias."""
        return self._by_path.get(name.casefold()) or self._by_title.get(name.casefold(), [])

    def content(self, uri: str) -> bytes:
        return self.files[uri].read_bytes()

    def api(self, module: str) -> str:
        return api.reference(self.settings.root, module)

    @functools.cached_property
    def _experiments_by_name(self) -> dict[str, str]:
        """The full name of each, by that and by its last part. Of two with one last part, the shorter wins."""
        found: dict[str, str] = {}
        for key in sorted(self.plan.reports, key=len):
            found.setdefault(key, key)
            found.setdefault(posixpath.basename(key), key)
        return found

    @functools.cached_property
    def _owners(self) -> dict[str, str]:
        """The first page that names each experiment."""
        owners: dict[str, str] = {}
        for uri, name in self.plan.own.items():
            if isinstance(name, str):
                owners.setdefault(name, uri)
        return owners

    @functools.cached_property
    def _by_path(self) -> dict[str, list[str]]:
        """The pages and files under each ending of their paths. A page's suffix may be left off."""
        found: dict[str, list[str]] = {}
        for uri in (*self.documents, *self.hidden, *self.files):
            paths = {uri}
            if uri not in self.files:
                paths.add(posixpath.splitext(uri)[0])
            for path in paths:
                for ending in _endings(path.casefold()):
                    found.setdefault(ending, []).append(uri)
        return found

    @functools.cached_property
    def _by_title(self) -> dict[str, list[str]]:
        """The pages under their titles, short titles and aliases."""
        found: dict[str, list[str]] = {}
        for uri, document in self.documents.items():
            title = self.titles[uri]
            aliases = [str(alias) for alias in document.meta.get("aliases", [])]
            for name in {title, short(title), *aliases}:
                found.setdefault(name.casefold(), []).append(uri)
        return found


def _endings(path: str) -> list[str]:
    """`a/b/c` gives `a/b/c`, `b/c` and `c`."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def short(title: str) -> str:
    """The title up to its dash."""
    return title.partition(" — ")[0]
