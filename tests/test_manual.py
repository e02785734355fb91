"""The examples in the README, the home page and the manual."""

import re
import shlex

import pytest

from tests.support import ROOT, needs, python, words

MANUAL = ROOT / "docs" / "manual"


def examples(path, language):
    text = path.read_text(encoding="utf-8")
    return [
        code for _, code in re.findall(rf"^(`{{3,}}){language}\n(.*?)^\1$", text, re.DOTALL | re.MULTILINE)
    ]


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", MANUAL / "api.md", MANUAL / "architecture.md"], ids=lambda path: path.name
)
def test_python_examples_run(path, tmp_path):
    assert examples(path, "python")
    done = python("-c", "\n".join(examples(path, "python")), cwd=tmp_path)
    assert done.returncode == 0 and done.stdout, done.stderr


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", ROOT / "docs/index.md", MANUAL / "cli.md"], ids=lambda p: p.name
)
@needs("ucb", "mcts")
def test_commands_run(site, path, tmp_path):
    lines = re.findall(
        r"^(?:\S+/bin/)?(mathnotes (?:run|bandit) .*)", "".join(examples(path, r"\w+")), re.MULTILINE
    )
    assert lines
    for line in lines:
        done = python("-m", *shlex.split(line, comments=True), cwd=tmp_path)
        assert done.returncode == 0 and done.stdout, (line, done.stderr)


def add_coin(project, experiment, note, lab):
    project.write("mathnotes/experiments/coin.py", experiment)
    project.write("docs/notes/coin.md", note)
    project.write("docs/labs/coin.md", lab)


def assert_coin_is_whole(project):
    assert 'class="claim"' in project.page("notes/coin") and 'class="slider"' in project.page("notes/coin")
    assert "풀이" in words(project.page("labs/coin"))


def test_the_guides_examples_and_the_template_build_and_pass_the_checks(project):
    (experiment,) = examples(MANUAL / "first-note.md", "python")
    (note,) = examples(MANUAL / "first-note.md", "markdown")
    (lab,) = examples(MANUAL / "writing.md", "markdown")
    add_coin(project, experiment, note, lab)
    project.write("docs/notes/dice.py", *examples(MANUAL / "importing.md", "python"))
    project.write("docs/notes/dice.md", *examples(MANUAL / "importing.md", "markdown"))
    project.write("docs/notes/untidy.py", "import os;x=1")
    project.write("pyproject.toml", (ROOT / "pyproject.toml").read_bytes())
    assert project.run("mathnotes", "new", "fresh").returncode == 0
    project.build()
    assert_coin_is_whole(project)
    assert "정리 1의 식 (1)" in words(project.page("notes/coin")).replace("\xa0", " ")
    assert re.search(r"평균은 3\.\d\d이고, 6은 [\d,]+번", words(project.page("notes/dice")))
    added = [f"mathnotes/experiments/{name}.py" for name in ("coin", "fresh")]
    types = ("mypy", "--cache-dir", ROOT / ".mypy_cache" / "manual", *added)
    for command in ("ruff", "check"), ("ruff", "format", "--check"), types:
        done = project.run(*command)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("version", ["format_1", "format_2"])
def test_what_was_written_in_an_earlier_format_builds_unchanged(project, version):
    stored = {path.stem: path.read_bytes() for path in (ROOT / "tests" / version).iterdir()}
    add_coin(project, stored["experiment"], stored["note"], stored["lab"])
    project.write("mkdocs.yml", stored["mkdocs"])
    project.write("docs/glossary.md", "# 용어집")
    project.write("docs/manual/a.md", "# Manual")
    if "script" in stored:
        project.write("docs/notes/dice.py", stored["script"])
        project.write("docs/notes/dice.md", stored["script_note"])
    project.build()
    assert_coin_is_whole(project)
    assert "script" not in stored or "평균은 3.51이고" in words(project.page("notes/dice"))


def test_the_api_page_has_every_public_name(site):
    page = (site / "manual/api/index.html").read_text(encoding="utf-8")
    for name in "estimate", "bandits", "rl", "mcts", "stats", "report", "figures", "exercises":
        module = __import__(f"mathnotes.{name}", fromlist=["__all__"])
        assert all(f'id="{module.__name__}.{public}"' in page for public in module.__all__)
