"""A user's own index, and the newer arms and policies, against plain Python in float64."""

import math
import random
import sys
from random import gauss

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathnotes.bandits import (
    UCB,
    Bernoulli,
    Changing,
    ConstantStep,
    DiscountedUCB,
    EpsilonGreedy,
    Gaussian,
    Gradient,
    IndexPolicy,
    RandomGaussian,
    Thompson,
    lai_robbins,
    simulate,
)
from mathnotes.estimate import Estimate
from tests.support import agrees, python

FIVE = Bernoulli([0.20, 0.30, 0.38, 0.42, 0.50])
C, TABLE, LOOKUP = 0.5, np.ones(8), {1: 2.0}


def plain(policy, means_at, pay, horizon, rng):
    """One run's regret. `means_at(t)` gives the true means at step t."""
    arms = range(len(means_at(1)))
    n, total, value, weight, regret = (
        [0.0] * len(arms),
        [0.0] * len(arms),
        [0.0] * len(arms),
        [0.0] * len(arms),
        0,
    )
    value = [getattr(policy, "initial", 0.0)] * len(arms)

    def score(a, t):
        match policy:
            case IndexPolicy():
                return policy.index(total[a] / n[a], n[a], t, *policy.parameters)
            case UCB(c):
                return total[a] / n[a] + c * math.sqrt(math.log(t) / n[a])
            case DiscountedUCB(c, gamma):
                return value[a] / weight[a] + c * math.sqrt(
                    math.log((1 - gamma**t) / (1 - gamma)) / weight[a]
                )
        return value[a] if isinstance(policy, ConstantStep) else total[a] / n[a]

    for t in range(1, horizon + 1):
        if isinstance(policy, DiscountedUCB) and t > len(arms):
            value, weight = ([policy.gamma * x for x in each] for each in (value, weight))
        chances = (
            [math.exp(each) / sum(map(math.exp, value)) for each in value]
            if isinstance(policy, Gradient)
            else None
        )
        if t <= len(arms):
            arm = t - 1
        elif chances or rng.random() < getattr(policy, "epsilon", 0):
            (arm,) = rng.choices(arms, chances)
        else:
            arm = max(arms, key=lambda a, t=t: (score(a, t), rng.random()))
        reward = pay(means_at(t)[arm], rng)
        n[arm], total[arm], weight[arm] = n[arm] + 1, total[arm] + reward, weight[arm] + 1
        if chances:
            step = policy.alpha * (reward - sum(total) / t) * (t > len(arms))
            value = [value[a] + step * ((a == arm) - chances[a]) for a in arms]
        else:
            value[arm] += policy.alpha * (reward - value[arm]) if isinstance(policy, ConstantStep) else reward
        regret += max(means_at(t)) - means_at(t)[arm]
    return regret


def coin(mean, rng):
    return rng.random() < mean


def assert_as_plain(arms, policy, means_at, pay=coin, horizon=60, runs=150):
    rng = random.Random(0)
    theirs = Estimate.of([plain(policy, means_at(rng), pay, horizon, rng) for _ in range(runs)])
    ours = simulate(arms, policy, horizon=horizon, runs=20 * runs).regret()
    # The plain loop has too few runs to know its own spread where rewards are rare.
    assert agrees(ours, Estimate(theirs.mean, ours.se * 20**0.5), 1e-9 * abs(theirs.mean)), (ours, theirs)


def scaled_bonus(mean, n, t, c):
    return mean + c * math.sqrt(math.log(t) / n)


@settings(max_examples=20)
@given(
    st.lists(st.sampled_from([0, 0.01, 0.05, 0.5, 1]), min_size=3, max_size=3),
    st.sampled_from(
        [
            EpsilonGreedy(0),
            EpsilonGreedy(0.05),
            UCB(0),
            UCB(1e-50),
            UCB(1e9),
            IndexPolicy(scaled_bonus, 1e-50),
        ]
    ),
)
def test_rare_rewards_ties_and_extreme_parameters(means, policy):
    assert_as_plain(Bernoulli(means), policy, lambda _: lambda t: means)


@settings(max_examples=8)
@given(st.sampled_from([1e-40, 1e-9, 1e8]), st.booleans())
def test_extreme_scales_of_reward(scale, own):
    means, policy = [0, scale / 2, scale], IndexPolicy(scaled_bonus, scale) if own else UCB(scale)
    assert_as_plain(
        Gaussian(means, scale), policy, lambda _: lambda t: means, lambda mean, rng: rng.gauss(mean, scale)
    )


def test_a_tie_is_drawn_afresh_at_each_pull():
    regret = simulate(Bernoulli([0.01, 0.02, 0.05]), EpsilonGreedy(0.01), horizon=2_000, runs=4_000).regret()
    assert agrees(regret, Estimate(22.4, 0.3))
    assert simulate(Bernoulli([0] * 12), UCB(0), horizon=2_000, runs=8).pulls.min() > 100


def test_an_index_is_computed_in_float64():
    own = IndexPolicy(lambda mean, n, t: mean + math.sqrt(0.1 * math.log(t**10) / n))
    assert agrees(*(simulate(FIVE, policy, horizon=20_000, runs=100).regret() for policy in (own, UCB(1))))


@pytest.mark.parametrize(
    "policy",
    [EpsilonGreedy(0.1), ConstantStep(0.1, 0.3, 2), DiscountedUCB(0.3, 0.9), Gradient(0.4)],
    ids=repr,
)
def test_changing_and_random_arms(policy):
    before, after = [0.9, 0.5, 0.1], [0.2, 0.5, 0.8]
    changing = Changing(Bernoulli(before), Bernoulli(after), at=25)
    assert_as_plain(changing, policy, lambda _: lambda t: before if t <= 25 else after, runs=400)

    def drawn(rng):
        means = sorted(rng.gauss(0, 1) for _ in range(4))
        return lambda t: means

    assert_as_plain(RandomGaussian(4), policy, drawn, lambda mean, rng: rng.gauss(mean, 1), runs=400)


def test_regret_follows_the_change_exactly():
    arms = Changing(Bernoulli([1, 0]), Bernoulli([0, 1]), at=6)
    result = simulate(arms, IndexPolicy(scaled_bonus, 0), horizon=10, runs=1, checkpoints=range(1, 11))
    assert result.regrets[0].tolist() == [0, 1, 1, 1, 1, 1, 2, 3, 4, 5] and result.late_regrets.tolist() == [
        4
    ]
    with pytest.raises(ValueError, match="fixed"):
        lai_robbins(arms)
    with pytest.raises(ValueError, match="only the means"):
        Changing(FIVE, Gaussian(FIVE.means), at=1)


def test_random_arms_depend_on_the_seed_and_the_run_alone():
    few, many = (simulate(RandomGaussian(3), Thompson(), horizon=50, runs=runs).regrets for runs in (3, 700))
    np.testing.assert_array_equal(few, many[:3])


def reads_a_global(mean, n, t):
    return mean + C * math.sqrt(math.log(t) / n)


@pytest.mark.parametrize("module", [__name__, "mathnotes.experiments.own"])
def test_a_changed_global_changes_the_result(module, monkeypatch):
    monkeypatch.setattr(reads_a_global, "__module__", module)
    policy, found = IndexPolicy(reads_a_global), []
    for c in 0.5, 4.0:
        monkeypatch.setattr(sys.modules[__name__], "C", c)
        found.append(simulate(FIVE, policy, horizon=2_000, runs=50).regret())
    assert found[0] < found[1]


def test_a_redefined_vectorized_helper_is_compiled_again():
    def scaled(size):
        return lambda n: size / math.sqrt(n)

    found = []
    for size in 0.5, 4.0:
        bonus = numba.vectorize(scaled(size))
        policy = IndexPolicy(lambda mean, n, t: mean + bonus(n))  # noqa: B023
        found.append(simulate(Bernoulli([0, 1]), policy, horizon=200, runs=2).per_run()[0])
    assert found[0] < found[1]


def noise():
    return gauss(0, 1)


def past_the_end(mean, n, t):
    bonus = TABLE[int(n)]
    return mean + bonus


def with_a_base(mean, n, t):
    bonus = math.log(t, 2)
    return mean + bonus


def with_a_dict(mean, n, t):
    bonus = LOOKUP.get(1)
    return mean + bonus


def clipped(mean, n, t):
    bonus = np.clip(t, 0, 1)
    return mean + bonus


@pytest.mark.parametrize(
    ("index", "culprit", "below", "message"),
    [
        (lambda mean, n, t: mean + noise(), noise, 0, "no seed could reproduce"),
        (past_the_end, past_the_end, 1, "IndexError: index 8 is out of bounds"),
        (with_a_base, with_a_base, 1, "math.log(x) / math.log(2)"),
        (with_a_dict, with_a_dict, 1, "cannot be compiled"),
        (clipped, clipped, 1, "min and max"),
        (wraps := lambda mean, n, t: mean + int(t) ** 12 % 7, wraps, 0, "wrap at 2^63"),
    ],
)
def test_a_fault_is_one_line_at_the_users_own_line(index, culprit, below, message):
    with pytest.raises(ValueError) as caught:
        simulate(FIVE, IndexPolicy(index), horizon=200, runs=3)
    said = str(caught.value)
    assert (
        said.startswith(f"test_own_code.py:{culprit.__code__.co_firstlineno + below}: ") and message in said
    )
    assert "\n" not in said


def test_without_the_compiler_there_is_a_clear_error():
    done = python("-m", "mathnotes", "bandit", "--arms", "0.2,0.5", NUMBA_DISABLE_JIT="1")
    assert done.stderr == "mathnotes: the simulators only run compiled; unset NUMBA_DISABLE_JIT\n"


def test_too_many_checkpoints_are_refused_before_they_are_read():
    with pytest.raises(ValueError, match="over 10,000,000 checkpoints"):
        simulate(FIVE, UCB(1), horizon=10**8, runs=1, checkpoints=range(1, 10**8))
