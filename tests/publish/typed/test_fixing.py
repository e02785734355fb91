import pytest
import yaml

from mathnotes.publish.jobs.script import _keep_output
from mathnotes.publish.typed import finding, fixing
from mathnotes.publish.typed.matching import Matcher
from mathnotes.report import Report
from tests.memory import Built
from tests.support import words

OUTPUT = """\
조건수\t경사 하강\t모멘텀 β=0.9\t정확도(%)\t죽은 뉴런
10\t45\t18\t91.2\t27.6%
1000\t5,032\t257\t88.4\t27.6%

n=50 훈련=0.912 검증=0.714
n=500 훈련=0.955 검증=0.912
이론값: 0.707
오차는 6.97e-04, 비는 5.9배
[균등]
10.8%가 넘음
조건수=1000 경사 하강=5,032
"""
CODE = b"runs = 30\nplot(lw=0.8)"


def judged(sentence):
    """What becomes of each number: the expressions offered for it, or that it is a setting."""
    report = Report(values={"best": 0.881, "ratio": 5.862, "years": 84.7})
    _keep_output(report, OUTPUT, {})
    matcher = Matcher(report, CODE, ["--reps", "40"])
    document = Built({"a": sentence}).world.documents["notes/a.md"]
    verdicts = [matcher.judge(typed) for typed in finding.numbers(document)]
    return [
        " or ".join(each.expression() for each in v.matches) or ("setting" if v.is_setting else "")
        for v in verdicts
    ]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("조건수 1000에서 5,032걸음이다.", ["setting", 'printed["조건수"][1000]["경사 하강"]']),
        ("둘 다 27.6%다.", ['printed["조건수"]["죽은 뉴런"]']),
        ("정확도는 88.4%다.", ['printed["조건수"][1000]["정확도(%)"]']),
        ("5.9배다.", ['after("비는")']),
        ("오차는 $7.0 \\times 10^{-4}$이다.", ['after("오차는")']),
        ("검증은 0.71이다.", ['after("n=50 훈련", "검증")']),
        ("10.8%가 넘었다.", ['after("균등", "\\n")']),
        ("이론으로는 0.707배다.", [""]),
        ("이론값은 0.707배다.", ['after("이론값")']),
        ("최적은 0.881이다.", ["best"]),
        ("β=0.9로 30번씩 40판 돌렸다.", ["setting"] * 3),
        ("$10^{-6}$ 아래, $x_{12}$, `0.707`, [글](http://a.org/0.707), 2024년이다.", []),
        ("물은 257 K, 책의 257쪽, 기온은 91.2도다.", [""] * 3),
        ("85세다. 18세기다. 0.8이다. 0.7쯤이다. 0.71이다. 260명이다.", [""] * 6),
    ],
)
def test_only_a_convincing_match_is_offered(sentence, expected):
    assert judged(sentence) == expected


def test_two_numbers_that_print_alike_are_told_apart_by_the_sentence_or_not_at_all():
    assert judged("훈련은 0.912다.") == ['after("n=50 훈련")']
    assert judged("값은 0.912다.")[0].count(" or ") == 1


NOTE = """\
---
script: a.py
values:
    theory: after("이론값")   # mine
typed: [365, 95%]
---
# 글

> 이론값 0.707과 `0.707`, 5032걸음과 **5.9배**,
> 오차 6.97e-04, $e = 7.0 \\times 10^{-4}$, $5{,}032$다.

| 가 | 나 |
|---|---|
| 257 | 365일의 95% |

낡은 값 0.4321. 오차는 $6.97\\times10^{-4}$다.
"""


def test_fix_writes_references_and_the_page_reads_the_same(project):
    project.write("docs/notes/a.py", f"print({OUTPUT!r})")
    project.write("docs/notes/a.md", NOTE.replace("\n", "\r\n").encode("utf-8-sig"))
    project.build()
    before = words(project.page("notes/a"))

    said = project.run("mathnotes", "check", "--fix").stdout
    assert (
        "made 7 number(s) live" in said
        and said.count("is typed;") <= 2
        and "0.4321 is typed; nothing" in said
    )
    content = (project.root / "docs/notes/a.md").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf") and content.count(b"\n") == content.count(b"\r\n")
    assert "이론값 {{ theory:.3f }}과 `0.707`, {{ 경사_하강_1000:d }}걸음" in content.decode()
    project.build()
    assert words(project.page("notes/a")) == before

    project.edit("docs/notes/a.py", "5,032", "4,999")
    project.build()
    assert "4999걸음" in words(project.page("notes/a"))


@pytest.mark.parametrize("given", ["values: {a: x}", "values:\n    a: >-\n      x", "values:"])
def test_short_names_join_those_that_are_there(given):
    fields = yaml.safe_load(fixing._with_values(f"{given}\norder: 1\n", {"b": 'after("가: 나")'}))
    assert fields["order"] == 1 and fields["values"].pop("b") == 'after("가: 나")'
    assert fields["values"] == (yaml.safe_load(given)["values"] or {})
