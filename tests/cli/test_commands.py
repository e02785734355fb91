import json
import os
import pty
import re
import signal
import subprocess
import sys

import pytest

from mathnotes.cli.parsing import join_arms, parse_means, parse_policy
from tests.support import ROOT, needs, python, words


def mathnotes(line, *more, **options):
    return python("-m", "mathnotes", *line.split(), *more, **options)


@needs("ucb")
def test_run_prints_the_pages_own_tables_and_writes_its_files(site, tmp_path):
    done = mathnotes("run ucb --out", tmp_path)
    cells = re.findall(r"[\d.%]+ ± [\d.%]+", done.stdout)
    tables = re.findall(r"(?s)<table.*?</table>", (site / "notes/ucb/index.html").read_text("utf-8"))
    shown = words(f"<article>{' '.join(tables)}</article>".replace("<td>", " "))
    assert len(cells) > 20 and cells == re.findall(r"[\d.%]+ ± [\d.%]+", shown)
    for name in "regret.svg", "regret.png", "regret.csv", "shares.csv":
        assert (tmp_path / "ucb" / name).read_bytes() == (site / "results/ucb" / name).read_bytes()


@needs("ucb")
def test_bandit_on_the_notes_arms_gives_the_notes_table_and_figure(site, tmp_path):
    note = json.loads(mathnotes("run ucb --json").stdout)["ucb"]
    own = json.loads(mathnotes("bandit --arms 0.2 0.3 0.38 --arms 0.42,0.5 --json --out", tmp_path).stdout)
    assert own["tables"]["regret"] == note["tables"]["regret"]
    assert set(note["values"]["regret"]["ucb05"]) == {"mean", "se"}
    assert (tmp_path / "regret.svg").read_bytes() == (site / "results/ucb/regret.svg").read_bytes()


def test_a_million_short_runs_stay_within_the_stated_memory():
    script = "import atexit, resource; from mathnotes.cli import main\n"
    script += "atexit.register(lambda: print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)); main()"
    done = python(
        "-c", script, *["bandit", "--arms", "0.2,0.3,0.38,0.42,0.5", "--horizon", "100", "--runs", "1e6"]
    )
    assert done.returncode == 0 and int(done.stdout.split()[-1]) < 2e6  # kilobytes


def test_a_cp949_console_gets_readable_output():
    command, environment = (
        [sys.executable, "-m", "mathnotes", "bandit", "--arms", "0.2,0.5"],
        {**os.environ, "PYTHONIOENCODING": "cp949"},
    )
    shown = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, check=True).stdout.decode(
        "cp949"
    )
    assert "ε-그리디 0.10" in shown and "?" not in shown


@pytest.mark.parametrize(
    "line",
    ["--arms 0.5 --horizon 1 --runs 1", "--arms -1 2 2 --gaussian --policy KL-UCB --horizon 7 --runs 2"],
)
def test_the_smallest_experiments_work(line, tmp_path):
    done = mathnotes(f"bandit {line} --out", tmp_path)
    assert done.returncode == 0 and "nan" not in done.stdout, done.stderr


@pytest.mark.parametrize(
    "typed",
    [
        "0.2,0.5",
        "0.2, 0.5,",
        "0.2 0.5",
        "0.20 / 0.50",
        "[0.2, .5]",
        "20%;50%",
        "０．２，０．５",
        "0.2\u00a00.5\r\n",
    ],
)
def test_arms_as_people_type_them(typed):
    assert parse_means(typed) == [0.2, 0.5]
    assert parse_means(join_arms(["--arms", *typed.split(), "--runs", "3"])[1]) == [0.2, 0.5]


@pytest.mark.parametrize(
    "typed", ["epsilon:0.1", "Epsilon: 0.1", "EPS=0.1", "ε-greedy:10%", "EpsilonGreedy:epsilon=.1"]
)
def test_policies_as_people_type_them(typed):
    assert parse_policy(typed) == ("EpsilonGreedy", [0.1])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bandit --arms 0.2,1.5", "from 0 to 1, not 1.5; for other means, add --gaussian"),
        ("bandit --arms 0.2,nan", "finite"),
        ("bandit --arms 0.2,x", "'x' is not a number"),
        ("bandit --arms 0.2,,0.3", "nothing between"),
        ("bandit --arms 0,2 0,5 --gaussian", "decimal commas"),
        ("bandit --arms ,", "arms, not 0"),
        ("bandit --arms 0.2 --policy ucb", "as ucb:0.5"),
        ("bandit --arms 0.2 --policy ucb:-1", "c must be"),
        ("bandit --arms 0.2 --policy magic", "choose from"),
        ("bandit --arms 0.2 --runs 0", "--runs"),
        ("bandit --arms 0.2 --horizon 1e10", "1,000,000,000"),
        ("bandit --arms 0.2 --runs 1e7 --out big", "over the limit"),
        ("bandit --arms 0.2 --out README.md/x", "README.md"),
        ("bandit", "--arms"),
        ("run ubc", "no note 'ubc' has an experiment or a script; choose from"),
        ("new ../up", "cannot be a slug"),
        ("check nowhere-at-all", "unknown note"),
        ("import Makefile.py", "does not exist"),
    ],
)
def test_bad_input_ends_in_one_line(line, message):
    done = mathnotes(line)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and message in done.stderr, done.stderr


def test_a_long_run_shows_progress_and_stops_at_ctrl_c():
    screen, terminal = pty.openpty()
    run = subprocess.Popen(
        [sys.executable, "-m", "mathnotes", "bandit", "--arms", "0.2,0.5", "--horizon", "1e9"],
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    os.close(terminal)
    shown = b""
    while not re.search(rb"\d+:\d\d:\d\d", shown):  # the time left, known once pulls are counted
        shown += os.read(screen, 4096)
    run.send_signal(signal.SIGINT)
    assert run.wait(30) == 130
    os.close(screen)


def test_new_makes_a_note_that_builds_and_never_overwrites(project):
    assert project.run("mathnotes", "new", "dice-roll").returncode == 0
    project.build()
    page = project.page("notes/dice-roll")
    assert all(
        part in page for part in ('class="claim"', "<table", 'class="drawing"', "mathnotes run dice-roll")
    )
    assert 'href="notes/dice-roll/" class="md-nav__link' in project.page("")

    (project.root / "docs/notes/dice-roll.md").unlink()
    project.write("mathnotes/experiments/dice_roll.py", "mine")
    assert project.run("mathnotes", "new", "dice-roll").returncode == 2
    assert (project.root / "mathnotes/experiments/dice_roll.py").read_text() == "mine"
    assert not (project.root / "docs/notes/dice-roll.md").exists()


def test_new_refuses_outside_a_site(tmp_path):
    done = mathnotes("new dice", cwd=tmp_path)
    assert done.returncode == 2 and "only in a site" in done.stderr and not list(tmp_path.iterdir())
