import pytest

from mathnotes.report import Report
from tests.memory import draw, refusals, text_of


def fence(text):
    return f"```mermaid\n{text}\n```\n"


@pytest.mark.parametrize(
    "text",
    [
        "flowchart LR\n A[선택] --> B{{육각}}",
        "graph TD; 선택-->확장",
        "sequenceDiagram\n 가->>나: 선택",
        "stateDiagram-v2\n [*] --> 선택",
        'pie\n "선택" : 3',
        "mindmap\n  뿌리\n    선택",
        "gantt\n dateFormat YYYY-MM-DD\n 선택 :2020-01-01, 3d",
    ],
)
def test_a_diagram_is_drawn_for_both_themes_with_no_script(text):
    page = draw(fence(text))
    light, dark = page.split('<div class="dark"')
    assert "선택</t" in light and "선택</t" in dark and "<script" not in page


def test_a_diagram_takes_a_caption_and_formulas():
    page = draw("[그림](#figure-1)\n\n" + fence('graph LR\n A["$$\\alpha_t$$"]') + ": 흐름\n")
    assert text_of(page).startswith("그림 1") and text_of(page).endswith("그림 1 흐름")
    assert page.count("<mi>α</mi>") == 2 and "$$" not in page


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("graph LR\n A --> B\n C[열림 --> D", "a.md:6: bad Mermaid diagram: Unclosed"),
        ('graph LR\n A["$$\\nope$$"]', "a.md:5: bad LaTeX"),
        ("그냥 글", "bad Mermaid diagram"),
        ('graph LR\n A\n click A "gone.md"', "dead link"),
        ('flowchart LR\n A@{ img: "https://example.org/a.png" }', "would be fetched from another site"),
    ],
)
def test_a_mistake_in_a_diagram_is_refused(text, said):
    assert said in refusals("글\n\n" + fence(text))[0]


def test_a_formula_in_a_diagram_has_the_pages_macros_and_values():
    page = draw(
        fence('graph LR\n %% $$\\nope$$\n A["$$\\own = \\val{x}$$"]'),
        Report(values={"x": 7}),
        macros={"own": "y"},
    )
    assert "<mi>y</mi><mo>=</mo><mn>7</mn>" in page


def test_a_label_stays_text():
    assert "onerror=" not in draw(fence('graph LR\n A["<b onerror=x>가</b>"]')).replace("&lt;b onerror=", "")


def test_a_formula_in_a_diagram_cannot_take_a_number():
    (problem,) = refusals(fence('graph LR\n A["$$x \\label{a}$$"]'))
    assert "only a formula in the text can be numbered" in problem
