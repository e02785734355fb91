"""Claims on plain numbers."""

import re

import numpy as np
import pytest

from mathnotes.estimate import Estimate
from mathnotes.problem import Mistake
from mathnotes.publish.render import luck
from mathnotes.publish.render.values import Named, Scope
from mathnotes.report import Report
from tests.memory import Built, text_of


def report(drew=False, **values):
    made = Report()
    made.drew = drew
    for name, value in values.items():
        made.value(name, name, value, exact=name == "exact")
    return made


def built(text, run):
    return Built({"a": text}, run(0), again=run)


def mark(page):
    assert page.problems == []
    return text_of(re.search('<span class="check">.*</small>', page.html())[0])


def test_a_mark_gives_the_range_over_ten_seeds_in_the_sentences_format():
    page = built("{{ a:.0% }}{{ claim a > 0.1 }}", lambda n: report(a=0.5 + n / 100))
    assert "10번 돌렸고 모두 성립했다. 값의 범위: a 50% ~ 59%." in mark(page)
    assert page.trials == list(range(1, 10)) and "weak" not in page.html()


@pytest.mark.parametrize(
    "condition", ["a < 9", "len(items) < 9", "e.se < 9", "bare < 9", "near(a, 0, within=8)"]
)
def test_a_claim_that_fails_under_the_last_seed_is_refused(condition):
    page = built(
        f"{{{{ claim {condition} }}}}",
        lambda n: report(a=n, items=[0] * n, e=Estimate(0, n), bare=Estimate(n, 0)),
    )
    (said,) = page.problems
    assert said.startswith("notes/a.md:1: under seed 9, false claim")


def test_both_ends_of_a_range_are_typeset():
    assert "a 1 × 10⁻¹⁰ ~ 1 × 10⁻⁹." in mark(built("{{ claim a > 0 }}", lambda n: report(a=(n + 1) * 1e-10)))


def test_when_another_seed_changes_nothing_that_is_the_last_and_the_mark_does_not_speak_of_it():
    page = built("{{ claim a > 0 }}", lambda n: report(a=1))
    assert page.trials == [1] and "시드" not in mark(page) and "정확히" not in mark(page)


def test_two_runs_that_drew_and_agree_by_chance_are_not_the_last():
    assert "under seed 2" in built("{{ claim a > 0 }}", lambda n: report(drew=True, a=int(n < 2))).problems[0]


def test_a_number_that_no_seed_moved_is_not_said_to_have_been_tried():
    assert "시드" not in mark(built("{{ claim a > 0 }}", lambda n: report(a=1, other=n)))


def test_estimates_and_exact_values_need_no_further_run_even_beside_a_plain_number():
    def run(n):
        return report(e=Estimate(4 - n, 1), exact=2, a=n)

    assert built("{{ claim e > 0 and exact > 1 }}", run).trials == []
    assert "a 0 ~ 9" in mark(built("{{ claim e > 0 and a < 10 }}", run))


@pytest.mark.parametrize(("seeds", "said"), [(1, "운일 수 있다"), (3, "a 1 ~ 3. 운을 가려내기에는")])
def test_fewer_seeds_get_a_weaker_mark(seeds, said):
    page = built(f"---\nseeds: {seeds}\n---\n{{{{ claim a > 0 }}}}", lambda n: report(a=1 + n))
    assert len(page.trials) == seeds - 1 and said in mark(page) and 'class="claim weak"' in page.html()


@pytest.mark.parametrize("condition", ["won > 0", "doubled > 100", "near(won, 100, within=1)"])
def test_runs_that_all_agreed_are_not_called_exact(condition):
    won = Estimate.of([100] * 1000)
    said = mark(built(f"{{{{ claim {condition} }}}}", lambda n: report(won=won, doubled=2 * won - 1)))
    assert "1,000번 모두 같은 값이 나왔다. 확률이 0.7%보다 낮은" in said and "정확히" not in said


def test_a_false_claim_passes_about_twice_in_a_thousand():
    """Two means of one distribution. The author sees the first run, and claims that the larger is larger."""
    attempts, passed = 10_000, 0
    for means in np.random.default_rng(0).normal(size=(attempts, luck.SEEDS, 2)).tolist():
        first, *others = (Report(values={"a": a, "b": b}) for a, b in means)
        further = luck.further_runs(first, 0, luck.SEEDS, lambda numbers, runs=others: runs[: len(numbers)])
        condition = "a > b" if first.values["a"] > first.values["b"] else "a < b"
        try:
            luck.verify(
                condition,
                Scope(lambda _, own=first: Named("own", own, "", {}), {}),
                {},
                lambda *_, runs=further: runs,
            )
            passed += 1
        except Mistake:
            pass
    assert abs(passed - attempts / 512) < 3 * (attempts / 512) ** 0.5


def test_the_build_and_check_refuse_a_lucky_script_and_stop_early_on_one_without_luck(project):
    project.write("docs/notes/lucky.py", "import random\nrandom.seed(0)\nx = random.random()")
    project.write("docs/notes/lucky.md", "---\nscript: lucky.py\n---\n\n12.5쯤.{{ claim 0.84 < x < 0.85 }}\n")
    project.write("docs/notes/sure.py", "x = 6 * 7")
    project.write("docs/notes/sure.md", "---\nscript: sure.py\n---\n{{ claim x == 42 }}")
    said = project.refusal()
    assert (
        "docs/notes/lucky.md:5: under seed 1, false claim" in said
        and said.count("running docs/notes/sure") == 2
    )
    done = project.run("mathnotes", "check", "lucky")
    assert done.returncode == 1 and "docs/notes/lucky.md:5: under seed 1, false claim" in done.stdout
    assert "12.5 is typed; nothing computed matches" in done.stdout
    assert (
        project.run("mathnotes", "check", "sure").stdout
        == "1 claim(s) hold on one set of numbers, as computed\n"
    )


def test_check_tries_estimates_under_other_seeds_too(project):
    project.add_note("a", "report.value('e', '', Estimate(5 - seed, 1))", "{{ claim e > 0 }}")
    assert (
        "1 claim(s) hold, on numbers that other seeds changed"
        in project.run("mathnotes", "check", "--seeds", "1").stdout
    )
    assert "under seed 2, false claim" in project.run("mathnotes", "check", "--seeds", "2").stdout
