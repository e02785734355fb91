import json
import re

import pytest

from mathnotes.publish.importing.pasted import to_markdown
from tests.memory import Built, text_of
from tests.support import words

PASTED = """모멘텀 — 구르는 공

실행: python 수학/M07_ball.py 기초 편에서 본 골짜기를 구른다.

1. 식

속도의 비는 0.57 이고 *별*과 [괄호], {{ 중괄호 }}, \\beta = 0.9 는 그대로다.

v_{t+1} = \\beta v_t - \\eta \\nabla f

기호\t뜻
$\\mathrm{KL}(p \\| q)$\t가|나

2. 재 보기

$굴러간 길$

β\t오차
0.5\t1.2e-03
0.9\tinf

빠르다.
흔들린다.

연결

기초 · 없는 노트"""
SCRIPT = """import numpy as np, matplotlib.pyplot as plt
from shared import ratio
noise = np.random.rand()
print("β\\t오차\\n0.5\\t1.3e-03\\n0.9\\tinf")
plt.plot([1]); plt.title("손실"); plt.savefig("loss.png"); plt.clf()
plt.plot([2]); plt.title("굴러간 길"); plt.savefig("path.png")
"""
PNG = b"\x89PNG\r\n\x1a\n"


def letters(text):
    return set(re.findall(r"[가-힣]+|\d+\.\d+", text))


def test_a_pasted_text_keeps_every_word_and_gets_its_structure_back():
    markdown, missing = to_markdown(PASTED, {"기초": "basics.md"})
    built = Built({"a": markdown, "basics": "# 기초"})
    page = built.html()
    assert (
        built.problems == []
        and missing == ["없는 노트"]
        and letters(PASTED) <= letters(text_of(page.replace("<", " <")))
    )
    assert [heading.text for heading in built.pages["notes/a.md"].headings] == [
        "모멘텀 — 구르는 공",
        "1. 식",
        "2. 재 보기",
        "연결",
    ]
    counts = [
        page.count(part)
        for part in ("<table", "<td>", 'MathML" display="block">', 'MathML">', "<li>", 'href="../basics/"')
    ]
    assert counts == [2, 6, 1, 2, 2, 2] and "*별*과 [괄호], {{ 중괄호 }}" in text_of(page)


@pytest.fixture(scope="module")
def series(shared_project):
    cell = {"cell_type": "markdown", "metadata": {}, "source": ["# 실습\n", "![점](../dot.png)"]}
    for name, content in {
        "M07 모멘텀.txt": PASTED.replace("\n", "\r\n").encode("utf-8-sig"),
        "code/M07_ball.py": SCRIPT,
        "code/shared.py": "ratio = 0.5678",
        "part/basics.md": "# 기초\n\n![[a b.png|40]] ![](../dot.png)\n",
        "part/.obsidian/app.json": "",
        "part/attachments/a b.png": PNG,
        "dot.png": PNG + b"dot",
        "part/try.ipynb": json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}),
    }.items():
        shared_project.write(f"../series/{name}", content)
    done = shared_project.run("mathnotes", "import", "../series")
    assert done.returncode == 0, done.stderr
    shared_project.said = done.stdout
    return shared_project


def test_a_folder_comes_in_live_and_builds(series):
    note = (series.root / "docs/notes/M07 모멘텀.md").read_text(encoding="utf-8")
    assert (
        "{{ figure path }}\n: 굴러간 길\n\n{{ table 1 }}" in note and "{{ figure loss }}\n\n## 연결" in note
    )
    assert all(
        part in series.said
        for part in ("1.2e-03 → 1.3e-03", "no note is called 없는 노트", "created docs/notes/shared.py")
    )
    assert series.build() == ["docs/notes/M07_ball.py"]
    page = series.page("notes/M07 모멘텀")
    assert (
        "1.3\xa0×\xa010⁻³" in words(page) and 'href="../part/basics/"' in page and "M07_ball.py</a>" in page
    )
    assert (series.root / "site/results/m07 모멘텀/M07_ball.py").read_text(encoding="utf-8") == SCRIPT
    assert series.page("notes/part/basics").count('src="../images/') == 2 and "dot.png" in series.page(
        "labs/part/try"
    )
    for name in "m07 모멘텀", "M07_ball", "docs/notes/M07_ball.py":
        assert "0.5\t1.3e-03" in series.run("mathnotes", "run", name).stdout


def test_nothing_is_overwritten(series):
    before = {path: path.read_bytes() for path in (series.root / "docs").rglob("*.*")}
    done = series.run("mathnotes", "import", "../series")
    assert done.returncode == 1 and done.stdout.count("already exists") == 3
    assert before == {path: path.read_bytes() for path in (series.root / "docs").rglob("*.*")}


def test_check_lists_typed_numbers_and_images_without_alt_text(series):
    done = series.run("mathnotes", "check")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "0.57 is typed; {{ ratio:.2f }} would" in done.stdout and "0.9 is typed; " in done.stdout
    assert "docs/notes/part/basics.md:3: the image dot.png has no alt text" in done.stdout


def test_import_runs_only_a_script_that_is_named_or_has_the_very_same_name(project):
    for name in "2024 회고", "같은 이름", "둘":
        project.write(f"in/{name}.txt", "제목\n\n글이다.")
    for name in "2024_cleanup", "같은 이름", "a/둘", "b/둘":
        project.write(f"in/{name}.py", "")
    done = project.run("mathnotes", "import", "in")
    assert re.findall(r"running (.*) \(", done.stderr) == ["in/같은 이름.py"]
    assert "2 scripts are called 둘.py" in done.stdout


def test_a_lead_in_is_no_heading_and_pasted_code_stays_code():
    code = "for _ in range(n):\n    x = x - f(x) / df(x)"
    markdown, _ = to_markdown(
        f"제목\n\n1. 식\n\n이번 문제에서는\n\ny = ax + b\n\n{code}\n\n한 줄 요약\n\n끝이다.", {}
    )
    assert (
        re.findall("(?m)^## (.*)", markdown) == ["1. 식", "한 줄 요약"]
        and f"```python\n{code}\n```" in markdown
    )


def test_import_owns_up_to_a_guess_and_to_a_table_that_stays_typed(project):
    project.write("a.txt", "제목\n\n$치우침 그림$\n\n성분\t값\nPC1\t0.5\n\n가\t나\n1.5\t2.5")
    project.write(
        "a.py",
        "import matplotlib.pyplot as plt\nplt.plot([1]); plt.savefig('var.png')\nprint('\\t값\\nPC1\\t0.5')",
    )
    said = project.run("mathnotes", "import", "a.txt", "--script", "a.py").stdout
    assert "left: nothing but its order put the figure var at 치우침 그림" in said
    assert "left: the table under 가 / 나 stays typed" in said
    assert "{{ table 1 }}\n: 성분" in (project.root / "docs/notes/a.md").read_text(encoding="utf-8")


def test_check_fails_on_a_note_that_would_not_build(project):
    project.write("docs/notes/a.md", "# 가\n\n$\\fracc$")
    done = project.run("mathnotes", "check", "--seeds", "0")
    assert done.returncode == 1 and "docs/notes/a.md:3: bad LaTeX" in done.stdout
