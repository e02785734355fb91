"""Closed forms to compare the simulations with."""

from mathnotes.arguments import number
from mathnotes.bandits.arms import Arms, Changing, RandomGaussian


def epsilon_slope(arms: Arms, epsilon: float) -> float:
    """ε × the mean gap: ε-greedy's regret a pull once it has found the best arm."""
    return number("epsilon", epsilon, 0, 1) * float(_fixed(arms).gaps.mean())


def epsilon_ceiling(arms: Arms, epsilon: float) -> float:
    """1 − ε + ε/K: the largest share of its pulls that ε-greedy can give to any one arm."""
    return 1 - number("epsilon", epsilon, 0, 1) * (1 - 1 / len(arms))


def lai_robbins(arms: Arms) -> float:
    """Σ gap / KL(arm, best arm): the limit below which no consistent policy's regret / ln T can stay."""
    best = float(_fixed(arms).means.max())
    worse_means = [mean for mean in arms.means.tolist() if mean < best]
    return sum((best - mean) / arms._divergence(mean, best) for mean in worse_means)


def _fixed(arms: Arms) -> Arms:
    if isinstance(arms, Changing | RandomGaussian):
        raise ValueError(f"this formula needs arms whose means are fixed, not {arms!r}")
    return arms
