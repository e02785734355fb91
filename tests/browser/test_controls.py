import json

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import EXPERIMENT, hosting
from tests.support import LABS, NOTES, wait_for

ON_SCREEN = """element => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return 0 <= left && right <= innerWidth && 0 <= top && bottom <= innerHeight && top < bottom;
}"""


def step_through(page, figure):
    frames = json.loads(figure.locator(".slider").get_attribute("data-frames"))
    figure.locator("input").press("Home")
    heights = set()
    for label, file in frames:
        expect(figure.locator("output")).to_have_text(label)
        assert figure.locator("img").get_attribute("src") == file
        figure.locator("img").evaluate("img => img.decode()")
        heights.add(figure.bounding_box()["height"])
        page.keyboard.press("ArrowRight")
    assert len(heights) == 1


def test_a_slider_loads_lazily_and_steps_by_keyboard_without_moving_the_page(sample):
    page = sample()
    assert len([url for url in page.requested if "/steps." in url]) == 1
    step_through(page, page.locator("#figure-steps"))


@pytest.mark.slow
@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("note", NOTES)
def test_every_slider_and_check_mark_of_a_note(visit, note, width):
    page = visit(f"notes/{note}/", width)
    for figure in page.locator("figure:has(.slider):visible").all():
        step_through(page, figure)
    for mark in page.locator(".claim:visible").all():
        mark.press("Enter")
        expect(page.locator(".checked.placed:popover-open")).to_be_in_viewport(ratio=0.99)
        page.keyboard.press("Escape")


def test_a_tapped_slider_keeps_its_label_until_the_picture_has_come(sample):
    page, held = sample(360, has_touch=True), []
    figure = page.locator("#figure-steps")
    page.route("**/steps.01.*", lambda route: held.append(route))
    figure.locator("input").tap(position={"x": 2, "y": 20})
    expect(figure.locator("input")).to_have_attribute("aria-valuetext", "하나")
    assert figure.locator("output").inner_text() == "둘"
    wait_for(lambda: page.evaluate("true") and held)  # the call lets Playwright deliver the request
    held[0].continue_()
    expect(figure.locator("output")).to_have_text("하나")


def test_without_javascript_values_and_a_sentence_remain_and_claims_still_open(sample):
    page = sample(java_script_enabled=False)
    expect(page.locator("#figure-steps img")).to_be_visible()
    expect(page.locator("#figure-steps output")).to_have_text("둘")
    expect(page.locator("#figure-steps input")).to_be_hidden()
    assert "맞수" in page.locator(".game").inner_text() and not page.locator(".game button").count()
    page.locator(".claim").click()
    expect(page.locator("#claim-1")).to_be_visible()


@pytest.mark.parametrize("width", [360, 1280])
def test_a_check_opens_under_its_mark_and_closes_three_ways(sample, width):
    page = sample(width)
    mark, panel = page.locator(".claim"), page.locator("#claim-1")
    for close in (
        lambda: page.keyboard.press("Escape"),
        lambda: page.locator("h1").click(),
        lambda: panel.locator(".close").click(),
    ):
        mark.press("Enter")
        expect(page.locator(".checked.placed:popover-open")).to_contain_text("2 < 7")
        assert panel.evaluate(ON_SCREEN)
        assert 0 < panel.bounding_box()["y"] - mark.bounding_box()["y"] < 40
        close()
        expect(panel).to_be_hidden()


@pytest.mark.parametrize("width", [360, 1280])
def test_a_reference_shows_what_it_leads_to_on_hover_and_on_focus(sample, width):
    page = sample(width)
    preview, escape = page.locator("#preview"), lambda: page.keyboard.press("Escape")
    shown = {"far": "첫 문단", "term-tea": "잎을 우린 물", "eq-sum": "전체", "figure-steps": "기울기"}
    for anchor, text in shown.items():
        link = page.locator(f'article a[href$="#{anchor}"]').first
        for show, hide in (link.hover, page.locator("h1").hover), (link.focus, escape):
            show()
            expect(page.locator("#preview:popover-open")).to_contain_text(text)
            assert preview.evaluate(ON_SCREEN) and not preview.locator("[id], [href], input").count()
            hide()
            expect(preview).to_be_hidden()


def test_an_open_check_follows_its_sentence_when_the_phone_is_turned(sample):
    page = sample(740, is_mobile=True)
    page.locator(".claim").click()
    expect(page.locator(".checked.placed:popover-open")).to_be_visible()
    page.set_viewport_size({"width": 320, "height": 740})
    page.wait_for_function(
        """() => {
            const panel = document.querySelector(".checked").getBoundingClientRect();
            const gap = panel.top - document.querySelector(".claim").getBoundingClientRect().bottom;
            return 0 < gap && gap < 12 && 0 <= panel.left && panel.right <= 320;
        }""",
        timeout=5000,
    )


def test_an_open_check_and_an_open_preview_are_not_printed(sample):
    page = sample()
    page.locator(".claim").click()
    page.locator('article a[href$="#far"]').focus()
    expect(page.locator(":popover-open:visible")).to_have_count(2)
    page.emulate_media(media="print")
    expect(page.locator(":popover-open:visible")).to_have_count(0)


def test_a_preview_stays_while_the_pointer_is_in_it(sample):
    page = sample()
    page.clock.install()
    preview = page.locator("#preview")
    page.locator('article a[href$="#far"]').hover()
    preview.hover(timeout=5000)
    page.clock.run_for(2000)
    expect(preview).to_be_visible()
    page.locator("h1").hover()
    expect(preview).to_be_hidden()


@pytest.mark.parametrize("width", [360, 1280])
def test_a_preview_shows_all_of_a_wide_figure(sample, width):
    page = sample(width)
    for anchor in "figure-steps", "figure-broad":
        page.locator(f'article a[href="#{anchor}"]').focus()
        page.locator("#preview img").evaluate("img => img.decode()")
        assert page.locator("#preview").evaluate("box => box.scrollWidth <= box.clientWidth")
        assert page.locator("#preview").evaluate("box => box.scrollHeight <= box.clientHeight")
        picture = page.locator("#preview img").bounding_box()
        caption = page.locator("#preview figcaption").bounding_box()
        assert picture["width"] <= caption["width"]


@pytest.mark.parametrize("failure", ["TypeError", "503"])
def test_a_preview_is_fetched_again_after_a_failure(sample, failure):
    page = sample()
    page.evaluate(
        """failure => {
            const usual = fetch;
            window.fetch = async () => {
                window.fetch = usual;
                if (failure === "TypeError") throw new TypeError();
                return new Response("", { status: 503 });
            };
        }""",
        failure,
    )
    link = page.locator('article a[href$="#far"]')
    link.focus()
    expect(page.locator("#preview")).to_be_hidden()
    link.blur()
    link.focus()
    expect(page.locator("#preview")).to_contain_text("첫 문단")


def test_a_slider_says_that_a_picture_did_not_come_and_asks_again(sample):
    page = sample()
    figure = page.locator("#figure-steps")
    page.route("**/steps.01.*", lambda route: route.fulfill(body="no picture"))
    figure.locator("input").press("Home")
    expect(figure.get_by_role("status").last).to_contain_text("‘하나’의 그림을 불러오지 못했다")
    expect(figure.locator("output")).to_have_text("둘")
    page.unroute("**/steps.01.*")
    figure.locator("input").press("End")
    figure.locator("input").press("Home")
    expect(figure.locator("output")).to_have_text("하나")
    expect(figure.locator(".slider-failure")).to_be_empty()


def test_a_long_line_of_code_scrolls_on_a_phone_and_keeps_its_depth(sample):
    page = sample(360)
    code = page.locator("article pre > code")
    expect(code).to_have_attribute("tabindex", "0")
    assert code.evaluate("code => code.scrollWidth > code.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_broad_figure_is_enlarged_scrolled_and_closed_by_keyboard(sample):
    page = sample(360)
    link = page.locator("#figure-broad .zoom")
    link.press("Enter")
    assert page.locator("dialog img").bounding_box()["width"] > 2 * link.bounding_box()["width"]
    page.keyboard.press("ArrowRight")
    page.wait_for_function("document.querySelector('dialog').scrollLeft > 0")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    expect(link).to_be_focused()


@pytest.mark.parametrize("width", [360, 1000, 1280])
def test_tab_reaches_the_text_through_nothing_hidden(visit, sample_address, width):
    page = visit("notes/words/", width, base=sample_address, reduced_motion="reduce")
    page.keyboard.press("Tab")  # the link that skips to the text slides in
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.locator("article :focus, .md-footer :focus").count():
            return
        # The theme shows the focus of its colour switch on a label.
        assert page.locator(":focus").evaluate(f"e => e.matches('.md-option') || ({ON_SCREEN})(e)")
    pytest.fail("the focus never left the menus")


@pytest.mark.parametrize("width", [360, 1000])
def test_the_menu_opens_lists_only_pages_and_closes_by_keyboard(visit, sample_address, width):
    page = visit("notes/words/", width, base=sample_address)
    button, drawer = page.get_by_role("button", name="메뉴"), page.locator(".md-sidebar--primary")
    button.press("Enter")
    visited = []
    while (focused := drawer.locator(":focus")).count():
        visited.append(focused.evaluate("link => link.href").removeprefix(sample_address))
        page.keyboard.press("Tab")
    assert sorted(visited) == ["", "glossary/", "notes/controls/", "notes/words/"]
    expect(drawer).to_be_hidden()
    button.press("Enter")
    expect(button).to_have_attribute("aria-expanded", "true")
    page.keyboard.press("Escape")
    expect(drawer).to_be_hidden()
    expect(button).to_be_focused()


def test_a_table_offers_its_data_seed_and_command(sample):
    page = sample()
    table = page.locator("#table-pair")
    table.locator("summary").click()
    expect(table.locator("dl")).to_contain_text("mathnotes run controls --seed 0")
    with page.expect_download() as download:
        table.locator("a").click()
    assert download.value.path().read_bytes().startswith("이름,".encode("utf-8-sig"))


@pytest.mark.parametrize("lab", LABS[:1])
def test_a_labs_solutions_are_executed_and_folded(visit, lab):
    solution = visit(f"labs/{lab}/").locator(".solution:has(.output)").first
    expect(solution.locator(".output").first).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator(".output").first).to_be_visible()


def test_a_citation_shows_its_entry_on_hover(sample):
    page = sample()
    page.locator(".citation").hover()
    expect(page.locator("#preview")).to_have_text("육우 (760). 『다경』.")


def test_a_diagram_follows_the_theme(sample):
    for scheme in "light", "dark":
        assert sample(color_scheme=scheme).locator(".diagram > :visible").get_attribute("class") == scheme


def test_a_link_to_an_equation_lands_with_all_of_it_below_the_header(sample):
    page = sample()
    page.locator("article a[href='#eq-sum']").click()
    header = page.locator(".md-header").bounding_box()
    assert page.locator(".formula").first.bounding_box()["y"] >= header["y"] + header["height"]


def test_the_controls_work_in_the_book(visit, sample_address):
    page = visit("book/", base=sample_address)
    page.locator(".slider input").fill("0")
    expect(page.locator(".slider output")).to_have_text("하나")
    page.locator(".claim").click()
    expect(page.locator(".checked")).to_be_visible()


def test_the_controls_work_after_instant_navigation(visit, project):
    project.edit("mkdocs.yml", "  features:\n", "  features:\n    - navigation.instant\n")
    project.add_note("controls", EXPERIMENT, "[그림](#figure-steps)\n\n{{ play game }}\n\n{{ figure steps }}")
    with hosting(project.root / "site") as url:
        project.build(SITE_URL=url)
        page = visit("", base=url)
        page.wait_for_load_state("networkidle")
        page.evaluate("window.first = true")
        for _ in range(2):
            page.locator("ol.contents a").click()
            page.locator(".slider input").fill("0")
            expect(page.locator(".slider output")).to_have_text("하나")
            expect(page.locator(".arms button")).to_have_count(2)
            page.locator("article a[href$='#figure-steps']").first.hover()
            expect(page.locator("#preview")).to_contain_text("기울기")
            page.go_back()
        assert page.evaluate("window.first")
        page.close()  # before its server goes
