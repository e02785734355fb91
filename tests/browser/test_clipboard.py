"""A page is copied and pasted by the keyboard in a real browser, and what comes out is imported."""

import json
import socket
import subprocess

import pytest

from mathnotes.publish.importing.account import Account
from mathnotes.publish.importing.pasted import to_markdown
from tests.browser.conftest import FIREFOX, QuietHandler, hosting, keep_firefox_local
from tests.support import free_address, wait_for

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
CONTROL = "\ue009"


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


class Marionette:
    """Firefox's own remote protocol, whose messages are JSON after its length and a colon."""

    def __init__(self, port):
        self.stream = socket.create_connection(("127.0.0.1", port), timeout=120).makefile("rwb")
        self.receive()
        self.call("NewSession")

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1), b":"))
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result

    def press_with_control(self, key):
        steps = ("keyDown", CONTROL), ("keyDown", key), ("keyUp", key), ("keyUp", CONTROL)
        actions = [{"type": kind, "value": value} for kind, value in steps]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.skipif(not FIREFOX, reason="firefox-esr is not on the PATH")
def test_a_paste_from_firefox_keeps_its_headings(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text(PAGE, encoding="utf-8")
    port = int(free_address().partition(":")[2])
    with hosting(tmp_path / "site", QuietHandler) as url:
        keep_firefox_local(tmp_path, url, {"marionette.port": port})
        command = [FIREFOX, "--headless", "--no-remote", "--marionette", "--profile", tmp_path]
        with subprocess.Popen(command) as process:
            try:
                wait_for(lambda: is_open(port))
                firefox = Marionette(port)
                firefox.call("Navigate", url=url)
                firefox.press_with_control("a")
                firefox.press_with_control("c")
                firefox.call("ExecuteScript", script=ADD_A_BOX)
                firefox.press_with_control("v")
                pasted = firefox.call("ExecuteScript", script="return document.activeElement.value")["value"]
            finally:
                process.terminate()
    assert_it_comes_back(pasted)
