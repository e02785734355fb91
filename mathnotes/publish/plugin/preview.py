"""A `mkdocs serve` that never waits for a job and misses no edit."""

import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import get_plugin_logger

from mathnotes.problem import Problem
from mathnotes.publish.jobs import inputs, store
from mathnotes.publish.jobs.computing import Announce
from mathnotes.publish.jobs.keeper import Keeper
from mathnotes.publish.plugin import complaints
from mathnotes.publish.plugin.serving import Server, Snapshot
from mathnotes.publish.read.source import META_FILE
from mathnotes.publish.site import Rendered

log = get_plugin_logger("mathnotes.publish.plugin")

INTERVAL = 0.03  # seconds between looks at the files
REST = 12  # times as long as a look took, at least, before the next
FIRST_LOOK = 1  # seconds that a browser gets for loading its first page
PACKAGE_INTERVAL = 2  # seconds between looks at what is installed


class Look(NamedTuple):
    """The state of each file that is watched, by its path."""

    pages: dict[str, str]  # with mkdocs.yml and this package's own code
    others: dict[str, str]


class Preview:
    """A thread watches the pages and every job's inputs, and builds the site again when one changes.

    Each build goes into a new folder, so the last one is served meanwhile and no request has to wait.
    """

    def __init__(self, root: Path, announce: Announce) -> None:
        self._asked = threading.Event()
        self.keeper = Keeper(root, announce, self._asked.set)
        self._root = root
        self._server = Server(self.keeper)
        self._closed = threading.Event()
        self._building = threading.Lock()
        self._folders: list[Path] = []
        self._builds = 0
        self._builds_for_other_watches = 0
        self._built = Snapshot(Path())
        modules = (module for name, module in sys.modules.items() if name.partition(".")[0] == "mathnotes")
        self._own_code = {
            module.__file__: inputs.state(module.__file__) for module in modules if module.__file__
        }
        self._own_text = {file: Path(file).read_bytes() for file in self._own_code}
        self._seen = Look({}, {})
        self._bibliographies: set[Path] = set()  # which may lie anywhere

    def begin(self, config: MkDocsConfig) -> None:
        """Called before a build reads anything, so that an edit during the build is noticed."""
        self._docs, self._config = config.docs_dir, Path(config.config_file_path)
        if not self._builds:
            self._seen = self._look()
        self._builds += 1
        self._folders.append(Path(config.site_dir, str(self._builds)))
        config.site_dir = str(self._folders[-1])

    def own_problems(self) -> Iterator[Problem]:
        for file, text in self._own_text.items():
            if inputs.state(file) != self._own_code[file] and not _holds(file, text):
                message = "MkDocs runs the old version; restart `mkdocs serve`"
                yield Problem(os.path.relpath(file, self._root), 1, message)

    def take(self, rendered: Rendered, made: Mapping[str, bytes]) -> None:
        """Keep what the build under way has made, to be served once MkDocs has finished it."""
        world = rendered.world
        self.keeper.keep_only(world.results.keys())
        self._bibliographies = world.citations.files
        pages = {world.documents[uri].source.url: page for uri, page in rendered.pages.items()}
        shared = repr((self._seen.others, self._builds_for_other_watches))
        self._built = Snapshot(self._folders[-1], pages, made, rendered.problems, shared)

    def attach(self, server: LiveReloadServer, build: Callable[[], None]) -> None:
        def rebuild_for_another_watch() -> None:
            self._builds_for_other_watches += 1
            self._rebuild(build)

        server.unwatch(self._docs)
        server.unwatch(str(self._config))
        server.builder = rebuild_for_another_watch
        self._server.mount_path = server.mount_path
        server.set_app(self._server.answer)
        self._show(self._built)
        # What MkDocs said of mkdocs.yml before the first build could not be heard, so there is a second.
        threading.Timer(FIRST_LOOK, self._asked.set).start()
        threading.Thread(target=self._watch, args=(build,), daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        with self._building:
            self.keeper.keep_only(())

    def _watch(self, build: Callable[[], None]) -> None:
        packages, packages_seen_at = store.packages(), time.monotonic()
        pause = INTERVAL
        while not self._closed.is_set():
            self._asked.wait(pause)
            start = time.monotonic()
            if start - packages_seen_at > PACKAGE_INTERVAL:
                before, packages, packages_seen_at = packages, store.packages(), start
                if packages != before:
                    self.keeper.keep_only(())
                    self._asked.set()
            is_due = self.keeper.refresh() or self._asked.is_set() or self._look() != self._seen
            pause = max(INTERVAL, REST * (time.monotonic() - start))
            if is_due:
                self._rebuild(build)

    def _rebuild(self, build: Callable[[], None]) -> None:
        with self._building:
            if self._closed.is_set():
                return
            self._asked.clear()
            before, self._seen = self._seen, self._look()
            for path, _ in self._seen.others.items() ^ before.others.items():
                self.keeper.doubt(before=_changed_at(path))
            heard = complaints.during(build, self._config)
            if heard.crashed:
                self.keeper.keep_only(())
                self._built = Snapshot(Path(), crashed=True)
            self._show(self._built._replace(problems=[*heard.problems, *self._built.problems]))
            while len(self._folders) > 2:  # A request may still be reading the one before.
                shutil.rmtree(self._folders.pop(0), ignore_errors=True)

    def _show(self, snapshot: Snapshot) -> None:
        known = set(map(str, self._server.snapshot.problems))
        for problem in snapshot.problems:
            if str(problem) not in known:
                log.error(str(problem))
        self._server.show(snapshot)

    def _look(self) -> Look:
        named = self._config, *self._own_code, *self._bibliographies
        look = Look({str(file): inputs.state(str(file)) for file in named}, {})
        for top in self._docs, str(self._root / "mathnotes" / "experiments"):
            for folder, inner, names in os.walk(top, followlinks=True):
                inner[:] = filter(inputs.is_content, inner)
                for name in names:
                    path = os.path.join(folder, name)
                    if name.endswith((".md", ".ipynb", ".bib", META_FILE)) and not name.startswith(".#"):
                        look.pages[path] = inputs.state(path)
                    elif inputs.is_content(name):
                        look.others[path] = inputs.state(path)
        return look


def _changed_at(path: str) -> float:
    try:
        return max(os.path.getctime(path), os.path.getmtime(path))
    except OSError:
        return time.time()


def _holds(file: str, text: bytes) -> bool:
    return os.path.isfile(file) and Path(file).read_bytes() == text
