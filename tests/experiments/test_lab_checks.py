"""Every check of every lab, run as the page runs it, on right answers, wrong ones and none.

`lab_answers/LAB.toml` has a table for each exercise, named for its function. `right` lists bodies of
that function, and `wrong` lists pairs: some words of the hint, and the body that must get it.
"""

import ast
import random
import re
import textwrap
import tomllib
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from mathnotes.exercises import RIGHT, UNANSWERED
from mathnotes.publish.browser.cells import plans
from mathnotes.publish.browser.runner import Session
from tests.support import LABS, ROOT, needs

pytestmark = needs()

ANSWERS = {
    file.stem: tomllib.loads(file.read_text(encoding="utf-8"))
    for file in sorted(Path(__file__).with_name("lab_answers").glob("*.toml"))
    if file.stem in LABS
}
EXERCISES = [(lab, name) for lab, exercises in ANSWERS.items() for name in exercises]
FURTHER = "\n## 더 해 보기"


class Cell(NamedTuple):
    code: str
    tags: list[str]


class Exercise(NamedTuple):
    above: list[str]  # the plain cells
    blank: str
    solution: str
    check: str

    def answer(self, body):
        signature = self.blank.splitlines()[0]
        return f"{signature}\n{textwrap.indent(body, '    ')}"


def text_of(lab):
    return (ROOT / "docs" / "labs" / f"{lab}.md").read_text(encoding="utf-8")


def cells_in(text):
    fences = re.findall(r"^```python(?: tags=(\[.*?\]))?[^\n]*\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    return [Cell(code, ast.literal_eval(tags or "[]")) for tags, code in fences]


def exercises_of(lab):
    cells = cells_in(text_of(lab))
    found = {}
    above = []
    for place, cell in enumerate(cells):
        if cell.tags == ["exercise"]:
            solution, check = cells[place + 1 : place + 3]
            assert (solution.tags, check.tags) == (["solution"], ["check"])
            (function,) = ast.parse(cell.code).body
            found[function.name] = Exercise(list(above), cell.code, solution.code, check.code)
        elif cell.tags not in (["solution"], ["check"]):
            above.append(cell.code)
    return found


def last_output(*cells):
    printed = []
    session = Session(lambda kind, text: printed.append(text))
    for index, code in enumerate(cells):
        printed.clear()
        assert session.run(index, code) is None
    return "".join(printed).strip()


def verdict(exercise, answer):
    return last_output(*exercise.above, answer, exercise.check)


@pytest.fixture(autouse=True)
def repeatable(monkeypatch):
    """Some answers draw from the global generators, and a Session sets matplotlib's backend."""
    monkeypatch.setenv("MPLBACKEND", "agg")
    np.random.seed(0)
    random.seed(0)


@pytest.mark.parametrize("lab", ANSWERS)
def test_every_exercise_has_answers_to_try(lab):
    assert list(exercises_of(lab)) == list(ANSWERS[lab])
    for answers in ANSWERS[lab].values():
        assert len(answers["right"]) >= 2
        assert len(answers["wrong"]) >= 3


@pytest.mark.parametrize("lab", ANSWERS)
def test_all_before_the_last_section_runs_in_a_browser_with_numpy_alone(lab):
    taught, _, further = text_of(lab).partition(FURTHER)
    assert {plan.needs for plan in plans(cells_in(taught), [])} == {""}
    assert "matplotlib" not in taught
    assert {plan.role for plan in plans(cells_in(further), [])} == {""}


@pytest.mark.parametrize(("lab", "name"), EXERCISES)
def test_an_untouched_exercise_says_only_that(lab, name):
    exercise = exercises_of(lab)[name]
    assert verdict(exercise, exercise.blank) == UNANSWERED


@pytest.mark.parametrize(("lab", "name"), EXERCISES)
def test_the_solution_passes_among_untouched_exercises_and_is_shown_at_work(lab, name):
    exercises = exercises_of(lab)
    exercise = exercises[name]
    blanks = [each.blank for each in exercises.values()]
    *run, last = last_output(*exercise.above, *blanks, exercise.solution, exercise.check).splitlines()
    assert last == RIGHT
    assert run


@pytest.mark.parametrize(("lab", "name"), EXERCISES)
def test_right_answers_pass_in_any_style(lab, name):
    exercise = exercises_of(lab)[name]
    assert verdict(exercise, exercise.solution).endswith(RIGHT)
    for body in ANSWERS[lab][name]["right"]:
        assert verdict(exercise, exercise.answer(body)).endswith(RIGHT), body


@pytest.mark.parametrize(("lab", "name"), EXERCISES)
def test_each_usual_mistake_gets_its_own_hint(lab, name):
    exercise = exercises_of(lab)[name]
    for hint, body in [*ANSWERS[lab][name]["wrong"], ("", "pass")]:
        said = verdict(exercise, exercise.answer(body))
        assert said.startswith("아직 아니다. "), body
        assert hint in said, body


@pytest.mark.parametrize(("lab", "name"), EXERCISES)
def test_an_answer_that_overwrites_its_arguments_spoils_nothing(lab, name):
    exercise = exercises_of(lab)[name]
    vandal = f"""
import copy
solved = {name}
def {name}(*arguments):
    result = copy.deepcopy(solved(*arguments))
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            argument.fill(0)
    return result
"""
    assert verdict(exercise, exercise.solution + vandal) == verdict(exercise, exercise.solution)


@pytest.mark.parametrize("name", ["back_up", "select"])
def test_the_remark_on_the_centre_is_made_only_of_the_board_it_is_about(name):
    exercise = exercises_of("mcts")[name]
    assert "가운데(4)" in verdict(exercise, exercise.solution)
    said = last_output(*exercise.above, 'TRAP = "X...O...."', exercise.solution, exercise.check)
    assert said.endswith(RIGHT)
    assert "가운데(4)" not in said


@pytest.mark.parametrize("lab", ANSWERS)
def test_the_last_section_uses_no_answer(lab):
    further = text_of(lab).partition(FURTHER)[2]
    tree = ast.parse("\n".join(cell.code for cell in cells_in(further)))
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    assert names
    assert names.isdisjoint(exercises_of(lab))
