"""A site of one note with one figure, like for like: both sides compute it, and both preview an edit of its prose."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from mathnotes.publish.jobs.process import kill_descendants
from tests.benchmarks.timing import print_ratio, race
from tests.benchmarks.waits import marking, succeed, until_shown
from tests.support import Project, chromium, fetch, free_address, wait_for

CODE = "import matplotlib.pyplot as plt\nplt.plot([0, 1, 4])\nplt.title('square')\nplt.show()\n"
PROSE = "# 노트\n\n글이다. $x^2$\n\n"
VARIABLES = {**os.environ, "QUARTO_PYTHON": sys.executable}


def report(work, times):
    detail = "s: " + ", ".join(f"{name} {taken:.2f}" for name, taken in times.items())
    print_ratio(work, detail, times["Quarto"] / times["ours"], 1, 10)


def build(project):
    project.write("peer/_quarto.yml", "project:\n  type: website\n")

    def theirs():
        succeed(
            subprocess.run(
                ["quarto", "render"], capture_output=True, cwd=project.root / "peer", env=VARIABLES
            )
        )

    report("build, both computing", race({"ours": project.build, "Quarto": theirs}, patience=30)[0])


@contextlib.contextmanager
def quarto_preview(project):
    """With its cache on, so that like us it runs no code for an edit of the prose."""
    project.write("peer/_quarto.yml", "project:\n  type: website\nexecute:\n  cache: true\n")
    address = free_address()
    command = [
        "quarto",
        "preview",
        "--no-browser",
        "--host",
        "127.0.0.1",
        "--port",
        address.rpartition(":")[2],
    ]
    log = project.root / "quarto.txt"
    with log.open("w") as file:
        server = subprocess.Popen(command, cwd=project.root / "peer", env=VARIABLES, stdout=file, stderr=file)
    try:
        wait_for(lambda: "Browse at" in log.read_text())
        yield f"http://{address}/"
    finally:
        kill_descendants(server.pid)
        server.kill()


def preview(project, page):
    times = {}
    for name, server, path, file in (
        ("ours", project.serving(), "notes/a/", "docs/notes/a.md"),
        ("Quarto", quarto_preview(project), "", "peer/index.qmd"),
    ):
        with server as url:
            wait_for(lambda address=url + path: "글이다" in fetch(address))
            page.goto(url + path)
            time.sleep(3)  # for what either does when a page is first opened
            times[name] = until_shown(project, page, file, marking("글이다"))
    report("prose edit until shown, both previewing", times)


def main():
    if not shutil.which("quarto"):
        return print("skipped: quarto is not on the PATH")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        project = Project(Path(folder) / "checkout")
        project.write("docs/notes/a.py", CODE)
        project.write("docs/notes/a.md", f"---\nscript: a.py\n---\n{PROSE}{{{{ figure 1 }}}}\n")
        project.write("peer/index.qmd", f"{PROSE}```{{python}}\n{CODE}```\n")
        build(project)
        # Quarto's page asks other sites for MathJax. Those requests fail at once, and nothing leaves the machine.
        only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        preview(project, playwright.chromium.launch(executable_path=chromium(), args=[only_here]).new_page())
