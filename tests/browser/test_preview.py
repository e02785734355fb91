"""`mkdocs serve`, as an author meets it."""

import contextlib
import itertools
import re
import shutil

import pytest
from playwright.sync_api import Error, expect

from tests.support import fetch, wait_for, words

EXPERIMENT = (
    "from mathnotes.report import Report\ndef run(seed):\n    report = Report()\n    {}\n    return report\n"
)
NUMBERS = itertools.count()


class Author:
    """Has a note of their own open in a browser, and saves as an editor does."""

    def __init__(self, project, address, page, by_rename):
        self.project, self.address, self.page, self.by_rename = project, address, page, by_rename
        self.slug = f"n{next(NUMBERS)}"
        self.note, self.script = f"docs/notes/{self.slug}.md", f"mathnotes/experiments/{self.slug}.py"
        self.saved = set()

    def save(self, name, text):
        self.saved.add(name)
        self.project.write(f"{name}~" if self.by_rename else name, text)
        if self.by_rename:
            (self.project.root / f"{name}~").replace(self.project.root / name)

    def compute(self, code):
        self.save(self.script, EXPERIMENT.format(code))

    def write(self, text):
        self.save(self.note, f"---\nexperiment: {self.slug}\n---\n# 제목\n\n{text}\n")

    def open(self, kind="notes"):
        self.page.goto(f"{self.address}{kind}/{self.slug}/")

    def sees(self, text, where="article"):
        expect(self.page.locator(where).first).to_contain_text(text, timeout=40_000)

    def runs(self):
        return self.project.log().count(f"running {self.script}")


@pytest.fixture(scope="module")
def server(shared_project):
    with shared_project.serving() as address:
        yield address


@pytest.fixture(params=["in place", "by rename"])
def author(request, shared_project, server, browser):
    author = Author(shared_project, server, browser.new_page(), request.param == "by rename")
    yield author
    with contextlib.suppress(Error):  # Chromium can hang if it is closed in the middle of a reload.
        author.page.goto("about:blank")
    author.page.close()
    for name in author.saved:
        (shared_project.root / name).unlink(missing_ok=True)


def test_a_page_shows_at_once_and_an_edit_stops_the_run_that_it_outdates(author):
    author.compute("report.value('x', '', 11)")
    author.write("값은 {{ x }}이다.")
    author.open()
    author.sees("값은 11이다.")
    author.compute("while True: pass")
    author.sees(" s", ".pending")
    assert "11" not in author.page.inner_text("article") and "처음" in fetch(author.address)
    author.write("고친 글 {{ x }}.")
    author.sees("고친 글")
    author.compute("report.value('x', '', 12)")
    author.sees("고친 글 12.")
    assert author.runs() == 3


def test_data_that_comes_goes_and_comes_back_is_followed(author):
    data = f"data/{author.slug}/rolls.csv"
    author.compute(f"report.value('x', '', int(open('{data}').read()))")
    author.write("눈 {{ x }}.")
    author.open()
    author.sees("FileNotFoundError", ".problems")
    author.save(data, "셋")
    author.sees("ValueError", ".problems")
    author.save(data, "3")
    author.sees("눈 3.")
    shutil.rmtree(author.project.root / "data")
    author.save(data, "4")
    author.sees("눈 4.")


def test_a_lab_that_writes_and_then_fails_is_run_once(author):
    lab = f"docs/labs/{author.slug}.md"
    cells = "# 실습\n\n```python\nimport time\nopen('out.txt', 'w').write(str(time.time()))\n```\n\n```python\n1 / 0\n```\n"
    author.save(lab, cells)
    author.open("labs")
    author.sees("ZeroDivisionError", ".problems")
    for text in "하나", "둘":  # each rebuild is a chance to start it again
        author.save(author.note, f"# {text}")
        wait_for(lambda text=text: text in fetch(f"{author.address}notes/{author.slug}/"))
    assert author.project.log().count(f"running {lab}") == 1


def test_a_mistake_is_seen_from_anywhere_and_marked_where_it_stands(author):
    author.compute("report.value('x', '', 1)")
    author.write("글.\n\n" * 200 + "크다.{{ claim x > 2 }}")
    author.open()
    author.sees(f"{author.note}:406: false claim", ".problems")
    expect(author.page.locator(".problems")).to_be_in_viewport()
    author.page.click(".problems pre")
    expect(author.page.locator("mark.mistake")).to_be_in_viewport()
    author.sees("x > 2", "mark.mistake")


def test_each_slip_in_the_configuration_is_shown_at_its_line_and_can_be_mended(shared_project, server):
    config = (shared_project.root / "mkdocs.yml").read_text(encoding="utf-8")
    for right, wrong, said in [
        ("time_limit: 120", "time_limit: 300s", "time_limit must be"),
        ("time_limit: 120", "time_limt: 120", "time_limt"),
        ("노트: notes/", "노트: note/", "did you mean &#39;notes/&#39;|add one|choose from"),
        ("name: material", "name: matrial", "Unrecognised theme name"),
        ("language: ko", "language: kor", "languages/kor.html"),
        ("font: false", "font: a: b", "mapping values are not allowed"),
        ("- attr_list", "- attr_lst", "attr_lst"),
    ]:
        line = config[: config.index(right)].count("\n") + 1
        shared_project.write("mkdocs.yml", config.replace(right, wrong))
        wait_for(
            lambda line=line, said=said: re.search(rf"mkdocs.yml:{line}: [^<]*({said})", fetch(server)), 20
        )
    shared_project.write("mkdocs.yml", config)
    wait_for(lambda: "처음" in (page := fetch(server)) and 'class="problems"' not in page)


def test_a_browser_follows_a_crash_and_its_mending(author):
    config = (author.project.root / "mkdocs.yml").read_text(encoding="utf-8")
    author.page.goto(author.address)
    author.save("mkdocs.yml", config.replace("name: material", "name: matrial"))
    author.saved.clear()
    author.sees("matrial", ".problems")
    author.save("mkdocs.yml", config)
    author.saved.clear()
    author.sees("처음")


def test_a_dead_link_and_a_missing_image_are_marked_in_place(author):
    author.save(author.note, "# 제목\n\n[가](gone.md) [나](gone.md)\n\n![](<없는 그림.png>) [다](#nowhere)")
    author.open()
    expect(author.page.locator("mark.mistake")).to_have_text(
        ["gone.md", "gone.md", "없는 그림.png", "#nowhere"]
    )


def test_the_last_build_is_served_while_the_next_one_runs(project):
    hook = """
        import os, time
        def on_env(env, **_):
            while os.path.exists("hold"):
                open("held", "w"), time.sleep(0.02)
    """
    project.write("wait.py", hook)
    project.edit("mkdocs.yml", "plugins:", "hooks: [wait.py]\nplugins:")
    with project.serving() as address:
        project.write("hold", "")
        project.write("docs/index.md", "# 새 글")
        wait_for((project.root / "held").exists)
        assert "처음" in words(fetch(address))
        (project.root / "hold").unlink()
        wait_for(lambda: "새 글" in words(fetch(address)))


def test_a_page_that_is_renamed_and_renamed_back_returns(author):
    author.save(author.note, "---\ndraft: true\n---\n# 초안이다")
    author.open()
    author.sees("초안이다")
    path = author.project.root / author.note
    away = path.rename(path.with_name("away.md"))
    author.sees("페이지가 없다")
    away.rename(path)
    author.sees("초안이다")


def test_a_caption_computes_nothing_again_and_a_file_that_appears_does(project):
    project.add_note(
        "a",
        "import os; report.table('t', Table({'x': ''}, [[77 + os.access('docs/flag', os.R_OK)]]))",
        "{{ table t }}\n: 첫 설명",
    )
    with project.serving() as address:
        wait_for(lambda: "<table" in fetch(f"{address}notes/a/"))
        project.edit("docs/notes/a.md", "첫 설명", "새 설명")
        wait_for(lambda: "새 설명" in words(fetch(f"{address}notes/a/")))
        assert project.log().count("running mathnotes/experiments/a.py") == 1
        project.write("docs/flag", "")
        wait_for(lambda: "78" in words(fetch(f"{address}notes/a/")))


def test_other_watches_still_work(project):
    project.write("theme/main.html", '{% extends "base.html" %}{% block footer %}하나{% endblock %}')
    project.edit("mkdocs.yml", "  name: material\n", "  name: material\n  custom_dir: theme\n")
    with project.serving("--watch-theme") as address:
        assert "하나" in fetch(address)
        project.edit("theme/main.html", "하나", "다른 것")
        wait_for(lambda: "다른 것" in fetch(address))


@pytest.mark.parametrize(("option", "waits"), [("--no-livereload", True), ("--clean", False)])
def test_the_other_ways_to_serve(project, option, waits):
    project.add_note("a", "report.value('x', '', 17)", "값 {{ x }}.")
    with project.serving(option) as address:
        wait_for(lambda: "값 17." in words(fetch(f"{address}notes/a/")), 0 if waits else 90)
        wait_for(lambda: "Bitstream" in fetch(f"{address}assets/mathnotes/fonts/powers.LICENSE.txt"))
