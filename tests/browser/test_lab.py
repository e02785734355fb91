"""A lab that runs in the browser. Pyodide's distribution is stood in for by a folder of the same server."""

import hashlib
import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import FIREFOX, hosting
from tests.browser.marionette import firefox_at
from tests.support import Project, wait_for

LAB = """
# 실습

[자료](n.txt)

```python
import numpy as np
from mathnotes.exercises import check
numbers = np.arange(int(open("n.txt").read()))
```

```python
print("합", numbers.sum())
```

```python tags=["exercise"]
def double(x):
    return ...
```

```python tags=["solution"]
def double(x):
    return 2 * x
```

```python tags=["check"]
@check
def _():
    assert double(3) == 6, "셋의 두 배는 여섯이다."
```

```python
import numba
print(numba.njit(lambda: 7)())
```

```python
import matplotlib.pyplot as plt
plt.plot([1]);
```
"""
PYPLOT = """
import contextlib
drawn = []
def plot(values): drawn.append(1)
def get_fignums(): return list(drawn)
def close(which): drawn.clear()
def rc_context(settings): return contextlib.nullcontext()
class figure:
    def __init__(self, number): pass
    def savefig(self, file, **options): file.write('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
"""
SLOW = {"timeout": 60_000}


@pytest.fixture(scope="module")
def lab_address(fonts, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("lab") / "project")
    project.write("docs/labs/a.md", LAB)
    project.write("docs/labs/n.txt", "5")
    project.edit("mkdocs.yml", "      time_limit", "      pyodide_packages: /site/others\n      time_limit")
    project.build()

    site = project.root / "site"
    wheel = site / "others/matplotlib-1-py3-none-any.whl"
    wheel.parent.mkdir()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("matplotlib/__init__.py", "")
        archive.writestr("matplotlib/pyplot.py", PYPLOT)
        archive.writestr("matplotlib-1.dist-info/METADATA", "Name: matplotlib\nVersion: 1\n")
    lock_file = site / "assets/mathnotes/python/pyodide-lock.json"
    lock = json.loads(lock_file.read_bytes())
    checksum = hashlib.sha256(wheel.read_bytes()).hexdigest()
    lock["packages"]["matplotlib"] |= {"file_name": wheel.name, "sha256": checksum, "depends": []}
    lock_file.write_text(json.dumps(lock))
    with hosting(site) as url:
        yield url


def cell(page, index):
    return page.locator(f'.cell[data-cell="{index}"]')


def answer(exercise, code, verdict):
    exercise.locator("textarea").fill(code)
    exercise.locator("textarea").press("Shift+Enter")
    expect(exercise.locator(".live")).to_contain_text(verdict, **SLOW)
    expect(exercise.locator(".run")).to_have_text("실행 · 채점")


def fetched(page, part):
    return [address for address in page.requested if part in address]


def test_a_cell_runs_after_those_before_it_and_its_built_output_comes_back(visit, lab_address):
    page = visit("labs/a/", base=lab_address)
    second = cell(page, 1)
    second.get_by_text("고치기").click()
    assert not fetched(page, "/python/")
    second.locator("textarea").fill("print(numbers.sum() * 2)\nint(numbers.max())")
    second.get_by_text("실행").click()
    expect(second.locator(".live")).to_have_text("20 4", **SLOW)
    expect(second.locator(".built")).to_be_hidden()
    second.get_by_text("원래 결과").click()
    expect(second.locator(".built")).to_have_text("합 10", use_inner_text=True)

    second.locator("textarea").fill("x = 1\nnumbers[9]")
    second.get_by_text("실행").click()
    expect(second.locator(".live")).to_contain_text("2번째 줄에서 오류가 났다. numbers[9] IndexError")
    expect(second.locator(".faulty")).to_have_text("2")
    second.get_by_text("원래 코드").click()
    expect(second.locator("textarea")).to_have_value('print("합", numbers.sum())')

    expect(cell(page, 5)).to_contain_text("브라우저에서는 돌릴 수 없다(필요한 것: numba)")
    expect(cell(page, 5).locator(".built")).to_have_text("7")
    assert fetched(page, "/python/numpy") and not fetched(page, "/others/")
    cell(page, 6).get_by_text("실행").click()
    expect(cell(page, 6).locator(".live img")).to_be_visible(**SLOW)
    assert fetched(page, "/others/matplotlib")


def test_an_exercise_is_answered_on_a_phone_and_survives_an_endless_loop_and_a_reload(visit, lab_address):
    page = visit("labs/a/", base=lab_address, width=360, has_touch=True, is_mobile=True)
    exercise = cell(page, 2)
    exercise.locator(".run").tap()
    expect(exercise.locator(".live")).to_have_text("아직 답을 적지 않았다.", **SLOW)
    answer(exercise, "def double(x):\n    return x * x", "아직 아니다. 셋의 두 배는 여섯이다.")
    answer(exercise, "def double(x):\n    return y", "답의 2번째 줄에서 오류가 났다. return y NameError")
    expect(exercise.locator(".faulty")).to_have_text("2")
    answer(exercise, "def double(x):\n    return 2 * x", "맞다.")
    answer(exercise, "def dubble(x):\n    return 0", "채점할 이름(double)이 없다")

    exercise.locator("textarea").fill("while True: print('또')")
    exercise.locator(".run").tap()
    expect(exercise.locator(".live")).to_contain_text("출력이 너무 길어", **SLOW)
    exercise.get_by_text("멈춤").tap()
    expect(exercise.locator(".status")).to_have_text("멈췄다.")

    exercise.locator("textarea").fill("")
    page.keyboard.type("def double(x):\nreturn x + x")
    page.reload()
    expect(exercise.locator("textarea")).to_have_value("def double(x):\n    return x + x")
    exercise.locator(".run").tap()
    expect(exercise.locator(".live")).to_have_text("맞다.", **SLOW)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_keyboard_can_indent_and_still_leave_the_editor(visit, lab_address):
    page = visit("labs/a/", base=lab_address)
    box = cell(page, 2).locator("textarea")
    box.fill("")
    for key in "a", "Tab", "Escape", "Tab":
        page.keyboard.press(key)
    expect(box).to_have_value("a    ")
    expect(cell(page, 2).locator(".run")).to_be_focused()


def test_without_scripts_a_lab_has_its_code_and_its_outputs(visit, lab_address):
    page = visit("labs/a/", base=lab_address, java_script_enabled=False)
    expect(cell(page, 1)).to_have_text('print("합", numbers.sum()) 합 10')
    expect(page.locator(".cell button, textarea")).to_have_count(0)


@pytest.mark.skipif(not FIREFOX, reason="firefox-esr is not on the PATH")
def test_an_exercise_is_checked_in_firefox(lab_address, tmp_path):
    def find(selector):
        return f"""document.querySelector('[data-cell="2"] {selector}')"""

    with firefox_at(f"{lab_address}labs/a/", tmp_path) as firefox:
        wait_for(lambda: firefox.evaluate(f"Boolean({find('textarea')})"))
        firefox.evaluate(f"{find('textarea')}.focus()")
        firefox.press_with_control("a")
        box = firefox.evaluate(find("textarea"))
        firefox.call("ElementSendKeys", id=next(iter(box.values())), text="def double(x):\ue007return 2 * x")
        firefox.evaluate(f"{find('.run')}.click()")
        assert wait_for(lambda: firefox.evaluate(f"{find('.live')}.textContent"), 180) == "맞다."
