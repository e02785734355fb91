import math

import numpy as np
import pytest

from mathnotes.estimate import Estimate
from mathnotes.rl import MDP, GridWorld, ucb_q_learning
from tests.support import agrees

LURE = GridWorld("S.a.....\n" + "........\n" * 6 + ".......B", goals={"a": 1, "B": 10}, discount=0.95)
CROSS = GridWorld(".a.\nbSc\n.d.", goals={"a": 0.1, "b": 0.2, "c": 0.4, "d": 0.7}, discount=1)


@pytest.mark.parametrize(
    ("c", "target_bonus", "successes"),
    [(0.5, 0, 0), (1, 0, 0), (math.sqrt(2), 0, 5), (2, 0, 156), (5, 0, 200), (1, 0.5, 200)],
)
def test_the_far_reward_takes_a_large_c_or_a_bonus_in_the_target(c, target_bonus, successes):
    """`successes` is how many of 200 runs succeeded in an independent implementation."""
    result = ucb_q_learning(LURE, episodes=2_000, max_steps=40, c=c, target_bonus=target_bonus, runs=200)
    expected = Estimate.share(np.arange(200) < successes)
    assert agrees(result.reaches(LURE.state("B")), expected)


def test_in_a_single_state_the_choices_are_those_of_the_formula():
    rewards = {CROSS.state("a"): 0.1, CROSS.state("b"): 0.2, CROSS.state("c"): 0.4, CROSS.state("d"): 0.7}
    endings = ucb_q_learning(CROSS, episodes=300, c=0.8, alpha=1).endings[0].tolist()
    assert sorted(endings[:4]) == sorted(rewards)
    for t in range(4, 300):
        index = {}
        for cell, reward in rewards.items():
            index[cell] = reward + 0.8 * math.sqrt(math.log(t) / endings[:t].count(cell))
        assert index[endings[t]] == max(index.values())


def test_the_bonus_in_the_target_shrinks_with_the_root_of_the_tries():
    forever = MDP([[[1]]], [[1]], discount=0)
    learned = ucb_q_learning(forever, episodes=9, max_steps=1, alpha=1, target_bonus=6)
    assert learned.q[0, 0, 0] == pytest.approx(1 + 6 / 3)


def test_no_untried_action_is_favoured():
    endings = ucb_q_learning(CROSS, episodes=1, runs=4_000).endings[:, 0]
    for cell in "abcd":
        assert agrees(Estimate.share(endings == CROSS.state(cell)), 0.25)


def test_the_last_episode_pays_no_bonus():
    learned = ucb_q_learning(CROSS, episodes=5, c=100, alpha=1, runs=50)
    assert (learned.greedy_endings == CROSS.state("d")).all()


def test_a_run_depends_on_neither_threads_nor_slices_nor_how_long_it_goes_on(monkeypatch):
    longer = ucb_q_learning(LURE, episodes=90, max_steps=40, runs=30, seed=5).endings
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    monkeypatch.setattr("mathnotes.rl.learning.SLICE", 2_000)
    shorter = ucb_q_learning(LURE, episodes=60, max_steps=40, runs=7, seed=5).endings
    np.testing.assert_array_equal(shorter, longer[:7, :60])


@pytest.mark.parametrize("bad", [{"c": -1}, {"target_bonus": -1}, {"target_bonus": np.nan}, {"episodes": 0}])
def test_bad_arguments_are_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must"):
        ucb_q_learning(CROSS, **({"episodes": 1} | bad))
