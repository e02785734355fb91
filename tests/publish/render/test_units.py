"""The units and the names in a check mark."""

import html
import re

import pytest

from mathnotes.estimate import Estimate
from mathnotes.report import Report, Table
from tests.memory import draw

REPORT = Report(labels={"old": "옛것", "new": "새것"})
REPORT.value(
    "hit", "정답률", {"old": Estimate(0.5, 0.01), "new": Estimate(0.8, 0.01), "top": Estimate(0.9, 0.01)}
)
REPORT.value("miss", "빗나간 비율", Estimate(0.01145, 0.00076))
REPORT.value("delta", "허용한 확률", 0.05, exact=True)
REPORT.value("runs", "반복", 20, exact=True)
REPORT.value("wins", "이긴 판", Estimate(190, 1))
REPORT.value("tabled", "표의 비율", Estimate(0.3, 0.02))
REPORT.value("cost", "비용", {"ucb05": Estimate(10, 1), "eps10": Estimate(30, 1)})
REPORT.value("steps", "걸음", [1, 2], exact=True)
REPORT.value("final_loss", "", 0.5, exact=True)
REPORT.table("t", Table({"이름": "", "비율": ".0%"}, [["하나", Estimate(0.3, 0.02)]], "표."))


def part_of_mark(text, tag):
    check = re.search('<span class="check">(.*?</small>)', draw(text, REPORT))[1]
    return html.unescape(re.search(f"<{tag}>(.*?)</{tag}>", check)[1])


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("{{ delta:.0% }}{{ claim miss < delta / 2 }}", "1.145% ± 0.076% < 5% ÷ 2"),
        ("{{ claim hit.old < hit.new }}\n\n{{ hit.new:.0% }}", "50% ± 1% < 80% ± 1%"),
        ("{{ claim hit.old < hit.new }}\n\n{{ hit.top:.0% }}", "50% ± 1% < 80% ± 1%"),
        ("{{ claim hit.old < hit.new }}\n\n{{ claim hit.new > 70% }}", "50.0% ± 1.0% < 80.0% ± 1.0%"),
        ("{{ hit.new:.0% }}\n\n{{ hit.new:.2f }}{{ claim hit.new > 0.7 }}", "0.80 ± 0.01 > 0.7"),
        ("{{ 1 - hit.new:.0% }}{{ claim hit.new > 0.7 }}", "80% ± 1% > 70%"),
        ("{{ claim tabled > 0.1 }}", "30% ± 2% > 10%"),
        ("{{ delta:.0% }}{{ claim delta * runs < 2 }}", "5% × 20 < 2"),
        ("{{ claim wins / 200 > 90% }}", "(190.0 ± 1.0) ÷ 200 > 90%"),
        ("{{ claim wins > 110% * runs }}", "190.0 ± 1.0 > 110% × 20"),
    ],
)
def test_a_mark_is_in_the_units_of_its_paragraph_or_else_of_its_page(text, numbers):
    assert part_of_mark(text, "b") == numbers


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{{ claim hit.old < hit.new }}", "정답률(옛것) < 정답률(새것)"),
        ("{{ claim cost.ucb05 < 20 }}", "비용 < 20"),
        ("{{ claim cost.ucb05 < cost.eps10 }}", "비용"),
        ("{{ claim final_loss < 1 }}", ""),
        ("{{ claim steps[0] < steps[1] }}", "걸음(1번째) < 걸음(2번째)"),
        (
            "---\nvalues:\n  my_gain: hit.new - hit.old\n---\n{{ claim my_gain > 0 }}",
            "정답률(새것) − 정답률(옛것) > 0",
        ),
    ],
)
def test_a_mark_shows_no_name_from_the_code(text, words):
    assert part_of_mark(text, "span") == words
