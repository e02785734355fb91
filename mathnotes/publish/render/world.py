"""All that a page may ask of the rest of the site while it is drawn."""

import functools
import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from mathnotes.exhibits.picture import Picture
from mathnotes.problem import Problem
from mathnotes.publish.jobs.job import Job, Outcome, Pending, slug
from mathnotes.publish.jobs.plan import Plan
from mathnotes.publish.read.citations import Citations, Cited
from mathnotes.publish.read.document import Document, Label
from mathnotes.publish.render import api


class Settings(NamedTuple):
    root: Path
    seed: int = 0
    site_url: str = ""
    repo_url: str = ""
    other_seeds: int = 0  # that every claim is tried under, whatever its numbers
    bibliography: tuple[str, ...] = ()
    title: str = ""
    description: str = ""
    author: str = ""


class Experiment(NamedTuple):
    """An experiment or a script: its full `name`, its note's `title`, and how many `seeds` its claims take."""

    name: str
    job: Job
    title: str
    seeds: int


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


@dataclass
class World:
    """`files` has the path of each file that is not a page, and `hidden` the pages that are not published."""

    settings_: Settings
    documents: Mapping[str, Document]
    files: Mapping[str, Path]
    plan: Plan
    results: Mapping[str, Outcome]
    hidden: frozenset[str] = frozenset()
    titles: dict[str, str] = field(default_factory=dict)
    summaries: dict[str, str] = field(default_factory=dict)  # as plain text
    cards_: list[Card | str] = field(default_factory=list)  # a string heads a section
    citations_: Citations = field(default_factory=Citations)

    def settings(self) -> Settings:
        return self.settings_

    def cards(self) -> list[Card | str]:
        return self.cards_

    def citations(self, uri: str) -> dict[str, Cited | str] | None:
        """What each key of the page means, or what is wrong with it. None if the page has no bibliography."""
        return self.citations_.by_page.get(uri)

    def own(self, uri: str) -> str | Problem | None:
        return self.plan.own.get(uri)

    def experiment(self, name: str) -> Experiment | None:
        names = [key for key in self.plan.reports if slug(name) in (key, key.rpartition("/")[2])]
        if not names:
            return None
        key = min(names, key=len)
        title = short(self.titles.get(self._owners[key], key))
        return Experiment(key, self.plan.reports[key], title, self.plan.seeds[key])

    def experiment_names(self) -> list[str]:
        return list(self.plan.reports)

    def lab(self, uri: str) -> Job:
        return self.plan.labs[uri]

    def result(self, job_name: str) -> Outcome:
        return self.results.get(job_name, Pending(job_name))

    def address(self, uri: str) -> str | None:
        """Where the page or file at this path below docs/ is published."""
        return self.documents[uri].source.url if uri in self.documents else uri if uri in self.files else None

    def is_draft(self, uri: str) -> bool:
        return uri in self.hidden or (uri in self.documents and self.documents[uri].is_draft)

    def label(self, uri: str, anchor: str) -> Label | None:
        return self.documents[uri].labels.get(anchor) if uri in self.documents else None

    def anchor(self, uri: str, heading: str) -> str:
        """The anchor of the heading with this slug, which may have been given another."""
        return self.documents[uri].anchors.get(heading, heading) if uri in self.documents else heading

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
        return api.reference(self.settings_.root, module)

    @functools.cached_property
    def _owners(self) -> dict[str, str]:
        return {name: uri for uri, name in reversed(self.plan.own.items()) if isinstance(name, str)}

    @functools.cached_property
    def _by_path(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for uri in (*self.documents, *self.hidden, *self.files):
            paths = {uri} if uri in self.files else {uri, posixpath.splitext(uri)[0]}
            for parts in (path.casefold().split("/") for path in paths):
                for start in range(len(parts)):
                    found.setdefault("/".join(parts[start:]), []).append(uri)
        return found

    @functools.cached_property
    def _by_title(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for uri, document in self.documents.items():
            for name in {
                self.titles[uri],
                short(self.titles[uri]),
                *map(str, document.meta.get("aliases", [])),
            }:
                found.setdefault(name.casefold(), []).append(uri)
        return found


class Asking:
    """A World that notes each question and its answer. While the answers stay the same, so does the page."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.answers: dict[tuple[Any, ...], Any] = {}

    def __getattr__(self, question: str) -> Callable[..., Any]:
        def ask(*arguments: Any) -> Any:
            if (question, *arguments) not in self.answers:
                self.answers[question, *arguments] = getattr(self.world, question)(*arguments)
            return self.answers[question, *arguments]

        return ask


def same_answers(answers: Mapping[tuple[Any, ...], Any], world: World) -> bool:
    return all(
        [getattr(world, question)(*arguments)] == [was] for (question, *arguments), was in answers.items()
    )


def short(title: str) -> str:
    """The title up to its dash."""
    return title.partition(" — ")[0]
