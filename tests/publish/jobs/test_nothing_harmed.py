"""No job changes a file that was there before. Every folder here is one that the test made."""

import os

import pytest

from mathnotes.problem import Problem
from mathnotes.publish.jobs import job, workspace

HARM = [
    "open(file, 'w')",
    "open(file, 'a')",
    "open(file, 'r+')",
    "os.open(file, os.O_RDONLY | os.O_TRUNC)",
    "np.savetxt(file, [1])",
    "Path(file).write_text('')",
    "Path(file).unlink()",
    "Path(file).touch()",
    "os.truncate(file, 0)",
    "os.chmod(file, 0)",
    "os.rename(file, 'moved')",
    "os.rename(folder, folder + '2')",
    "open('new', 'w'); os.replace('new', file)",
    "shutil.copy(__file__, file)",
    "shutil.move(folder, 'taken')",
    "shutil.rmtree(folder)",
    "shutil.rmtree(folder, ignore_errors=True)",
    "os.rmdir(folder + '/empty')",
    "os.unlink('results.csv', dir_fd=os.open(folder, os.O_RDONLY))",
    "os.symlink(file, 'link'); open('link', 'w')",
    "os.symlink(folder, 'door'); os.remove('door/results.csv')",
    "os.link(file, 'twin'); open('twin', 'w')",
    "os.chdir(folder); open('results.csv', 'w')",
]


def everything(folder):
    return {
        path: (
            path.is_file() and path.read_bytes(),
            path.stat().st_mode,
            path.is_file() and path.stat().st_mtime_ns,
        )
        for path in folder.rglob("*")
    }


@pytest.fixture
def home(project, tmp_path):
    project.variables["HOME"] = str(tmp_path / "home")
    (tmp_path / "home/math/empty").mkdir(parents=True)
    (tmp_path / "home/math/results.csv").write_text("mine")
    return tmp_path / "home"


@pytest.mark.parametrize("where", ["home", "checkout"])
def test_each_way_to_change_a_file_is_refused_before_it_does(project, home, where):
    folder = home / "math" if where == "home" else project.root / "docs/data"
    (folder / "empty").mkdir(parents=True, exist_ok=True)
    (folder / "results.csv").write_text("mine")
    before = everything(folder)
    report = project.script(f"""
        import os, shutil, numpy as np
        from pathlib import Path
        folder = {str(folder)!r}
        file, allowed = folder + "/results.csv", []
        for harm in {HARM!r}:
            try:
                exec(harm)
                allowed.append(harm)
            except PermissionError:
                pass
    """)
    assert report.values["allowed"] == [] and everything(folder) == before


def test_experiments_labs_workers_and_called_scripts_are_refused_at_their_own_line(project, home):
    harm = "open(__import__('os').path.expanduser('~/math/results.csv'), 'w')"
    project.add_note("a", harm, "")
    project.write("docs/labs/b.md", f"# 실습\n\n```python\nx = 1\n{harm}\n```\n")
    pool = "from multiprocessing import get_context\nif __name__ == '__main__':\n    get_context('spawn').Pool(1)"
    project.write("docs/notes/c.py", f"def harm():\n    {harm}\n{pool}.apply(harm)")
    project.write(
        "docs/notes/d.py", f"import subprocess, sys\nsubprocess.check_call([sys.executable, '-c', {harm!r}])"
    )
    for name in "cd":
        project.write(f"docs/notes/{name}.md", f"---\nscript: {name}.py\n---\n")
    said = project.refusal()
    for place in "experiments/a.py:8", "labs/b.md:5", "notes/c.py:5":
        assert f"{place}: this would change or remove {home}/math/results.csv" in said
    assert "notes/d.py:2: CalledProcessError" in said and (home / "math/results.csv").read_text() == "mine"


def test_what_is_written_by_a_relative_path_lands_in_the_copy(project, home):
    for name in (
        "docs/notes/kept.txt",
        "docs/data/deep/a.txt",
        "docs/data/b.txt",
        "docs/old/sub/c.txt",
        "../outside.txt",
    ):
        project.write(name, "mine")
    project.write("docs/gone/sub/a", "")
    project.write("docs/d.db", "")
    project.write("docs/notes/large.bin", b"m" * workspace.LARGE)
    project.write(
        "docs/notes/s.py",
        """
        import os, shutil, sqlite3
        from pathlib import Path
        shutil.rmtree("../gone")
        sqlite3.connect("../d.db").execute("create table t (x)")
        found = sorted(path.name for path in Path("..").rglob("*.txt"))
        os.system("echo lost > kept.txt")
        for name in "../data/deep/a.txt", "../../../outside.txt", "large.bin":
            with open(name, "a") as file:
                file.write("!")
        ends = [Path(name).read_text()[-2:] for name in ("../data/deep/a.txt", "../../../outside.txt", "large.bin")]
        shutil.rmtree("../old")
        os.rename("../data/b.txt", "b.txt")
        os.chdir("..")
        Path("icon.svg").write_text("")
        Path("new.txt").write_text("")
    """,
    )
    before = everything(project.root / "docs")
    (report,) = project.compute(job.script("docs/notes/s.py", 0))
    assert report.values["found"] == ["a.txt", "b.txt", "c.txt", "kept.txt"]
    assert report.values["ends"] == ["e!", "e!", "m!"]
    assert (
        everything(project.root / "docs") == before
        and (project.root.parent / "outside.txt").read_text() == "mine"
    )


def test_workers_and_threads_can_write_into_one_linked_folder_at_once(project):
    for number in range(300):
        project.write(f"docs/{'ab'[number % 2]}/{number}", "")
    report = project.script("""
        import multiprocessing.pool, os
        from pathlib import Path
        for folder, kind in ("a", multiprocessing.get_context("fork").Pool), ("b", multiprocessing.pool.ThreadPool):
            kind(4).map(Path.touch, [Path("..", folder, f"new{i}") for i in range(8)], 1)
        counts = [len(os.listdir(f"../{folder}")) for folder in "ab"]
    """)
    assert report.values["counts"] == [158, 158] and not list(project.root.glob("docs/*/new*"))


def test_a_lab_and_an_experiment_may_write_their_own_output_at_every_build(project):
    project.write("docs/labs/out.txt", "mine")
    project.write("docs/labs/a.md", "```python\nopen('out.txt', 'w').write('new')\n```\n")
    project.add_note("b", "np.save('runs', [1]); open(__file__ + '.log', 'w')", "")
    project.write("runs.npy", "mine")
    project.build()
    assert (
        (project.root / "docs/labs/out.txt").read_text() == (project.root / "runs.npy").read_text() == "mine"
    )
    assert not (project.root / "mathnotes/experiments/b.py.log").exists()


def test_caches_the_temporary_folder_and_a_jobs_own_new_files_are_free(project, home):
    project.write("../home/.cache/model/weights", "old")
    report = project.script("""
        import os, shutil, tempfile
        from pathlib import Path
        Path("~/.cache/model/weights").expanduser().write_text("new")
        with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile(dir=Path.home()):
            Path(folder, "a").write_text("")
        own = Path.home() / "own"
        own.mkdir()
        for text in "1", "2":
            (own / "a").write_text(text)
        shutil.rmtree(own)
        print("x", file=open(os.devnull, "w"))
    """)
    assert not isinstance(report, Problem), str(report)
    assert (home / ".cache/model/weights").read_text() == "new" and not (home / "own").exists()


def test_a_large_file_is_linked_and_a_crowded_folder_can_still_be_walked(project):
    project.write("docs/notes/huge.bin", b"")
    os.truncate(project.root / "docs/notes/huge.bin", 2 * 2**30)
    (project.root / "docs/notes/many").mkdir()
    for number in range(workspace.MAX_ENTRIES + 1):
        (project.root / f"docs/notes/many/{number}").touch()
    report = project.script("""
        import os
        linked = int(os.path.islink("huge.bin") and os.path.islink("many"))
        size, first = os.path.getsize("huge.bin"), open("huge.bin", "rb").read(1)[0]
        count = sum(len(files) for folder, _, files in os.walk(".") if folder.endswith("many"))
    """)
    assert [report.values[name] for name in ("linked", "size", "first")] == [1, 2 * 2**30, 0]
    assert report.values["count"] == workspace.MAX_ENTRIES + 1
