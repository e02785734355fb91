import itertools
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from mathnotes.publish.plugin.staging import Stage
from tests.support import wait_for, words

ANSWER = 'report.value("x", "값", 42)'


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_failed_build_keeps_the_last_good_site_and_a_good_one_keeps_its_folder_and_hidden_files(project):
    site = project.root / "mkdocs_out"
    project.write("mkdocs_out/.git/HEAD", "mine")
    (site / ".dangling").symlink_to("nowhere")
    folder = site.stat().st_ino  # which cannot be replaced where it is a mount point
    for text, status, shown in ("답 1", 0, "답 1"), ("{{ y }}", 1, "답 1"), ("답 2", 0, "답 2"):
        project.write("docs/notes/one.md", text)
        assert project.run("mkdocs", "build", "-d", site).returncode == status
        assert shown in (site / "notes/one/index.html").read_text(encoding="utf-8")
    assert (
        (site / ".git/HEAD").read_text() == "mine"
        and (site / ".dangling").is_symlink()
        and site.stat().st_ino == folder
    )


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_a_stopped_build_leaves_no_process_and_the_next_one_works(project, stop):
    project.add_note("one", ANSWER, "답 {{ x }}")
    project.build()
    project.edit("mathnotes/experiments/one.py", "42)", "__import__('time').sleep(600))")
    started = project.root / "started"
    project.write(
        "docs/labs/wait.md", f"```python\nopen({str(started)!r}, 'w'); __import__('time').sleep(600)\n```\n"
    )
    build = project.start("mkdocs", "build")
    wait_for(started.exists)
    children = psutil.Process(build.pid).children(recursive=True)
    assert len(children) == 3
    os.killpg(build.pid, stop)
    assert build.wait(30) != 0
    wait_for(lambda: not any(map(is_running, children)), 30)
    assert "Traceback" not in project.log() and "답 42" in words(project.page("notes/one"))

    (project.root / "docs/labs/wait.md").unlink()
    project.edit("mathnotes/experiments/one.py", "__import__('time').sleep(600)", "7")
    project.build()
    assert "답 7" in words(project.page("notes/one")) and not list(project.root.glob("site/.mathnotes*"))


def test_two_builds_at_once(project):
    project.add_note("one", ANSWER, "답 {{ x }}")
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: project.build(), range(2)))
    assert "답 42" in words(project.page("notes/one"))


@pytest.mark.parametrize("failing", range(4))
def test_a_move_that_fails_leaves_the_last_good_site(tmp_path, monkeypatch, failing):
    stage, moves, replace = Stage(tmp_path), itertools.count(), Path.replace
    stage.folder.mkdir(parents=True)
    for folder, text in (tmp_path, "old"), (stage.folder, "new"):
        for name in "ab":
            (folder / name).write_text(text)
    monkeypatch.setattr(
        Path, "replace", lambda *paths: os.rmdir("") if next(moves) == failing else replace(*paths)
    )
    stage.whole = True
    with pytest.raises(OSError):
        stage.close()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old", "old"]
