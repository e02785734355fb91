"""What the users of Material for MkDocs turn on."""

import re

from tests.support import needs, words

HOOK = """
calls = []


def on_page_markdown(markdown, page, **_):
    calls.append(page.file.src_uri)
    assert calls.count(page.file.src_uri) == 1
    return markdown.replace("%NAME%", "**값 {{ x }}** $y$")


def on_page_content(html, page, **_):
    return html + f"<p>formulas: {html.count('katex-html')}</p>"
"""


def turn_on(project, plugin):
    project.edit("mkdocs.yml", "plugins:\n", f"plugins:\n  - {plugin}\n")


def test_hooks_change_a_pages_markdown_and_its_html(project):
    project.write("hook.py", HOOK)
    project.edit("mkdocs.yml", "plugins:\n", "hooks: [hook.py]\nplugins:\n")
    project.add_note("a", "report.value('x', '', 17)", "%NAME%")
    assert project.build() == ["mathnotes/experiments/a.py"]
    assert "값 17 y" in words(project.page("notes/a")) and "formulas: 1" in project.page("notes/a")
    assert "값 17" in words(project.page("book"))


def test_tags_are_listed_and_a_folder_can_set_them(project):
    turn_on(project, "tags")
    turn_on(project, "meta")
    project.write("docs/tags.md", "# 꼬리표 $x$\n\n<!-- material/tags -->\n")
    project.write("docs/notes/a.md", "---\ntags: [확률]\n---\n# 가\n")
    project.write("docs/notes/b/.meta.yml", "tags: [통계]\nsearch: {exclude: true}\n")
    project.write("docs/notes/b/c.md", "# 다\n\n기린\n")
    project.build()
    assert re.search(r"통계\W+다\W+확률\W+가", words(project.page("tags")))
    assert "기린" not in project.published()["search/search_index.json"].decode()

    project.write("docs/notes/b/.meta.yml", "seeds: 1\n")
    assert "docs/notes/b/c.md:1: seeds was set by a .meta.yml" in project.refusal()


def test_the_blog_is_refused_before_anything_runs(project):
    turn_on(project, "blog")
    project.add_note("a", "pass", "")
    said = project.refusal()
    assert re.search(r"mkdocs.yml:\d+: the blog plugin", said) and "running" not in said
    assert not (project.root / "docs/blog").exists()


@needs("ucb")
def test_a_page_has_a_description_and_open_graph_tags(site):
    page = (site / "notes/ucb/index.html").read_text(encoding="utf-8")
    tags = dict(re.findall(r'<meta (?:property|name)="([\w:]+)" content="(.*?)"', page))
    assert tags["description"] == tags["og:description"] and "이자" in tags["description"]
    assert tags["og:url"] == "https://example.org/project/notes/ucb/"
    assert (site / tags["og:image"].removeprefix("https://example.org/project/")).read_bytes()[1:4] == b"PNG"


def test_a_description_stays_text(project):
    project.write("docs/notes/a.md", '# 가\n\n"따옴표" \\<b>\n')
    project.build()
    assert project.page("notes/a").count('content="&#34;따옴표&#34; &lt;b&gt;"') == 2
