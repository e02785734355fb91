"""The process that waits for the next edit of the open page's experiment."""

import psutil
import pytest

from mathnotes.jobs import job
from mathnotes.jobs.job import Pending
from mathnotes.jobs.runner import Runner
from tests.support import wait_for

DRAW = "import os; report.value('pid', '', os.getpid()); report.value('x', '', np.random.rand() + 10)"
JOB = job.experiment("draw", 0)


def result(runner):
    wait_for(lambda: not isinstance(runner.poll([JOB])[JOB.name], Pending))
    return runner.poll([JOB])[JOB.name].values


def workers():
    return [child.pid for child in psutil.Process().children() if "mathnotes.jobs" in child.cmdline()]


@pytest.fixture
def runner(project, monkeypatch):
    monkeypatch.setenv("MATHNOTES_CACHE", project.variables["MATHNOTES_CACHE"])
    project.add_note("draw", DRAW, "")
    runner = Runner(project.root)
    result(runner)
    runner.prefer([], JOB.name)
    yield runner
    runner.stop()
    assert workers() == []


def test_it_takes_the_edit_and_draws_what_a_new_process_draws(project, runner):
    before, [waiting] = result(runner), workers()
    project.edit("mathnotes/experiments/draw.py", "+ 10", "+ 20")
    after = result(runner)
    assert after["pid"] == waiting and after["x"] == pytest.approx(before["x"] + 10)


def test_its_result_is_not_taken_after_an_edit_to_code_that_it_has_loaded(project, runner):
    [waiting] = workers()
    wait_for(lambda: runner._standby.follow() or any("numpy" in name for _, name in runner._standby.inputs))
    project.edit("mathnotes/jobs/setup.py", "module.seed(seed if", "module.seed(seed + 1 if")
    assert result(runner)["pid"] != waiting
