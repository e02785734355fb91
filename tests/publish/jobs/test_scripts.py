import pytest

from mathnotes.publish.jobs import job

SCRIPT = """
import os, subprocess, sys
from pathlib import Path
import matplotlib
matplotlib.use("TkAgg")
import matplotlib.pyplot as plt, numpy as np, pandas as pd
import helper
os.makedirs("../../docs", exist_ok=True)
plt.rcParams["font.family"] = "Malgun Gothic"
np.random.seed(0)
drawn, wide, loss = np.random.rand(), np.zeros((300, 300)), float("inf")
given = int(Path("../data.txt").read_text()) + helper.ONE

print("n\\t오차\\n4\\t6.1e-13")
print(pd.DataFrame({"평균 후회": [1.5, 22.25]}, index=["UCB c=1", "ε 0.1"]))
plt.plot([1, 2]); plt.title("직선"); plt.savefig("figs/line.png"); plt.savefig("line.pdf"); plt.show()
plt.imshow([[1, 2]]); plt.show()

Path("kept.txt").write_text("overwritten")
np.save(Path(__file__).resolve().parent / "new.npy", wide)
again = Path("kept.txt").read_text()
if __name__ == "__main__":
    sys.exit(0)
"""


def files(project):
    return {path: path.read_bytes() for path in (project.root / "docs").rglob("*") if path.is_file()}


def test_a_plain_script_is_an_experiment_and_overwrites_nothing(project):
    for name, text in {
        "notes/M01 a.py": SCRIPT,
        "notes/helper.py": "ONE = 1",
        "notes/kept.txt": "mine",
        "data.txt": "1",
    }.items():
        project.write(f"docs/{name}", text)
    before, jobs = files(project), [job.script("docs/notes/M01 a.py", seed) for seed in (0, 1)]
    report, other = project.compute(*jobs)
    assert files(project) == before and report.values["again"] == "overwritten"
    assert report.values["drawn"] == pytest.approx(0.5488135) != other.values["drawn"]
    assert report.values["given"] == 2 and "over 20,000" in report.omitted["wide"]
    assert [(list(t.columns), t.rows) for t in report.tables.values()] == [
        (["n", "오차"], [["4", "6.1e-13"]]),
        (["", "평균 후회"], [["UCB c=1", "1.50"], ["ε 0.1", "22.25"]]),
    ]
    assert list(report.figures) == ["line", "2"] and report.values["printed"]["1"]["4"]["오차"] == 6.1e-13


def test_the_variables_of_main_are_values_too(project):
    code = "n = k = 1\ndef main():\n    'Doc.'\n    total, n, k = 3, 100, 1\n    return 0\nraise SystemExit(main())"
    report = project.script(code)
    assert (report.values["k"], report.values["total"]) == (1, 3)
    assert "n" not in report.values and "another in main()" in report.omitted["n"]


def test_a_printed_frame_has_only_what_was_asked_for(project):
    report = project.script("""
        import pandas as pd
        df = pd.DataFrame({"이름": ["김", "이"], "반": [1, 2], "점수": [90.5, 80.25]})
        print(df.to_string(columns=["반", "점수"]))
        print(df.to_string(columns=["이름", "반"], header=["누구", "어디"], formatters=[lambda name: "*", str]))
        print("끝.", df.iloc[:, [1, 0, 2]].to_string(max_cols=2))
    """)
    assert [[list(table.columns), *table.rows] for table in report.tables.values()][:2] == [
        [["반", "점수"], ["1", "90.50"], ["2", "80.25"]],
        [["누구", "어디"], ["*", "1"], ["*", "2"]],
    ]
    assert "김" not in str(report.tables)


def test_the_groups_of_a_frame_keep_their_labels(project):
    report = project.script("""
        import pandas as pd
        print(pd.DataFrame({"arm": [0, 1, 2], "n": [2, 0, 1]}).groupby("arm").sum())
    """)
    assert report.values["printed"]["1"]["1"] == {"arm": 1, "n": 0}


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("def inner():\n    return 1 / 0\ninner()", 9, "ZeroDivisionError"),
        ("y = (", 8, "SyntaxError"),
        ("report.value('x', '', np.float64('nan'))", 8, "x is NaN"),
        ("np.random.default_rng().choice([0, 1], p=[0.5, 0.6])", 8, "do not sum to 1"),
        ("import time; time.sleep(600)", 8, "time limit of 1 s"),
    ],
)
def test_a_failure_is_at_the_authors_own_line(shared_project, code, line, message):
    shared_project.add_note("fails", code, "")
    (problem,) = shared_project.compute(
        job.experiment("mathnotes/experiments/fails.py", 0, 1 if "sleep" in code else 60)
    )
    assert (problem.file, problem.line) == ("mathnotes/experiments/fails.py", line)
    assert message in problem.message and "jobs" not in problem.message
    assert "/copy/" not in problem.message and len(problem.message.splitlines()) < 10
