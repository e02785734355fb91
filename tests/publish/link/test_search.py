"""The search worker, run in QuickJS on the index that a build wrote."""

import html
import itertools
import json
import re
from urllib.parse import unquote

import pytest
import quickjs

from mathnotes.publish import theme
from mathnotes.publish.link import search
from tests.memory import Built
from tests.support import ROOT, needs

PARTICLES = ("은", "는", "이", "가", "을", "를", "이란", "에서는", "으로", "의")


class Box:
    def __init__(self, index):
        self.docs = json.loads(index)["docs"]
        self.context = quickjs.Context()
        self.context.eval("var addEventListener = () => {}")
        for name in theme.SEARCH:
            self.context.eval(theme.files()[f"{theme.FOLDER}/{name}"].decode())
        self.context.eval(f"setup({index.decode()})")

    def hits(self, query):
        """Best first, without the pages that only head their sections."""
        pages = json.loads(self.context.eval(f"JSON.stringify(search({json.dumps(query)}))"))
        hits = [hit for page in pages for hit in page if hit["score"]]
        return sorted(hits, key=lambda hit: -hit["score"])

    def places(self, query):
        return [hit["location"] for hit in self.hits(query)]


@pytest.fixture(scope="module")
def box(site):
    return Box((site / search.INDEX).read_bytes())


def box_of(texts):
    built = Built(texts)
    return Box(search.index(search.own_pages(built.world, built.pages).values()))


def section_of(site, place):
    path, anchor = place.split("#")
    page = (site / path / "index.html").read_text(encoding="utf-8")
    before = page[: page.index(">", page.index(f'id="{anchor}"'))]
    return path + "#" + re.findall(r'<h[2-6] id="(.*?)"', before)[-1]


@pytest.fixture(scope="module")
def glossary(site):
    """Each name in the glossary's source, with the section that its row links to."""
    rows = re.findall(
        r"(?m)^\| \[(.+?)\]\((.+?)\.md#(.+?)\) \|(.*?)\|(.*?)\|",
        (ROOT / "docs/glossary.md").read_text("utf-8"),
    )
    return [
        (name.strip(), section_of(site, f"{path}/#{anchor}"))
        for term, path, anchor, english, others in rows
        for name in (term, *english.split(","), *others.split(","))
        if name.strip()
    ]


def ways_to_type(name, particle):
    joined = name.replace(" ", "")
    return {name, joined, name + particle, joined + particle}


@needs()
def test_every_glossary_name_leads_first_to_its_definition(box, glossary):
    assert len(glossary) > 100
    for (name, section), particle in zip(glossary, itertools.cycle(PARTICLES)):
        for query in ways_to_type(name, particle):
            first = box.hits(query)[0]
            assert first["location"] == section, query
            assert "<mark>" in first["title"] + first["text"], query


@needs()
def test_two_names_typed_as_one_lead_to_both_definitions(box, glossary):
    for (one, first), (other, second) in zip(glossary, glossary[37:] + glossary[:37], strict=True):
        query = (one + other).replace(" ", "")
        assert {first, second} <= set(box.places(query)[:3]), query


@needs()
def test_every_heading_is_found_by_its_words(box):
    korean = [doc for doc in box.docs if not doc.get("foreign")]
    titles = [re.sub(r"^[\d.]+ ", "", doc["title"]) for doc in korean]
    for doc, title, particle in zip(korean, titles, itertools.cycle(PARTICLES)):
        for query in ways_to_type(title, particle):
            # Several notes have a heading of the same name, and a term's definition comes before them.
            assert doc["location"] in box.places(query)[: titles.count(title) + 1], query


@needs()
@pytest.mark.parametrize(
    ("query", "start"),
    [
        ("몬테카를로트리탐색", "notes/mcts/"),
        ("몬테카를로란", "notes/mcts/#rollout"),
        ("엡실론그리디", "notes/rl-basics/"),
        ("멀티암드밴딧", "notes/ucb/#game"),
        ("호프딩부등식", "notes/sampling-error/#hoeffding"),
        ("낙관적초기값", "notes/rl-basics/#optimism"),
        ("탐색과활용", "notes/rl-basics/"),
        ("표본크기", "notes/sampling-error/"),
        ("밴딧문제", "notes/ucb/#game"),
        ("가치반복법", "notes/rl-basics/"),
        ("할인률", "notes/rl-basics/#terms"),
        ("설치", "#run"),
        ("jupyter", "#run"),
    ],
)
def test_what_a_reader_types_finds_the_fitting_section(box, query, start):
    assert box.places(query)[0].startswith(start)


@needs()
def test_the_manual_comes_after_korean_pages_and_the_book_not_at_all(box):
    for query in "UCB", "RL", "softmax", "mathnotes":
        is_manual = [place.startswith("manual/") for place in box.places(query)]
        assert is_manual == sorted(is_manual) and not is_manual[0], query
    assert box.places("frozen")[0].startswith("manual/")
    assert not [doc for doc in box.docs if doc["location"].startswith("book")]


@needs()
def test_a_snippet_is_short_and_has_no_markup(box, glossary):
    for name, _ in glossary[::5]:
        for hit in box.hits(name):
            text = html.unescape(re.sub("</?mark>", "", hit["text"]))
            assert len(text) <= 100
            assert hit["location"].startswith("manual/") or not re.search(r"[\\$`]|\{\{|\*\*", text)


def test_words_are_found_whatever_their_spaces_and_particles():
    box = box_of(
        {"a": "# 글\n\n강화학습에서 값을 고친다. 표본 오차가 남는다.\n\n## 둘 {#b}\n\n차이는 Regret다."}
    )
    for query in "학습", "강화 학습은", "표본오차", "값", "값이", "표본 오차로":
        assert box.places(query) == ["notes/a/"], query
    for query in "차이", "차이가", "regret를", "REGR":
        assert box.places(query)[0] == "notes/a/#b", query
    for query in "기린", "냉장고", "", " ", "(", "\\", "*", "constructor":
        assert box.places(query) == [], query


def test_a_noun_that_ends_like_a_particle_is_found():
    box = box_of({"a": "높이를 잰다. 온도는 낮고 결과가 좋다. 경로에서는 간다."})
    for query in "높이", "온도", "결과", "경로", "경로는", "결과의":
        assert box.places(query) == ["notes/a/"], query


def test_spellings_that_people_mix_up_are_one_and_a_diagram_is_searched():
    box = box_of({"a": "최댓값과 수렴률\n\n```mermaid\ngraph LR; 짝수 --> 홀수\n```"})
    for query, marked in ("최대값", "최댓값"), ("수렴율", "수렴률"), ("짝수", "짝수"):
        assert f"<mark>{marked}</mark>" in box.hits(query)[0]["text"]


def test_text_that_looks_like_html_stays_text():
    (hit,) = box_of({"a": "# 글\n\n## \\<i>기린 {#b}\n\n기린 \\<img src=x> &amp;lt;"}).hits("기린")
    assert hit["title"] == "&lt;i><mark>기린</mark>"
    assert hit["text"] == "<mark>기린</mark> &lt;img src=x> &amp;lt;"


def test_a_page_may_be_left_out_or_have_other_names():
    texts = {
        "a": "---\nsearch: {exclude: true}\n---\n# 기린",
        "b": "---\naliases: [지라프]\n---\n# 목이 긴 짐승",
    }
    box = box_of(texts)
    assert box.places("기린") == [] and box.places("지라프는") == ["notes/b/"]


def test_the_index_needs_no_search_plugin_and_has_pages_that_mkdocs_drew(project):
    project.edit("mkdocs.yml", "  - search ", "  # search ")
    project.write("docs/notes/a.md", "# 기린\n")
    project.write(
        "docs/notes/옛 글.md", "---\nparser: mkdocs\n---\n# 옛 글\n\n## 사자 {#lion}\n\n갈기가 있다.\n"
    )
    project.build()
    box = Box(project.published()[search.INDEX])
    assert "notes/a/" in box.places("기린")
    assert list(map(unquote, box.places("갈기"))) == ["notes/옛 글/#lion"]
