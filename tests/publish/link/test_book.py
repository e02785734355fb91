import collections
import re
from urllib.parse import unquote, urljoin

from mathnotes.publish.render import addresses
from tests.memory import Built, text_of
from tests.support import NOTES, needs

NOTE = """---
order: {order}
---
# {title}

## 절 {{#part}}

[여기](#part) [저기]({other}#part) [저 노트]({other}) [처음](../index.md) ![그림](pic.svg)[^1]
<picture><source srcset="pic.svg 1x, epic.svg 2x"></picture>

$$x \\label{{eq}}$$

??? note "접힘"
    속

=== "하나"
    1

<script>document.getElementById("part")</script>

[^1]: 주
"""


def attributes(page, name):
    return [given[name] for _, given, _, _ in addresses.Tags(page).found if name in given]


def assert_whole(page):
    ids = attributes(page, "id")
    assert [name for name, count in collections.Counter(ids).items() if count > 1] == []
    inward = [unquote(href[1:]) for href in attributes(page, "href") if href.startswith("#")]
    assert {*inward, *attributes(page, "for"), *attributes(page, "popovertarget")} <= set(ids)


def test_notes_are_bound_in_order_with_links_that_stay_in_the_book():
    texts = {
        "a": NOTE.format(order=2, title="가", other="b.md"),
        "b": NOTE.format(order=1, title="나", other="a.md"),
        "c": "---\ndraft: true\n---\n# 초안",
        "notes/부/index.md": "# 둘째 묶음",
        "notes/부/d.md": "---\ntitle: 라\n---\n글",
        "index.md": "# 처음",
    }
    built = Built(texts, files=["notes/pic.svg", "notes/epic.svg"], book=True)
    page = built.html("book.md")
    assert built.problems == []
    assert_whole(page)
    assert [heading.text for heading in built.pages["book.md"].headings] == [
        "차례",
        "1장 나",
        "2장 가",
        "둘째 묶음",
        "3장 라",
    ]
    links = re.findall(r'<a href="([^"]*)"( data-chapter="2장")?>(?:여기|저기|저 노트|처음)<', page)[:4]
    assert [href for href, _ in links] == ["#part--1", "#part--2", "#chapter-2", "../"]
    assert [bool(chapter) for _, chapter in links] == [False, True, True, False]
    assert attributes(page, "src") == ["../notes/pic.svg"] * 2
    assert attributes(page, "srcset")[0] == "../notes/pic.svg 1x, ../notes/epic.svg 2x"
    assert len(attributes(page, "open")) == 2 and "<script" not in page and "초안" not in text_of(page)


@needs()
def test_the_sites_book_has_every_note_one_bibliography_and_no_dead_address(site):
    whole = (site / "book/index.html").read_text(encoding="utf-8")
    page = whole[whole.index("<article") : whole.index("</article>")]
    assert_whole(page)
    assert page.count('class="chapter-number"') >= len(NOTES)
    assert page.count('class="references"') == 1 and page.count('id="ref-auer2002"') == 1
    frames = re.findall(r"&#34;([^&]*\.svg)&#34;", page)
    assert frames
    for address in {*addresses.in_html(page), *frames}:
        if not address.startswith(("#", "http")):
            assert (site / unquote(urljoin("book/", address).partition("#")[0])).exists(), address


def test_an_authors_own_page_keeps_the_address(project):
    project.write("docs/book/index.md", "# 내 책\n")
    project.build()
    assert "내 책" in project.page("book") and "차례" not in project.page("book")
