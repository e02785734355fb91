import random
import sys

import pytest

from mathnotes.publish.printed import tables
from tests.publish.printed import generated


def read(output):
    """Each table as its rows with the heading first, or else why it was refused."""
    found = tables.find(output, {})
    return [[list(each.table.columns), *each.table.rows] if each.table else each.spoiled for each in found]


def rows(text):
    return [line.split("|") for line in text.split(";")]


def test_a_table_in_a_random_style_comes_back_whole_or_not_at_all():
    whole = 0
    for seed in range(300):
        rng = random.Random(seed)
        cells = generated.cells(rng)
        output = generated.printed(rng, cells)
        taken = [each for each in read(output) if isinstance(each, list)]
        assert taken in ([], [cells]), output
        whole += len(taken)
    assert whole >= 0.95 * 300


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (
            "방법       손실\n경사 하강  0.0029\n모멘텀     0.0170\n잡음 바닥의 비: 5.9배",
            "방법|손실;경사 하강|0.0029;모멘텀|0.0170",
        ),
        ("a\tb\tc\nx\t1\t\ny\t2\t3", "a|b|c;x|1|;y|2|3"),
        ("a\tb\tc\nx\t\t1\ny\t2\t3", "a|b|c;x||1;y|2|3"),
        ("a\t\tb\nx\t\t1\nlong label\t2", "a|b;x|1;long label|2"),
        ("| a | b | c |\n|---|---|---|\n| x | 1 | |\n| y | 2 | 3 |", "a|b|c;x|1|;y|2|3"),
        (
            "n | 평균   분산\n--+-----------\n1 | 0.50   0.25\n2 | 0.70   0.21",
            "n|평균|분산;1|0.50|0.25;2|0.70|0.21",
        ),
        (
            "방법     가     나\nUCB     1.5    2.5\n탐욕     발산    발산\nSGD     3.5    4.5",
            "방법|가|나;UCB|1.5|2.5;탐욕|발산|발산;SGD|3.5|4.5",
        ),
        (
            "방법        평균 후회   비율\n-----------\nUCB c=0.5   61.1 ± 2   97%",
            "방법|평균 후회|비율;UCB c=0.5|61.1 ± 2|97%",
        ),
        ("    n  error\n   10    0.3\n10000 1.2e-5\n\n끝", "n|error;10|0.3;10000|1.2e-5"),
        (
            "시작점      반복 수  결과\nx0 = 0.01   11       수렴\nx0 = 1      4        수렴",
            "시작점|반복 수|결과;x0 = 0.01|11|수렴;x0 = 1|4|수렴",
        ),
        ("이름 | a | b\n가 | 1 234 | 12 345", "이름|a|b;가|1 234|12 345"),
        (
            "        A      B      C\n고양이   50     3      2\n개        4    45      1",
            "|A|B|C;고양이|50|3|2;개|4|45|1",
        ),
        ("기호\t뜻\nη\t학습률\nκ\t조건수", "기호|뜻;η|학습률;κ|조건수"),
        ("방법 손실 편차\n경사 하강 0.1 0.2\nAdam 0.3 0.4", "방법|손실|편차;경사 하강|0.1|0.2;Adam|0.3|0.4"),
        (
            "층별 결과\n초기화   1층   10층\nHe     0.82   0.79\nXavier 0.58   0.02",
            "초기화|1층|10층;He|0.82|0.79;Xavier|0.58|0.02",
        ),
        ("n    손실\n1    0.5\n2    0.4\n\n3    0.3\n4    0.2", "n|손실;1|0.5;2|0.4;3|0.3;4|0.2"),
        ("n    손실\n1    0.5\n2    0.4  ←\n3    0.6", "n|손실|;1|0.5|;2|0.4|←;3|0.6|"),
    ],
)
def test_a_table_is_read(output, expected):
    assert read(output) == [rows(expected)]


@pytest.mark.parametrize(
    "output",
    [
        "평균 0.5\n분산 0.2\n개수 30",
        "결과 정리\n평균: 0.5\n분산: 0.2",
        "epoch 1 loss 0.5\nepoch 2 loss 0.4\nepoch 3 loss 0.3",
        "epoch 1  loss 0.5\nepoch 2  loss 0.4\nepoch 3  loss 0.3",
        "[[1. 2.]\n [3. 4.]\n [5. 6.]]\n다 끝났다.\n정말 끝났다.",
    ],
)
def test_other_output_is_no_table(output):
    assert read(output) == []


@pytest.mark.parametrize(
    ("output", "line"),
    [
        ("a\tb\nx\t1\ny\t2\t3", 3),
        ("a\tb\nx\t1\nc\td\ny\t2", 3),
        ("n    손실\n1    0.5\n경고가 났다\n2    0.4", 3),
        ("평균\t0.5\n분산\t0.2", 1),
        ("이름       a     b\n가         1     2\n나        12123456", 3),
        ("n | |x| | 오차\n1 | 1.5 | 0.1", 2),
        ("방법  가  나  다\nUCB   1.5  2.5  3.5\n탐욕                 4.5     5.5", 3),
    ],
)
def test_a_block_without_a_single_reading_is_refused_at_its_line(output, line):
    (spoiled,) = read(output)
    assert spoiled.startswith(f"line {line} of the output")


def test_a_table_may_follow_another_at_once():
    assert read("n\t가\n1\t2\nn\t나\n3\tinf") == [rows("n|가;1|2"), rows("n|나;3|inf")]
    assert read("n   가\n1   2\nk   나   다\n3   4    5") == [rows("n|가;1|2"), rows("k|나|다;3|4|5")]


@pytest.mark.parametrize(
    "line", ["step {} loss 0.5", "{}\t0.5", "{:>6}   0.5", "그냥 {}번째 말이다", "가  나{}", "k = {} | 0.5"]
)
def test_the_work_grows_as_the_output_does(line):
    def calls(count):
        output = "n   손실\n" + "\n".join(map(line.format, range(count)))
        events = []
        sys.setprofile(lambda *_: events.append(None))
        try:
            read(output)
        finally:
            sys.setprofile(None)
        return len(events)

    assert calls(400) < 5 * calls(100)
