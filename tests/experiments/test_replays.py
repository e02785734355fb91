"""The runs that the reader of the UCB note guesses, against the formulas."""

import itertools
import json

import numpy as np
import pytest
from scipy import stats

from mathnotes.exhibits.table import plain
from mathnotes.experiments import _game

SEEDS = range(3)


@pytest.mark.parametrize("seed", SEEDS)
def test_ucb_pulls_the_longest_bar_and_both_explores_and_exploits(seed):
    explored = []
    for step in _game.ucb_replay(seed, c=0.5)["steps"]:
        means = step["wins"] / step["pulls"]
        bonuses = 0.5 * np.sqrt(np.log(step["pulls"].sum() + 1) / step["pulls"])
        indices = means + bonuses
        assert step["bars"] == pytest.approx(np.column_stack([means, bonuses]), abs=0.001)
        assert indices[step["arm"]] == pytest.approx(indices.max())
        explored.append(means[step["arm"]] < means.max())
        assert ("이자로 앞질렀다" in step["reason"]) == (explored[-1] and len(step["leaders"]) == 1)
    assert 3 <= sum(explored) <= len(explored) - 3


@pytest.mark.parametrize("seed", SEEDS)
def test_thompson_pulls_the_highest_draw_from_beta_curves(seed):
    replay = _game.thompson_replay(seed)
    rates = np.linspace(0, 1, _game.CURVE_POINTS)
    for step in replay["steps"]:
        assert step["scores"][step["arm"]] == step["scores"].max()
        for wins, pulls, index in zip(step["wins"], step["pulls"], step["curves"], strict=True):
            density = stats.beta.pdf(rates, 1 + wins, 1 + pulls - wins)
            assert replay["shapes"][index] == pytest.approx(
                _game.CURVE_PEAK * density / density.max(), abs=0.51
            )


def test_a_pull_is_added_to_the_record_of_the_next():
    early = _game.thompson_replay(0)["steps"][:8]
    for step, following in itertools.pairwise(early):
        pulled = np.arange(5) == step["arm"]
        assert list(following["pulls"]) == list(step["pulls"] + pulled)
        assert list(following["wins"]) == list(step["wins"] + pulled * step["won"])


def test_one_success_beats_one_failure_five_times_in_six():
    assert _game.chances(np.array([1, 0]), np.array([1, 1])) == pytest.approx([5 / 6, 1 / 6], abs=1e-4)


def test_the_game_is_light():
    data = json.dumps(plain(_game.game(0), "game"), ensure_ascii=False, separators=(",", ":"))
    assert len(data.encode()) < 14_000
