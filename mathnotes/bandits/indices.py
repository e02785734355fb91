"""The formulas of the built-in policies, besides UCB's. Each is compiled into the kernel as it stands."""

from math import log, sqrt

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


@single
def klucb_index(mean: float, n: float, t: float) -> float:
    """The largest q with n kl(mean, q) ≤ ln t.

    With q = p + (1 − p)(1 − e^−y), kl(p, q) = (1 − p) y − p ln(q / p)
    is convex in y and has no pole, so three Newton steps settle it.
    """
    p, budget = min(max(mean, 1e-20), 0.99999994), log(t) / n
    rest = 1.0 - p
    y = sqrt(2.0 * budget * p / rest) + budget
    y = newton(newton(newton(y, p, budget), p, budget), p, budget)
    return p - rest * expm1(-min(y, 30.0))


@single
def newton(y: float, p: float, budget: float) -> float:
    y = min(y, 30.0)
    gain = (p - 1.0) * expm1(-y)
    kl = (1.0 - p) * y - p * log1p(gain / p)
    return y - (kl - budget) * (p + gain) / gain
