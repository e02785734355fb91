"""The sixth note's experiment, against figures from a plain scalar loop."""

import pytest

from mathnotes.estimate import Estimate
from mathnotes.experiments import other_arms
from tests.support import agrees

POLICIES = ("ucb05", "ucb1", "discounted", "eps10", "step")
CHANGES = {  # These are the mean and standard error of 300 runs of each of POLICIES.
    "rise": [(1318, 40), (422, 10), (451, 2), (2234, 9), (925, 4)],
    "fall": [(820, 6), (932, 3), (588, 3), (1217, 13), (896, 4)],
    "nudge": [(439, 9), (345, 5), (532, 3), (757, 5), (955, 4)],
}


@pytest.fixture(scope="module")
def report():
    return other_arms.run(0)


def agrees_with_as_many_runs(ours, known):
    """For a figure that came without its error, which is taken to be the same as ours."""
    return agrees(ours, Estimate(known, ours.se), 0.5)


@pytest.mark.parametrize("kind", CHANGES)
def test_the_regret_under_each_kind_of_change(report, kind):
    for key, (mean, se) in zip(POLICIES, CHANGES[kind], strict=True):
        assert agrees(report.values[kind][key], Estimate(mean, se), 0.5), key


@pytest.mark.parametrize(
    ("start", "regrets"), [("cold", [516, 373, 211, 423]), ("warm", [128, 121, 163, 418])]
)
def test_epsilon_greedy_on_the_testbed(report, start, regrets):
    for ours, known in zip(report.values[start].values(), regrets, strict=True):
        assert agrees_with_as_many_runs(ours, known)


def test_the_figure_starts_epsilon_greedy_as_the_textbook_does(report):
    assert agrees_with_as_many_runs(report.values["study"]["epsilon"][str(1 / 128)], 373)


@pytest.mark.parametrize(
    ("arms", "key", "regret"),
    [
        ("close", "ucb05", 156),
        ("close", "eps10", 165),
        ("rare", "ucb05", 153),
        ("rare", "eps10", 87),
        ("rare", "klucb", 79),
        ("rare", "thompson", 55),
    ],
)
def test_close_and_rare_rewards(report, arms, key, regret):
    assert agrees_with_as_many_runs(report.values[arms][key], regret)


def test_the_clicks_differ_from_the_close_arms_in_rarity_alone():
    assert other_arms.CLICKS.gaps == pytest.approx(other_arms.CLOSE.gaps)


def test_each_knob_is_labelled_with_its_own_symbol(report):
    assert report.labels["study.ucb.0.5"] == "손잡이 c=0.5"
    assert report.labels["study.gradient.0.5"] == "손잡이 α=0.5"
