import pytest
from playwright.sync_api import expect

from tests.browser.conftest import hosting
from tests.support import Project

PLAIN = """
report.value("game", "놀이", {"means": [0.0, 1.0], "pulls": 4, "rivals": {"맞수": [0.0, 2.0, 4.0]}})
"""


@pytest.fixture(scope="module")
def address(fonts, tmp_path_factory):
    """`visit` opens this small site in place of the real one."""
    project = Project(tmp_path_factory.mktemp("game") / "project")
    project.add_note("plain", PLAIN, "{{ play game }}")
    project.build()
    with hosting(project.root / "site") as url:
        yield url


def test_tapped_arms_stay_put_and_end_with_the_truth_and_the_regret(visit):
    page = visit("notes/plain/", 360, has_touch=True)
    arms, status = page.locator(".arms button"), page.locator(".game [role=status]")
    below_the_top = "arms => arms.offsetTop"
    before = page.locator(".arms").evaluate(below_the_top)
    arms.first.tap()
    paid = "1/1" in arms.first.inner_text()  # one arm always pays and the other never does
    good, bad = (arms.first, arms.last) if paid else (arms.last, arms.first)
    (bad if paid else good).tap()
    good.tap()
    assert page.locator(".arms").evaluate(below_the_top) == before and not page.locator(".truth").count()
    good.tap()
    expect(status).to_contain_text("후회는 1.0")
    expect(good).to_contain_text("3/3100%실제 100%")
    expect(bad).to_contain_text("0/10%실제 0%")
    expect(page.locator(".game")).to_contain_text("맞수: 평균 2.0. 3판 가운데 2판")


def test_the_game_is_played_by_keyboard_and_again(visit):
    page = visit("notes/plain/")
    arms = page.locator(".arms button")
    arms.first.focus()
    for _ in range(5):
        page.keyboard.press("Enter")
    expect(arms.first).to_contain_text("/4")
    page.locator(".again").press("Enter")
    expect(arms.first).to_be_focused()
    expect(arms.first).to_contain_text("0/0")
