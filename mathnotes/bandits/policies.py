"""How the next arm is chosen."""

import contextlib
import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mathnotes.arguments import number
from mathnotes.bandits import block, crowd, indices, scores
from mathnotes.bandits.arms import Arms, Bernoulli, Gaussian
from mathnotes.kernels.bonus import ucb_index
from mathnotes.kernels.faults import refuse_randomness
from mathnotes.kernels.fingerprint import own_function

MAX_PARAMETER = 1e12
FEW_ARMS = 10  # up to here a kernel is compiled for each number of arms
MANY_ARMS = 64  # `by_lot` is slower than `arm_by_arm` on 40 arms, and faster on 100


class Rule(NamedTuple):
    """The functions for the kernel's slots, and the numbers passed to them."""

    parts: dict[str, Any]
    parameters: tuple[Any, ...]


class Policy(ABC):
    """The base of all policies. To add one, see `IndexPolicy`."""

    @abstractmethod
    def _rule(self, arms: Arms) -> Rule: ...


def _rule(real: type, score: Callable[..., Any], *parameters: float, **parts: Any) -> Rule:
    usual = {"choose": block.arm_by_arm, "prepare": scores.nothing, "learn": scores.nothing}
    parts = {**usual, "exploration": indices.no_epsilon, "real": real, "score": score, **parts}
    parts["in_groups"] = score in (scores.by_mean, scores.by_spread)
    parts["explores"] = parts["exploration"] is not indices.no_epsilon
    return Rule(parts, tuple(map(np.float64 if parts["explores"] else real, parameters)))


def _is_small(arms: Arms) -> bool:
    """Whether the state of all the arms is worth passing through the registers at every step."""
    return len(arms) <= FEW_ARMS and arms.real is np.float32


def _exploring(arms: Arms, exploration: Callable[..., float], parameter: float) -> Rule:
    choose = block.in_one_pass if _is_small(arms) else block.arm_by_arm
    return _rule(arms.real, scores.by_mean, parameter, exploration=exploration, choose=choose)


def _upper_bound(arms: Arms, c: float) -> Rule:
    # In float32, a bonus far smaller or larger than the rewards would round one of the two away.
    real = arms.real if c == 0 or 1e-2 <= c <= 1e2 else np.float64
    if _is_small(arms) and real is arms.real:
        return _rule(real, scores.by_index, c, index=ucb_index, choose=block.in_one_pass)
    choose = (
        crowd.by_lot if len(arms) >= MANY_ARMS and isinstance(arms._kind, Bernoulli) else block.arm_by_arm
    )
    return _rule(real, scores.by_spread, c, learn=scores.remember_spread, choose=choose)


@dataclass(frozen=True)
class EpsilonGreedy(Policy):
    """With probability `epsilon` any arm, the best included; otherwise the arm with the best mean."""

    epsilon: float

    def __post_init__(self) -> None:
        number("epsilon", self.epsilon, 0, 1)

    def _rule(self, arms: Arms) -> Rule:
        return _exploring(arms, indices.fixed_epsilon, self.epsilon)


@dataclass(frozen=True)
class DecayingEpsilon(Policy):
    """ε-greedy with ε = min(1, `scale` / t)."""

    scale: float

    def __post_init__(self) -> None:
        number("scale", self.scale, 0, MAX_PARAMETER)

    def _rule(self, arms: Arms) -> Rule:
        return _exploring(arms, indices.decaying_epsilon, self.scale)


@dataclass(frozen=True)
class UCB(Policy):
    """The arm with the highest mean + `c` √(ln t / n)."""

    c: float

    def __post_init__(self) -> None:
        number("c", self.c, 0, MAX_PARAMETER)

    def _rule(self, arms: Arms) -> Rule:
        return _upper_bound(arms, self.c)


@dataclass(frozen=True)
class UCB1(UCB):
    """UCB with c = √2, the constant in Auer, Cesa-Bianchi and Fischer's bound."""

    c: float = field(default=math.sqrt(2), init=False, repr=False)


@dataclass(frozen=True)
class KLUCB(Policy):
    """The arm with the largest mean q for which n KL(mean, q) ≤ ln t, in the arms' own divergence."""

    def _rule(self, arms: Arms) -> Rule:
        if isinstance(arms._kind, Gaussian):
            return _upper_bound(arms, math.sqrt(2) * arms.scale)
        return _rule(arms.real, scores.by_memory, prepare=scores.solve_bounds)


@dataclass(frozen=True)
class Thompson(Policy):
    """The arm with the highest draw from its posterior. The prior is Beta(1, 1), or flat if Gaussian."""

    def _rule(self, arms: Arms) -> Rule:
        if isinstance(arms._kind, Gaussian):
            return _rule(arms.real, scores.by_memory, arms.scale, prepare=scores.draw_normals)
        return _rule(arms.real, scores.by_memory, prepare=scores.draw_betas)


@dataclass(frozen=True)
class Gradient(Policy):
    """An arm drawn by the softmax of preferences, which move by `alpha` × (reward − the mean reward)."""

    alpha: float

    def __post_init__(self) -> None:
        number("alpha", self.alpha, 0, MAX_PARAMETER)

    def _rule(self, arms: Arms) -> Rule:
        return _rule(np.float64, scores.by_memory, self.alpha, prepare=scores.follow_gradient)


@dataclass(frozen=True)
class ConstantStep(Policy):
    """ε-greedy on values that start at `initial` and move a share `alpha` of the way to each reward.

    It forgets old rewards. With `epsilon` 0 and a high `initial`, it is optimistic initialisation.
    """

    epsilon: float
    alpha: float
    initial: float = 0.0

    def __post_init__(self) -> None:
        number("epsilon", self.epsilon, 0, 1)
        number("alpha", self.alpha, 0, 1)
        number("initial", self.initial, -MAX_PARAMETER, MAX_PARAMETER)

    def _rule(self, arms: Arms) -> Rule:
        parts = {"exploration": indices.fixed_epsilon, "learn": scores.step_towards}
        return _rule(np.float64, scores.by_memory, self.epsilon, self.alpha, self.initial, **parts)


@dataclass(frozen=True)
class DiscountedUCB(Policy):
    """UCB in which a pull made k steps ago counts `gamma`^k times, in the mean, in n and in t."""

    c: float
    gamma: float

    def __post_init__(self) -> None:
        number("c", self.c, 0, MAX_PARAMETER)
        if number("gamma", self.gamma, 0, 1) in (0, 1):
            raise ValueError(f"gamma must be strictly between 0 and 1, not {self.gamma}")

    def _rule(self, arms: Arms) -> Rule:
        parts = {"prepare": scores.fade, "learn": scores.add_to_record}
        return _rule(np.float64, scores.by_faded_record, self.c, self.gamma, **parts)


class IndexPolicy(Policy):
    """The arm with the highest `index(mean, n, t, *parameters)`, for a function of your own.

    The function, and those that it calls, are compiled into the simulator, so it may use arithmetic,
    `math` and NumPy's scalar functions, but no arrays of its own making and no random numbers. Its
    arguments are float64, and n ≥ 1. New `parameters` need no new compilation.
    """

    def __init__(self, index: Callable[..., float], *parameters: float) -> None:
        function = own_function(index)
        if function is None:
            raise ValueError(f"index must be a function written with def or lambda, not {index!r}")
        try:
            inspect.signature(function).bind("mean", "n", "t", *parameters)
        except TypeError as error:
            wanted = f"(mean, n, t) and {len(parameters)} parameter(s)"
            raise ValueError(f"{function.__name__} must take {wanted}: {error}") from None
        refuse_randomness(function)
        self.index = function
        self.parameters = tuple(number(f"parameters[{i}]", value) for i, value in enumerate(parameters))
        with contextlib.suppress(ArithmeticError, LookupError, ValueError), np.errstate(all="ignore"):
            if not isinstance(sample := function(0.5, 2.0, 10.0, *self.parameters), Real | np.bool_):
                raise TypeError(f"{function.__name__} must return a number, not {sample!r}")

    def __repr__(self) -> str:
        return f"IndexPolicy({', '.join([self.index.__name__, *map(repr, self.parameters)])})"

    def _rule(self, arms: Arms) -> Rule:
        return _rule(np.float64, scores.by_index, *self.parameters, index=self.index)
