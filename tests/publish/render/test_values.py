"""Values, claims, captions and links between pages."""

import json
import re

import pytest

from mathnotes.estimate import Estimate
from mathnotes.publish.link import search
from mathnotes.report import Math, Report, Table
from tests.memory import Built, draw, refusals, text_of

LABEL = "=<b>a|b</b> $x$ *c* {{ d }}"
REPORT = Report(labels={"slow": "느린 쪽"})
REPORT.value("regret", "후회", {"fast": Estimate(61.1, 2), "slow": Estimate(330.6, 7)})
REPORT.value("share", "비율", Estimate(0.893, 0.01))
REPORT.value("d", "차", Estimate(1, 0.6))
REPORT.value("name", "이름", LABEL)
REPORT.value("top", "최댓값", 0.1 + 0.2)
REPORT.value("pi", "원주율", 3.14, exact=True)
REPORT.value("big", "큰 값", [1, -1.63e52])
REPORT.table("t", Table({LABEL: "", Math(r"학습률 $\eta$"): ".1f"}, [[LABEL, Estimate(1, 0.25)]], LABEL))
REPORT.sources["code"] = "x = '`````'\n"


def test_particles_agree_with_the_values_before_them():
    assert text_of(draw("‘{{ regret.slow:.1f }}’로", REPORT)) == "‘330.6’으로"
    text = "{{ regret.fast:.1f }}으로, {{ regret.slow:.1f }}로, "
    text += "**{{ share:.1% }}**이 $\\val{regret.slow:.1f}$는 {{ big[-1] }}가"
    assert text_of(draw(text, REPORT)) == "61.1로, 330.6으로, 89.3%가 330.6은 −1.63 × 10⁵²이"


def test_arithmetic_shows_what_rounding_left():
    assert text_of(draw("{{ top - 0.3:.1e }}", REPORT)) == "5.6 × 10⁻¹⁷"


@pytest.mark.parametrize("opener", ["- ", "> ", "1. "])
def test_blocks_nested_too_deeply_are_refused_and_the_rest_is_read(opener):
    said = refusals(f"가\n\n{opener * 70}나\n\n{{{{ nothing }}}}", REPORT)
    assert said[0].startswith("notes/a.md:3: this is nested too deeply") and said[1].startswith(
        "notes/a.md:5:"
    )


@pytest.mark.parametrize(("typed", "meant"), [("Draft", "draft"), ("freez", "freeze")])
def test_a_misspelled_switch_is_refused(typed, meant):
    assert refusals(f"---\n{typed}: true\n---\n") == [
        f"notes/a.md:2: unknown field {typed!r}; did you mean {meant!r}?"
    ]


def test_labels_stay_text_unless_they_ask_for_math():
    page = draw("{{ name }}\n\n{{ table t }}\n\n{{ source code }}", REPORT)
    assert text_of(page).count(LABEL) == 4 and page.count("<math") == 1 and "x = '`````'" in text_of(page)


def test_a_caption_in_the_note_has_math_and_values_and_is_numbered():
    page = draw(
        """
        [표](#table-t)은 [그림 9](#own)과 [](#표-2) 사이.

        {{ table t }}
        : $\\eta$는 {{ share:.0% }}다.

        ![가|300](a.png)
        : 내 그림 {#own}

        | a |
        |---|
        | 1 |
        : 내 표
        """.replace("#표-2", "#table-2"),
        REPORT,
        files=["notes/a.png"],
    )
    assert text_of(page).startswith("표 1은 그림 1과 표 2 사이.") and 'width="300"' in page
    captions = [text_of(caption) for caption in re.findall("<figcaption>(.*?)<(?:details|/figcaption)", page)]
    assert captions == ["표 1 η는 89%다.", "그림 1 내 그림", "표 2 내 표"]


@pytest.mark.parametrize(
    ("sentence", "shown"),
    [
        (
            "{{ regret.slow:.0f }}다.{{ claim regret.slow > 4 * regret.fast }}",
            "후회(느린 쪽) > 4 × 후회 331 ± 7 > 4 × (61.1 ± 2.0) 잰 값은 5.4배이고, 운을 넉넉히 쳐도 4.8배는 된다. "
            "양변의 차이는 표준오차의 8.1배다(기준 3배).",
        ),
        (
            "{{ share:.0% }}{{ claim share > 0.8 }}",
            "89.3% ± 1.0% > 80% 차이는 9.3%p이고, 운을 넉넉히 쳐도 6.3%p 이상이다.",
        ),
        ("{{ claim near(share, 90%, within=5%) }}", "허용한 폭: 5%"),
        ("{{ claim near(regret.fast / 60, 1, within=15%) }}", "(61.1 ± 2.0) ÷ 60 ≈ 1 "),
        ("{{ claim share.se < 1 }}", "코드가 낸 값을 그대로"),
        ("{{ claim top < 1 }}", "코드가 낸 값을 그대로"),
        ("{{ claim top - 0.3 == 0 }}", "0.3 − 0.3 = 0"),
        ("{{ claim top - 0.3 > 1e-17 }}", "0.30000000000000004 − 0.3 > 1"),
        ("{{ claim top == 0.3 }}", "0.3 = 0.3"),
        ("{{ claim pi > 3 }}", "정확히 계산한 값"),
    ],
)
def test_a_mark_shows_what_was_checked_in_the_sentences_own_numbers(sentence, shown):
    assert shown in text_of(re.search('<span class="check">.*</small>', draw(sentence, REPORT))[0])


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("{{ regret.fats }}", "unknown value 'regret.fats'; did you mean 'regret.fast'"),
        ("{{ notes.nowhere.x }}", "unknown experiment 'nowhere'"),
        ("{{ regret }}", "add one of: .fast"),
        ("{{ big[2] }}", "has 2 items"),
        ("{{ d:.1q }}", "unknown format"),
        ("{{ d / 0 }}", "divides by zero"),
        ("{{ figure none }}", "unknown figure 'none'"),
        ("{{ claim regret.slow < regret.fast }}", "330.6 ± 7.0 < 61.1 ± 2.0 does not hold"),
        ("{{ claim d > 0 }}", "holds by 1.7 standard errors, and needs over 3"),
        ("{{ claim d >= 0 }}", "needs over 3"),
        ("{{ claim 1 / d < 3 }}", "may be 0"),
        ("{{ claim top > 0.3 }}", "does not hold"),
        ("{{ claim top - 0.3 > 0 }}", "does not hold"),
        ("{{ claim top - 0.3 < 1e-20 }}", "does not hold"),
        ("{{ claim near(top, 0.3, within=1e-20) }}", "may differ by 5.6e-17"),
        ("{{ claim near(d, 1, within=1) }}", "may differ by 1.8"),
        ("{{ claim d == share }}", "must state its tolerance"),
        ("{{ claim not d > 5 }}", "failing to find a difference"),
        ("{{ claim d.mean < 2 }}", "remove .mean"),
        ("{{ claim big == big }}", "a list is not one number"),
        ("{{ claim regret == regret }}", "a dict is not one number"),
        ("{{ claim 1 < 2 }}", "checks no value"),
        ("![{{ claim d > 5 }}](data:,)", "false claim"),
    ],
)
def test_a_mistake_in_a_value_or_a_claim(typed, message):
    (said,) = refusals(f"가\n{typed}", REPORT)
    assert said.startswith("notes/a.md:2: ") and message in said


@pytest.mark.parametrize(
    ("meaning", "claim", "message"),
    [
        ("d.mean", "p > 0", "remove .mean"),
        ("2 * d.mean", "-p < 0", "remove .mean"),
        ("d.mean", "near(pi, 3, within=p)", "remove .mean"),
        ("d", "p.mean > 0", "remove .mean"),
        ("1 / d", "p < 30", "may be 0"),
    ],
)
def test_a_short_name_cannot_hide_an_error_from_a_claim(meaning, claim, message):
    (said,) = refusals(f"---\nvalues:\n  p: {meaning}\n---\n{{{{ claim {claim} }}}}", REPORT)
    assert message in said


def test_pages_find_each_other_by_path_file_name_title_and_alias():
    built = Built(
        {
            "index.md": "{{ contents }}",
            "deep/M05_조건수": "---\naliases: [cond]\nsummary: 비율 {{ share:.0% }}이 $x$\n---\n"
            "# 조건수 — 골짜기\n\n## 둘째 절 {#two}",
            "a": "---\norder: 1\nbefore: [조건수]\n---\n# 상수 $c$\n\n[[조건수]] [[M05_조건수#둘째 절|절]] "
            "[[cond]] [가](deep/M05_조건수.md#two) ![[b.png|40]]",
        },
        REPORT,
        files=["notes/images/b.png"],
    )
    assert built.problems == [] and 'src="../images/b.png" alt="" width="40"' in built.html()
    assert [link[-6:] for link in re.findall(r'href="\.\./deep/([^"]*)"', built.html())] == [
        "88%98/",
        "8/#two",
    ] * 2
    assert text_of(built.html("index.md")) == "상수 cdeep조건수 — 골짜기비율 89%가 x"
    assert "이 노트를 가리키는 노트 상수 c" in text_of(built.linked.html["notes/deep/M05_조건수.md"])
    assert [str(each) for each in built.pages["notes/a.md"].remarks] == [
        "notes/a.md:7: the image b.png has no alt text"
    ]


def test_search_gets_words_and_the_glossarys_other_names():
    glossary = "| 말 | 영어 | 뜻 |\n|-|-|-|\n| [후회](notes/a.md#term) | regret, 리그 렛 | 손해 |"
    built = Built(
        {
            "a": "# 제목\n\n## $\\varepsilon$ 절\n\n**후회**{#term} $\\sqrt{t}$ `{{ x }}`",
            "glossary.md": glossary,
        }
    )
    docs = json.loads(search.index(search.own_pages(built.world, built.pages).values()))["docs"]
    (section,) = [doc for doc in docs if doc["location"] == "notes/a/#ε-절"]
    assert (section["title"], section["text"]) == ("ε 절", "후회 √t")
    assert section["terms"] == [["후회", "regret", "리그 렛"]]
