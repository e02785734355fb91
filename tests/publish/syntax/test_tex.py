import re

import pytest

from mathnotes.estimate import Estimate
from mathnotes.exhibits.outputs import Frame, FrameCell
from mathnotes.report import Report
from tests.memory import Built, draw, refusals, text_of

ACCEPTED = r"""
\widetilde{x} ; 1,\dotsc,n ; \pmb{v} ; \mbox{if } x ; a\thickapprox b ; \color{#3366AA}{x} ; ∵ a ; {\large x} ; \pi^\*
\begin{alignat}{1} a &= 1 \end{alignat} ; \begin{split} a &= \sum_{\substack{i\\j}} 1 \end{split} ; \left< a \right>
\begin{smallmatrix}a&b\end{smallmatrix} ; \begin{pmatrix*}[r]1\end{pmatrix*} ; \begin{array}{@{}c|*{2}{r}@{}}a\end{array}
\mathop{\arg\max}\limits_a ; \mathbb{E}\limits_x ; \operatorname{\mathbb{E}} ; \hspace*{1cm}\kern1em\mkern-3mu ; \smash[b]{a}
\colorbox{red}{a} ; \textcolor[rgb]{0,.5,1}{a} ; \mathclap{a} ; \rule{1em}{2pt} ; \text{a_b \textbf{c} 5\%} ; \LaTeX
\verb|a| ; \overset{a}{b}\limits_c ; \text{\sqrt x} ; \begin{array}{*{2}{p{1cm}}}a\end{array}
\begin{eqnarray}a&=&b\end{eqnarray} ; \hat\boldsymbol\beta ; \mathbf\hat x ; \Big. ; \unicode{x2a} ; 평균 속도 = 1
\begin{CD} A @>f>> B \\ @VVV @VVV \end{CD} ; x^\sqrt2 e^\frac12 y_\max ; \sqrt\frac ab ; \left\llbracket a \right\rrbracket
\text{\alpha^2 & \#} ; \color{BrickRed} a ; \bigsqcap_i \erf x ; \ce{H2O} ; \text{``a''} ; \begin{multline}a\\b\end{multline}
\begin{cases} a \tag1 \\ b \tag2 \end{cases} ; \begin{equation}\begin{split} a &= 1 \end{split}\end{equation}
"""


@pytest.mark.parametrize("tex", re.split(" ; |\n", ACCEPTED.strip()))
def test_what_mathjax_or_katex_takes_is_typeset(tex):
    assert not re.search(r"\\|katex-error|#cc0000", draw(f"$${tex}$$"))


@pytest.mark.parametrize(
    ("tex", "rows"),
    [
        (r"a = 2 \\ 3b = 12", ["a=2", "3b=12"]),
        (r"\begin{cases}[t] & 1\end{cases}", ["[t]1"]),
        (r"\left( a \\ 3 \right)", ["a", "3"]),
        (r"\begin{aligned} a &= 1 \\\\ b &= 2 \\ \end{aligned}", ["a=1", "b=2"]),
        ("\\begin{bmatrix} 1 \\\\\\\n2 \\end{bmatrix}", ["1", "2"]),
        (r"\begin{cases} 1 & x \\[4pt] 0 & y \\ [0, 1] \end{cases}", ["1x", "0y", "[0,1]"]),
    ],
)
def test_lines_stay_lines(tex, rows):
    assert [text_of(row) for row in re.findall("<mtr>.*?</mtr>", draw(f"$$\n{tex}\n$$"))] == rows


def test_a_comment_hides_only_its_own_line():
    assert text_of(draw("$$ a = 1 % 첫째 식\n + b $$")) == "a=1+b"


def test_equations_are_numbered_through_the_page_and_found_from_anywhere():
    built = Built(
        {
            "a": "식 $\\eqref{last}$를, $\\ref{b}$, [](#seven)\n\n"
            "$$\\begin{align} a &= 1 \\\\ x \\notag \\\\\\\\ b &= 2 \\label{b} \\end{align}$$\n\n"
            "$$ q \\tag{7} \\label{seven} $$\n\n$$ r $$\n\n$$ c \\overset{\\eqref{b}}{=} 3 $$ {#last}",
            "b": "[식](a.md#last)와 $\\eqref{a.md#b}$",
        }
    )
    assert (
        built.problems == [] and text_of(built.html()) == "식 (3)을, 2, 식 (7) a=1(1)xb=2(2) q(7) r c=(2)3(3)"
    )
    assert text_of(built.html("b")) == "식 (3)과 (2)" and 'href="../a/#last"' in built.html("b")
    assert "used twice" in refusals("$$a\\label{x}$$\n\n$$b\\label{x}$$")[0]


def test_macros_come_from_the_site_the_front_matter_and_the_page():
    text = "---\nmacros: {pair: '(#1, #2)'}\n---\n$$\\renewcommand{\\R}{Q}\\DeclareMathOperator{\\Var}{Var}"
    text += "\\newcommand\\f[2][7]{#1+#2}\\let\\old\\pi\\def\\pi{\\old\\old}$$\n\n"
    text += "$\\pair{\\R}{\\one}\\f{2}\\f[3]4\\pi$ $\\Var$"
    assert text_of(draw(text, macros={"one": "1"})).replace("\u2061", "") == "(Q,1)7+23+4ππ Var"
    assert "Unknown command" in refusals("$\\Var$")[0]


def test_theorems_are_numbered_and_a_proof_folds():
    page = draw(
        """
        [정리](#lln)을 본다. [이것](#정의-1)도.

        > [!definition]
        > 가

        > [!theorem] 정리 4 (He)
        > 나

        > [!theorem] 큰 수의 법칙 {#lln}
        > 다

        > [!proof]-
        > 라
        """
    )
    assert (
        text_of(page)
        == "정리 5를 본다. 이것(정의 1)도. 정의 1 가 정리 4 (He) 나 정리 5 큰 수의 법칙 다 증명 라"
    )
    assert '<details class="proof">' in page


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"\val{x}^2", "(−2)2"),
        (r"y = \val{x}", "y=−2"),
        (r"3 - \val{x}", "3−(−2)"),
        (r"\val{big}", "1.63×1054"),
        (r"\val{big}^2", "(1.63×1054)2"),
        (r"2\val{e:±.1f}", "2(1.0±0.5)"),
        (r"\val{A:.1f} \val{A[0, 1]}", "(1.0−2.03.04.0)(−2)"),
    ],
)
def test_a_value_in_a_formula_keeps_its_meaning(tex, shown):
    report = Report(values={"x": -2, "big": 1.63e54, "e": Estimate(1, 0.5), "A": [[1, -2], [3, 4]]})
    assert text_of(draw(f"${tex}$", report)) == shown


def test_a_formula_has_mathml_for_screen_readers_and_html_for_the_eye():
    page = draw("$\\frac{a}{b}$")
    assert "<mfrac><mi>a</mi><mi>b</mi></mfrac>" in page and 'class="katex-html" aria-hidden="true"' in page


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("$x > 1% 메모$", "x>1"),
        ("$\\text{``가''}$와 $\\text{``나''}$", "“가”와 “나”"),
        ("$5와 `echo $HOME`", "$5와 echo $HOME"),
        ("# 글\n\n[[a| 평균 $\\mu$ ]]", "글 평균 μ"),
    ],
)
def test_a_formula_ends_where_its_author_meant(typed, shown):
    assert text_of(draw(typed)) == shown


@pytest.mark.parametrize(
    "tex",
    [
        "p = 95%",
        "5% + x",
        "\\link{a}{b}",
        "\\verb{}",
        "\\char1",
        "\\includegraphics{https://example.org/a.png}",
    ],
)
def test_what_would_be_drawn_wrong_is_refused(tex):
    assert "bad LaTeX" in refusals(f"${tex}$")[0]


def test_an_authors_link_in_a_formula_is_only_its_text():
    assert "href" not in draw("$\\href{javascript:x}{a} \\url{b} \\htmlStyle{color:red}{c}$")


def test_an_operator_has_its_scripts_under_it_only_in_a_display():
    assert "op-limits" in draw("$$\\mathop{ab}_x$$") and "op-limits" not in draw("$\\mathop{ab}_x$")


def test_an_indicator_is_not_drawn_as_the_number():
    assert ">l<" in draw("$\\mathbbm 1$") and ">l<" not in draw("$\\mathbb{R}$")


def test_algorithms_and_exercises_are_numbered_like_theorems():
    text = "[](#b)과 [연습문제](#연습문제-1)\n\n> [!algorithm]\n\n> [!algorithm] UCB {#b}\n\n> [!exercise]"
    assert text_of(draw(text)) == "알고리즘 2와 연습문제 1 알고리즘 1 알고리즘 2 UCB 연습문제 1"


def test_a_frames_formulas_are_set_and_its_dollars_stay():
    cells = [FrameCell("th", {}, text) for text in ("$\\mu$", "$5 ~ $6", "$\\nope$ <b>")]
    built = Built({"labs/a.md": "```python\n1\n```"}, outputs=[[Frame([cells])]])
    assert built.problems == [] and text_of(built.html("labs/a.md")).endswith("μ$5 ~ $6$\\nope$ <b>")
