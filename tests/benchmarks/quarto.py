"""A site of one note with one figure, built again after a prose edit. Both sides have their results cached."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import print_ratio, race
from tests.benchmarks.waits import succeed
from tests.support import Project

CODE = "import matplotlib.pyplot as plt\nplt.plot([0, 1, 4])\nplt.title('square')\nplt.show()\n"


def main():
    if not shutil.which("quarto"):
        return print("skipped: quarto is not on the PATH")
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder) / "checkout")
        project.write("docs/notes/a.py", CODE)
        project.write(
            "docs/notes/a.md", "---\nscript: a.py\n---\n# 노트\n\n글이다. $x^2$\n\n{{ figure 1 }}\n"
        )
        project.write("peer/_quarto.yml", "project:\n  type: website\nexecute:\n  cache: true\n")
        project.write("peer/index.qmd", f"# 노트\n\n글이다. $x^2$\n\n```{{python}}\n{CODE}```\n")

        def ours():
            project.edit("docs/notes/a.md", "글", "글글")
            project.build()

        def theirs():
            project.edit("peer/index.qmd", "글", "글글")
            options = {"cwd": project.root / "peer", "env": {**os.environ, "QUARTO_PYTHON": sys.executable}}
            succeed(subprocess.run(["quarto", "render"], capture_output=True, **options))

        times, _ = race({"ours": ours, "Quarto": theirs}, patience=30)
        detail = "s: " + ", ".join(f"{name} {taken:.2f}" for name, taken in times.items())
        print_ratio("build after a prose edit", detail, times["Quarto"] / times["ours"], 4, 8)
