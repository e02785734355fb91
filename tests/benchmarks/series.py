"""An author's material at two sizes, through the command line. Each figure is one run, with the fonts cached.

Memory is the peak of the largest process, in the kilobytes that Linux gives.
"""

import os
import tempfile
import time
from pathlib import Path

from tests.support import Project

PASTED = "노트 {0} — 부제\n\n1. 식\n\n값은 0.{0}이고 \\beta = 0.9 다.\n\nv_{{t+1}} = \\beta v_t\n\n기호\t뜻\na\t가\n"
SCRIPT = "import matplotlib.pyplot as plt\nfor i in range({}):\n    plt.plot([0, i]); plt.title('선'); plt.show()\n"
BUILD = ("mkdocs", "build", "--strict")


def pasted(project, n):
    for i in range(n):
        project.write(f"series/note{i}.txt", PASTED.format(i) * 5)
    return "mathnotes", "import", "series"


def typed(project, n):
    """The notes share ten scripts, since a process for each would be all that is timed."""
    rows = [(f"방법 {row}", 1234 + 77 * row, (row + 1) / 53) for row in range(25)]
    printed = "\n".join(
        ["방법\t걸음\t손실", *(f"{name}\t{steps:,}\t{loss:.4f}" for name, steps, loss in rows)]
    )
    text = "".join(f"{name}은 {steps:,}걸음에 손실이 {loss:.4f} 이다.\n\n" for name, steps, loss in rows)
    for i in range(n):
        project.write(f"docs/notes/s{i % 10}.py", f"print({printed!r})")
        project.write(f"docs/notes/n{i}.md", f"---\nscript: s{i % 10}.py\n---\n# 노트 {i}\n\n{text}")
    return "mathnotes", "check", "--fix"


def script(project, n):
    project.write("docs/notes/a.py", SCRIPT.format(n))
    return "mathnotes", "run", "docs/notes/a.py"


def notebook(project, n):
    project.write(
        "docs/labs/a.md", "# 실습\n\n" + "".join(f"글.\n\n```python\nprint({i})\n```\n\n" for i in range(n))
    )
    return BUILD


def formulas(project, n):
    text = "".join(f"식 $\\sum_{{k=1}}^{{{i}}} \\frac{{x_k}}{{k}}$다.\n\n" for i in range(n))
    project.write("docs/notes/a.md", f"# 식\n\n{text}")
    return BUILD


def main():
    for work, make, size in (
        ("import of {} pasted notes", pasted, 100),
        ("check --fix of {} notes", typed, 100),
        ("a script with {} figures", script, 3),
        ("build of a notebook of {} cells", notebook, 200),
        ("build of a note of {} formulas", formulas, 2_000),
    ):
        for n in size, 10 * size:
            with tempfile.TemporaryDirectory() as folder:
                project = Project(Path(folder) / "checkout")
                project.build()
                command, start = make(project, n), time.perf_counter()
                _, status, used = os.wait4(project.start(*command).pid, 0)
                taken, megabytes = time.perf_counter() - start, used.ru_maxrss / 1024
                assert status == 0, project.log()
                print(f"{work.format(f'{n:,}'):56} {taken:7.2f} s {megabytes:5.0f} MB", flush=True)
