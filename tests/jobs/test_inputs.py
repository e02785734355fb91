"""Whatever a job reads or probes, the next build follows it."""

import os
import sqlite3

import pytest

from mathnotes.jobs import job
from mathnotes.report.problem import Problem
from tests.support import Project

HEAD = "import contextlib, glob, os, subprocess, sqlite3, sys\nfrom pathlib import Path\nx = 0\n"
SEEN = {  # the code, the files before, and the files after
    "exists": ("x = int(Path('a').exists())", {}, {"a": ""}),
    "size": ("x = os.path.getsize('b')", {"b": ""}, {"b": "1"}),
    "missing": ("with contextlib.suppress(OSError): x = int(np.loadtxt('c.txt'))", {}, {"c.txt": "1"}),
    "module": ("with contextlib.suppress(ImportError): from localcfg import x", {}, {"localcfg.py": "x = 1"}),
    "root": ("x = len([*Path().glob('*.csv')])", {}, {"d.csv": ""}),
    "nested": ("x = len(glob.glob('e/*/r.txt'))", {"e/one/other": ""}, {"e/one/r.txt": ""}),
    "later": ("x = len([*Path('f').glob('*')])", {}, {"f/new": ""}),
    "entries": ("x = sum(entry.stat().st_size for entry in os.scandir('g'))", {"g/a": ""}, {"g/a": "1"}),
    "memmap": ("x = int(np.memmap('h', np.uint8)[0])", {"h": "\0"}, {"h": "\1"}),
    "update": ("x = int(open('i', 'r+').read())", {"i": "0"}, {"i": "1"}),
    "link": ("x = int(Path('link').resolve().read_text())", {"zero": "0", "one": "1"}, {}),
    "variable": ("x = int(os.environ.get('SOME_SETTING', 0))", {}, {}),
    "library": (
        "sys.path.append('lib/site-packages'); from own import x",
        {"lib/site-packages/own.py": "x = 0 "},
        {"lib/site-packages/own.py": "x = 1"},
    ),
}
UNSEEN = {
    "sqlite": "x = sqlite3.connect('db').execute('pragma user_version').fetchone()[0]",
    "process": "x = int(subprocess.check_output(['cat', 'j']))",
    "pool": "from multiprocessing import get_context\nx = int(get_context('spawn').Pool(1).apply(Path('j').read_text))",
    "c": "import ctypes\nc = ctypes.CDLL(None); b = ctypes.create_string_buffer(2)\n"
    "c.read(c.open(b'j', 0), b, 1); x = int(b.value)",
}


def add(project, name, code):
    project.add_note(name, f"{HEAD}{code}\nreport.value('x', '', x)", "")
    return job.experiment(name, 0)


def values(results):
    assert not [str(result) for result in results if isinstance(result, Problem)]
    return [result.values["x"] for result in results]


def test_what_can_be_seen_is_cached_until_it_changes(project):
    jobs = [add(project, name, code) for name, (code, _, _) in SEEN.items()]
    for name, content in (pair for _, before, _ in SEEN.values() for pair in before.items()):
        project.write(name, content.encode())
    (project.root / "link").symlink_to("zero")
    assert values(project.compute(*jobs)[0]) == [0] * len(jobs)
    project.write("lib/site-packages/unrelated-1.0.dist-info/METADATA", "")
    assert project.compute(*jobs)[1] == []
    for name, content in (pair for _, _, after in SEEN.values() for pair in after.items()):
        project.write(name, content.encode())
    (project.root / "link").unlink()
    (project.root / "link").symlink_to("one")
    project.variables["SOME_SETTING"] = "1"
    assert dict(zip(SEEN, values(project.compute(*jobs)[0]), strict=True)) == dict.fromkeys(SEEN, 1)


def test_what_cannot_be_seen_is_computed_again(project):
    jobs = [add(project, name, code) for name, code in UNSEEN.items()]
    for value in 0, 1:
        project.write("j", str(value))
        sqlite3.connect(project.root / "db").execute(f"pragma user_version = {value}")
        assert values(project.compute(*jobs)[0]) == [value] * len(jobs)


def test_a_compiled_module_of_unknown_ways_the_network_and_the_clock_are_not_trusted(project):
    connect = (
        "import socket; s = socket.create_server(('127.0.0.1', 0)); socket.create_connection(s.getsockname())"
    )
    codes = {"native": "import greenlet", "net": connect, "clock": "import datetime; datetime.date.today()"}
    jobs = [add(project, name, code) for name, code in codes.items()]
    assert [len(project.compute(*jobs)[1]) for _ in range(2)] == [3, 3]


def test_cffi_counts_as_a_c_library_only_where_it_is_not_numba_that_loads_it(project):
    codes = {"compiles": "import numba; x = numba.njit(lambda: 1)()"}
    codes["calls"] = f"{codes['compiles']}; from cffi import FFI"
    jobs = [add(project, name, code) for name, code in codes.items()]
    assert values(project.compute(*jobs)[0]) == [1, 1]
    assert project.compute(*jobs)[1] == ["mathnotes/experiments/calls.py"]


def test_two_checkouts_that_share_a_cache_keep_their_own_neighbours(fonts, tmp_path):
    for value in 0, 1:
        project = Project(tmp_path / str(value) / "checkout", warm=False)
        project.variables["MATHNOTES_CACHE"] = str(tmp_path / "cache")
        project.write("../out.txt", str(value))
        assert values(project.compute(add(project, "out", "x = int(Path('../out.txt').read_text())"))[0]) == [
            value
        ]


def test_an_edit_that_fools_the_bytecode_cache_is_seen_and_reruns_only_its_users(project):
    project.write("mathnotes/experiments/_shared.py", "X = 0\n")
    jobs = add(project, "user", "from mathnotes.experiments._shared import X as x"), add(project, "other", "")
    shared = project.root / "mathnotes/experiments/_shared.py"
    assert project.run("compileall", "-q", shared).returncode == 0
    project.compute(*jobs)
    stamp = shared.stat().st_mtime_ns
    project.write("mathnotes/experiments/_shared.py", "X = 1\n")
    os.utime(shared, ns=(stamp, stamp))
    results, computed = project.compute(*jobs)
    assert values(results) == [1, 0] and computed == ["mathnotes/experiments/user.py"]


def test_a_lab_is_tracked_and_seeded_like_an_experiment(project):
    draws = "(np.random.randn(), random.random(), np.random.default_rng().random(), random.Random().random())"
    code = f"import os, random, numpy as np\nprint(os.path.exists('flag'), {draws})"

    def lab(seed):
        return job.Job(
            "lab",
            "a.md",
            "mathnotes.jobs.notebook:run",
            [[[code, []]], "docs"],
            seed,
            context={"places": [(1, "")]},
        )

    add(project, "draws", f"import random; x = list({draws})")
    (first, drawn, other), _ = project.compute(lab(0), job.experiment("draws", 0), job.experiment("draws", 1))
    assert first == [[{"text": f"False {tuple(drawn.values['x'])}\n"}]] and not {*drawn.values["x"]} & {
        *other.values["x"]
    }
    assert project.compute(lab(0))[1] == []
    project.write("docs/flag", "")
    assert project.compute(lab(0))[0] == [[[{"text": f"True {tuple(drawn.values['x'])}\n"}]]]


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("def inner():\n    return 1 / 0\ninner()", 12, "ZeroDivisionError"),
        ("y = (", 11, "SyntaxError"),
        ("x = np.float64('nan')", 12, "x is NaN"),
        ("import time; time.sleep(600)", 11, "time limit of 2 s"),
    ],
)
def test_a_failure_is_at_the_authors_own_line(shared_project, code, line, message):
    add(shared_project, "fails", code)
    ((problem,), _) = shared_project.compute(job.experiment("fails", 0, 2 if "sleep" in code else 60))
    assert (problem.file, problem.line) == (
        "mathnotes/experiments/fails.py",
        line,
    ) and message in problem.message
    assert "jobs" not in problem.message and len(problem.message.splitlines()) < 10


def test_a_damaged_entry_or_one_that_took_longer_than_the_limit_is_not_used(project):
    add(project, "one", "x = 42; import time; time.sleep(0.5)")
    project.compute(job.experiment("one", 0))
    entry = project.root / ".cache/results/experiment-one-0"
    entry.write_bytes(entry.read_bytes().replace(b": 42", b": 43"))
    assert values(project.compute(job.experiment("one", 0))[0]) == [42]
    assert "time limit" in project.compute(job.experiment("one", 0, 0.3))[0][0].message
    project.variables["MATHNOTES_CACHE"] = str(project.root / "mkdocs.yml" / "cannot be written")
    assert values(project.compute(job.experiment("one", 0))[0]) == [42]
