import compileall
import os

import pytest
from filelock import FileLock
from hypothesis import settings

from mathnotes.publish import fonts as web_fonts
from mathnotes.publish.jobs.computing import compute
from tests.support import ROOT, Project, python

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


def shared_folder(tmp_path_factory):
    """One that all the workers of this run see, and no later run."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session")
def fonts(tmp_path_factory):
    """Prepares what each small site starts from: the package's bytecode, and the web fonts in the cache."""
    with FileLock(shared_folder(tmp_path_factory) / "fonts.lock"):
        compileall.compile_dir(ROOT / "mathnotes", quiet=2)
        compute(web_fonts.jobs(), ROOT, lambda job: None)


@pytest.fixture(scope="session")
def site(fonts, tmp_path_factory):
    """The real site, built strictly for a sub-path."""
    shared = shared_folder(tmp_path_factory)
    folder = shared / "host" / "project"
    with FileLock(shared / "site.lock"):  # One worker builds for all.
        if not (folder / "index.html").exists():
            variables = {
                "SITE_URL": "https://example.org/project/",
                "REPO_URL": "https://example.org/notes.git",
            }
            done = python("-m", "mkdocs", "build", "--strict", "-d", folder, **variables)
            assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def project(fonts, tmp_path):
    return Project(tmp_path / "수학 노트")


@pytest.fixture(scope="module")
def shared_project(fonts, tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project") / "수학 노트")
