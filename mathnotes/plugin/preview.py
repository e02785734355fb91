"""A `mkdocs serve` that never waits for a job, misses no edit, and shows each mistake in the browser."""

import json
import mimetypes
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugin_logger
from watchdog.events import FileModifiedEvent

from mathnotes.jobs import inputs
from mathnotes.jobs.job import Job, Outcome
from mathnotes.jobs.runner import Runner
from mathnotes.pages import blocks
from mathnotes.pages.page import Page
from mathnotes.pages.world import World
from mathnotes.plugin.crashes import Crashes
from mathnotes.report.problem import Problem

log = get_plugin_logger("mathnotes.plugin")

INTERVAL = 0.05  # seconds between looks at the files
LIBRARY_LOOKS = 40  # of those, between looks at the installed libraries
STATUS = "/__mathnotes__"
STYLE, SCRIPT = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".css", ".js"))
EMPTY = b'<!doctype html><meta charset="utf-8"><title>Preview</title><body></body>'


class Preview:
    """A thread watches the pages and every job's inputs, and asks MkDocs for a rebuild through a watched folder."""

    def __init__(self, runner: Runner, follows_edits: bool) -> None:
        self.runner, self.follows_edits = runner, follows_edits
        self.made: Mapping[str, bytes] = {}
        self._problems: Sequence[Problem] = []
        self._awaited: dict[str, tuple[list[str], str]] = {}  # by address: pending jobs, and the page's own
        self._asked, self._closed = threading.Event(), threading.Event()
        self._building, self._builds, self._opened = threading.Lock(), 0, ""
        self._crashes, self._crashed = Crashes(), False
        modules = [
            m for name, m in sys.modules.items() if name.partition(".")[0] == "mathnotes" and m.__file__
        ]
        self._loaded = {
            str(m.__file__): inputs.state(runner.root, inputs.CONTENT, str(m.__file__)) for m in modules
        }
        runner.finished, runner.beside_a_server = self._asked.set, True

    def begin(self, config: MkDocsConfig) -> None:
        """Called before a build reads anything, so that an edit during the build is noticed."""
        self._watched = config.docs_dir, config.config_file_path
        self._seen = self._look()

    def results(self, jobs: Sequence[Job]) -> dict[str, Outcome]:
        return self.runner.poll(jobs) if self.follows_edits else self.runner.run(jobs)

    def own_problems(self) -> list[Problem]:
        changed = (
            file
            for file, was in self._loaded.items()
            if inputs.state(self.runner.root, inputs.CONTENT, file) != was
        )
        message = "MkDocs runs the old version; restart `mkdocs serve`"
        return [Problem(os.path.relpath(file, self.runner.root), 1, message) for file in changed]

    def show(self, problems: Sequence[Problem], world: World, pages: Mapping[str, Page]) -> None:
        for problem in problems:
            if str(problem) not in map(str, self._problems):
                log.error(str(problem))
        self._problems = problems
        for uri, page in pages.items():
            own = world.plan.labs.get(uri) or world.plan.reports.get(str(world.own(uri)))
            first = [own.name] if own and own.name in page.awaited else page.awaited
            self._awaited[world.documents[uri].source.url] = list(first), own.name if own else ""
        self._prefer_open_page()

    def _prefer_open_page(self) -> None:
        pending, own = self._awaited.get(self._opened, ([], ""))
        self.runner.prefer(pending, own)

    def attach(self, server: Any, config: MkDocsConfig) -> None:
        self._server, self._bell = server, tempfile.TemporaryDirectory(prefix="mathnotes-")
        for path in self._watched:
            server.unwatch(path)
        server.watch(self._bell.name)
        build, server.builder, server.build_delay = server.builder, lambda: self._rebuild(build), 0.02
        server.set_app(self._answer)
        threading.Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self.runner.stop()

    def _rebuild(self, build: Callable[[], None]) -> None:
        """MkDocs would hold every request after a build that raised."""
        with self._building:
            self._seen = self._look()
            self._asked.clear()
            if crash := self._crashes.during(build):
                self._problems, self.made = [crash], {}
                self.runner.poll([])
            self._crashed, self._builds = bool(crash), self._builds + 1

    def _look(self) -> list[Any]:
        docs, config = self._watched
        files = [config, *self._loaded]
        for folder, inner, names in os.walk(docs, followlinks=True):
            inner[:] = [name for name in inner if name[0] != "." and name != "__pycache__"]
            files += (os.path.join(folder, name) for name in names if name[0] != "." and name[-1] != "~")
        experiments = inputs.state(self.runner.root, inputs.CONTENT, "mathnotes/experiments")
        return [experiments, {file: inputs.state(self.runner.root, inputs.LIBRARY, file) for file in files}]

    def _watch(self) -> None:
        looks = rung = 0
        while not self._closed.wait(INTERVAL):
            with self._building:
                looks += 1
                if rung > self._builds:
                    continue
                libraries = looks % LIBRARY_LOOKS == 0
                if self._asked.is_set() or self._look() != self._seen or self.runner.is_outdated(libraries):
                    rung = self._builds + 1
                    self._ring()

    def _ring(self) -> None:
        """Tell the server of a change in the watched folder, sooner than its half-second polling would."""
        for emitter in self._server.observer.emitters:
            if emitter.watch.path == os.path.abspath(self._bell.name):
                emitter.queue_event(FileModifiedEvent(os.path.join(self._bell.name, "rebuild")))

    def _answer(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        path = environ["PATH_INFO"].encode("latin-1").decode("utf-8", "replace")
        url = path.removeprefix(self._server.mount_path)
        if path == STATUS:
            return _send(
                start_response,
                "200 OK",
                "application/json",
                json.dumps([self._builds, self.runner.progress()]).encode(),
            )
        if not path.startswith("/livereload/"):
            with self._building:
                made = self.made.get(url)
            if made is not None:
                return _send(
                    start_response, "200 OK", mimetypes.guess_type(url)[0] or "application/octet-stream", made
                )
        if not url.endswith(("/", ".html")) and url:
            return self._server.serve_request(environ, start_response)
        return self._page(url.removesuffix("index.html"), environ, start_response)

    def _page(self, url: str, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        """A page with the mistakes and the preview's script added. After a crash, nothing of the old page is shown."""
        self._opened, builds, heads = url, self._builds, []
        self._prefer_open_page()
        body = b"".join(self._server.serve_request(environ, lambda *head: heads.append(head)))
        status = heads[0][0]
        if status.startswith("302") and not self._crashed:
            start_response(*heads[0])
            return [body]
        if self._crashed:
            status, body = "200 OK", EMPTY
        waits = self._crashed or not status.startswith("200")  # MkDocs reloads only the pages that it found
        panel = blocks.problems(self._problems) if self._problems else ""
        extra = f'<style>{STYLE}</style>{panel}<script data-status="{STATUS}" '
        extra += f'data-build="{builds if waits else ""}">{SCRIPT}</script>'
        before, end, after = body.rpartition(b"</body>")
        return _send(
            start_response, status, "text/html; charset=utf-8", before + extra.encode() + end + after
        )


def _send(start_response: Any, status: str, kind: str, body: bytes) -> list[bytes]:
    start_response(
        status, [("Content-Type", kind), ("Content-Length", str(len(body))), ("Cache-Control", "no-store")]
    )
    return [body]
