import numpy as np
import pytest

from mathnotes.exercises import expect, shares
from mathnotes.publish.browser.runner import Session

CHECK = "from mathnotes.exercises import check\n@check\ndef _():\n    assert f([1]) + k == 2, '둘이다.'"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("k = 1\ndef f(x):\n    return x[0]", "맞다."),
        ("k = 1\ncount = ...\ndef f(x):\n    return x.count(1)", "맞다."),
        ("k = ...\ndef f(x):\n    return 1", "아직 답을 적지 않았다."),
        ("k = 1\ndef g():\n    ...\ndef f(x):\n    return g()", "아직 답을 적지 않았다."),
        ("import numpy\nk = 5\ndef f(x):\n    return numpy.array(x)[..., 0]", "아직 아니다. 둘이다."),
        ("k = 1\ndef f(x):\n    return x[3]", "답의 3번째 줄에서 오류가 났다.\n    return x[3]\nIndexError"),
        ("k = 1\ndef F(x):\n    return 1", "채점할 이름(f)이 없다."),
        (
            "k = 1\ndef f(x):\n    return 1.0 ^ 2",
            "답의 3번째 줄에서 오류가 났다.\n    return 1.0 ^ 2\n거듭제곱은",
        ),
        ("k = 1\ndef f(x):\n    pass", "답이 채점 코드가 기대한 모양이 아니다.\nTypeError"),
    ],
)
def test_the_verdict(answer, verdict, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    printed = []
    session = Session(lambda kind, text: printed.append(text))
    assert session.run(0, answer) is None and session.run(1, CHECK, after=0) is None
    assert "".join(printed).startswith(verdict)


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        (0.1 + 0.2, 0.3),
        (np.array(2), 2.0),
        (np.True_, 1),
        ([(1, 2), np.array([3, 4])], np.array([[1, 2], [3, 4]])),
    ],
)
def test_equal_numbers_are_right_in_any_container(answer, right):
    expect(answer, right, "다르다.")
    with pytest.raises(AssertionError, match="다르다"):
        expect(answer, np.add(right, 0.001), "다르다.")


@pytest.mark.parametrize(
    ("answer", "right", "hint"),
    [
        (-1, 1, "부호"),
        ("1", 1, "다르다"),
        (None, 1, "return"),
        ([1, np.nan], [1, 1], "nan"),
        (np.ones(1), 1, "수 하나"),
        (1, [1, 1], "값 2개"),
        ([1, 1, 1], [1, 1], "값 2개"),
    ],
)
def test_a_wrong_answer_gets_the_hint_that_fits(answer, right, hint):
    with pytest.raises(AssertionError, match=hint):
        expect(answer, right, "다르다.", (-1, "부호가 거꾸로다."))


def test_shares_count_the_choices():
    choices = iter([0, np.int32(2), np.array(2), 2])
    assert shares(lambda: next(choices), options=3, times=4) == [0.25, 0, 0.75]


@pytest.mark.parametrize("choice", [-1, 3, 1.0, np.arange(2), "1"])
def test_what_is_no_choice_is_refused_in_korean(choice):
    with pytest.raises(AssertionError, match="0부터 2까지의 정수"):
        shares(lambda: choice, options=3)
