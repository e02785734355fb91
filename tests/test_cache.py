import os

from mathnotes import cache


def test_the_cache_drops_what_was_used_longest_ago_and_nothing_of_anyone_else(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "LIMIT", 3_500)
    (tmp_path / "mine.txt").write_text("keep")
    os.utime(tmp_path / "mine.txt", (0, 0))
    for age, name in enumerate("abc", 1):
        cache.write(tmp_path / name, bytes(1_000))
        os.utime(tmp_path / name, (age, age))
    assert cache.read(tmp_path / "a")
    cache.write(tmp_path / "d", bytes(1_000))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "c", "d", "mine.txt"]
