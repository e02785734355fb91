"""The bandit experiment of the UCB note, which the notes that follow it look at again."""

from mathnotes.bandits import Bernoulli
from mathnotes.comparison import USUAL

ARMS = Bernoulli([0.20, 0.30, 0.38, 0.42, 0.50])
HORIZON = 20_000
RUNS = 200
POLICIES = USUAL


def knobs() -> dict[str, float]:
    """Each policy's ε or c."""
    values = {}
    for key, policy in POLICIES.items():
        (knob,) = vars(policy).values()  # Each of these policies has a single parameter.
        values[key] = knob
    return values
