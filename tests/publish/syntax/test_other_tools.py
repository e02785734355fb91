"""What notes that were written for another tool hold: it works, or it is refused with its cause."""

import json
import re

import pytest

from tests.memory import Built, draw, refusals, text_of


def remarks(built, uri="notes/a.md"):
    assert built.problems == []
    return [str(remark) for remark in built.pages[uri].remarks]


def test_a_wikilink_is_plain_text_until_its_note_comes():
    text = "[[측도]]와 [[적분#정의|**르베그** 적분]]을 본다."
    alone = Built({"a": text})
    assert text_of(alone.html()) == "측도와 르베그 적분을 본다."
    assert "<a" not in alone.html() and "</a" not in alone.html()
    assert [remark.split(";")[0] for remark in remarks(alone)] == [
        "notes/a.md:1: no note is called 측도 yet",
        "notes/a.md:1: no note is called 적분 yet",
    ]
    assert Built({"a": text, "b": "# 측도"}).html().count("<a") == 1


def test_a_wikilink_without_its_note_is_plain_in_a_download():
    built = Built({"labs/a.md": "[[측도]]를 본다."})
    cells = json.loads(built.pages["labs/a.md"].files["labs/a/a.ipynb"])["cells"]
    assert "".join(cells[-1]["source"]) == "측도를 본다."


def test_a_nested_list_of_numbers_keeps_its_brackets():
    assert text_of(draw("행렬 [[1, 2]]이다.")) == "행렬 [[1, 2]]이다."


@pytest.mark.parametrize(
    "typed",
    [
        "![그림](https://example.org/a.png)",
        "[![Colab](https://example.org/a.svg)](https://example.org/b)",
        '<img alt="a" srcset="https://example.org/a.png 2x">',
        '<iframe src="//example.org/a"></iframe>',
        '<video controls><source src="https://example.org/a.mp4"></video>',
    ],
)
def test_a_picture_from_another_site_is_shown_and_listed(typed):
    built = Built({"a": typed})
    (remark,) = remarks(built)
    assert "another site" in remark
    assert "//example.org/a" in built.html()


@pytest.mark.parametrize(
    "typed",
    [
        '<script src="https://example.org/a.js"></script>',
        '<link rel="stylesheet" href="https://example.org/a.css">',
        '<iframe src="javascript:go()"></iframe>',
        "![그림](ftp://example.org/a.png)",
    ],
)
def test_code_from_another_site_is_refused(typed):
    (said,) = refusals(typed)
    assert "another site" in said


def test_an_address_may_have_spaces():
    page = draw(
        '![*첫* 그림](my pics/그림 (1).png "제목") [**표**](my pics/a b.csv)',
        files=["notes/my pics/그림 (1).png", "notes/my pics/a b.csv"],
    )
    assert 'alt="첫 그림"' in page and 'title="제목"' in page
    assert 'my%20pics/a%20b.csv"><strong>표' in page


@pytest.mark.parametrize(
    "typed",
    [
        "$$\nx\n$$\n^e1",
        "$$\nx\n$$\n\n^e1",
        "$$x$$ ^e1",
        "$$\nx\n$$\n^e1\n뒤 문장.",
        "> [!note]\n> $$x$$\n\n^e1",
    ],
)
def test_a_block_id_under_a_formula_is_its_anchor(typed):
    page = draw(f"{typed}\n\n[[#^e1|식]]")
    assert "^" not in text_of(page)
    assert page.index('id="^e1"') < page.index("<math")
    assert "display" in re.search("<math[^>]*>", page)[0]


@pytest.mark.parametrize(
    ("header", "title"),
    [
        ("주의 사항", "주의 사항"),
        ("tip 작은 요령", "작은 요령"),
        ("note inline end", "Note"),
        ("Read Me", "Read Me"),
    ],
)
def test_an_admonition_loses_no_word(header, title):
    assert text_of(draw(f"!!! {header}\n    본문")) == f"{title} 본문"


@pytest.mark.parametrize(
    ("typed", "tool"),
    [
        (":label:`a`", "d2l"),
        ("식:eqref:`a`에서", "d2l"),
        (":end_tab:", "d2l"),
        ("{eq}`a`에서", "MyST"),
        ("{prf:ref}`a`", "MyST"),
        ("(sec:a)=\n## 절", "MyST"),
        ("```{margin}\n곁말\n```", "MyST"),
        (":::{note}\n가\n:::", "MyST"),
        ("::: {.callout-note}\n가\n:::", "Quarto"),
        ("{{< video a.mp4 >}}", "Quarto"),
        ("![[다른 노트]]", "Obsidian"),
        ("```ad-note\n가\n```", "Obsidian"),
        ("가{:toc}", "kramdown"),
    ],
)
def test_markup_of_another_tool_is_refused_with_its_cause(typed, tool):
    (said,) = refusals(f"# 제목\n\n{typed}\n")
    assert said.startswith("notes/a.md:3: ")
    assert tool in said


@pytest.mark.parametrize("typed", ["`:label:`과 `{eq}`", "```{r}\n:::\n```", "비는 a:b:`c`다.", "(a)=(b)"])
def test_what_only_resembles_such_markup_is_drawn(typed):
    assert refusals(typed) == []
