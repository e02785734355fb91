"""What a person waits for. Everything runs in a copy of the checkout, with a cache of its own."""

import contextlib
import json
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Error, sync_playwright

from tests.benchmarks.timing import print_wait
from tests.browser.conftest import hosting
from tests.support import LABS, NOTES, Project, chromium, fetch, wait_for

QUERIES = (
    "팔",
    "몬테카를로트리탐색",
    "regret",
    "표준오차의 세 배를 넘어야 한다",
    "이",
    "가장 좋은 팔을 고르는 방법은 무엇인가",
)
TIME_A_QUERY = """query => new Promise(done => {
    const input = document.querySelector('.md-search__input'), list = document.querySelector('.md-search-result__list');
    const start = performance.now();
    new MutationObserver(() => list.children.length && done(performance.now() - start)).observe(list, {childList: true});
    input.focus();
    input.value = query;
    input.dispatchEvent(new KeyboardEvent('keyup'));
})"""


def seconds(action, repeats=5):
    """The median time of `action(i)`."""
    times = []
    for i in range(repeats):
        start = time.perf_counter()
        action(i)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def succeed(done):
    assert done.returncode == 0, done.stdout + done.stderr


def marking(text):
    return lambda i: (text, f"{text}〔{i}〕", f"{text}〔{i}〕")


def until(page, condition):
    """Look after each reload. Looking at every frame would take a core from the job."""
    while True:
        page.wait_for_event("domcontentloaded", timeout=120_000)
        with contextlib.suppress(Error):  # it is reloading again
            if page.evaluate(condition):
                return


def until_shown(project, page, file, change):
    """From saving an edit until the open page shows it. `change(i)` is the old text, the new, and what shows."""

    def edit(i):
        old, new, shown = change(i)
        project.edit(file, old, new)
        until(page, f"document.body.textContent.includes({shown!r})")

    return seconds(edit)


def first_look(project, page):
    start = time.perf_counter()
    with project.serving() as url:
        page.goto(f"{url}notes/ucb/")
        print_wait("serve with no cache, until the UCB note can be read", time.perf_counter() - start, 4, 2)
        until(page, "!!document.querySelector('article table .se')")
        print_wait("the same, until its numbers are there", time.perf_counter() - start, 15, 8)


def open_when_idle(project, page, url):
    """Opening a page has its experiment run again."""
    page.goto(f"{url}notes/ucb/")
    wait_for(
        lambda: "running" in project.log() and json.loads(fetch(f"{url}__mathnotes__"))["progress"] == {}
    )
    time.sleep(1)


def searches(page, count):
    """From the key's release until the first result is in the box."""
    start = time.perf_counter()
    page.reload()
    page.evaluate(TIME_A_QUERY, "후회")
    print_wait(f"page load until search answers, with {count} notes", time.perf_counter() - start, 10, 2)
    slowest = max(page.evaluate(TIME_A_QUERY, query) for query in QUERIES)
    print_wait(f"slowest query, with {count} notes", slowest / 1000, 0.1, 0.03)


def edits(project, page):
    note = "docs/notes/ucb.md"
    project.edit(note, "{{ table shares }}", "{{ table shares }}\n: 캡션이다")
    with project.serving() as url:
        open_when_idle(project, page, url)
        print_wait("prose edit until shown", until_shown(project, page, note, marking("맞수는")), 0.8, 0.4)
        print_wait(
            "caption edit until shown", until_shown(project, page, note, marking("캡션이다")), 0.8, 0.4
        )
        taken = until_shown(project, page, "mathnotes/experiments/ucb.py", marking("이자율을 바꿔"))
        print_wait("UCB experiment edit until shown", taken, 3.5, 2)
    for count, must, aim in (50, 2, 1), (200, 6, 2):
        for i in range(count - len(NOTES)):
            original = project.root / "docs" / "notes" / f"{NOTES[i % len(NOTES)]}.md"
            project.write(f"docs/notes/copy-{i}.md", original.read_bytes())
        with project.serving() as url:
            open_when_idle(project, page, url)
            taken = until_shown(project, page, note, marking("언제 줄여야" if count == 50 else "이자율"))
            print_wait(f"prose edit until shown, with {count} notes", taken, must, aim)
            searches(page, count)


def lab(project, page):
    """Each exercise is answered with its solution. The first click includes starting Python."""
    with hosting(project.root / "site") as url:
        for slug in LABS:
            page.goto(f"{url}labs/{slug}/")
            exercises = page.locator(".cell:has(textarea)")
            exercises.first.wait_for()
            solutions = page.locator("details.solution:has(summary:text-is('풀이')) code")
            waits = []
            for exercise, code in zip(exercises.all(), solutions.all_text_contents(), strict=True):
                exercise.locator("textarea").fill(code)
                start = time.perf_counter()
                exercise.locator(".run").click()
                exercise.locator(".live .right").wait_for(timeout=120_000)
                waits.append(time.perf_counter() - start)
            print_wait(f"lab {slug}: first click until its verdict", waits[0], 9, 6)
            print_wait(f"lab {slug}: slowest later verdict", max(waits[1:]), 3, 1)


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()
        first_look(Project(Path(folder) / "first", whole=True, warm=False), page)
        project = Project(Path(folder) / "checkout", whole=True, warm=False)
        print_wait("whole site, no cache", seconds(lambda _: project.build(), 1), 45, 30)
        print_wait(
            "whole site, kernels, fonts and charts cached", seconds(lambda _: project.build(), 3), 23, 13
        )
        shutil.rmtree(project.root / ".cache" / "pictures", ignore_errors=True)
        print_wait("whole site, kernels and fonts cached", seconds(lambda _: project.build(), 1), 23, 13)
        for command, must, aim in ("--help", 0.3, 0.15), ("bandit --arms 0.2,0.3,0.38,0.42,0.5", 1.5, 0.8):
            taken = seconds(lambda _, command=command: succeed(project.run("mathnotes", *command.split())))
            print_wait(f"mathnotes {command}", taken, must, aim)
        lab(project, page)
        edits(project, page)
