import json
import re

import pytest

from tests.memory import Built, refusals, text_of

BIB = r"""
@article{auer, author={Auer, P and Cesa, N and Fischer, P}, title={On $\epsilon$}, journal={ML}, year={2002}}
@article{auer_more:1, author={Auer, P and Cesa, N and Freund, Y}, title={Others}, journal={SIAM}, year={2002}}
@book{sutton, author={Sutton, R and Barto, A}, title={RL}, year={2018}}
@book{홍길동2020강화, author={홍길동}, title={강화}, year={2020}}
"""
FRONT = "---\nbibliography: refs.bib\n---\n"


@pytest.fixture
def build(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "labs").mkdir()
    (tmp_path / "notes/refs.bib").write_text(BIB, encoding="utf-8")
    return lambda texts, **options: Built(texts, root=tmp_path, **options)


def without_sources(built, name="a"):
    return text_of(built.html(name).replace(built.pages[f"notes/{name}.md"].sources, ""))


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("는다[@auer].", "는다(Auer 외, 2002)."),
        ("[@auer; @sutton, p. 3]", "(Auer 외, 2002; Sutton & Barto, 2018, p. 3)"),
        (
            "[see *also* @sutton, ch. 2; 3장;\n-@auer]과",
            "(see also Sutton & Barto, 2018, ch. 2; 3장; 2002)과",
        ),
        (
            "@sutton은 @sutton [2장]에서 @sutton.",
            "Sutton & Barto(2018)은 Sutton & Barto(2018, 2장)에서 Sutton & Barto(2018).",
        ),
        ("@홍길동2020강화에서는 [@홍길동2020강화]", "홍길동(2020)에서는 (홍길동, 2020)"),
        (
            "이것은@sutton과 [@auer, @sutton]",
            "이것은Sutton & Barto(2018)과 (Auer 외, 2002; Sutton & Barto, 2018)",
        ),
        ("@{auer}의 [@auer_more:1]", "Auer 외(2002a)의 (Auer 외, 2002b)"),
        ("**굵게**{#b}[@auer][@sutton]", "굵게(Auer 외, 2002)(Sutton & Barto, 2018)"),
        *(
            (text, text)
            for text in ("a@b.com", "[메일은 홍@b.kr로]", "x.com/@user", "A @ B", "[1] [a; b]", "정밀도@10")
        ),
        ("\\@auer `@auer` [@auer](https://example.org) $a@b$", "@auer @auer @auer a@b"),
    ],
)
def test_citations_read_as_in_pandoc(build, typed, shown):
    built = build({"a": FRONT + typed})
    assert built.problems == [] and without_sources(built) == shown


def test_a_note_lists_what_it_cites_in_order_and_before_its_footnotes(build):
    built = build({"a": FRONT + "# 글\n\n[@sutton; @auer][^1] @sutton\n\n[^1]: @홍길동2020강화"})
    page = built.html()
    assert re.findall('<li id="(.*?)"', page) == ["ref-홍길동2020강화", "ref-auer", "ref-sutton", "fn:1"]
    assert '<h2 id="sources">출처' in page and "On ϵ." in text_of(page).replace("ε", "ϵ")


def test_the_list_joins_the_authors_own_section(build):
    page = build({"a": FRONT + "@auer\n\n### 출처\n\n- 손으로 쓴 것\n\n## 부록\n"}).html()
    assert text_of(page).count("출처") == 1
    assert page.index("손으로") < page.index("<li id=") < page.index("부록")


def test_works_that_only_look_alike_stay_apart(build, tmp_path):
    entry = "@book{{{}, author={{Kim, {}}}, title={{{}}}, year={{2020}}}}"
    entries = entry.format("a", "A", "C"), entry.format("b", "B", "C"), entry.format("c", "A", "C++")
    (tmp_path / "notes/refs.bib").write_text("\n".join(entries))
    assert len(build({"a": FRONT + "[@a; @b; @c]"}).pages["notes/a.md"].entries) == 3


def test_a_work_has_one_year_in_every_note(build):
    built = build({"a": FRONT + "[@auer]", "b": "[@auer_more:1]"}, bibliography=("notes/refs.bib",))
    assert [without_sources(built, name) for name in "ab"] == ["(Auer 외, 2002a)", "(Auer 외, 2002b)"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (FRONT + "가\n나[@suton]", "a.md:5: unknown citation key 'suton'; .* did you mean 'sutton'"),
        (FRONT + "$$x$$ {#eq-x}\n\n@eq-x는", r"a.md:6: eq-x is a label.* \[\]\(#eq-x\)"),
        (FRONT + "@nobody", "a.md:4: unknown citation key 'nobody'"),
        ("가\n[@auer]", "a.md:2: this page has no bibliography"),
        ("---\nbibliography: gone.bib\n---\n", "a.md:2: the bibliography notes/gone.bib is missing"),
        ("---\nbibliography: 3\n---\n", "a.md:2: bibliography must be the path"),
    ],
)
def test_a_mistake_has_its_line(build, text, said):
    (problem,) = build({"a": text}).problems
    assert re.search(said, problem)


def test_without_a_bibliography_a_name_is_text():
    assert refusals("## @cache 쓰기\n\n_@kim_ 님 [이](#cache-쓰기)") == []


def test_a_labs_download_spells_its_citations_out(build):
    lab = "---\nbibliography: ../notes/refs.bib\n---\n본다[@sutton, 2장]. @auer는\n\n```python\n1\n```\n"
    built = build({"labs/a.md": lab})
    cells = json.loads(built.pages["labs/a.md"].files["labs/a/a.ipynb"])["cells"]
    assert cells[1]["source"] == "본다(Sutton & Barto, 2018, 2장). Auer 외(2002)는"
    assert cells[-1]["source"].startswith("## 출처\n\n- Auer, P.")


def test_a_bibliography_of_the_site_is_used_and_not_published(project):
    project.write("docs/refs.bib", b"\xef\xbb\xbf" + BIB.replace("\n", "\r\n").encode())
    project.edit("mkdocs.yml", "      time_limit", "      bibliography: docs/refs.bib\n      time_limit")
    project.write("docs/notes/a.md", "---\nsummary: 요약[@sutton]\n---\n# 글\n")
    project.build()
    assert "요약(Sutton &amp; Barto, 2018)" in project.page("") and "refs.bib" not in project.published()
