import compileall

import pytest
from filelock import FileLock
from hypothesis import settings

from mathnotes.jobs.runner import Runner
from mathnotes.pages.plan import FONTS
from tests.support import ROOT, Project, python

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def fonts(tmp_path_factory):
    """Prepares what each small site starts from: the package's bytecode, and the web fonts in the cache."""
    with FileLock(tmp_path_factory.getbasetemp().parent / "fonts.lock"):
        compileall.compile_dir(ROOT / "mathnotes", quiet=2)
        Runner(ROOT).run(FONTS)


@pytest.fixture(scope="session")
def site(fonts, tmp_path_factory):
    """The real site, built strictly for a sub-path."""
    folder = tmp_path_factory.mktemp("host") / "project"
    url = "https://example.org/project/"
    with FileLock(tmp_path_factory.getbasetemp().parent / "site.lock"):  # one worker computes for all
        done = python(
            "-m",
            "mkdocs",
            "build",
            "--strict",
            "-d",
            folder,
            SITE_URL=url,
            REPO_URL="https://example.org/notes.git",
        )
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def project(fonts, tmp_path):
    return Project(tmp_path / "수학 노트")


@pytest.fixture(scope="module")
def shared_project(fonts, tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project") / "수학 노트")
