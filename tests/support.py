"""Small sites and checkouts for tests to build, edit and serve."""

import contextlib
import html
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import textwrap
import time
import urllib.error
import urllib.request
from pathlib import Path
from unittest import mock

import pytest

from mathnotes import cache
from mathnotes.publish.jobs import job, store
from mathnotes.publish.jobs.computing import compute

ROOT = Path(__file__).resolve().parent.parent
# The pages that came with the project have tests of their own, for as long as they are here. No other page has.
_SHIPPED = ["rl-basics", "mcts", "ucb", "sampling-error", "beyond-ucb", "other-arms"]
NOTES, LABS = (
    [s for s in _SHIPPED if (ROOT / "docs" / kind / f"{s}.md").exists()] for kind in ("notes", "labs")
)


def needs(*notes):
    return pytest.mark.skipif(
        not set(notes or _SHIPPED) <= set(NOTES), reason="the note that this tests is gone"
    )


def python(*arguments, cwd=ROOT, **variables):
    environment = {**os.environ, "NO_MKDOCS_2_WARNING": "1", **variables}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=900
    )


def words(page):
    """The text that a reader sees in a page's article, with the claims closed."""
    article = page[page.index("<article") : page.index("</article>")]
    article = re.sub(r'<span class="checked".*?</small></span></span>', "", article, flags=re.DOTALL)
    return html.unescape(re.sub(r"<[^>]*>", "", formulas_once(article)))


def formulas_once(markup):
    """KaTeX writes each formula twice. This keeps its MathML."""
    kept, depth = [], 0
    for part in re.split(r"(</?span\b[^>]*>)", markup):
        if part.startswith('<span class="katex-html"') or (depth and part.startswith("<span")):
            depth += 1
        elif depth and part == "</span>":
            depth -= 1
        elif not depth:
            kept.append(part)
    return "".join(kept)


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.02)
    return result


class Project:
    """A copy of the checkout with a cache of its own. Unless `whole`, it has no page but a home page."""

    def __init__(self, root, *, whole=False, warm=True):
        self.root = root
        shutil.copytree(ROOT / "mathnotes", root / "mathnotes")
        if whole:
            shutil.copytree(ROOT / "docs", root / "docs")
        self.write("docs/icon.svg", (ROOT / "docs/icon.svg").read_bytes())
        shutil.copy(ROOT / "mkdocs.yml", root)
        if not whole:
            config = (root / "mkdocs.yml").read_text(encoding="utf-8")
            nav = "nav:\n  - 처음: index.md\n  - 노트: notes/\n  - 실습: labs/\n"
            self.write("mkdocs.yml", re.sub(r"(?m)^nav:\n(?: .*\n)+", nav, config))
            self.write("docs/index.md", "# 처음\n\n{{ contents }}\n")
        if warm and cache.folder().exists():
            unwanted = ("*.partial", "results") + (() if whole else ("pictures", "advance-*", "grow_each-*"))
            shutil.copytree(cache.folder(), root / ".cache", ignore=shutil.ignore_patterns(*unwanted))
        self.variables = {
            "MATHNOTES_CACHE": str(root / ".cache"),
            "NO_MKDOCS_2_WARNING": "1",
            "SITE_URL": "",
            "REPO_URL": "",
        }

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())

    def edit(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        (self.root / name).write_text(text.replace(old, new), encoding="utf-8")

    def add_note(self, slug, body, text):
        """A note whose experiment runs `body`, with `report` and the usual names at hand from line 8."""
        header = (
            "import numpy as np\nfrom mathnotes.estimate import Estimate\n"
            "from mathnotes.report import Report, Table\n\n\ndef run(seed):\n    report = Report()\n"
        )
        code = textwrap.indent(textwrap.dedent(body).strip(), "    ")
        self.write(f"mathnotes/experiments/{slug}.py", f"{header}{code}\n    return report\n")
        self.write(f"docs/notes/{slug}.md", f"---\nexperiment: {slug}\n---\n# {slug}\n\n{text}\n")

    def compute(self, *jobs):
        """The results, as a build gets them."""
        with mock.patch.dict(os.environ, self.variables):
            return list(compute(jobs, self.root, lambda job: None).values())

    def script(self, code, seed=0, trial=0):
        """The result of a plain script among the notes."""
        self.write("docs/notes/s.py", code)
        first = job.script("docs/notes/s.py", seed)
        return self.compute(first.again(trial) if trial else first)[0]

    def published(self):
        """The content of each file of the built site, by its address."""
        files = (path for path in (self.root / "site").rglob("*") if path.is_file())
        return {path.relative_to(self.root / "site").as_posix(): path.read_bytes() for path in files}

    def run(self, *arguments, **variables):
        return python("-m", *arguments, cwd=self.root, **(self.variables | variables))

    def build(self, **variables):
        """Build strictly, and return the file of each run that it made."""
        done = self.run("mkdocs", "build", "--strict", **variables)
        assert done.returncode == 0, done.stderr
        return sorted(re.findall(r"running (?!mathnotes/publish/fonts)(\S+)", done.stderr))

    def refusal(self):
        """What a plain build says as it fails."""
        done = self.run("mkdocs", "build")
        assert done.returncode == 1, done.stderr
        return done.stderr

    def page(self, url):
        return (self.root / "site" / url / "index.html").read_text(encoding="utf-8")

    def start(self, *arguments):
        """A command in a process group of its own, as a terminal would run it."""
        with (self.root / "log.txt").open("w") as log:
            return subprocess.Popen(
                [sys.executable, "-m", *arguments],
                cwd=self.root,
                env={**os.environ, **self.variables},
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
            )

    def log(self):
        return (self.root / "log.txt").read_text(encoding="utf-8")

    @contextlib.contextmanager
    def serving(self, *options, program="mkdocs"):
        """Run `mkdocs serve`, and give its address."""
        address = free_address()
        server = self.start(program, "serve", "-a", address, *options)
        try:
            wait_for(lambda: "Serving on" in self.log() or server.poll() is not None, 600)
            assert server.poll() is None, self.log()
            yield f"http://{address}/"
        finally:
            server.send_signal(signal.SIGINT)
            server.wait(30)


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def left_by_the_build(jobs):
    """The results that the build of the real site left in the cache, by name."""
    return {each.name: store.load(ROOT, each).outcome for each in jobs}


def fetch(url):
    try:
        return (
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60).read().decode()
        )
    except urllib.error.HTTPError as error:
        return error.read().decode()


def chromium():
    """The path of Chromium or Chrome, from $CHROMIUM or the PATH, or None."""
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def agrees(a, b, slack=0.0):
    """Whether two measurements are within four combined standard errors, plus `slack`."""
    gap = a - b
    return abs(gap.mean) <= 4 * gap.se + slack
