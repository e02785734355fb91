"""One site with a secret in every place from which one could slip out."""

import sys

import pytest

SECRET = "비밀"
SCRIPT = """
import os, sys, tempfile, matplotlib.pyplot as plt
token = "비밀"
print("이름\\t점수\\n비밀\\t1")
print()
print("반\\t평균\\n가\\t2")
for name in "unplaced", "placed":
    plt.figure(); plt.plot([1, 2]); plt.title("비밀" if name == "unplaced" else "선"); plt.savefig(name + ".png")
"""
PATHS = """
import os, sys, tempfile, json
saved = os.path.abspath("out.csv")
print("저장:", saved, os.path.realpath("../icon.svg"), os.path.expanduser("~/data"), tempfile.mkdtemp()[:-9])
print([sys.prefix, json.__file__, __import__("click").__file__])
"""
FILES = {
    "notes/open.md": "---\nscript: exam/../open.py\n---\n# 공개\n\n{{ table 2 }}\n\n{{ figure placed }}\n\n"
    "![그림](mine/fig1.png) [자료](mine/open.csv) <iframe src='demo/a.html'></iframe>",
    "notes/open.py": SCRIPT,
    "notes/mine/fig1.png": "",
    "notes/mine/open.csv": "",
    "notes/demo/a.html": "<link href='a.css'><script src='a.js'></script>",
    "notes/demo/a.css": "p { background: url(b.png) }",
    "notes/demo/a.js": "",
    "notes/demo/b.png": "",
    "notes/paths.md": "---\nscript: paths.py\n---\n{{ saved }}\n\n{{ output }}",
    "notes/paths.py": PATHS,
    "notes/plain.md": "---\nparser: mkdocs\n---\n[자료](plain.csv)",
    "notes/plain.csv": "",
    "notes/config.py": SECRET,
    "notes/credentials.json": SECRET,
    "notes/exam/draft.md": "---\ndraft: true\nscript: open.py\n---\n![](fig1.png) ![](../../images/answer.png)",
    "notes/exam/open.py": SECRET,
    "notes/exam/fig1.png": SECRET,
    "images/answer.png": SECRET,
    "images/logo.png": "",
    "notes/later/.meta.yml": "draft: true",
    "notes/later/deep/a.md": SECRET,
    "notes/later/ready.md": "---\ndraft: false\n---\n# 준비",
    "labs/grades.csv": SECRET,
    "labs/a.md": '```python tags=["remove-cell"]\nkey = "비밀"\n```\n\n'
    '```python tags=["remove-input"]\nprint(len("비밀"))\n```\n\n'
    '<!-- #region tags=["remove-cell"] -->\n비밀\n<!-- #endregion -->\n\n%% 비밀 %%\n\n<!-- 비밀 -->\n\n'
    "```python\nimport os; os.getcwd()\n```\n",
}


@pytest.fixture(scope="module")
def published(shared_project):
    for name, content in FILES.items():
        shared_project.write(f"docs/{name}", content)
    shared_project.build(HOME=str(shared_project.root.parent))
    return shared_project.published()


def test_no_secret_is_published_but_in_the_script_that_its_note_offers(published):
    assert [url for url, content in published.items() if SECRET.encode() in content] == [
        "results/open/open.py"
    ]


def test_exactly_what_is_shown_or_linked_is_published(published):
    own = {url for url in published if url.startswith(("notes/", "labs/", "results/", "images/"))}
    assert own == {
        *(f"notes/{page}/index.html" for page in ("open", "paths", "plain", "later/ready")),
        *(f"notes/demo/{name}" for name in ("a.html", "a.css", "a.js", "b.png")),
        *(
            f"results/open/{name}"
            for name in ("open.py", "2.csv", "placed.svg", "placed.png", "placed.data.csv")
        ),
        *("notes/mine/fig1.png", "notes/mine/open.csv", "notes/plain.csv", "results/paths/paths.py"),
        *("labs/a/index.html", "labs/a/a.ipynb", "images/logo.png"),
    }


def test_no_path_of_the_machine_reaches_a_page(published, shared_project):
    page = published["notes/paths/index.html"].decode()
    assert "저장: ./docs/notes/out.csv ./docs/icon.svg ~/data …/tmp/" in page
    assert "./docs/labs" in published["labs/a/index.html"].decode()
    traces = str(shared_project.root.parent), "mathnotes-", sys.prefix, sys.base_prefix + "/lib"
    pages = b"".join(
        content for url, content in published.items() if url.endswith((".html", ".json"))
    ).decode()
    assert [trace for trace in traces if trace in pages] == []


def test_a_figure_that_shows_a_path_is_refused(project):
    problem = project.script("import matplotlib.pyplot as plt\nplt.title(__file__); plt.show()")
    assert "a figure shows a path of this machine, in './docs/notes/s.py'" in problem.message
