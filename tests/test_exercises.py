import pytest

from mathnotes.publish.browser.runner import Session

CHECK = "from mathnotes.exercises import check\n@check\ndef _():\n    assert f([1]) + k == 2, '둘이다.'"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("k = 1\ndef f(x):\n    return x[0]", "맞다."),
        ("k = ...\ndef f(x):\n    return 1", "아직 답을 적지 않았다."),
        ("k = 1\ndef g():\n    ...\ndef f(x):\n    return g()", "아직 답을 적지 않았다."),
        ("import numpy\nk = 5\ndef f(x):\n    return numpy.array(x)[..., 0]", "아직 아니다. 둘이다."),
        ("k = 1\ndef f(x):\n    return x[3]", "답의 3번째 줄에서 오류가 났다.\n    return x[3]\nIndexError"),
        ("k = 1\ndef f(x):\n    pass", "답이 채점 코드가 기대한 모양이 아니다.\nTypeError"),
    ],
)
def test_the_verdict(answer, verdict, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    printed = []
    session = Session(lambda kind, text: printed.append(text))
    assert session.run(0, answer) is None and session.run(1, CHECK) is None
    assert "".join(printed).startswith(verdict)
