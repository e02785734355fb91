import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.special import rel_entr

from mathnotes.bandits import (
    KLUCB,
    UCB,
    UCB1,
    Bernoulli,
    DecayingEpsilon,
    EpsilonGreedy,
    Gaussian,
    IndexPolicy,
    Thompson,
    epsilon_ceiling,
    epsilon_slope,
    lai_robbins,
    records,
    scores,
    simulate,
    trace,
)
from mathnotes.estimate import Estimate
from mathnotes.kernels.compiler import compiled
from tests.support import agrees, python

FIVE = Bernoulli([0.20, 0.30, 0.38, 0.42, 0.50])
THREE = [0.3, 0.6, 0.5]
POLICIES = [EpsilonGreedy(0.1), DecayingEpsilon(20), UCB(0.7), KLUCB(), Thompson()]


def upper_bound(p, budget):
    def excess(q):
        return rel_entr(p, q) + rel_entr(1 - p, 1 - q) - budget

    return 1.0 if p == 1 or excess(1 - 1e-15) <= 0 else brentq(excess, p, 1 - 1e-15)


def plain_loop(policy, gaussian, horizon, rng):
    """One run's regret, written apart from the simulator."""
    n, total = [0] * len(THREE), [0.0] * len(THREE)

    def score(a, t):
        mean = total[a] / n[a]
        match policy:
            case UCB(c):
                return mean + c * math.sqrt(math.log(t) / n[a])
            case KLUCB() if gaussian:
                return mean + math.sqrt(2 * math.log(t) / n[a])
            case KLUCB():
                return upper_bound(mean, math.log(t) / n[a])
            case Thompson() if gaussian:
                return rng.gauss(mean, n[a] ** -0.5)
            case Thompson():
                return rng.betavariate(1 + total[a], 1 + n[a] - total[a])
        return mean

    for t in range(1, horizon + 1):
        if t <= len(THREE):
            arm = t - 1
        elif rng.random() < getattr(policy, "epsilon", getattr(policy, "scale", 0) / t):
            arm = rng.randrange(len(THREE))
        else:
            arm = max(range(len(THREE)), key=lambda a, t=t: (score(a, t), rng.random()))
        n[arm] += 1
        total[arm] += rng.gauss(THREE[arm], 1) if gaussian else rng.random() < THREE[arm]
    return sum(pulls * (max(THREE) - mean) for pulls, mean in zip(n, THREE, strict=True))


@pytest.mark.parametrize("kind", [Bernoulli, Gaussian])
@pytest.mark.parametrize("policy", POLICIES, ids=repr)
def test_it_agrees_with_a_plain_python_loop(policy, kind):
    rng = random.Random(0)
    plain = Estimate.of([plain_loop(policy, kind is Gaussian, 100, rng) for _ in range(300)])
    assert agrees(simulate(kind(THREE), policy, horizon=100, runs=5_000).regret(), plain)


def test_pure_exploration_draws_every_arm_evenly_and_pays_the_mean_gap():
    result = simulate(FIVE, EpsilonGreedy(1), horizon=1_000, runs=500)
    assert all(agrees(share, 1 / 5) for share in result.shares())
    assert agrees(result.regret(), 1_000 * 0.14)


@pytest.mark.parametrize("count", [2, 5, 30])
def test_epsilon_greedy_settles_on_its_closed_forms(count):
    arms = Bernoulli([0] * (count - 1) + [1])
    result = simulate(arms, EpsilonGreedy(0.2), horizon=2_000, runs=300)
    assert agrees(result.slope(), epsilon_slope(arms, 0.2))
    assert agrees(result.late_shares()[-1], epsilon_ceiling(arms, 0.2))


def test_the_lai_robbins_constant():
    assert lai_robbins(FIVE) == pytest.approx(14.336, abs=5e-4)
    assert lai_robbins(Gaussian([0, 0.5], sd=2)) == pytest.approx(2 * 4 / 0.5)
    assert lai_robbins(Bernoulli([0.5, 1, 1])) == 0


def test_ucb1_is_ucb_with_root_two():
    runs = [simulate(FIVE, policy, horizon=300, runs=5).pulls for policy in (UCB1(), UCB(math.sqrt(2)))]
    np.testing.assert_array_equal(*runs)


@given(st.integers(1, 10**9), st.floats(0, 1), st.integers(1, 10**9))
def test_the_klucb_index_solves_its_equation(n, share, others):
    mean, t = np.float32(round(share * n) / n), n + others
    exact = upper_bound(float(mean), math.log(t) / n)
    arms, runs = (np.zeros(1, record) for record in records.layout(np.float32, np.int32, np.uint32))
    arms["means"], arms["counts"] = mean, n
    compiled(scores.solve_bounds, real=np.float32)(arms, runs[0], 1, t, ())
    found = arms["memory"][0, 0]
    assert found == pytest.approx(exact, abs=2e-7 + 1e-3 * (exact - float(mean)))


@pytest.mark.parametrize("policy", [EpsilonGreedy(0), UCB(0), UCB(1), KLUCB()], ids=repr)
def test_ties_favour_no_arm(policy):
    result = simulate(Bernoulli([0, 0, 0]), policy, horizon=4, runs=3_000)
    assert all(agrees(share, 1 / 3) for share in result.shares())


@pytest.mark.parametrize("count", [14, 70])
@pytest.mark.parametrize("policy", [EpsilonGreedy(0), UCB(1)], ids=repr)
def test_among_many_arms_a_tie_goes_evenly_to_the_best_and_to_no_other(policy, count):
    best = [0, 5, count - 4, count - 1]
    arms = Bernoulli([float(arm in best) for arm in range(count)])
    chosen = simulate(arms, policy, horizon=count + 1, runs=3_000).pulls - 1
    assert (chosen[:, best].sum(axis=1) == 1).all()
    assert all(agrees(Estimate.of(chosen[:, arm]), 1 / 4) for arm in best)


@pytest.mark.parametrize("policy", POLICIES, ids=repr)
def test_every_arm_is_tried_first_even_where_zero_would_look_best(policy):
    assert (simulate(Gaussian([5, 6, 7]), policy, horizon=3, runs=50).pulls == 1).all()


def test_regret_has_no_reward_noise_in_it():
    assert not simulate(Gaussian([1, 1], sd=100), UCB(1), horizon=200, runs=20).regrets.any()


def test_gaussian_arms_far_from_zero_lose_no_precision():
    near, far = (
        simulate(Gaussian([at, at + 0.5]), UCB(1), horizon=500, runs=2_000).regret() for at in (0, 1e8)
    )
    assert agrees(near, far)


@pytest.mark.parametrize("policy", POLICIES, ids=repr)
def test_one_seed_gives_one_result_at_any_thread_count(policy, monkeypatch):
    results = []
    for threads in "1", "2", "7":
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        results.append(simulate(FIVE, policy, horizon=1_500, runs=333, seed=3).regrets)
    assert all(np.array_equal(results[0], other) for other in results)


def test_runs_of_different_workers_and_seeds_do_not_repeat():
    curves = [simulate(FIVE, EpsilonGreedy(0.5), horizon=2_000, runs=600, seed=s).regrets for s in (0, 1)]
    assert len(np.unique(np.vstack(curves), axis=0)) == 1_200


def test_a_run_is_the_same_alone_in_a_crowd_and_traced():
    alone, crowd = (simulate(FIVE, UCB(1), horizon=100_001, runs=runs) for runs in (1, 20))
    np.testing.assert_array_equal(alone.regrets[0], crowd.regrets[0])
    np.testing.assert_array_equal(trace(FIVE, UCB(1), times=[9, 100_001]).counts[-1], alone.pulls[0])


@given(
    st.sampled_from([1, 5, 12]).flatmap(lambda k: st.lists(st.floats(0, 1), min_size=k, max_size=k)),
    st.integers(1, 300),
    st.integers(1, 40),
)
def test_the_books_balance(means, horizon, runs):
    result = simulate(Bernoulli(means), UCB(0.5), horizon=horizon, runs=runs)
    assert (result.pulls.sum(axis=1) == horizon).all()
    assert (result.late_pulls.sum(axis=1) == horizon - horizon // 2).all()
    assert (np.diff(result.regrets) >= -1e-12).all()
    np.testing.assert_allclose(result.per_run(), result.pulls @ result.arms.gaps)


def test_a_users_index_gives_what_the_built_in_one_gives():
    def bonus(n, t):
        return math.sqrt(math.log(t) / n)

    mine = IndexPolicy(lambda mean, n, t, c: mean + c * bonus(n, t), 0.5)
    assert agrees(*(simulate(FIVE, policy, horizon=2_000, runs=500).regret() for policy in (mine, UCB(0.5))))


def test_counts_stay_exact_at_a_hundred_million_pulls():
    result = simulate(Bernoulli([0.4, 0.9]), EpsilonGreedy(0.1), horizon=10**8, runs=1)
    assert result.pulls.sum() == 10**8
    assert result.per_run()[0] == pytest.approx(0.05 * 0.5 * 10**8, abs=4 * 0.5 * math.sqrt(0.05 * 10**8))


@pytest.mark.slow
@pytest.mark.parametrize("policy", [UCB(1), KLUCB(), Thompson()], ids=repr)
def test_regret_stays_logarithmic_at_a_hundred_million_pulls(policy):
    result = simulate(Bernoulli([0.5, 0.7]), policy, horizon=10**8, runs=2)
    assert (result.per_run() < 8 * math.log(10**8) / 0.2).all()  # Auer's bound for UCB1


def test_memory_follows_checkpoints_and_not_the_horizon():
    script = (
        "import psutil; from mathnotes.bandits import *; me = psutil.Process(); used = []\n"
        "simulate(Bernoulli([.2, .3, .38, .42, .5]), UCB(1), horizon=100_000, runs=10_000,"
        " progress=lambda _: used.append(me.memory_info().rss)); print(max(used))"
    )
    assert int(python("-c", script).stdout) < 500e6


def attempt(arms=FIVE, policy=None, **changes):
    return simulate(arms, policy or UCB(1), **({"horizon": 10, "runs": 2} | changes))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Bernoulli([]), "from 1 to 10,000 arms, not 0"),
        (lambda: Bernoulli([0.5, 1.2]), r"means\[1\] must be from 0 to 1, not 1.2"),
        (lambda: Gaussian([0, math.nan]), r"means\[1\] must be a finite number, not nan"),
        (lambda: Bernoulli(0.5), "must be a list"),
        (lambda: Gaussian([0], sd=-1), "sd must be"),
        (lambda: UCB(c=-1), "c must be from 0"),
        (lambda: EpsilonGreedy(1.5), "epsilon must be from 0 to 1"),
        (lambda: attempt(runs=0), "runs must be a whole number from 1"),
        (lambda: attempt(horizon=2.5), "horizon must be a whole number"),
        (lambda: attempt(horizon=10**9 + 1), "to 1,000,000,000"),
        (lambda: attempt(seed=-1), "seed must be"),
        (lambda: attempt(checkpoints=[11]), "each checkpoint must be"),
        (lambda: attempt(horizon=1_000, runs=10**7), "over the limit"),
        (lambda: attempt(arms=[0.1, 0.2]), "arms must be Bernoulli"),
        (lambda: attempt(policy="ucb"), "policy must be"),
        (lambda: attempt(horizon=1_000).regret(15), "not a checkpoint"),
        (lambda: IndexPolicy(lambda mean, n, t: None), "must return a number"),
        (lambda: IndexPolicy(lambda mean: mean), "must take"),
        (lambda: IndexPolicy(lambda mean, n, t: np.random.rand()), "no seed could reproduce"),
        (lambda: attempt(policy=IndexPolicy(lambda mean, n, t: np.sqrt(mean - 2))), "NaN at step 6"),
    ],
)
def test_bad_arguments_are_named(mistake, message):
    with pytest.raises((ValueError, TypeError), match=message):
        mistake()
