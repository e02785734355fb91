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
HTML = "text/html; charset=utf-8"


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
        """The content at an address, or None if the build has nothing there."""
        if url in self.made:
            return self.made[url]
        if self.crashed:
            return None
        name = url
        if not url or url.endswith("/"):
            name += "index.html"
        path = self.folder / posixpath.normpath(f"/{name}").lstrip("/")
        try:
            if not path.resolve().is_relative_to(self.folder.resolve()):
                return None
            return path.read_bytes()
        except (OSError, ValueError):
            return None

    def version(self, url: str) -> str:
        """Changes when the page at `url` would look different. A browser reloads only then."""
        html = self.file(url) or b""
        own_files: Iterable[bytes] = ()
        if url in self.pages:
            own_files = self.pages[url].files.values()
        assets = [address for address in self.made if address.startswith("assets/")]  # The fonts come late.
        problems = [str(problem) for problem in self.problems]
        return cache.digest(html, *own_files, *assets, *problems, self.shared)


class Response(NamedTuple):
    status: str
    content_type: str
    body: bytes
    location: str | None = None  # of a redirect


class Server:
    """Its method `answer` is the WSGI application."""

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
        response = self._respond(environ)
        headers = [
            ("Content-Type", response.content_type),
            ("Content-Length", str(len(response.body))),
            ("Cache-Control", "no-store"),
        ]
        if response.location is not None:
            headers.append(("Location", response.location))
        start_response(response.status, headers)
        return [response.body]

    def _respond(self, environ: WSGIEnvironment) -> Response:
        snapshot = self.snapshot  # Another thread may replace it meanwhile.
        path = environ["PATH_INFO"].encode("latin-1").decode("utf-8", "replace")  # WSGI decodes as Latin-1.
        if path == STATUS:
            return Response("200 OK", "application/json", self._status(environ["QUERY_STRING"]))
        if path == "/" and self.mount_path != "/":
            return _redirect(self.mount_path)

        url = path.removeprefix(self.mount_path).removesuffix("index.html")
        body = snapshot.file(url)
        if body is None and snapshot.file(f"{url}/") is not None:
            return _redirect(f"{path}/")
        is_page = not url or url.endswith(("/", ".html"))
        if body is not None and not is_page:
            content_type, _ = mimetypes.guess_type(url)
            return Response("200 OK", content_type or "application/octet-stream", body)
        return self._page(url, body, snapshot)

    def _page(self, url: str, body: bytes | None, snapshot: Snapshot) -> Response:
        """A missing page gets the preview's script too, so that it reloads once it exists."""
        if url in snapshot.pages:
            self._opened = url
            self._prefer_open_page()
        status = "200 OK"
        if body is None and not snapshot.crashed:
            status = "404 Not Found"
        page = body or snapshot.file("404.html") or EMPTY
        return Response(status, HTML, _with_preview(page, url, snapshot))

    def _status(self, query: str) -> bytes:
        """The version of a page, as soon as it is not the one that the browser has, and each job's progress."""
        asked = parse_qs(query)
        url = asked.get("page", [""])[0]
        version = asked.get("version", [""])[0]
        with self._changed:
            self._changed.wait_for(lambda: self.snapshot.version(url) != version, STATUS_WAIT)
            latest = self.snapshot.version(url)
        return json.dumps({"version": latest, "progress": self._keeper.progress()}).encode()

    def _prefer_open_page(self) -> None:
        page = self.snapshot.pages.get(self._opened, Page())
        self._keeper.prefer(page.jobs.keys())


def _redirect(path: str) -> Response:
    return Response("302 Found", "text/plain", b"", location=quote(path))


def _with_preview(page: bytes, url: str, snapshot: Snapshot) -> bytes:
    """The page with the list of mistakes and the preview's script."""
    panel = blocks.problems(snapshot.problems) if snapshot.problems else ""
    version = snapshot.version(url)
    status_url = f"{STATUS}?page={quote(url)}&version={version}"
    script = blocks.tag("script", {"data-status": status_url, "data-version": version})
    extra = f"<style>{STYLE}</style>{panel}{script}{SCRIPT}</script>"
    before, end, after = page.rpartition(b"</body>")
    if not end:
        return page + extra.encode()
    return before + extra.encode() + end + after
