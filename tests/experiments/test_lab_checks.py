"""The labs' check cells, against answers that are plausible and wrong."""

import re

import pytest

from mathnotes.exercises import RIGHT
from tests.support import ROOT, needs

pytestmark = needs()

MEAN_OF_RUNS = "np.mean([play(choose) for _ in range(runs)], axis=0)"
MEAN_CURVE = "result.regrets.mean(axis=0)"
ROLL_OUT = "1 - roll_out(after)"


@pytest.mark.parametrize(
    ("lab", "right", "wrong"),
    [
        ("beyond-ucb", MEAN_OF_RUNS, "play(choose)"),
        ("beyond-ucb", MEAN_OF_RUNS, MEAN_OF_RUNS.replace("mean", "median")),
        ("ucb", MEAN_CURVE, "np.median(result.regrets, axis=0)"),
        ("ucb", MEAN_CURVE, "result.regrets[0]"),
        ("mcts", ROLL_OUT, "roll_out(after) == 0"),
    ],
)
def test_a_check_takes_the_solution_and_refuses_a_near_miss(capsys, monkeypatch, lab, right, wrong):
    monkeypatch.setattr("mathnotes.figures.use_korean", lambda: None)  # it would restyle later tests
    text = (ROOT / "docs" / "labs" / f"{lab}.md").read_text(encoding="utf-8")
    cells = re.findall(r"^```python([^\n]*)\n(.*?)^```", text, flags=re.DOTALL | re.MULTILINE)
    scope = {}
    exec("\n".join(code for tags, code in cells if not tags), scope)
    (place,) = (i for i, (_, code) in enumerate(cells) if right in code)
    solution, check = cells[place][1].partition("\n\n\n")[0], cells[place + 1][1]
    capsys.readouterr()

    exec(f"{solution}\n{check}", scope)
    assert capsys.readouterr().out.strip() == RIGHT
    exec(f"{solution.replace(right, wrong)}\n{check}", scope)
    assert capsys.readouterr().out.startswith("아직 아니다")
