import contextlib
import functools
import http.server
import json
import os
import shutil
import threading
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.support import Project, chromium

FIREFOX = shutil.which("firefox-esr")
# For each window Chromium starts processes for its own toolbar, which cost as much as the page does.
UNUSED = (
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
)
EXPERIMENT = """
import matplotlib.pyplot as plt
from mathnotes.figures import Chart
report.value("low", "작은 값", 2)
report.value("high", "큰 값", 7)
report.value("game", "놀이", {"means": [0.0, 1.0], "pulls": 4, "rivals": {"맞수": [0.0, 2.0, 4.0]}})
report.table("pair", Table({"이름": "", "값": ".0f"}, [["하나", 1]], "표."))
charts = {label: Chart("가로", "세로", ylim=(0, 3)) for label in ("하나", "둘", "셋")}
for height, chart in enumerate(charts.values(), 1):
    chart.curve([0, 1], [0, height])
report.slider("steps", "단계", charts, start="둘", caption="기울기.", alt="직선.")
plt.subplots(figsize=(12, 3))[1].plot([0, 1])
report.figure("broad", plt.gcf(), caption="넓다.", alt="넓은 직선.")
"""
NOTE = r"""
[다른 절](words.md#far), [낱말](words.md#term-tea), 식 $\eqref{eq-sum}$, [그림](#figure-steps), [그림](#figure-broad).

차를 마신다[@tea].

둘은 일곱보다 작다.{{ claim low < high }}

$$
\underbrace{a + b}_{\text{합}} = \text{전체} \label{eq-sum}
$$

{{ play game }}

{{ figure steps }}

{{ figure broad }}

{{ table pair }}

```python
for cup in cups:
    if cup.is_empty:
        cup.fill(leaves=green_tea, water=kettle.pour(degrees=80), minutes=3)
```

```mermaid
graph LR; 물 --> 차
```
"""
WORDS = (
    """
# 낱말

강화학습에서 후회(regret)를 줄인다. 표본 오차가 남는다. 탐색·활용 기울기 하나.

## 먼 절 {#far}

먼 절의 첫 문단.

**녹차**{#term-tea}는 잎을 우린 물이다.

$$ \\text{START} """
    + "+ a^2" * 40
    + """ + \\text{END} \\tag{LAST} $$

## 녹차의 친척 녹차라테 {#latte}

**녹차라테**{#term-latte}는 녹차에 우유를 탄다. **찬 녹차**{#term-iced}는 녹차를 식힌다.
"""
)
GLOSSARY = """
# 용어집

| 우리말 | 영어 | 다른 표기 | 뜻 |
|---|---|---|---|
| [녹차](notes/words.md#term-tea) | green tea | 그린 티 | 마실 것 |
| [녹차라테](notes/words.md#term-latte) | latte | | 마실 것 |
| [찬 녹차](notes/words.md#term-iced) | iced | | 마실 것 |
"""


def keep_firefox_local(profile, url, preferences=None):
    """What Firefox itself would ask of other hosts goes to the server at `url`, which refuses it."""
    port = urlsplit(url).port
    proxy = {"type": 1, "http": "127.0.0.1", "http_port": port, "ssl": "127.0.0.1", "ssl_port": port}
    proxy |= {"failover_direct": False, "allow_bypass": False}
    settings = {f"network.proxy.{name}": value for name, value in proxy.items()} | (preferences or {})
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def hosting(site, handler=QuietHandler):
    """The address of `site` under a sub-path, as a project page is served."""
    handler = functools.partial(handler, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


@pytest.fixture(scope="package")
def browser():
    if not chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH or in $CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium(), args=[f"--disable-features={','.join(UNUSED)}"]
        )


@pytest.fixture(scope="package")
def address(site):
    with hosting(site) as url:
        yield url


@pytest.fixture(scope="package")
def sample_project(fonts, tmp_path_factory):
    """A built site with one of every control, and words that no author will change."""
    project = Project(tmp_path_factory.mktemp("sample") / "project")
    project.add_note("controls", EXPERIMENT, NOTE)
    project.write("refs.bib", "@book{tea, author={육우}, title={다경}, year={760}}")
    project.edit("mkdocs.yml", "      time_limit", "      bibliography: refs.bib\n      time_limit")
    project.write("docs/notes/words.md", WORDS)
    project.write("docs/glossary.md", GLOSSARY)
    project.edit("mkdocs.yml", "  - 실습: labs/\n", "  - 용어집: glossary.md\n")
    project.build()
    return project


@pytest.fixture(scope="package")
def sample_address(sample_project):
    with hosting(sample_project.root / "site") as url:
        yield url


@pytest.fixture
def sample(visit, sample_address):
    """Open the sample's page of controls."""
    return functools.partial(visit, "notes/controls/", base=sample_address)


@pytest.fixture
def visit(browser, address):
    """Open a page. A console error, a failed request or one to another site fails the test."""
    contexts, faults = [], []

    def visit(path, width=1280, base=address, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        page = contexts[-1].new_page()
        page.requested = []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("response", lambda response: response.status >= 400 and faults.append(response.url))
        page.on("request", lambda request: page.requested.append(request.url))
        origin = "/".join(base.split("/")[:3])
        page.on(
            "request", lambda request: request.url.startswith((origin, "data:")) or faults.append(request.url)
        )
        page.goto(base + path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
