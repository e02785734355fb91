"""Whole small sites, built by MkDocs."""

import gzip
import json
import re
import unicodedata
from xml.etree import ElementTree

import pytest

from tests.support import words


@pytest.fixture(scope="module")
def built(shared_project):
    project = shared_project
    project.edit("mkdocs.yml", "      time_limit:", "      macros: {half: '\\frac12'}\n      time_limit:")
    project.edit(
        "mkdocs.yml", "markdown_extensions:\n", "draft_docs: old*.md\nmarkdown_extensions:\n  - def_list\n"
    )
    project.add_note("my-dice", 'report.value("x", "값", 42)', "답 {{ x }} $\\half$")
    project.write(
        "docs/notes/second.md",
        "---\norder: 1\nicon: material/dice-5\n---\n# 둘째 — 부제\n\n## $\\varepsilon$ 절\n\n{{ notes.my_dice.x }}",
    )
    project.write("docs/notes/deep/index.md", "# 딥러닝")
    for number in 10, 9:
        project.write(f"docs/notes/deep/M{number}.md", f"# 글 {number}")
    project.write(unicodedata.normalize("NFD", "docs/notes/한글 이름.md"), "# 맥")
    project.write(
        "docs/notes/own.md",
        "---\nparser: mkdocs\n---\n# 그쪽\n\n낱말\n:   뜻 {{ x }}\n\n## 절\n\n[맥](<한글 이름.md>)",
    )
    project.write("docs/labs/linking.md", "[가](../notes/own.md#절)")
    project.write(
        "docs/notes/wip.md", "---\ndraft: true\nscript: wip.py\n---\n# 비밀\n\n![비밀](wip.png) {{ broken"
    )
    project.write("docs/notes/wip.py", "비밀 = 1 / 0")
    project.write("docs/notes/wip.png", "비밀")
    project.write("docs/notes/old.md", "# 비밀")
    project.build(SITE_URL="https://example.org/p/", REPO_URL="https://github.com/someone/notes")
    return project


def test_folders_are_sections_of_the_navigation_and_the_home_page(built):
    home = built.page("")
    titles = re.findall(
        r'href="notes/[^"]*" class="md-nav__link[^>]*>.*?md-ellipsis">\s*(.*?)\s*<', home, re.DOTALL
    )
    assert (
        titles == ["둘째", "my-dice", "그쪽", "맥", "딥러닝", "글 9", "글 10"] and "<h3>딥러닝</h3>" in home
    )


def test_a_draft_leaves_no_trace(built):
    published = [path for path in (built.root / "site").rglob("*") if path.is_file()]
    assert not [path for path in published if "비밀".encode() in path.read_bytes() or "wip" in path.name]
    index = json.loads((built.root / "site/search/search_index.json").read_bytes())
    assert "비밀" not in str(index) and "ε 절" in [entry["title"] for entry in index["docs"]]


def test_values_titles_and_pages_that_mkdocs_draws(built):
    assert "답 42 12" in words(built.page("notes/my-dice")) and "<title>둘째 — 부제 - " in built.page(
        "notes/second"
    )
    assert "<dd>뜻 {{ x }}</dd>" in built.page(
        "notes/own"
    ) and 'data-md-component="source"' not in built.page("")


def test_the_sitemap_is_real_and_has_no_date(built):
    sitemap = (built.root / "site/sitemap.xml").read_bytes()
    assert "https://example.org/p/notes/second/" in [
        each.text for each in ElementTree.fromstring(sitemap).iter()
    ]
    assert b"lastmod" not in sitemap and (built.root / "site/sitemap.xml.gz").read_bytes() == gzip.compress(
        sitemap, mtime=0
    )
    assert '<a href="/p/.">처음으로</a>' in (built.root / "site/404.html").read_text(encoding="utf-8")


def test_mistakes_outside_the_text_are_each_named_once(project):
    project.edit("mkdocs.yml", "  - 처음: index.md\n", "  - 처음: index.md\n  - gone.md\n  - note/\n")
    project.write(
        "docs/notes/a.md", "---\nicon: dice\nexperiment: nothing-like-it\n---\n{{ x }} {{ y }}\n[가](b.md)"
    )
    project.write("docs/notes/b.md", "---\ndraft: true\n---\n")
    project.write("docs/notes/c.md", "---\nscript: slow.py\ntime_limit: 1\n---\n{{ x }}")
    project.write("docs/notes/slow.py", "x = 1\nwhile True: pass")
    project.write("docs/notes/d.md", "---\nparser: mkdocs\n---\n\n[가](gone.md)")
    said = dict(re.findall(r"(\S+:\d+): (.*)", project.refusal()))
    expected = {
        "a.md:2": "no icon 'dice'",
        "a.md:3": "unknown experiment",
        "a.md:6": "is a draft",
        "slow.py:2": "limit of 1 s",
        "d.md:5": "dead link",
    }
    assert all(message in said.pop(f"docs/notes/{place}") for place, message in expected.items())
    assert [message[:27] for message in said.values()] == [
        "dead link 'gone.md' in nav;",
        "no page lies in the folder ",
    ]
    assert "limit of 1 s" in project.run("mathnotes", "run", "c").stderr


def test_a_bad_option_is_named_at_its_own_line(project):
    project.edit("mkdocs.yml", "seed: !ENV [MATHNOTES_SEED, 0]", "seed: -1")
    project.edit("mkdocs.yml", "time_limit: 120", "time_limit: 0")
    lines = (project.root / "mkdocs.yml").read_text(encoding="utf-8").splitlines()
    at = lines.index("      seed: -1") + 1
    said = project.refusal()
    assert f"mkdocs.yml:{at}: seed must be" in said and f"mkdocs.yml:{at + 1}: time_limit must be" in said
    assert f"mkdocs.yml:{at}: seed must be" in project.run("mathnotes", "check").stderr
