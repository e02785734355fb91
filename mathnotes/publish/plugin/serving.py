"""Answers the browser under `mkdocs serve`, from the last build that was finished."""

import json
import mimetypes
import posixpath
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, quote
from wsgiref.types import StartResponse, WSGIEnvironment

from mathnotes import cache
from mathnotes.problem import Problem
from mathnotes.publish.jobs.keeper import Keeper
from mathnotes.publish.render import blocks
from mathnotes.publish.render.page import Page

STATUS = "/__mathnotes__"
STATUS_WAIT = 0.5  # seconds for which a page's question is held, in case a new build comes
STYLE = Path(__file__).with_name("preview.css").read_text(encoding="utf-8")
SCRIPT = Path(__file__).with_name("preview.js").read_text(encoding="utf-8")
EMPTY = b'<!doctype html><meta charset="utf-8"><title>Preview</title><body></body>'


class Snapshot(NamedTuple):
    """One build: MkDocs' `folder`, the `pages` and the `made` files by address, and what is wrong.

    `shared` changes with anything that every page may load, such as a style sheet.
    """

    folder: Path
    pages: Mapping[str, Page] = {}
    made: Mapping[str, bytes] = {}
    problems: Sequence[Problem] = ()
    shared: str = ""
    crashed: bool = False

    def file(self, url: str) -> bytes | None:
        if url in self.made:
            return self.made[url]
        if self.crashed:
            return None
        name = url + "index.html" if url.endswith("/") or not url else url
        path = self.folder / posixpath.normpath(f"/{name}").lstrip("/")
        try:
            return path.read_bytes() if path.resolve().is_relative_to(self.folder.resolve()) else None
        except (OSError, ValueError):
            return None

    def version(self, url: str) -> str:
        """Changes when the page at `url` would look different. A browser reloads only then."""
        own_files = self.pages[url].files.values() if url in self.pages else ()
        fonts = (address for address in self.made if address.startswith("assets/"))
        return cache.digest(self.file(url) or b"", *own_files, *fonts, *map(str, self.problems), self.shared)


class Server:
    def __init__(self, keeper: Keeper) -> None:
        self.mount_path = "/"
        self.snapshot = Snapshot(Path(), crashed=True)
        self._keeper = keeper
        self._opened = ""
        self._changed = threading.Condition()

    def show(self, snapshot: Snapshot) -> None:
        with self._changed:
            self.snapshot = snapshot
            self._changed.notify_all()
        self._prefer_open_page()

    def answer(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def send(status: str, kind: str, body: bytes, *headers: tuple[str, str]) -> list[bytes]:
            usual = [
                ("Content-Type", kind),
                ("Content-Length", str(len(body))),
                ("Cache-Control", "no-store"),
            ]
            start_response(status, [*usual, *headers])
            return [body]

        snapshot = self.snapshot
        path = environ["PATH_INFO"].encode("latin-1").decode("utf-8", "replace")
        if path == STATUS:
            return send("200 OK", "application/json", self._status(environ["QUERY_STRING"]))
        if path == "/" and self.mount_path != "/":
            return send("302 Found", "text/plain", b"", ("Location", quote(self.mount_path)))
        url = path.removeprefix(self.mount_path).removesuffix("index.html")
        body = snapshot.file(url)
        if body is None and snapshot.file(f"{url}/") is not None:
            return send("302 Found", "text/plain", b"", ("Location", quote(f"{path}/")))
        if body is not None and url and not url.endswith(("/", ".html")):
            return send("200 OK", mimetypes.guess_type(url)[0] or "application/octet-stream", body)
        status = "404 Not Found" if body is None and not snapshot.crashed else "200 OK"
        if url in snapshot.pages:
            self._opened = url
            self._prefer_open_page()
        page = body or snapshot.file("404.html") or EMPTY
        return send(status, "text/html; charset=utf-8", _with_preview(page, url, snapshot))

    def _status(self, query: str) -> bytes:
        """The version of a page, as soon as it is not the one that the browser has, and each job's progress."""
        asked = parse_qs(query)
        url, version = asked.get("page", [""])[0], asked.get("version", [""])[0]
        with self._changed:
            self._changed.wait_for(lambda: self.snapshot.version(url) != version, STATUS_WAIT)
            status = {"version": self.snapshot.version(url)}
        return json.dumps({**status, "progress": self._keeper.progress()}).encode()

    def _prefer_open_page(self) -> None:
        page = self.snapshot.pages.get(self._opened, Page())
        self._keeper.prefer(page.jobs.keys())


def _with_preview(page: bytes, url: str, snapshot: Snapshot) -> bytes:
    """The page with the list of mistakes and the preview's script."""
    panel = blocks.problems(snapshot.problems) if snapshot.problems else ""
    version = snapshot.version(url)
    script = blocks.tag(
        "script", {"data-status": f"{STATUS}?page={quote(url)}&version={version}", "data-version": version}
    )
    extra = f"<style>{STYLE}</style>{panel}{script}{SCRIPT}</script>"
    before, end, after = page.rpartition(b"</body>")
    if not end:
        return page + extra.encode()
    return before + extra.encode() + end + after
