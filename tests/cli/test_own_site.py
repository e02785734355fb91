"""A site that `mathnotes init` made, which has no copy of the package."""

import json
import shutil
import subprocess
from unittest import mock

import pytest

from mathnotes.publish import origin
from tests.support import python, words

EXPERIMENT = """
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
import statistics

import helper
from mathnotes.report import Report


def square(n):
    return n * n


def run(seed):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        squares = list(pool.map(square, [helper.N, int(Path(__file__).with_name("n.txt").read_text())]))
    report = Report()
    report.value("mean", "평균", statistics.mean(squares), exact=True)
    return report
"""


@pytest.fixture
def own(project):
    """With the project's cache, and none of its files."""
    for path in project.root.iterdir():
        if path.name != ".cache":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert project.run("mathnotes", "init", ".").returncode == 0
    return project


def test_every_command_works_in_a_new_site(own):
    assert "created docs/notes/coin_toss.py" in own.run("mathnotes", "new", "coin-toss").stdout
    own.write("pasted.txt", "붙여 넣은 글\n\n본문이다.\n")
    assert own.run("mathnotes", "import", "pasted.txt").returncode == 0
    ran = python("-m", "mathnotes", "run", "--json", cwd=own.root / "docs", **own.variables)
    assert list(json.loads(ran.stdout)) == ["coin-toss", "dice"]
    assert "claim(s) hold" in own.run("mathnotes", "check", "dice", "--seeds", "1").stdout

    own.edit("docs/notes/dice.md", "summary:", "freeze: true\nsummary:")
    assert own.run("mathnotes", "freeze", "dice").returncode == 0
    own.write("docs/notes/later.md", "# 나중 글\n")
    assert own.build() == ["docs/notes/coin_toss.py"]
    assert 'class="claim"' in own.page("notes/dice") and "동결한 결과" in own.page("book")
    assert not [name for name in own.published() if name.endswith(".py")]
    assert "fonts.g" not in own.page("")


def test_an_experiment_beside_its_note_hides_no_module_and_reaches_its_workers(own):
    own.write("docs/notes/1. 기초/statistics.py", EXPERIMENT)
    own.write("docs/notes/1. 기초/helper.py", "N = 2")
    own.write("docs/notes/1. 기초/n.txt", "4")
    own.write("docs/notes/1. 기초/a.md", "---\nexperiment: statistics\n---\n평균 {{ mean }}.")
    own.build()
    assert "평균 10." in words(own.page("notes/1. 기초/a"))


def test_an_experiment_beside_its_note_comes_before_the_packages(project):
    project.add_note("a", "report.value('x', '', 1)", "값 {{ x }}.")
    code = (project.root / "mathnotes/experiments/a.py").read_text(encoding="utf-8")
    project.write("docs/notes/a.py", code.replace("1)", "2)"))
    assert project.build() == ["docs/notes/a.py"] and "값 2." in words(project.page("notes/a"))


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "requirements.txt").write_text("mine")
    done = python("-m", "mathnotes", "init", tmp_path)
    assert done.returncode == 2 and "requirements.txt already exists" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["requirements.txt"]


@pytest.mark.parametrize(
    ("record", "address"),
    [
        ({"url": "https://example.org/m.git", "vcs_info": {"vcs": "git"}}, "git+https://example.org/m.git"),
        ({"url": "ssh://h/m", "vcs_info": {"vcs": "git", "requested_revision": "v1"}}, "git+ssh://h/m@v1"),
        ({"url": "file:///m.whl", "archive_info": {}}, "file:///m.whl"),
    ],
)
def test_the_requirement_leads_to_where_the_package_came_from(record, address):
    with mock.patch("importlib.metadata.distribution") as distribution:
        distribution.return_value.read_text.return_value = json.dumps(record)
        assert origin.address.__wrapped__() == address


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on the PATH")
def test_its_workflow_is_sound(own):
    assert subprocess.run(["actionlint", own.root / ".github/workflows/site.yml"]).returncode == 0
