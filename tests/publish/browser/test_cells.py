import sys

import matplotlib
import pytest

from mathnotes.publish.browser import python
from mathnotes.publish.browser.cells import plans
from mathnotes.publish.browser.runner import Session
from mathnotes.publish.read.document import Cell


def needs(*codes, local=()):
    cells = [Cell(code.removeprefix("!"), 1, ("remove-cell",) * code.startswith("!"), "") for code in codes]
    return [plan.needs for plan in plans(cells, local)]


def test_a_cell_cannot_run_if_it_imports_or_uses_what_a_browser_lacks():
    assert needs(
        "import numpy as np, scipy\nfrom mathnotes.figures import use_korean\n%matplotlib inline",
        "import math\nfrom mathnotes.bandits import simulate\nresult = simulate()",
        "def f(result): return math.sqrt(np.sum(result))",
        "def g(): return result",
        "g()",
        "result = 1",
        "result",
        "try:\n    import torch\nexcept ImportError:\n    pass",
        "%time f(1)",
    ) == [
        "",
        "mathnotes.bandits",
        "",
        "mathnotes.bandits",
        "mathnotes.bandits",
        "",
        "",
        "",
        "주피터 전용 문법",
    ]


def test_a_name_stays_missing_if_its_new_value_comes_from_the_old():
    assert needs("import torch\nx = y = torch.ones(1)", "x = x * 2", "y = 1\ny += 1") == [
        "torch",
        "torch",
        "",
    ]


def test_a_module_beside_the_lab_counts_only_if_it_is_published():
    assert needs("import helper") == ["helper"] and needs("import helper", local=["helper"]) == [""]


def test_removed_code_never_reaches_the_page():
    (hidden, user) = plans([Cell("import os\nkey = 1", 1, ("remove-cell",), ""), Cell("key", 2, (), "")], [])
    assert hidden.imports == "" and user.needs == "공개하지 않은 코드"


def test_other_packages_come_from_the_distribution_of_this_very_pyodide():
    assert python.distribution().startswith("https://") and "/pyodide/v314." in python.distribution()


@pytest.mark.filterwarnings("ignore")
def test_the_runner_shows_a_real_matplotlib_figure_with_its_korean_as_text(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "svg")
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    sent = []
    with matplotlib.rc_context():
        failure = Session(lambda *output: sent.append(output)).run(
            0, "import matplotlib.pyplot as plt\nplt.title('한글')"
        )
    ((kind, svg),) = sent
    assert failure is None and kind == "svg" and "한글</text>" in svg
