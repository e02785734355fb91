"""Markdown as people type it for GitHub, Obsidian, Jupyter and Material."""

import html
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathnotes.estimate import Estimate
from mathnotes.report import Report
from tests.memory import Built, draw, refusals, text_of

REPORT = Report()
REPORT.value("v", "값", Estimate(5, 0.1))


@pytest.mark.parametrize(
    ("typed", "inline", "display"),
    [
        ("보상 $$r$$은 $$0$$ 아니면 $$1$$이다.", 3, 0),
        ("앞 문장.\n$$\na\n=\nb\n- c\n$$\n뒤 문장. $$x$$", 0, 2),
        ("따라서 $$\na + b\n\n= b + a\n$$ 이다.", 0, 1),
        ("\\begin{align*}\na &= 1 \\\\\n\nb &= 2\n\\end{align*}", 0, 1),
        ("> \\begin{align*}\n> a &= 1\n> \\end{align*}", 0, 1),
        ("1. 항목\n    > 인용\n    > $$\n    > x = y\n    > $$", 0, 1),
        ("- 항목\n$$\nx\n$$\n- 다음", 0, 1),
        ("\\[ z^2 \\]\n\n```math\nx^2\n```\n\n\\(y_1\\)과 $`\\pi r^2`$", 2, 2),
        ("구간은 $ [0, 1] $ 이고 합은 $ 2x + 1 $, 보상은 $r = 1 $ 이다.", 3, 0),
        ("시행은 $2 (두 번) + n$ 회, $x$2배, 10$^2$, $1$과 $2$.", 5, 0),
        ("$\\text{단, $n > 0$}$과 $x_1$, $y_*$, $z^*$", 4, 0),
        ("<center>$$a$$</center>\n\n<details>\n<summary>$b$</summary>\n- $c$\n</details>", 3, 0),
        ("| 식 | 뜻 |\n|---|---|\n| $P(x|y)$ | $|z|$ |\n| $\\|v\\|$ | $$a$$ |", 4, 0),
    ],
)
def test_formulas_are_found(typed, inline, display):
    page = draw(typed)
    assert (page.count('MathML">'), page.count('MathML" display="block">')) == (inline, display)
    assert not re.search(r"[$\\]|<em>|<h\d", page)


@pytest.mark.parametrize(
    "typed",
    [
        "한 개에 $5, 두 개에 $9 이다.",
        "값이 5$에서 9$로 뛰었다.",
        "값은 $5~$9 사이다.",
        "It costs $5 and $10.",
        "n<k 일 때 m>3 이고 a<b and c>d, 1~2, 3~4다.",
        "snake_case_name 과 파일_이름_목록, C:\\Users\\me, a[i][j], x == y == z",
    ],
)
def test_text_stays_text(typed):
    assert text_of(draw(typed)) == typed


def test_money_may_stand_beside_a_formula_and_in_a_table():
    assert text_of(draw("값은 $5이고 $x$는 모른다.")) == "값은 $5이고 x는 모른다."
    assert draw("| a | b |\n|-|-|\n| $5 | $9 |").count("<td>") == 2


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("**후회(regret)**는 **“말”**을 **89.3%**가 **$c$**가 __굵게__는 값**(괄호)**이다", ["<strong>"] * 6),
        ("_기울기_가 ~~“취소”~~다 ==강조==를", ["<em>기울기</em>", "<del>", "<mark>강조</mark>"]),
        ("- 학습률\n\t> 한 걸음\n\t> 작으면", ["<li>학습률<blockquote>"]),
        (
            "> [!NOTE] 큰 수\n> 본문\n\n> [!tip]\n> 가\n\n> [!question]- 접힘\n> 나",
            ["큰 수</p>", ">요령<", '<details class="question">'],
        ),
        (
            '!!! warning "조심"\n\n    - 가\n\n???+ note\n    나\n\n다',
            ['warning">', "<li>가", 'note" open', "</details>\n<p>다"],
        ),
        (
            '=== "하나"\n    가\n\n=== "둘"\n    나',
            ['data-tabs="1:2"', ">둘</label>", '"tabbed-block"><p>나'],
        ),
        ("- [x] 끝\n- [ ] 아직", ["checked", "task-list-item"]),
        ("가[^a] 나^[바로]\n\n[^a]: 각주 $x$", ['href="#fn:2"', '<li id="fn:1"><p>각주', "바로"]),
        (
            '```python title="a.py" hl_lines="2" linenums="5"\nx\ny\n```',
            ['"filename">a.py', 'class="hll"', ">6<"],
        ),
        (
            "## 후회 {#regret}\n\n[가](#regret){ .md-button } **나**{#b}\n{: .wide }",
            ['<h2 id="regret">', "md-button", '<strong id="b">', '<p class="wide">'],
        ),
        ("<details>\n<summary>풀이</summary>\n\n- **첫째**\n\n</details>", ["<li><strong>첫째"]),
        ('<div class="grid" markdown>\n- 가\n</div>', ['<div class="grid">', "<li>가"]),
        ("주소 https://example.org/a_b_c에서", ['href="https://example.org/a_b_c"']),
        ("````text\n```\n1\n```\n````\n\n## 다음 절", ["<h2", "```"]),
    ],
)
def test_additions_to_commonmark(typed, parts):
    page = draw(typed).replace("\n<blockquote>", "<blockquote>")
    assert [part for part in parts if page.count(part) < parts.count(part)] == [] and "*" not in page


@pytest.mark.parametrize(
    "typed", ["가 %% 비밀 %% 나", "가\n\n%%\n# 비밀\n\n$ {{ x }}\n%%\n\n나", "가 <!-- 비밀\n\n{{ x }} --> 나"]
)
def test_a_comment_is_never_published(typed):
    built = Built({"labs/a.md": typed})
    assert built.problems == [] and text_of(built.html("labs/a.md")) == "가 나"
    assert "비밀" not in repr(built.pages) + built.pages["labs/a.md"].files["labs/a/a.ipynb"].decode()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("![그림]({{ site.baseurl }}/a.png)", "Jekyll"),
        ("[가]({{site.url}}/a)", "Jekyll"),
        ("{% include a.html %}", "Jekyll"),
        ("방법\t후회\nA\t1", "mathnotes import"),
        ("$5와 10$", "could be a formula or dollars"),
        ("$HOME 과 $PATH", "$"),
        ("평균 $\\mu_a 이다.", "close it"),
        ("$$ x\n\n그리고 $$y$$ 다.", "add $$"),
        ("\\mathrm{Loss}(T) = \\sum_t \\alpha", "put it between $"),
        ("$\\fracc{1}{2}$", "Unknown command \\fracc"),
        ("$89.3%$", "write \\%"),
        ("$\x08eta$", "control character U+0008"),
        ("$p = {{ v }}$", "write \\val{v}"),
        ("$\\def\\a{\\a\\a}\\a$", "without end"),
        ("$\\eqref{gone}$", "unknown label 'gone'"),
        ("{{ v", "never closed"),
        ("%% 비밀", "never closed"),
        ("```\ncode", "never closed"),
        ("가 {{ figure f }}", "line of its own"),
        ("{{ v * 1e308 * 1e308 }}", "not a finite number"),
        ("[a](http://example.org:포트/a)", "not an address"),
        ("[a]()", "empty"),
        ("[a](my file.md)", "dead link 'my file.md'"),
        ("[가][없음]", "define its reference"),
        ("가[^없음]", "has no text"),
        ("[가](gone.md)", "dead link 'gone.md'"),
        ("[가](#없는-절)", "unknown anchor"),
        ("![[없는 그림.png]]", "no page or file"),
        ("![가](없는%20그림.png)", "dead link '없는 그림.png'"),
        ('<a href="../gone/">가</a>', "dead link"),
    ],
)
def test_a_mistake_gives_one_short_message_at_its_line(typed, message):
    (said,) = refusals(f"# 제목\n\n첫 줄\n\n{typed}\n", REPORT)
    assert said.startswith("notes/a.md:5: ") and message in said and len(said) < 260


def test_a_table_loses_no_cell_and_guesses_at_no_bar():
    said = refusals(
        "| 식 | 말 |\n|-|-|\n| $\\mathrm{KL}(p \\| q)$ | |\n| v | 음수다. |{{ claim v < 0 }}\n", REPORT
    )
    assert (
        [line[:13] for line in said] == ["notes/a.md:3:", "notes/a.md:4:"]
        and "\\mid" in said[0]
        and "\\Vert" in said[0]
    )
    assert "‖" not in draw("| 식 |\n|-|\n| $P(x\\|y)$ |")


def test_each_use_has_its_own_line():
    said = refusals("가\n[a](x.md) `코\n드` 나\n[a](x.md)\n\n> - 다\n>   라^[{{ y }}]\n", REPORT)
    assert sorted(int(line.split(":")[1]) for line in said) == [2, 4, 7]


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("date: 2027-02-30", "no real date"),
        ('summary: "\\beta"', "control character"),
        ("order: 첫째", "a number"),
        ("summary: 가: 나", "in quotes"),
        ("before: gone", "unknown note"),
    ],
)
def test_one_bad_field_is_one_message(field, message):
    (said,) = refusals(f"---\ntags:\n{field}\n---\n# 가\n\n{{{{ v }}}}", REPORT)
    assert said.startswith("notes/a.md:3: ") and message in said


def test_a_file_as_windows_or_a_mac_saves_it_gives_the_same_page():
    text = "---\norder: 1\n---\n# 저장\n\n$x_1$은 **값**이다.\n\n## 둘째 절\n\n[가](#둘째-절)\n"
    saved = text.replace("\n", "\r\n").encode("utf-8-sig"), unicodedata.normalize("NFD", text).encode()
    assert [Built({"a": content}).html() for content in saved] == [draw(text)] * 2
    assert refusals("# a\n\n한글".encode("cp949")) == ["notes/a.md:3: this file is not UTF-8; save as UTF-8"]


PIECES = [
    *"$*_`[]()<>{}|\\#-=:!^~%&\n\t 가a1",
    "$$",
    "{{",
    "}}",
    "\n\n",
    "```",
    "> ",
    "- ",
    "    ",
    "%%",
    "[[",
    "]]",
    "<!--",
    "-->",
]
PIECES += [
    "\\begin{align}",
    "\\end{align}",
    "\\tag",
    "\\label{a}",
    "\\left(",
    "\\right)",
    "\\text{",
    "\\val{v}",
    "\\frac",
    "\\\\",
    "\\def",
    "\\color",
]
PIECES += [
    "!!! note\n",
    '=== "a"\n',
    "> [!theorem]",
    "|-|\n",
    "\n: ",
    "<div>",
    "</div>",
    "<pre>",
    "[^a]",
    "^[",
    "{#a}",
    "![",
    "](",
    "v",
    "\\mathbf",
    "\\limits",
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(max_examples=600)
@given(
    SOUP,
    st.sampled_from(["{}", "$${}$$", "{{{{ {} }}}}", "---\n{}\n---"]),
    st.sampled_from(["notes", "labs"]),
)
def test_no_input_gives_a_traceback(soup, frame, kind):
    built = Built({f"{kind}/a.md": frame.format(soup)}, REPORT)
    assert all(re.match(rf"{kind}/a\.md:\d+: ", said) for said in built.problems)


@settings(max_examples=400)
@given(SOUP, SOUP)
def test_no_false_claim_is_published_unchecked(before, after):
    built = Built({"a": f"{before}문장이다.{{{{ claim v < 0 }}}}{after}"}, REPORT)
    page = re.sub(r"<(pre|code|math)\b.*?</\1>", "", built.html(), flags=re.DOTALL)
    assert built.problems or "문장이다" not in page or "claim v" in text_of(built.html())


@given(SOUP.filter(lambda code: "```" not in code and code.strip()), st.sampled_from(["", "> ", "    "]))
def test_code_is_never_altered(code, prefix):
    lines = f"x{code}x".replace("\t", " ").split("\n")
    fence = [] if prefix == "    " else ["``````"]
    page = draw("가\n\n" + "\n".join(prefix + line for line in (*fence, *lines, *fence)) + "\n")
    shown = html.unescape(re.sub("<[^>]*>", "", re.search("<pre>.*</pre>", page, re.DOTALL)[0]))
    assert [line.rstrip() for line in shown.splitlines()] == [line.rstrip() for line in lines]


def test_preformatted_html_stays_as_typed():
    assert "_a_가 $x$ {{ v }}\n\n1) 나" in draw("<pre>\n_a_가 $x$ {{ v }}\n\n1) 나\n</pre>")
