"""A page is copied and pasted by the keyboard in a real browser, and what comes out is imported."""

import pytest

from mathnotes.publish.importing.account import Account
from mathnotes.publish.importing.pasted import to_markdown
from tests.browser.conftest import FIREFOX, hosting
from tests.browser.marionette import firefox_at

PAGE = """<!doctype html><meta charset="utf-8">
<h1>주사위 — 눈은 고른가</h1><p>실행: <code>python d.py</code></p>
<h2>1. 질문</h2><p>주사위를 던져 눈이 고른지 본다.</p><p>기댓값은 3.5다.</p>
<h2>2. 직접 재 본다</h2><p>600번 던졌다.</p>
<table><tr><th>눈<th>횟수<tr><td>1<td>10<tr><td>2<td>12</table>
<h3>2.1 해석</h3><p>거의 고르다.</p>
<h3>뜻밖의 일</h3><p>6이 적었다.</p><ol><li>먼저 던진다.<li>다음에 센다.</ol>
<h2>3. 왜 그런가?</h2><p>표본이 작다.</p>
<h2>요약</h2><ul><li>눈은 고르다.<li>표본은 작다.</ul>
<h2>연결</h2><p><a href="u">UCB</a> · <a href="s">표본 오차</a></p>"""
ADD_A_BOX = "document.body.appendChild(document.createElement('textarea')).focus()"


def assert_it_comes_back(pasted):
    markdown = to_markdown(pasted, {"UCB": "ucb.md"}, Account())
    assert [line for line in markdown.split("\n") if line.startswith("#")] == [
        *("# 주사위 — 눈은 고른가", "## 1. 질문", "## 2. 직접 재 본다", "### 2.1 해석", "### 뜻밖의 일"),
        *("## 3. 왜 그런가?", "## 요약", "## 연결"),
    ], pasted
    for part in (
        "| 1 | 10 |",
        "- 눈은 고르다.\n- 표본은 작다.",
        "- 먼저 던진다.\n",
        "[UCB](<ucb.md>) · [[표본 오차]]",
    ):
        assert part in markdown, pasted


def test_a_paste_from_chromium_keeps_its_headings(browser):
    page = browser.new_page()
    page.set_content(PAGE)
    page.keyboard.press("Control+A")
    page.keyboard.press("Control+C")
    page.evaluate(ADD_A_BOX)
    page.keyboard.press("Control+V")
    assert_it_comes_back(page.input_value("textarea"))
    page.close()


@pytest.mark.skipif(not FIREFOX, reason="firefox-esr is not on the PATH")
def test_a_paste_from_firefox_keeps_its_headings(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text(PAGE, encoding="utf-8")
    with hosting(tmp_path / "site") as url, firefox_at(url, tmp_path) as firefox:
        firefox.press_with_control("a")
        firefox.press_with_control("c")
        firefox.evaluate(ADD_A_BOX)
        firefox.press_with_control("v")
        pasted = firefox.evaluate("document.activeElement.value")
    assert_it_comes_back(pasted)
