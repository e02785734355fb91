"""A build computes everything. The preview reuses a result only while the files that it used are the same."""

import os

import pytest

from mathnotes.publish.jobs import job, store
from mathnotes.publish.jobs.job import Pending
from mathnotes.publish.jobs.keeper import Keeper
from tests.support import wait_for

HEAD = "import contextlib, glob, os, sqlite3, sys\nfrom pathlib import Path\nx = 0\n"
USES = {  # the code, the files before, and the files after
    "missing": ("with contextlib.suppress(OSError): x = int(open('c.txt').read())", {}, {"c.txt": "1"}),
    "listed": ("x = len([*Path().glob('d*.csv')])", {}, {"d.csv": ""}),
    "nested": ("x = len(glob.glob('../e/*/r*'))", {"../e/one/other": ""}, {"../e/one/r.txt": ""}),
    "update": ("x = int(open('i', 'r+').read())", {"i": "0"}, {"i": "1"}),
    "moved": ("os.rename('data', 'work'); x = int(open('work/a').read())", {"data/a": "0"}, {"data/a": "1"}),
    "linked": ("os.symlink('a', 'b'); x = int(open('b').read())", {"a": "0"}, {"a": "1"}),
    "probed": ("x = int(Path('a').exists())", {}, {"a": ""}),
    "size": ("x = os.path.getsize('a')", {"a": ""}, {"a": "1"}),
    "module": ("from helper import x", {"helper.py": "x = 0"}, {"helper.py": "x = 1"}),
    "worker": (
        "from multiprocessing import get_context\nif __name__ == '__main__':\n"
        "    x = int(get_context('spawn').Pool(1).apply(Path('j').read_text))",
        {"j": "0"},
        {"j": "1"},
    ),
}


@pytest.fixture
def keeper(project, monkeypatch):
    monkeypatch.setenv("MATHNOTES_CACHE", project.variables["MATHNOTES_CACHE"])
    runs = []
    keeper = Keeper(project.root, lambda job: runs.append(job.file), lambda: None)
    keeper.runs = runs
    yield keeper
    keeper.keep_only(())


def values(keeper, *jobs):
    wait_for(lambda: not any(isinstance(each, Pending) for each in keeper.results(jobs).values()))
    return [result.values["x"] for result in keeper.results(jobs).values()]


def script(project, code, name="s"):
    project.write(f"docs/{name}/s.py", HEAD + code)
    return job.script(f"docs/{name}/s.py", 0)


def test_the_preview_follows_what_was_opened_or_listed_and_nothing_else(project, keeper):
    jobs = [script(project, code, name) for name, (code, _, _) in USES.items()]
    for value in 0, 1:
        for name, (_, *files) in USES.items():
            for file, content in files[value].items():
                project.write(f"docs/{name}/{file}", content)
        assert values(keeper, *jobs) == [value] * len(jobs)
        project.write("docs/module/unrelated.py", str(value))
        assert not keeper.refresh() and len(keeper.runs) == (value + 1) * len(jobs)


def test_a_build_computes_again_what_no_file_tells_of(project):
    clock = script(project, "import time; x = time.time_ns()")
    assert project.compute(clock)[0].values["x"] < project.compute(clock)[0].values["x"]


def test_a_stored_result_shows_at_once_and_is_computed_again_when_its_page_is_opened(project, keeper):
    probe = script(project, "x = int(os.access('flag', os.R_OK))")
    project.compute(probe)
    project.write("docs/s/flag", "")
    assert keeper.results([probe])[probe.name].values["x"] == 0 and keeper.runs == []
    for _ in range(2):
        keeper.prefer([probe.name])
        wait_for(lambda: values(keeper, probe) == [1])
    assert len(keeper.runs) == 1


@pytest.mark.parametrize("reads_first", [True, False], ids=["after it was read", "before it was read"])
def test_a_file_that_is_saved_during_the_run_is_not_missed(project, keeper, tmp_path, reads_first):
    read = "x = int(open('data').read())\n"
    pause = f"Path({str(tmp_path)!r}, str(os.getpid())).mkdir()\n"
    pause += f"while not os.access({str(tmp_path / 'go')!r}, os.R_OK): pass\n"
    slow = script(project, read + pause if reads_first else pause + read)
    project.write("docs/s/data", "0")
    keeper.results([slow])
    wait_for(lambda: [*tmp_path.glob("[0-9]*")])
    project.write("docs/s/data", "1")
    (tmp_path / "go").touch()
    assert values(keeper, slow) == [1]


def test_what_a_job_writes_itself_does_not_start_it_again(project, keeper, tmp_path):
    code = "os.system('echo 7 > out'); x = int(open('out').read()); os.remove('old'); os.listdir()\n"
    code += f"os.listdir({str(tmp_path)!r}); Path({str(tmp_path)!r}, str(os.getpid())).touch()"
    project.write("docs/s/old", "")
    assert values(keeper, script(project, code)) == [7]
    assert not keeper.refresh() and len(keeper.runs) == 1


def test_an_edit_that_would_fool_the_bytecode_cache_is_seen(project):
    project.write("shared.py", "X = 0\n")
    project.add_note("user", "from shared import X; report.value('x', '', X)", "")
    assert project.run("compileall", "-q", "shared.py").returncode == 0
    stamp = (project.root / "shared.py").stat().st_mtime_ns
    project.write("shared.py", "X = 1\n")
    os.utime(project.root / "shared.py", ns=(stamp, stamp))
    assert project.compute(job.experiment("mathnotes/experiments/user.py", 0))[0].values["x"] == 1


def test_a_stored_result_is_not_taken_if_damaged_too_slow_or_made_with_other_packages(
    project, keeper, monkeypatch
):
    slow = script(project, "import time; time.sleep(0.3); x = 42")
    project.compute(slow)
    assert store.load(project.root, slow).outcome.values["x"] == 42
    hurried = job.script(slow.file, 0, 0.2)
    assert isinstance(keeper.results([hurried])[slow.name], Pending)
    with monkeypatch.context() as patch:
        project.write("lib/new-1.0.dist-info/METADATA", "")
        patch.syspath_prepend(project.root / "lib")
        assert store.load(project.root, slow) is None
    (entry,) = (project.root / ".cache/results").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b": 42", b": 43"))
    assert store.load(project.root, slow) is None


def test_a_variable_that_is_set_before_an_import_and_a_matplotlibrc_take_effect(project):
    project.write("docs/notes/matplotlibrc", "hist.bins: 7")
    report = project.script("""
        import os
        os.environ["NUMBA_DISABLE_JIT"] = "1"
        import matplotlib, numba
        bins, power = matplotlib.rcParams["hist.bins"], numba.njit(lambda n: n**70)(2)
    """)
    assert (report.values["bins"], report.values["power"]) == (7, 2**70)
