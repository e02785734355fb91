import base64
import io
import re

import nbclient
import nbformat
import pytest
from PIL import Image

from mathnotes.exercises import RIGHT, UNANSWERED
from mathnotes.exhibits.outputs import Text
from tests.memory import Built, text_of
from tests.support import LABS, words


def notebook(*cells):
    made = [
        nbformat.v4.new_markdown_cell(cell)
        if isinstance(cell, str)
        else nbformat.v4.new_code_cell(cell[0], metadata={"tags": list(cell[1:])})
        for cell in cells
    ]
    return nbformat.writes(nbformat.v4.new_notebook(cells=made)).encode()


def cells(name, text):
    built = Built({f"labs/{name}": text})
    assert built.problems == []
    return [(cell.code, cell.tags) for cell in built.world.documents[f"labs/{name}"].cells]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.md",
            '# 가\n\n```python tags=["hide_input"]\nx = 1\n```\n\n```bash\nls\n```\n\n```python .noeval\ny\n```\n',
        ),
        (
            "a.md",
            '<!-- #region -->\n```python\nx = 1\n```\n<!-- #endregion -->\n\n```python tags=["hide-input"]\nx = 1\n```\n',
        ),
        ("a.md", "# 가\n\n```{code-cell} ipython3\n:tags: [hide-input]\n\nx = 1\n```\n"),
        ("a.py", '# %% [markdown]\n# # 가\n\n# %% tags=["hide-input"]\nx = 1\n'),
        ("a.Rmd", '# 가\n\n```{python tags=c("hide-input")}\nx = 1\n```\n'),
        ("a.ipynb", notebook("- 가\n\n```python\nshown\n```", ("x = 1", "hide-input"))),
    ],
)
def test_jupytext_says_which_code_is_a_cell_in_every_form(name, text):
    assert cells(name, text) == [("x = 1", ("hide-input",))]


def test_a_mistake_names_its_line_and_in_a_notebook_its_cell():
    content = notebook("# 가", ("1",), "나\n$\\fracc$")
    line = next(n for n, text in enumerate(content.decode().split("\n"), 1) if "fracc" in text)
    assert Built({"labs/a.ipynb": content}).problems[0].startswith(f"labs/a.ipynb:{line}: cell 3: bad LaTeX")
    assert "would not be run" in Built({"labs/a.md": "```py\n1\n```"}).problems[0]
    assert "cannot be read" in Built({"labs/a.ipynb": "{"}).problems[0]


def test_the_download_is_fit_for_jupyter():
    text = (
        "---\nmacros: {E: '\\mathbb{E}'}\n---\n# 가 {#top}\n\n"
        "[노트](../notes/a.md)와 [[a]] ![그림](b.svg) $\\E$ `[x](y.md)`\n\n"
        '!!! note "참고"\n    본문\n\n```python tags=["exercise"]\nx = ...\n```\n\n'
        '```python tags=["solution"]\nx = 1\n```\n\n끝\n'
    )
    built = Built({"labs/a.md": text, "a": "# 노트"}, files=["labs/b.svg"], site_url="https://example.org/p/")
    download = nbformat.reads(built.pages["labs/a.md"].files["labs/a/a.ipynb"], 4)
    nbformat.validate(download)
    recipe, prose, exercise, solution, end = download.cells
    assert "jupyter lab" in recipe.source and exercise.source == "x = ..." and end.source == "끝"
    assert prose.source == (
        "# 가\n\n[노트](https://example.org/p/notes/a/)와 [a](https://example.org/p/notes/a/) "
        "![그림](attachment:1.svg) $\\mathbb{E}$ `[x](y.md)`\n\n> **참고**\n>\n> 본문"
    )
    assert (
        list(prose.attachments) == ["1.svg"]
        and solution.cell_type == "markdown"
        and "x = 1" in solution.source
    )


def test_outputs_are_shown_by_type_and_tags_are_obeyed(project):
    gif = io.BytesIO()
    Image.new("P", (4, 3)).save(gif, "gif")
    start = "import sys, time, warnings, pandas as pd, sympy as sp, matplotlib.pyplot as plt\nfrom IPython.display import *"
    project.write(
        "docs/labs/types.ipynb",
        notebook(
            "# 종류",
            (f"{start}\nwarnings.filterwarnings('ignore')", "remove-cell"),
            ("pd.DataFrame({'<b>': [1]})",),
            ("pd.DataFrame({'a': [1e-9]}, index=['고양이']).style.background_gradient()",),
            ("display(sp.Matrix([[sp.Symbol('x') ** 2]]), Math(r'\\frac12'), Markdown('**굵게** {{ x }}'))",),
            ("plt.rcParams['font.family'] = 'Malgun Gothic'\nplt.title('온도 $T$')\nplt.plot([1, 2])",),
            (f"Image(__import__('base64').b64decode({base64.b64encode(gif.getvalue())!r}))", "hide-input"),
            (
                "print('하나', flush=True); print('!', file=sys.stderr, flush=True); time.sleep(0.3); print('둘')",
            ),
            ("1 / 0", "raises-exception"),
            ("float('nan')", "allow-nan"),
        ),
    )
    project.build()
    page = project.page("labs/types")
    assert [
        part
        for part in (
            "&lt;b&gt;</th>",
            "background-color",
            "<strong>굵게</strong> {{ x }}",
            'alt="온도 T"',
            ".gif",
        )
        if part not in page
    ] == []
    assert (
        page.count("<math") == 2
        and ">하나\n둘</pre>" in page
        and "ZeroDivisionError: division by zero" in page
    )
    assert not re.search("filterwarnings|Line2D|object", words(page)) and "<summary>코드</summary>" in page
    assert "NotoSansKR" in (project.root / "site/labs/types/figure-5-1.svg").read_text()


def test_what_cannot_be_shown_is_refused_by_cell(project):
    start = "from IPython.display import HTML\nimport warnings, matplotlib.pyplot as plt\nwarnings.simplefilter('ignore')"
    project.write(
        "docs/labs/a.ipynb", notebook((start,), ("HTML('<script>1</script>')",), ("print(float('nan'))",))
    )
    project.write("docs/labs/b.md", f"```python\n{start}\nplt.title('🦒');\n```\n")
    project.write(
        "docs/labs/c.md", "```python\nx = 1\n```\n\n```python\ny = 2\nassert x == y, '다르다'\n```\n"
    )
    said = project.refusal()
    for pattern in (
        r"a.ipynb:\d+: cell 2: .*cannot be shown",
        r"a.ipynb:\d+: cell 3: .*NaN",
        r"b.md:\d: .*U\+1F992",
        "c.md:7: AssertionError: 다르다",
    ):
        assert re.search(pattern, said), said
    assert "Traceback" not in said


def test_a_solution_that_fails_its_own_check_is_refused():
    text = '```python tags=["check"]\n1\n```'
    assert "does not pass" in Built({"labs/a.md": text}, outputs=[[Text("아직 아니다.")]]).problems[0]
    assert text_of(Built({"labs/a.md": text}, outputs=[[Text("맞다.\n")]]).html("labs/a.md")) == "채점 코드1"


@pytest.mark.slow
@pytest.mark.parametrize("slug", LABS)
def test_in_jupyter_each_check_of_the_download_tells_no_answer_from_the_solution(site, slug, tmp_path):
    download = nbformat.read(site / "labs" / slug / f"{slug}.ipynb", as_version=4)
    run = []
    for at, cell in enumerate(download.cells):
        if "exercise" in cell.metadata.get("tags", ()):
            solution, check = (each.source for each in download.cells[at + 1 : at + 3])
            run += [cell.source, check, solution.split("````")[1].removeprefix("python")]
        elif cell.cell_type == "code":
            run.append(cell.source)
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, run)))
    checks = [
        cell for cell in nbclient.execute(notebook, cwd=tmp_path).cells if cell.source.startswith("@check")
    ]
    verdicts = ["".join(output.text for output in cell.outputs).splitlines()[-1] for cell in checks]
    assert len(verdicts) >= 6 and verdicts == [UNANSWERED, RIGHT] * (len(verdicts) // 2)
