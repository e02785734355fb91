import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathnotes.publish.importing import run_line
from mathnotes.publish.importing.account import Account
from mathnotes.publish.importing.pasted import to_markdown
from tests.memory import Built, text_of
from tests.publish.importing.test_import import PASTED


def built_from(text):
    built = Built({"a": to_markdown(text, {"기초": "basics.md"}, Account()), "basics": "# 기초"})
    assert built.problems == []
    return built


def headings(text):
    return [heading.text for heading in built_from(f"제목\n\n{text}").pages["notes/a.md"].headings[1:]]


def test_a_pasted_text_gets_its_structure_back():
    page = built_from(PASTED).html()
    parts = "<h2", "<table", "<td>", 'MathML" display="block">', 'MathML">', "<li>", 'href="../basics/"'
    assert [page.count(part) for part in parts] == [3, 2, 6, 1, 2, 2, 2]
    assert "*별*과 [괄호], {{ 중괄호 }}" in text_of(page)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. 식\n\n이번 문제에서는\n\ny = ax + b\n\n한 줄 요약\n\n끝이다.", ["1. 식", "한 줄 요약"]),
        ("2024. 3. 1. 작성\n\n글이다.", []),
        ("1. 절차\n1. 던지기\n2. 세기\n\n글이다.\n\n2. 결과\n0.5 이하면 멈춤", ["1. 절차", "2. 결과"]),
        ("사과\n배\n감", []),
        ("1. 질문¶\n글이다.", ["1. 질문"]),
    ],
)
def test_only_a_heading_becomes_one(text, expected):
    assert headings(text) == expected


def test_code_and_bracketed_formulas_stay_what_they_are():
    code = "for _ in range(n):\n    y = f(x)\n\n    x = x - y / df(x)"
    markdown = to_markdown(f"제목\n\n{code}\n넓이는 \\(a^2\\)이다.", {}, Account())
    assert f"```python\n{code}\n```" in markdown and "넓이는 $a^2$이다." in markdown


WORDS = st.sampled_from(
    [
        *(
            "평균",
            "후회는",
            "요약",
            "연결",
            "기초 편",
            "UCB",
            "끝이다.",
            "0.57",
            "5,032",
            "12%",
            "-3",
            "$5",
            "2024.",
        ),
        *(
            "1.",
            "5.",
            "9)",
            "2.1",
            "-",
            "*",
            "•",
            "+",
            ">",
            "#",
            "!!!",
            "???",
            "===",
            "---",
            ":",
            "|",
            "·",
            "~~",
            "%%",
        ),
        *(
            "==",
            "<b>",
            "&amp;",
            "[가]",
            "(나)",
            "[@다]",
            "[^1]:",
            "{{",
            "}}",
            "{#라}",
            "^마",
            "_",
            "`",
            "```",
            "\t",
        ),
    ]
)
LINES = st.tuples(st.sampled_from(["", "", "", "    "]), st.lists(WORDS, max_size=5).map(" ".join)).map(
    "".join
)


@settings(max_examples=400)
@given(st.lists(LINES, max_size=7).map("\n".join))
def test_every_word_and_number_survives_in_its_order(text):
    page = built_from(f"제목\n{text}").html()
    page = re.sub(r'<a class="headerlink".*?</a>', "", page)
    # The numbers of a list are the browser's to draw.
    page = re.sub(r'(?s)<ol(?: start="(\d+)")?>(.*?)</ol>', with_item_numbers, page)
    shown = re.findall(r"[^\W_]+", text_of(re.sub(r"<(?=/?(?:p|li|t[dh]|h\d)\b)", " <", page)))
    assert shown == re.findall(r"[^\W_]+", f"제목\n{text}")


def with_item_numbers(found):
    items = found[2].split("<li>")[1:]
    return "".join(f" {number} {item}" for number, item in enumerate(items, int(found[1] or 1)))


@pytest.mark.parametrize(
    ("line", "script", "arguments"),
    [
        ("실행: python 수학/M 07.py UCB 편에서 보았다.", "수학/M 07.py", []),
        ("실행: `uv run a.py 3 --name '가 나'` 글", "a.py", ["3", "--name", "가 나"]),
        ("실행: python3 -u a.py --n=5 --fast 그러면 된다.", "a.py", ["--n=5", "--fast"]),
        ("실행: python a.py 100 (약 3초)", "a.py", ["100"]),
        ("실행: python a.py --name 실험 --n 5 > out.txt", "a.py", ["--name", "실험", "--n", "5"]),
        ('**실행:** py "수학\\a.py" 1000', "수학/a.py", ["1000"]),
    ],
)
def test_a_run_line_gives_its_script_and_arguments(line, script, arguments):
    assert run_line.find(line)[:2] == (script, arguments)
