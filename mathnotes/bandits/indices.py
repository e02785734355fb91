"""The formulas of the built-in policies, besides UCB's. Each is compiled into the kernel as it stands."""

from math import sqrt

from mathnotes.kernels.compiler import single
from mathnotes.kernels.elementary import expm1, log1p


def no_epsilon(t: int, *others: float) -> float:
    return 0.0


def fixed_epsilon(t: int, epsilon: float, *others: float) -> float:
    """The same chance of exploring at every step."""
    return epsilon


def decaying_epsilon(t: int, scale: float) -> float:
    """The chance of exploring at step t."""
    return min(1.0, scale / t)


NEWTON_STEPS = 3


@single
def first_guess(p: float, budget: float) -> float:
    """KL-UCB's index is the largest q with kl(p, q) ≤ budget, which is ln t / n.

    With q = p + (1 − p)(1 − e^−y), kl(p, q) = (1 − p) y − p ln(q / p)
    is convex in y and has no pole, so three Newton steps from this y settle it.
    """
    return sqrt(2.0 * budget * p / (1.0 - p)) + budget


@single
def gain(y: float, p: float) -> float:
    """q − p."""
    return (p - 1.0) * expm1(-min(y, 30.0))


@single
def newton(y: float, rise: float, p: float, budget: float) -> float:
    """The next y, where `rise` is the `gain` at this one."""
    y = min(y, 30.0)
    kl = (1.0 - p) * y - p * log1p(rise / p)
    return y - (kl - budget) * (p + rise) / rise
