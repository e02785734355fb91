"""`freeze: true` and `mathnotes freeze`."""

import dataclasses
import shutil

import pytest

from mathnotes.publish.jobs import frozen, job
from tests.support import ROOT, words

SAMPLE = ROOT / "tests" / "frozen_1"
JOB = job.Job("train", "docs/notes/train.py", job.SCRIPT, ["docs/notes/train.py"], frozen=True)


def with_sample(project):
    shutil.copytree(SAMPLE, project.root, dirs_exist_ok=True)
    return project


def test_a_result_of_format_1_is_published_whole_without_its_library(project):
    assert with_sample(project).build() == []
    page = project.page("notes/train")
    assert "손실은 2.06이고 방법은 경사 하강이다" in words(page) and "동결한 결과" in words(page)
    assert "10번 돌렸고" in page and "<table" in page and "results/train/curve.svg" in project.published()
    assert "동결한 결과" in words(project.page("labs/slow")) and ">42</pre>" in project.page("labs/slow")


def test_freezing_stores_what_a_build_then_publishes_and_no_unshown_text(project):
    with_sample(project)
    shutil.rmtree(project.root / "frozen")
    assert "no result is frozen yet; run `mathnotes freeze docs/notes/train.py`" in project.refusal()
    project.write("../library/only_on_the_gpu_machine.py", "ANSWER = 42")
    project.edit("docs/notes/train.md", "freeze: true", "freeze: true\nseeds: 2")
    library = {"PYTHONPATH": str(project.root.parent / "library"), "TOKEN": "비밀"}
    done = project.run("mathnotes", "freeze", "docs/notes/train.py", "slow", **library)
    assert done.returncode == 0 and "froze 2 run(s) of docs/notes/train.py" in done.stdout, done.stderr
    assert "비밀" not in (project.root / "frozen/docs/notes/train.py.json").read_text(encoding="utf-8")
    assert project.build() == [] and "손실은 2.06이고" in words(project.page("notes/train"))
    assert project.run("mathnotes", "check").returncode == 0

    project.edit("docs/notes/train.md", "seeds: 2\n---\n", "---\n{{ token }}\n")
    project.edit("docs/labs/slow.md", "print(", "print(1 + ")
    said = project.refusal()
    for cause in (
        "needs more seeds than were frozen",
        "only the text that a page showed",
        "slow.md has changed",
    ):
        assert cause in said


@pytest.fixture
def root(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "clone")


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("docs/notes/train.py", "", "docs/notes/train.py has changed"),
        ("docs/notes/model.py", "", "docs/notes/model.py has changed"),
        ("docs/notes/data/a.csv", "9", "docs/notes/data/a.csv has changed"),
        ("docs/notes/data/b.csv", "9", "the folder docs/notes/data, which the code lists, has gained b.csv"),
        ("docs/notes/model.py", None, "docs/notes/model.py has gone missing"),
        ("frozen/docs/notes/train.py.json", "<<<<<<< HEAD", "damaged"),
        ("frozen/docs/notes/train.py.json", '{"format": 2}', "has format 2"),
    ],
)
def test_a_change_is_refused_by_the_name_of_its_file(root, file, content, cause):
    if content is None:
        (root / file).unlink()
    else:
        (root / file).write_text(content)
    assert cause in frozen.load(root, JOB).outcome.message


def test_a_number_that_was_edited_by_hand_and_another_seed_are_refused(root):
    assert "frozen under seed 0" in frozen.load(root, dataclasses.replace(JOB, seed=1)).outcome.message
    stored = root / frozen.file_of(JOB)
    stored.write_bytes(stored.read_bytes().replace(b'"loss": 2.', b'"loss": 1.'))
    assert "edited by hand" in frozen.load(root, JOB).outcome.message


def test_other_line_ends_prose_and_new_neighbours_change_nothing(root):
    for path in (path for path in root.rglob("*") if path.is_file()):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    for name in "train.md", "another.py", "data/.DS_Store":
        (root / "docs/notes" / name).write_text("")
    assert frozen.load(root, JOB).outcome.values["method"] == "경사 하강"


def test_a_file_that_was_looked_for_counts_and_a_log_that_was_added_to_does_not(project):
    project.write(
        "docs/notes/a.py", "import os\nx = int(os.path.exists('cfg'))\nopen('run.log', 'a').write('ran')"
    )
    project.write("docs/notes/a.md", "---\nscript: a.py\nfreeze: true\n---\n{{ x }}")
    project.write("docs/notes/run.log", "")
    assert project.run("mathnotes", "freeze", "a").stdout.endswith("that it read: docs/notes/a.py\n")
    project.write("docs/notes/cfg", "")
    (problem,) = project.compute(dataclasses.replace(job.script("docs/notes/a.py", 0), frozen=True))
    assert "docs/notes/cfg, which the code looks for, has appeared" in problem.message


def test_a_frozen_experiment_follows_the_simulators_and_outlives_a_new_version_of_the_tool(project):
    project.add_note(
        "a", "from mathnotes.kernels.bonus import ucb_bonus; report.value('x', '', 1)", "{{ x }}"
    )
    assert "add `freeze: true`" in project.run("mathnotes", "freeze", "a").stderr
    project.edit("docs/notes/a.md", "experiment: a", "experiment: a\nfreeze: true")
    assert project.run("mathnotes", "freeze", "a").returncode == 0
    frozen_job = dataclasses.replace(job.experiment("mathnotes/experiments/a.py", 0), frozen=True)
    for file in "publish/jobs/worker.py", "report/model.py", "estimate.py":
        project.edit(f"mathnotes/{file}", '"""', '"""New. ')
    assert project.compute(frozen_job)[0].values == {"x": 1}
    project.edit("mathnotes/kernels/bonus.py", "c * sqrt", "2 * c * sqrt")
    assert "mathnotes/kernels/bonus.py has changed" in project.compute(frozen_job)[0].message
