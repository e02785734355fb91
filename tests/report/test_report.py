import csv
import io
import json

import numpy as np
import pytest

from mathnotes.estimate import Estimate
from mathnotes.exhibits.numbers import show
from mathnotes.numerals import typeset
from mathnotes.problem import Mistake
from mathnotes.publish.korean.particles import agree
from mathnotes.report import Report, Table
from mathnotes.report.model import decode, encode


@pytest.mark.parametrize(
    ("value", "spec", "text"),
    [
        (20_000, "", "20,000"),
        (0.5, "", "0.5"),
        (2 / 3, "", "0.6667"),
        (1234.56, ".1f", "1,234.6"),
        (-0.001, ".1f", "-0.001"),
        (1.63e54, "", "1.63e54"),
        (1.63e54, ".1f", "1.63e54"),
        (1.15e-66, "", "1.15e-66"),
        (10**54, "", "1e54"),
        (2**64, ".0f", "18,446,744,073,709,551,616"),
        (Estimate(1.6e54, 2e53), "±", "1.60e54 ± 2.0e53"),
        (12345.678, ".1e", "1.2e4"),
        (12345.678, ".3g", "1.23e4"),
        (0.012345, ".3g", "0.0123"),
        (0.9996, ".1%", "99.96%"),
        (1.0, ".1%", "100.0%"),
        (0.00004, ".1%", "0.004%"),
        (3.2e-9, ".4f", "3.2e-9"),
        (0.999999, "", "1.0000"),
        (0.1 + 0.2, "", "0.3"),
        (0.893, ".1%", "89.3%"),
        (Estimate(61.13, 3.52), "", "61.1"),
        (Estimate(61.13, 3.52), "±.0f", "61 ± 4"),
        (Estimate(0.02, 0.00009), "±.1%", "2.0% ± 0.009%"),
    ],
)
def test_numbers(value, spec, text):
    assert show(value, spec) == text


@pytest.mark.parametrize(
    "phrase",
    [
        *(
            "61.1|로",
            "330.6|으로",
            "89.3%|가",
            "89.3%|로",
            "572.4|로",
            "0.0140|으로",
            "20,000|을",
            "0.0007|로",
        ),
        *("17|은", "12|는", "3|과", "5|와", "8|이었다", "9|였다", "6|이다", "2|다", "1|이라는", "4|라고"),
        *("30|으로는", "7|로부터", "UCB|가", "RL|로", "톰프슨|은", "3 ± 0.2|로"),
    ],
)
def test_a_particle_follows_the_sound_whichever_form_was_typed(phrase):
    value, right = phrase.split("|")
    forms = {agree("3", right), agree("2", right)}
    assert len(forms) == 2 and {agree(value, f"{form} 끝") for form in forms} == {f"{right} 끝"}


def test_a_power_of_ten_is_printed_and_read_as_a_person_does():
    assert typeset("-1.63e54 ± 2e-7") == "−1.63\xa0×\xa010⁵⁴ ± 2\xa0×\xa010⁻⁷"
    assert agree(typeset("1.63e52"), "로") == "으로"


def test_a_table_shows_what_is_not_finite_only_on_purpose():
    assert Table({"a": ".1f"}, [[np.inf], [np.nan]], allow_nan=True).cells() == [[("∞", "")], [("NaN", "")]]


def test_an_error_below_a_tables_last_digit_is_left_to_the_csv():
    table = Table({"a": ".1%"}, [[Estimate(0.001, 0.00004)], [Estimate(0.5, 0.02)]])
    assert table.cells() == [[("0.1%", "")], [("50.0%", "2.0%")]] and b"4e-05" in table.csv()


@pytest.mark.parametrize("word", ["가지", "이상", "이다음", "과목", "은행", "로그", "개", "이고", "인데"])
def test_a_word_that_only_begins_like_a_particle_is_left(word):
    assert agree("3", word) == agree("2", word) == word


def test_csv_opens_in_excel_with_hangul_and_without_formulas():
    table = Table({"=방법": "", "후회": ".1f"}, [["=1+1", Estimate(-1.25, 0.5)], ['a|b, "<c>" $', -2]])
    assert table.csv().startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(table.csv().decode("utf-8-sig")))) == [
        ["'=방법", "후회", "후회 표준오차"],
        ["'=1+1", "-1.25", "0.5"],
        ['a|b, "<c>" $', "-2", ""],
    ]


def test_a_report_survives_json():
    report = Report({"반복": 200})
    report.value("x", "값", {0.5: Estimate(np.float64(1), np.float32(0.5)), "list": np.arange(2)})
    report.table("t", Table({"a": ""}, [[np.int64(3)]]))
    assert json.loads(json.dumps(report, default=encode), object_hook=decode) == report
    assert report.values == {"x": {"0.5": Estimate(1, 0.5), "list": [0, 1]}}


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda r: r.value("x", "", {"a": [np.nan]}), r"x.a\[0\] is NaN"),
        (lambda r: r.value("x", "", Estimate.of([1.5])), "the error of x is NaN"),
        (lambda r: r.value("x", "", None), "x is a NoneType"),
        (lambda r: r.value("a-b", "", 1), "cannot refer"),
        (lambda r: [r.value("x", "", 1), r.value("x", "", 2)], "added twice"),
        (lambda r: Table({"a": ""}, [[np.inf]]), "is inf"),
        (lambda r: Table({"a": ""}, [[1, 2]]), "row 1 of the table needs 1 cells"),
        (lambda r: Table({"a": "%.1f"}, []), "unknown format"),
        (lambda r: r.table("../x", Table({}, [])), "cannot name a file"),
    ],
)
def test_a_report_refuses(mistake, message):
    with pytest.raises(Mistake, match=message):
        mistake(Report())
