"""Policies that start without a pull of each arm."""

import math
import random

import pytest

from mathnotes.bandits import (
    UCB,
    Bernoulli,
    ColdStart,
    ConstantStep,
    EpsilonGreedy,
    Gaussian,
    Gradient,
    simulate,
    trace,
)
from mathnotes.estimate import Estimate
from tests.support import agrees

MEANS = [0.1, 0.9, 0.5]
HORIZON = 12  # It is short, so that the start makes most of the regret.


def plain_run(policy, rng):
    """One run's regret, written apart from the simulator. For `Gradient`, `values` are preferences."""
    arms = range(len(MEANS))
    values = [getattr(policy, "initial", 0.0) for _ in arms]
    counts = [0 for _ in arms]
    earned = 0
    regret = 0
    for t in range(1, HORIZON + 1):
        weights = [math.exp(value) for value in values]
        if isinstance(policy, Gradient):
            (arm,) = rng.choices(arms, weights)
        elif rng.random() < policy.epsilon:
            arm = rng.choice(arms)
        else:
            arm = rng.choice([each for each in arms if values[each] == max(values)])
        reward = rng.random() < MEANS[arm]
        counts[arm] += 1
        earned += reward
        regret += max(MEANS) - MEANS[arm]
        if isinstance(policy, Gradient):
            step = policy.alpha * (reward - earned / t)
            for each in arms:
                values[each] += step * ((each == arm) - weights[each] / sum(weights))
        else:
            step = getattr(policy, "alpha", 1 / counts[arm])
            values[arm] += step * (reward - values[arm])
    return regret


@pytest.mark.parametrize(
    "policy", [EpsilonGreedy(0), EpsilonGreedy(0.3), ConstantStep(0, 0.3, 2), Gradient(4)], ids=repr
)
def test_it_agrees_with_a_plain_python_loop(policy):
    rng = random.Random(0)
    plain = Estimate.of([plain_run(policy, rng) for _ in range(4_000)])
    ours = simulate(Bernoulli(MEANS), ColdStart(policy), horizon=HORIZON, runs=20_000)
    assert agrees(ours.regret(), plain)


def test_greedy_stays_with_whichever_arm_paid_first():
    result = simulate(Gaussian([1, 2, 3], sd=0), ColdStart(EpsilonGreedy(0)), horizon=10, runs=3_000)
    assert (result.pulls.max(axis=1) == 10).all()
    assert all(agrees(share, 1 / 3) for share in result.shares())


def test_a_trace_gives_an_unpulled_arm_a_mean_of_zero():
    one = trace(Bernoulli([1, 1, 1]), ColdStart(EpsilonGreedy(0)), times=[5])
    assert sorted(one.means[0]) == [0, 0, 1]


def test_a_policy_that_needs_a_first_pull_is_refused():
    with pytest.raises(TypeError, match="never pulled, not UCB"):
        ColdStart(UCB(1))
