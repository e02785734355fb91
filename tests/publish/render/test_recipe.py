"""The commands that a reader who has only the site is told to run."""

import pytest

from mathnotes.publish import origin
from mathnotes.publish.render import blocks, recipe
from mathnotes.publish.render.world import Settings
from tests.support import ROOT

REPOSITORY = "https://example.org/notes"


def assert_asks_for_an_address(text):
    assert 'pip install "mathnotes[lab] @ git+주소"' in text
    assert "글쓴이에게" in text
    assert "폴더" not in text
    assert "file:" not in text


def test_a_clone_is_installed_from_its_repository():
    text = recipe.markdown(Settings(ROOT, repo_url=f"{REPOSITORY}/"))
    assert f'pip install "mathnotes[lab] @ git+{REPOSITORY}"' in text
    assert "글쓴이에게" not in text


def test_a_site_of_its_own_names_where_its_author_got_the_package(monkeypatch, tmp_path):
    monkeypatch.setattr(origin, "address", lambda: "git+https://example.org/mathnotes@v1")
    text = recipe.markdown(Settings(tmp_path, repo_url=REPOSITORY))
    assert 'pip install "mathnotes[lab] @ git+https://example.org/mathnotes@v1"' in text
    assert "글쓴이에게" not in text


def test_a_figures_command_calls_what_the_recipe_installed_if_that_has_the_experiment():
    assert "\nlab/bin/pip install" in recipe.markdown(Settings(ROOT))
    assert blocks.Origin("", "rl-basics", 0, {}).command == "lab/bin/mathnotes run rl-basics"
    assert blocks.Origin("", "my coin", 0, {}).command == 'mathnotes run "my coin"'


def test_a_clone_without_a_repository_names_no_folder():
    assert_asks_for_an_address(recipe.markdown(Settings(ROOT)))


@pytest.mark.parametrize("repo_url", ["", REPOSITORY])
@pytest.mark.parametrize("address", ["file:///home/author/mathnotes", "git+file:///home/author/mathnotes"])
def test_a_package_from_a_local_folder_names_no_folder(monkeypatch, tmp_path, address, repo_url):
    monkeypatch.setattr(origin, "address", lambda: address)
    assert_asks_for_an_address(recipe.markdown(Settings(tmp_path, repo_url=repo_url)))
