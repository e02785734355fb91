"""A `mkdocs serve` that never waits for a job and misses no edit."""

import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import get_plugin_logger

from mathnotes.problem import Problem
from mathnotes.publish.jobs.computing import Announce
from mathnotes.publish.jobs.keeper import Keeper
from mathnotes.publish.plugin import complaints, watching
from mathnotes.publish.plugin.serving import Server, Snapshot
from mathnotes.publish.site import Rendered

log = get_plugin_logger("mathnotes.publish.plugin")

INTERVAL = 0.03  # seconds between looks at the files
REST = 12  # times as long as a look took, at least, before the next
FIRST_LOOK = 1  # seconds that a browser gets for loading its first page


class Preview:
    """A thread watches the pages and every job's inputs, and builds the site again when one changes.

    Each build goes into a new folder, so the last one is served meanwhile and no request has to wait.
    """

    def __init__(self, root: Path, announce: Announce) -> None:
        self._asked = threading.Event()  # It is set when a build is wanted.
        self.keeper = Keeper(root, announce, self._asked.set)
        self._root = root
        self._server = Server(self.keeper)
        self._closed = threading.Event()
        self._building = threading.Lock()
        self._folders: list[Path] = []
        self._builds = 0
        self._builds_for_other_watches = 0
        self._built = Snapshot(Path())
        self._own_code = watching.LoadedCode()
        self._seen = watching.FileStates({}, {})
        self._bibliographies: set[Path] = set()  # which may lie anywhere

    def begin(self, config: MkDocsConfig) -> None:
        """Called before a build reads anything, so that an edit during the build is noticed."""
        self._docs = config.docs_dir
        self._config = Path(config.config_file_path)
        if not self._builds:
            self._seen = self._look()
        self._builds += 1
        folder = Path(config.site_dir, str(self._builds))
        self._folders.append(folder)
        config.site_dir = str(folder)

    def own_problems(self) -> Iterator[Problem]:
        """Asks for a restart if the code that MkDocs has imported was edited."""
        for file in self._own_code.edited():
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
        """Take over from MkDocs' server the answering of requests, and the watching of docs/ and mkdocs.yml."""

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
        packages = watching.InstalledPackages()
        pause = INTERVAL
        while not self._closed.is_set():
            self._asked.wait(pause)
            start = time.monotonic()
            if packages.have_changed():  # Every result may be out of date.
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
            self._take_note_of_edits()
            heard = complaints.during(build, self._config)
            if heard.crashed:
                self.keeper.keep_only(())
                self._built = Snapshot(Path(), crashed=True)
            problems = [*heard.problems, *self._built.problems]
            self._show(self._built._replace(problems=problems))
            while len(self._folders) > 2:  # A request may still be reading the one before.
                shutil.rmtree(self._folders.pop(0), ignore_errors=True)

    def _take_note_of_edits(self) -> None:
        """A job may have read a file without Python knowing, so an edit casts doubt on the runs before it."""
        before = self._seen
        self._seen = self._look()
        for path, _ in self._seen.others.items() ^ before.others.items():
            self.keeper.doubt(before=watching.changed_at(path))

    def _show(self, snapshot: Snapshot) -> None:
        """Serve this build from now on, and log the problems that are new in it."""
        known = set(map(str, self._server.snapshot.problems))
        for problem in snapshot.problems:
            if str(problem) not in known:
                log.error(str(problem))
        self._server.show(snapshot)

    def _look(self) -> watching.FileStates:
        files: list[str | Path] = [self._config, *self._own_code.files, *self._bibliographies]
        experiments = str(self._root / "mathnotes" / "experiments")
        return watching.file_states(files, [self._docs, experiments])
