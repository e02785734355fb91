"""The player of an animation, and a slider made of saved figures."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import hosting
from tests.support import Project

SCRIPT = """
import matplotlib.pyplot as plt, numpy as np
from matplotlib.animation import FuncAnimation

x = np.linspace(0, 6, 50)
for rate in 0.5, 0.01, 1000:
    plt.figure()
    plt.plot(x, rate * x)
    plt.title(f"학습률 {rate}")
    plt.savefig(f"lr={rate}.png")

figure, axes = plt.subplots()
(line,) = axes.plot(x, np.sin(x))
axes.set_title("파동")
FuncAnimation(figure, lambda t: line.set_ydata(np.sin(x - t / 2)), 12, interval=60).save("wave.mp4")
"""
NOTE = """---
script: moving.py
---
# 움직임

{{ figure "lr=*.png" }}

<div style="height: 1500px"></div>

{{ figure wave }}
"""


@pytest.fixture(scope="module")
def address(fonts, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("moving") / "project")
    project.write("docs/notes/moving.py", SCRIPT)
    project.write("docs/notes/moving.md", NOTE)
    project.build()
    with hosting(project.root / "site") as url:
        yield url


def stays_still(page):
    label = page.locator(".player output")
    before = label.inner_text()
    page.wait_for_timeout(300)
    return label.inner_text() == before


def test_it_plays_in_view_and_is_paused_and_scrubbed_by_keyboard(visit):
    page = visit("notes/moving/")
    button = page.locator(".player button")
    assert stays_still(page)
    assert not [url for url in page.requested if url.endswith(".webp")]

    button.scroll_into_view_if_needed()
    expect(button).to_have_text("멈춤")
    page.wait_for_function("document.querySelector('.player output').value === '3 / 12'")
    button.press("Enter")
    expect(button).to_have_text("재생")
    assert stays_still(page)

    page.locator(".player input").press("Home")
    expect(page.locator(".player output")).to_have_text("1 / 12")
    first = page.locator(".film").screenshot()
    page.locator(".player input").press("ArrowRight")
    expect(page.locator(".player output")).to_have_text("2 / 12")
    assert page.locator(".film").screenshot() != first

    page.emulate_media(media="print")
    expect(page.locator(".film canvas")).to_be_hidden()
    expect(page.locator(".player")).to_be_hidden()
    expect(page.locator(".film img")).to_be_visible()


def test_with_reduced_motion_it_waits_for_a_tap(visit):
    page = visit("notes/moving/", 360, reduced_motion="reduce", has_touch=True)
    button = page.locator(".player button")
    button.scroll_into_view_if_needed()
    assert stays_still(page)
    button.tap()
    page.wait_for_function("document.querySelector('.player output').value === '3 / 12'")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_without_javascript_the_still_remains(visit):
    page = visit("notes/moving/", java_script_enabled=False)
    expect(page.locator(".film img")).to_have_attribute("alt", "파동")
    expect(page.locator(".player")).to_be_hidden()


@pytest.mark.parametrize("width", [360, 1280])
def test_saved_figures_of_unequal_size_slide_without_moving_the_page(visit, width):
    figure = visit("notes/moving/", width).locator("figure").first
    height = figure.bounding_box()["height"]
    for label in "0.01", "1000":
        figure.locator("input").press("ArrowRight")
        expect(figure.locator("output")).to_have_text(label)
        expect(figure.locator("img")).to_have_attribute("alt", f"학습률 {label}")
        assert figure.bounding_box()["height"] == height


def test_the_card_of_the_note_shows_its_first_frame(visit):
    expect(visit("").locator(".contents img")).to_have_attribute("alt", "학습률 0.5")
