import json

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import hosting
from tests.support import Project

PLAIN = """
report.value("game", "놀이", {"means": [0.0, 1.0], "pulls": 4, "rivals": {"맞수": [0.0, 2.0, 4.0]}})
"""
WITH_REPLAYS = """
from mathnotes.experiments._game import game
report.value("game", "놀이", game(seed))
"""
STAGES = ["UCB 맞히기", "톰프슨 맞히기"]


@pytest.fixture(scope="module")
def address(fonts, tmp_path_factory):
    """`visit` opens this small site in place of the real one."""
    project = Project(tmp_path_factory.mktemp("game") / "project")
    project.add_note("plain", PLAIN, "{{ play game }}")
    project.add_note("replays", WITH_REPLAYS, "{{ play game }}")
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


def open_stage(visit, title, width=1280, **options):
    """The page, the board of a replay, and the data that it was built with."""
    page = visit("notes/replays/", width, **options)
    page.get_by_role("button", name=title).click()
    game = json.loads(page.locator(".game").get_attribute("data-game"))
    return page, page.locator(".board:visible"), game["replays"][STAGES.index(title)]


def test_the_total_is_shown_and_regret_is_named_only_once_it_is_explained(visit):
    page = visit("notes/plain/")
    arms = page.locator(".arms button")
    expect(page.locator(".total")).to_have_text("성공 0번남은 기회 4번")
    arms.first.click()
    arms.last.click()
    expect(page.locator(".total")).to_have_text("성공 1번남은 기회 2번")
    assert "후회" not in page.locator(".game").text_content()
    arms.first.click()
    arms.last.click()
    before_the_word = page.locator(".game").inner_text().split("후회")[0]
    assert "대로는 2.0번" in before_the_word
    assert before_the_word.endswith("4.0번 성공한다. 이 차이를 ")
    assert not page.locator(".stages, .onward").count()


def test_the_keyboard_leads_from_pulling_through_both_replays(visit):
    page = visit("notes/replays/")
    game = json.loads(page.locator(".game").get_attribute("data-game"))
    board = page.locator(".board:visible")
    page.locator(".arms button").first.focus()
    for _ in range(game["pulls"]):
        page.keyboard.press("Enter")
    board.locator(".onward").focus()
    for replay in game["replays"]:
        page.keyboard.press("Enter")
        for step in replay["steps"]:
            expect(board.locator(".rows button").first).to_be_focused()
            assert step["reason"] not in board.inner_text()
            assert not board.locator(".won, .lot:visible").count()
            page.keyboard.press("Enter")
            expect(board.get_by_role("status")).to_contain_text(step["reason"])
            expect(board.locator(".won b")).to_have_text("ABCDE"[step["arm"]])
            if step is not replay["steps"][-1]:
                page.keyboard.press("Enter")
        hits = sum(0 in step["leaders"] for step in replay["steps"])
        expect(board.get_by_role("status")).to_contain_text(f"가운데 {hits}개를 맞혔다")
        expect(board.get_by_role("status")).to_contain_text(replay["steps"][-1]["reason"])
    page.keyboard.press("Enter")
    expect(board.locator(".total")).to_contain_text("맞힌 문제 0개문제 1/")


@pytest.mark.parametrize("title", STAGES)
def test_on_a_phone_a_guess_counts_once_and_nothing_overflows_or_moves_the_rows(visit, title):
    page, board, replay = open_stage(visit, title, 360, has_touch=True)
    tops = set()
    for hits, step in enumerate(replay["steps"], 1):
        right = board.locator(".rows button").nth(step["leaders"][-1])
        right.tap()
        right.tap(force=True)
        expect(board.locator(".total b")).to_have_text(f"맞힌 문제 {hits}개")
        assert page.locator(".game").evaluate("box => box.scrollWidth <= box.clientWidth")
        tops.add(board.locator(".rows").evaluate("rows => rows.offsetTop"))
        if step is not replay["steps"][-1]:
            board.locator(".next").tap()
    assert len(tops) == 1


def test_the_bars_are_as_long_as_the_means_and_bonuses(visit):
    _, board, replay = open_stage(visit, STAGES[0], reduced_motion="reduce")
    for step in replay["steps"][:3]:
        widths = board.locator(".bar > *").evaluate_all(
            "all => all.map(e => e.getBoundingClientRect().width)"
        )
        lengths = [length for bar in step["bars"] for length in bar]
        scale = sum(widths) / sum(lengths)
        assert widths == pytest.approx([scale * length for length in lengths], abs=0.5)
        board.locator(".rows button").first.click()
        board.locator(".next").click()


def test_a_draw_is_marked_on_its_curve_and_only_the_pulled_curve_changes(visit):
    _, board, replay = open_stage(visit, STAGES[1])
    step = replay["steps"][0]
    outlines = "paths => paths.map(path => path.getAttribute('d'))"
    before = board.locator("path").evaluate_all(outlines)
    board.locator(".rows button").first.click()
    places = board.locator(".lot").evaluate_all(
        "all => all.map(e => e.offsetLeft / e.parentNode.offsetWidth)"
    )
    assert places == pytest.approx(step["scores"], abs=0.01)
    board.locator(".next").click()
    after = board.locator("path").evaluate_all(outlines)
    assert [arm for arm in range(len(after)) if after[arm] != before[arm]] == [step["arm"]]


@pytest.mark.parametrize(("motion", "duration"), [("no-preference", "0.5s"), ("reduce", "0s")])
def test_pictures_glide_unless_the_reader_wants_less_motion(visit, motion, duration):
    page, _, _ = open_stage(visit, STAGES[0], reduced_motion=motion)
    moving = page.locator(".bar > *, .curve path")
    assert set(moving.evaluate_all("all => all.map(e => getComputedStyle(e).transitionDuration)")) == {
        duration
    }


def test_paper_and_a_page_without_scripts_get_one_sentence(visit):
    printed, _, _ = open_stage(visit, STAGES[0])
    printed.emulate_media(media="print")
    for page in printed, visit("notes/replays/", java_script_enabled=False):
        assert page.locator(".game").inner_text().strip() == page.locator(".instead").text_content()
        assert not page.locator(".game button:visible").count()
