import numpy as np

from mathnotes.bandits import (
    KLUCB,
    UCB,
    Bernoulli,
    Changing,
    EpsilonGreedy,
    Gaussian,
    IndexPolicy,
    RandomGaussian,
    Thompson,
    simulate,
)
from tests.benchmarks.bandit_peers import with_jax, with_numba, with_variance
from tests.benchmarks.timing import assert_same, print_ratio, race

FIVE = [0.20, 0.30, 0.38, 0.42, 0.50]
NOTE = [("epsilon", 0.1), ("epsilon", 0.02), ("ucb", 0.5), ("ucb", 1.0), ("ucb", 2.0)]
PAIR = [("epsilon", 0.1), ("ucb", 1.0)]
POLICIES = {
    "epsilon": EpsilonGreedy,
    "ucb": UCB,
    "thompson": lambda _: Thompson(),
    "klucb": lambda _: KLUCB(),
    "index": lambda c: IndexPolicy(with_variance, c),
}
ARMS = {
    "bernoulli": Bernoulli,
    "gaussian": Gaussian,
    "random": lambda means: RandomGaussian(len(means)),
    "changing": lambda means: Changing(
        Bernoulli(means), Bernoulli(max(means) + min(means) - np.array(means)), at=10_000
    ),
}


def measure(policies, means=FIVE, horizon=20_000, runs=200, kind="bernoulli"):
    """Nanoseconds a pull for us and for each peer, after checking that they agree on the regret."""
    arms = ARMS[kind](means)
    shape = {"horizon": horizon, "runs": runs}
    times, results = race(
        {
            "ours": lambda: [
                simulate(arms, POLICIES[k](p), checkpoints=[], **shape).per_run() for k, p in policies
            ],
            "JAX": lambda: [with_jax(means, p, policy=k, kind=kind, **shape) for k, p in policies],
            "Numba": lambda: [with_numba(means, p, policy=k, kind=kind, **shape) for k, p in policies],
        }
    )
    for peer in "JAX", "Numba":
        for policy, ours, theirs in zip(policies, results["ours"], results[peer], strict=True):
            if runs > 1:
                assert_same(f"{policy} against {peer}", ours, theirs)
            else:  # no standard error, but a run this long varies by well under a factor of two
                assert 0.5 < ours[0] / theirs[0] < 2, (policy, peer, ours, theirs)
    pulls = len(policies) * horizon * runs
    speeds = {name: 1e9 * taken / pulls for name, taken in times.items()}
    return speeds, "ns: " + ", ".join(f"{name} {speed:.1f}" for name, speed in speeds.items())


def against_faster(work, must, aim, policies, **shape):
    for policy in policies:
        speeds, detail = measure([policy], **shape)
        print_ratio(
            f"{work}, {policy[0]}", detail, min(speeds["JAX"], speeds["Numba"]) / speeds["ours"], must, aim
        )


def main():
    speeds, detail = measure(NOTE)
    print_ratio("the note's experiment, against JAX", detail, speeds["JAX"] / speeds["ours"], 10, 20)
    print_ratio("the note's experiment, against Numba", detail, speeds["Numba"] / speeds["ours"], 3, 10)
    against_faster("200 runs of 5,000", 2, 10, [("thompson", 0.0), ("klucb", 0.0)], horizon=5_000)
    against_faster("a user's own", 2, 5, [("index", 1.0)])
    against_faster("10 random arms", 2, 5, PAIR, means=[0] * 10, kind="random", horizon=1_000, runs=2_000)
    against_faster("changing arms", 2, 5, PAIR, kind="changing")
    for arms, must, aim in (2, 4, 10), (10, 4, 10), (100, 2.5, 5):
        against_faster(f"{arms} arms", must, aim, PAIR, means=np.linspace(0.2, 0.5, arms))
    against_faster("Gaussian arms", 1, 5, PAIR, kind="gaussian")
    against_faster("100,000 runs of 100", 1, 5, PAIR, horizon=100, runs=100_000)
    against_faster("one run of 10^7", 0.5, 1, PAIR, horizon=10**7, runs=1)
