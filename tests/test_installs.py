"""Installs into fresh environments, used from outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import LABS, ROOT, Project, fetch, wait_for, words

pytestmark = pytest.mark.slow

# The quick tests have run on this one.
OTHER_PYTHONS = [f"3.{minor}" for minor in range(11, 15) if minor != sys.version_info.minor]
AUTHOR = "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"


def call(*command, cwd):
    environment = {**os.environ, "MATHNOTES_CACHE": str(cwd / "cache"), "SITE_URL": ""}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def new_environment(version, folder):
    python = shutil.which(f"python{version}")
    if not python or subprocess.run([python, "-c", ""], capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"python{version} is not on the PATH")
    call(python, "-m", "venv", "venv", cwd=folder)
    return folder / "venv" / "bin"


@pytest.fixture
def source(tmp_path):
    """The working tree as a repository of its own, so that what is not yet committed is tested too."""
    for name in call("git", "-C", ROOT, "ls-files", "-co", "--exclude-standard", "-z", cwd=tmp_path).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tmp_path / "source" / name)
    for command in ("init",), ("add", "."), (*AUTHOR, "commit", "-m", "Copy"):
        call("git", *command, cwd=tmp_path / "source")
    return tmp_path / "source"


@pytest.mark.parametrize(("version", "form"), [("3.11", "wheel"), ("3.14", "git")])
def test_the_simulators_run_without_the_sites_tools(version, form, source, tmp_path):
    tools = new_environment(version, tmp_path)
    package = f"git+{source.as_uri()}"
    if form == "wheel":
        call(tools / "pip", "wheel", "--no-deps", source, cwd=tmp_path)
        (package,) = tmp_path.glob("mathnotes-*.whl")
    call(tools / "pip", "install", "--constraint", ROOT / "constraints.txt", package, cwd=tmp_path)
    assert "mkdocs" not in call(tools / "pip", "list", cwd=tmp_path)
    installed = set((tmp_path / "venv").rglob("*"))
    assert "UCB c=0.5" in call(
        tools / "mathnotes", "bandit", "--arms", "0.2,0.5", "--out", "out", cwd=tmp_path
    )
    assert {".svg", ".png", ".csv"} == {path.suffix for path in (tmp_path / "out").iterdir()}
    (tmp_path / "own.py").write_text("print(6 * 7)")
    assert "42" in call(tools / "mathnotes", "run", "own.py", cwd=tmp_path)
    assert set((tmp_path / "venv").rglob("*")) == installed  # so a read-only install will do


@pytest.mark.parametrize("version", OTHER_PYTHONS)
def test_the_jobs_work_on_each_python(version, source, tmp_path):
    """They lean on audit events and on multiprocessing, which change from one version to the next."""
    tools = new_environment(version, tmp_path)
    packages = f"{source}[site]", "hypothesis", "joblib", "pandas", "pytest", "pytest-xdist"
    call(tools / "pip", "install", "--constraint", ROOT / "constraints.txt", *packages, cwd=tmp_path)
    tests = "tests/publish/jobs", "tests/publish/plugin/test_only_what_is_shown.py"
    assert " passed" in call(
        tools / "python", "-m", "pytest", "-n0", "-p", "no:cacheprovider", *tests, cwd=source
    )


@pytest.mark.parametrize("form", ["wheel", "git"])
@pytest.mark.parametrize("has_npm", [True, False])
def test_the_package_gets_its_libraries_with_and_without_npm(form, has_npm, source, tmp_path, monkeypatch):
    if has_npm and not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("npm is not on the PATH")
    if not has_npm:
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin/git").symlink_to(shutil.which("git"))
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    pip = sys.executable, "-m", "pip"
    package = f"git+{source.as_uri()}"
    if form == "wheel":
        call(*pip, "wheel", "--no-deps", source, cwd=tmp_path)
        (package,) = tmp_path.glob("mathnotes-*.whl")
    call(*pip, "install", "--no-deps", "--target", "installed", package, cwd=tmp_path)

    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "installed"))
    assert str(tmp_path) in call(
        sys.executable, "-c", "import mathnotes; print(mathnotes.__file__)", cwd=tmp_path
    )
    (tmp_path / "mkdocs.yml").write_text(
        "site_name: a\ntheme: {name: material}\nplugins: [search, mathnotes]\n"
    )
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/index.md").write_text("$x^2$\n\n```mermaid\ngraph LR; a --> b\n```\n")
    call(sys.executable, "-m", "mkdocs", "build", "--strict", cwd=tmp_path)
    page = (tmp_path / "site/index.html").read_text(encoding="utf-8")
    assert 'class="katex"' in page and "mermaid-flowchart" in page
    for name in "notes.css", "katex/fonts/KaTeX_Main-Regular.woff2", "minisearch/index.js":
        assert (tmp_path / "site/assets/mathnotes" / name).is_file()


@pytest.mark.parametrize("form", ["wheel", "git"])
def test_a_new_site_installs_from_its_requirements_and_builds(form, source, tmp_path):
    tools = new_environment("3.13", tmp_path)
    package = f"git+{source.as_uri()}"
    if form == "wheel":
        call(tools / "pip", "wheel", "--no-deps", source, cwd=tmp_path)
        (package,) = tmp_path.glob("mathnotes-*.whl")
    call(tools / "pip", "install", "--no-deps", "click", package, cwd=tmp_path)
    call(tools / "mathnotes", "init", "mine", cwd=tmp_path)
    call(tools / "pip", "uninstall", "--yes", "mathnotes", cwd=tmp_path)

    site = tmp_path / "mine"
    call(
        tools / "pip", "install", "--constraint", ROOT / "constraints.txt", "-r", "requirements.txt", cwd=site
    )
    call(tools / "mkdocs", "build", "--strict", cwd=site)
    assert 'class="claim"' in (site / "site/notes/dice/index.html").read_text(encoding="utf-8")

    if form == "git":  # A wheel is one release, so only a repository has a later one.
        settings = source / "pyproject.toml"
        settings.write_text(re.sub(r'(?m)^version = ".*"', 'version = "99.0"', settings.read_text()))
        call("git", *AUTHOR, "commit", "-am", "Release", cwd=source)
        call(tools / "pip", "install", "--upgrade", "-r", "requirements.txt", cwd=site)
        assert "99.0" in call(tools / "mathnotes", "--version", cwd=site)


def test_a_site_builds_and_previews_under_properdocs(project, tmp_path):
    """It is the way out once MkDocs 1 is no longer kept."""
    call(sys.executable, "-m", "pip", "install", "--no-deps", "--target", "added", "properdocs", cwd=tmp_path)
    project.variables["PYTHONPATH"] = str(tmp_path / "added")
    project.add_note("a", "report.value('x', '', 17)", "값 {{ x }}.")
    done = project.run("properdocs", "build", "--strict")
    assert done.returncode == 0 and "값 17." in words(project.page("notes/a")), done.stderr
    with project.serving(program="properdocs") as address:
        project.edit("mathnotes/experiments/a.py", "17", "18")
        wait_for(lambda: "값 18." in words(fetch(f"{address}notes/a/")))


def test_the_site_builds_on_the_newest_python_and_its_mkdocs_jupyter(source, tmp_path):
    tools = new_environment("3.14", tmp_path)
    for page in (
        *source.glob("docs/*.md"),
        *source.glob("docs/notes/**/*.*"),
        *source.glob("docs/labs/**/*.*"),
    ):
        page.write_text("# 글\n\n$x$\n\n```python\nprint(1)\n```\n") if page.name in (
            "index.md",
            "glossary.md",
        ) else page.unlink()
    shutil.rmtree(source / "docs/manual")
    (source / "docs/labs/one.md").write_text(
        "```python\nimport tabulate, matplotlib.pyplot as plt\nplt.title('한글');print(1)\n```\n"
    )
    (source / "requirements.txt").write_text("tabulate\n")
    call("make", "site", f"PYTHON={tools / 'python'}", cwd=source)
    assert "Version: 0.27" in call(source / ".venv/bin/pip", "show", "mkdocs-jupyter", cwd=tmp_path)
    assert 'class="output' in (source / "site/labs/one/index.html").read_text(encoding="utf-8")


@pytest.mark.skipif("ucb" not in LABS, reason="the lab that this tests is gone")
def test_a_reader_with_only_the_site_runs_a_notebook_by_its_first_cell(source, fonts, tmp_path):
    project, reader = Project(tmp_path / "site"), tmp_path / "reader"
    lab = (ROOT / "docs/labs/ucb.md").read_text(encoding="utf-8")
    project.write("docs/labs/ucb.md", re.sub(r"\[([^]]*)\]\(\.\./[^)]*\)", r"\1", lab).encode())
    project.build(REPO_URL=source.as_uri())
    reader.mkdir()
    notebook = shutil.copy(project.root / "site/labs/ucb/ucb.ipynb", reader)
    *install, start = (
        json.loads(Path(notebook).read_bytes())["cells"][0]["source"].split("```")[1].split("\n")[1:-1]
    )
    for command in install:
        call("sh", "-c", command, cwd=reader)
    assert call("sh", "-c", f"{start} --version", cwd=reader)
    call(reader / "lab/bin/jupyter", "execute", "--inplace", notebook, cwd=reader)
    assert "직접" in Path(notebook).read_text(encoding="utf-8").partition('"outputs"')[2]


def test_an_old_python_is_named_in_one_line_and_leaves_no_environment(source, tmp_path):
    old = tmp_path / "python3.9"
    old.write_text(f'#!/bin/sh\nexec {sys.executable} -c "import sys; sys.version_info = (3, 9); $2"\n')
    old.chmod(0o755)
    done = subprocess.run(["make", "site", f"PYTHON={old}"], cwd=source, capture_output=True, text=True)
    assert "needs Python 3.11 to 3.14, not 3.9" in done.stderr and not (source / ".venv").exists()
