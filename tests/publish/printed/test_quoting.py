import pytest

from mathnotes.publish.jobs.script import _keep_output
from mathnotes.report import Report
from tests.memory import Built, draw, refusals, text_of

OUTPUT = """\
== 걸음 ==
조건수\t배율\t정확도
1,000\t2.5배\t89.5% ± 1.1%
10\t발산\t

== 잡음 ==
방법\t학습률\t마지막 손실\t죽은 뉴런
Adam\t0.1\t0.0170\t27.6%
Adam\t0.01\t0.0029\t27.6%

a\tb
x\t1\t2

이론값: 0.707
n=5 훈련=1.000 val_loss=-2e-03 loss=0.5
n=50 훈련=0.900, 걸린 시간 1.2초
[큰 표본]
평균 3.5
[작은 표본]
평균 3.25
차이-0.5 top-5 x2.5
진행 10%\r진행 100%
"""


def printed(output=OUTPUT):
    report = Report()
    _keep_output(report, output, {})
    return report


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        ('printed[1][1000]["배율"]', "2.5"),
        ('printed["배율"][1000]["정확도"]', "89.5%"),
        ('printed["걸음"][1000]["정확도"].se', "1.1%"),
        ('printed[1][10]["배율"]', "발산"),
        ('printed["방법"]["Adam"][0.1]["마지막 손실"]', "0.0170"),
        ('printed["방법"]["죽은 뉴런"]', "27.6%"),
        ('after("이론값")', "0.707"),
        ('after("이론값:"):.1f', "0.7"),
        ('after("n=5")', "1.000"),
        ('after("n=5", 2):.0E', "-2e-03"),
        ('after("loss")', "0.5"),
        ('after("n=50", "걸린  시간")', "1.2"),
        ('after("작은 표본", "평균")', "3.25"),
        ('after("차이") + after("차이", 2) + after("차이", 3)', "7"),
        ('after("진행")', "100%"),
        ('after("이론값") * 10000:d', "7070"),
        ('notes.own.after("이론값")', "0.707"),
    ],
)
def test_a_printed_number_is_quoted(expression, shown):
    assert text_of(draw(f"({{{{ {expression} }}}})", printed())) == f"({shown})"


@pytest.mark.parametrize(
    ("directive", "message"),
    [
        ('printed[2]["Adam"]["마지막 손실"]', "2 rows start with Adam"),
        ('printed[2]["마지막 손실"]', "the rows differ"),
        ('printed[1][10]["정확도"]', "is empty"),
        ("table 3", "line 12 of the output"),
        ('table "b"', "line 12 of the output"),
        ('after("평균")', "printed 2 times, first on lines 18 and 20"),
        ('after("이론깞")', "did you mean '이론값'"),
        ('after("이론값", 2)', "has 1 number(s)"),
        ("after(1)", "printed words in quotes"),
    ],
)
def test_what_has_no_single_meaning_is_refused(directive, message):
    (problem,) = refusals(f"{{{{ {directive} }}}}", printed())
    assert message in problem


def test_a_table_named_by_a_heading_stays_the_same_when_another_comes_first():
    for output in OUTPUT, f"새\t표\n1\t2\n\n{OUTPUT}":
        page = draw('{{ table "마지막 손실" }}', printed(output))
        assert "0.0029" in page and 'id="table-마지막-손실"' in page
    (problem,) = refusals('{{ table "배율" }}', printed(OUTPUT + OUTPUT))
    assert "tables 1 and 4 all have '배율'" in problem


def test_short_names_stand_for_their_expressions_in_prose_formulas_claims_and_other_notes():
    front = '---\nvalues:\n  이론: after("이론값")\n  합: 이론 + 1\n  칸: printed[1][1000]["정확도"]\n---\n'
    built = Built(
        {
            "a": front + "{{ 합 * 2:.2f }} $\\val{이론}$ {{ 칸.se }}{{ claim 이론 < 1 }}",
            "b": "{{ notes.own.합 }}",
        },
        printed(),
    )
    assert built.problems == []
    assert text_of(built.html()).startswith("3.41 0.707") and "1.1%" in built.html()
    assert text_of(built.html("b")) == "1.707"


def test_a_wrong_short_name_is_refused_at_its_own_line():
    (problem,) = refusals('---\nvalues:\n  a: after("이론값")\n  b: b + 1\n---\n글', printed())
    assert problem.startswith("notes/a.md:4: unknown value 'b'")
