"""The bandit experiment of the UCB note, which the notes that follow it look at again."""

from mathnotes.bandits import UCB, Bernoulli, EpsilonGreedy, Policy

ARMS = Bernoulli([0.20, 0.30, 0.38, 0.42, 0.50])
HORIZON = 20_000
RUNS = 200
POLICIES: dict[str, Policy] = {
    "eps10": EpsilonGreedy(epsilon=0.10),
    "eps02": EpsilonGreedy(epsilon=0.02),
    "ucb05": UCB(c=0.5),
    "ucb10": UCB(c=1.0),
    "ucb20": UCB(c=2.0),
}


def knobs() -> dict[str, float]:
    """Each policy's ε or c."""
    return {key: value for key, policy in POLICIES.items() for value in vars(policy).values()}
