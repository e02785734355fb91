"""Playwright cannot drive a stock Firefox, so a page of ours uses the controls in a frame and posts what it saw."""

import json
import queue
import subprocess

import pytest

from tests.browser.conftest import FIREFOX, QuietHandler, hosting, keep_firefox_local

DRIVER = """<!doctype html><meta charset="utf-8"><iframe width="360" height="700"></iframe><script type="module">
const frame = document.querySelector("iframe"), seen = { errors: [] };
const find = (selector) => frame.contentDocument.querySelector(selector);
const until = async (selector) => {
  for (let i = 0; i < 1500 && !find(selector); i++) await new Promise((done) => setTimeout(done, 20));
  if (!find(selector)) throw Error(`no ${selector}`);
  return find(selector);
};
const enter = (input, value) => Object.assign(input, { value }).dispatchEvent(new Event("input"));
try {
  await new Promise((onload) => Object.assign(frame, { onload, src: "notes/controls/" }));
  frame.contentWindow.onerror = (message) => void seen.errors.push(message);
  const arm = await until(".arms button");
  for (let i = 0; i < 4; i++) arm.click();
  seen.truths = [...frame.contentDocument.querySelectorAll(".truth")].map((e) => e.textContent).sort();
  const before = find("#figure-steps img").getAttribute("src");
  enter(find(".slider input"), 0);
  await until(`#figure-steps img:not([src="${before}"])`);
  seen.step = find(".slider output").value;
  find(".claim").click();
  const { left, right } = (await until(".checked.placed:popover-open")).getBoundingClientRect();
  seen.fits = 0 <= left && right <= 360 && find("html").scrollWidth <= 360;
  find("article a[href$='#term-tea']").dispatchEvent(new PointerEvent("pointerenter"));
  seen.preview = (await until("#preview:popover-open")).textContent;
  const size = (text) => parseFloat(getComputedStyle(text).fontSize);
  const [label, plain] = [...find(".formula").querySelectorAll(".text")].map(size);
  seen.small_label = label < 0.9 * plain;
  find("button[for=__search]").click();
  enter(find(".md-search__input"), "그린티");
  seen.found = (await until(".md-search-result__item a[href$='#far']")).pathname;
} catch (error) {
  seen.errors.push(String(error));
}
fetch("seen", { method: "POST", body: JSON.stringify(seen) });
</script>"""


@pytest.mark.skipif(not FIREFOX, reason="firefox-esr is not on the PATH")
def test_the_controls_work_in_firefox(sample_project, tmp_path):
    posted = queue.Queue()

    class Handler(QuietHandler):
        def do_POST(self):
            if self.path == "/site/seen":
                posted.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_error(404)

    sample_project.write("site/driver.html", DRIVER)
    with hosting(sample_project.root / "site", Handler) as url:
        keep_firefox_local(tmp_path, url)
        command = [FIREFOX, "--headless", "--no-remote", "--profile", tmp_path, f"{url}driver.html"]
        with subprocess.Popen(command) as firefox:
            try:
                seen = posted.get(timeout=180)
            finally:
                firefox.terminate()
    assert seen == {
        "errors": [],
        "truths": ["실제 0%", "실제 100%"],
        "step": "하나",
        "fits": True,
        "preview": "녹차는 잎을 우린 물이다.",
        "small_label": True,
        "found": "/site/notes/words/",
    }
