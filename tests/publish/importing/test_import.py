import json
import re
import shutil

import pytest

from mathnotes.publish.importing.files import Batch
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


@pytest.fixture(scope="module")
def series(shared_project):
    cell = {"cell_type": "markdown", "metadata": {}, "source": ["# 실습\n", "![점](../dot.png)"]}
    for name, content in {
        "M07 모멘텀.txt": PASTED.replace("\n", "\r\n").encode("utf-8-sig"),
        "code/M07_ball.py": SCRIPT,
        "code/shared.py": "ratio = 0.5678",
        "samples.txt": "0.1\n0.2\n",
        "venv/lib/notes.txt": "Some words. More words.",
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
        '{{ figure path }}\n: 굴러간 길\n\n{{ table "β" }}' in note and "{{ figure loss }}\n\n## 연결" in note
    )
    assert "passed over, since it has no sentence" in series.said and "venv" not in series.said
    assert all(
        part in series.said
        for part in (
            "1.2e-03 → 1.3e-03",
            "no note is called 없는 노트",
            "created docs/notes/code/code/shared.py",
        )
    )
    assert series.build() == ["docs/notes/code/code/M07_ball.py"]
    page = series.page("notes/M07 모멘텀")
    assert words(page).count("실행") == 1
    assert (
        "1.3\xa0×\xa010⁻³" in words(page) and 'href="../part/basics/"' in page and "M07_ball.py</a>" in page
    )
    assert (series.root / "site/results/m07 모멘텀/M07_ball.py").read_text(encoding="utf-8") == SCRIPT
    assert series.page("notes/part/basics").count('src="../images/') == 2 and "dot.png" in series.page(
        "labs/part/try"
    )
    for name in "m07 모멘텀", "M07_ball", "docs/notes/code/code/M07_ball.py":
        assert "0.5\t1.3e-03" in series.run("mathnotes", "run", name).stdout


def test_nothing_is_overwritten(series):
    before = {path: path.read_bytes() for path in (series.root / "docs").rglob("*.*")}
    done = series.run("mathnotes", "import", "../series")
    assert done.returncode == 1 and done.stdout.count("already exists") == 3
    assert before == {path: path.read_bytes() for path in (series.root / "docs").rglob("*.*")}


def test_check_lists_typed_numbers_and_images_without_alt_text(series):
    done = series.run("mathnotes", "check")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "0.57 is typed; {{ ratio:.2f }} would" in done.stdout and "0.9 is typed" not in done.stdout
    assert "docs/notes/part/basics.md:3: the image dot.png has no alt text" in done.stdout


def test_import_runs_only_a_script_that_is_named_or_has_the_very_same_name(project):
    for name in "2024 회고", "같은 이름", "둘":
        project.write(f"in/{name}.txt", "제목\n\n글이다.")
    for name in "2024_cleanup", "같은 이름", "a/둘", "b/둘":
        project.write(f"in/{name}.py", "")
    done = project.run("mathnotes", "import", "in")
    assert re.findall(r"running (.*) \(", done.stderr) == ["in/같은 이름.py"]
    assert "2 scripts are called 둘.py" in done.stdout


def note_text(project, name):
    return (project.root / f"docs/notes/{name}.md").read_text(encoding="utf-8")


def test_a_figure_or_a_table_is_placed_only_on_one_clear_match(project):
    gaps = "큰 학습률의 손실", "표본 100개의 분포", "표본 1000개의 분포", "치우침"
    paper = "방법\t오차\n가\t0.50\n나\t0.70"
    own = "방법\t오차\n가\t0.51\n나\t0.70"
    project.write("../in/a.txt", "\n\n".join(["제목", *(f"${gap}$" for gap in gaps), paper, own]))
    project.write(
        "../in/a.py",
        f"""
        import matplotlib.pyplot as plt
        for name, title in ("small", "작은 학습률의 손실"), ("many", "표본 1,000개의 분포"), ("var", ""):
            plt.figure(); plt.plot([1]); plt.title(title); plt.savefig(name)
        plt.figure(); plt.plot([1]); plt.title("보여만 준 것"); plt.gcf().show()
        print({own!r})
        """,
    )
    said = project.run("mathnotes", "import", "../in/a.txt").stdout
    note = note_text(project, "a")
    assert re.findall(r"figure (\w+) }}\n: (.*)", note) == [("many", "표본 1000개의 분포")]
    assert '| 가 | 0.50 |\n| 나 | 0.70 |\n\n{{ table "방법" }}' in note and "{{ figure small }}" in note
    assert '{{ figure "보여만 준 것" }}' in note and "a.md:" not in said
    assert said.count("no one figure clearly fits") == 3 and "is not clearly the same" in said


def test_each_script_keeps_its_own_modules_and_data_and_gets_its_arguments(project):
    for name, number in ("a", 1), ("b", 2):
        top = f"../in/{name}/book"
        project.write(
            f"{top}/ch1/{name}.txt", f'{name}\n\n실행: python "my script.py" --n 1000 UCB 편을 잇는다.'
        )
        project.write(f"{top}/common/tools.py", "import os\nHERE = os.path.dirname(__file__)")
        project.write(f"{top}/dataset/data.csv", str(number))
        project.write(f"{top}/ch1/old.png", PNG)
        project.write(f"{top}/.keys/old.txt", "secret")
        project.write(f"{top}/ch1/out/old.npy", PNG)
        project.write(
            f"{top}/ch1/my script.py",
            """
            import sys
            sys.path.append("..")
            from common.tools import HERE, os
            os.path.exists("../.keys/old.txt")
            total = int(open(HERE + "/../dataset/data.csv").read()) + int(sys.argv[2])
            open("out/old.npy", "w").write("old.png")
            """,
        )
        assert project.run("mathnotes", "import", f"{top}/ch1/{name}.txt").returncode == 0
        project.edit(f"docs/notes/{name}.md", "잇는다", "{{ total:d }}")
    shutil.rmtree(project.root.parent / "in")
    project.build()
    assert "UCB 편을 1001." in words(project.page("notes/a")) and "1002" in words(project.page("notes/b"))
    assert not list(project.root.glob("docs/**/old.*"))


def test_a_full_disk_leaves_nothing_of_a_note(tmp_path, monkeypatch):
    def fill_the_disk(origin, path):
        path.write_text("hal")
        raise OSError("No space left on device")

    batch = Batch()
    batch.add(tmp_path / "notes/code/a.py", b"print(1)")
    batch.add(tmp_path / "notes/data/data.csv", tmp_path / "data.csv")
    monkeypatch.setattr(shutil, "copyfile", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        batch.write()
    assert list(tmp_path.iterdir()) == []


def test_check_fails_on_a_note_that_would_not_build(project):
    project.write("docs/notes/a.md", "# 가\n\n$\\fracc$")
    done = project.run("mathnotes", "check", "--seeds", "0")
    assert done.returncode == 1 and "docs/notes/a.md:3: bad LaTeX" in done.stdout
