"""How the next arm is chosen."""

import contextlib
import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from numbers import Real

import numpy as np

from mathnotes.arguments import number, strictly_between_0_and_1
from mathnotes.bandits import block, crowd, indices, scores
from mathnotes.bandits.arms import Arms, Bernoulli, Gaussian
from mathnotes.kernels.bonus import ucb_index
from mathnotes.kernels.faults import refuse_randomness
from mathnotes.kernels.fingerprint import Parts, own_function

MAX_PARAMETER = 1e12
FEW_ARMS = 10  # up to here a kernel is compiled for each number of arms
MANY_ARMS = 64  # `by_lot` is slower than `arm_by_arm` on 40 arms, and faster on 100


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A policy as the kernel takes it: the fillings of the slots in `block`, and the numbers passed to them."""

    real: type
    score: block.Score
    parameters: block.Parameters = ()
    choose: block.Choose = block.arm_by_arm
    prepare: block.Prepare = scores.nothing
    learn: block.Learn = scores.nothing
    exploration: Callable[..., float] = indices.no_epsilon
    index: Callable[..., float] | None = None  # what `scores.by_index` calls
    tries_each_first: bool = True
    first_memory: float = 0.0  # what an arm's `memory` holds before its first pull

    @property
    def explores(self) -> bool:
        return self.exploration is not indices.no_epsilon

    def parts(self) -> Parts:
        return {
            "real": self.real,
            "score": self.score,
            "choose": self.choose,
            "prepare": self.prepare,
            "learn": self.learn,
            "exploration": self.exploration,
            "index": self.index,
            "tries_each_first": self.tries_each_first,
            "explores": self.explores,
            "in_groups": self.score in (scores.by_mean, scores.by_spread),
        }

    def typed_parameters(self) -> block.Parameters:
        """The parameters in the float type that the kernel computes in. A chance of exploring is a float64."""
        float_type = np.float64 if self.explores else self.real
        return tuple(float_type(parameter) for parameter in self.parameters)


class Policy(ABC):
    """The base of all policies. To add one, see `IndexPolicy`."""

    @abstractmethod
    def _rule(self, arms: Arms) -> Rule: ...


def _is_small(arms: Arms) -> bool:
    """Whether the state of all the arms is worth passing through the registers at every step."""
    return len(arms) <= FEW_ARMS and arms.real is np.float32


def _exploring(arms: Arms, exploration: Callable[..., float], parameter: float) -> Rule:
    """The arm with the best mean, or any arm with the chance that `exploration` gives."""
    choose = block.in_one_pass if _is_small(arms) else block.arm_by_arm
    return Rule(
        real=arms.real, score=scores.by_mean, parameters=(parameter,), choose=choose, exploration=exploration
    )


def _upper_bound(arms: Arms, c: float) -> Rule:
    """UCB, in the form that is fastest for these arms."""
    # In float32, a bonus far smaller or larger than the rewards would round one of the two away.
    is_moderate = c == 0 or 1e-2 <= c <= 1e2
    real = arms.real if is_moderate else np.float64
    if _is_small(arms) and is_moderate:
        return Rule(
            real=real, score=scores.by_index, parameters=(c,), choose=block.in_one_pass, index=ucb_index
        )
    has_many_ties = len(arms) >= MANY_ARMS and isinstance(arms._kind, Bernoulli)
    choose = crowd.by_lot if has_many_ties else block.arm_by_arm
    return Rule(
        real=real, score=scores.by_spread, parameters=(c,), choose=choose, learn=scores.remember_spread
    )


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
        return Rule(real=arms.real, score=scores.by_memory, prepare=scores.solve_bounds)


@dataclass(frozen=True)
class Thompson(Policy):
    """The arm with the highest draw from its posterior. The prior is Beta(1, 1), or flat if Gaussian."""

    def _rule(self, arms: Arms) -> Rule:
        if isinstance(arms._kind, Gaussian):
            return Rule(
                real=arms.real, score=scores.by_memory, parameters=(arms.scale,), prepare=scores.draw_normals
            )
        return Rule(real=arms.real, score=scores.by_memory, prepare=scores.draw_betas)


@dataclass(frozen=True)
class Gradient(Policy):
    """An arm drawn by the softmax of preferences, which move by `alpha` × (reward − the mean reward)."""

    alpha: float

    def __post_init__(self) -> None:
        number("alpha", self.alpha, 0, MAX_PARAMETER)

    def _rule(self, arms: Arms) -> Rule:
        return Rule(
            real=np.float64, score=scores.by_memory, parameters=(self.alpha,), prepare=scores.follow_gradient
        )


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
        return Rule(
            real=np.float64,
            score=scores.by_memory,
            parameters=(self.epsilon, self.alpha),
            learn=scores.step_towards,
            first_memory=self.initial,
            exploration=indices.fixed_epsilon,
        )


@dataclass(frozen=True)
class DiscountedUCB(Policy):
    """UCB in which a pull made k steps ago counts `gamma`^k times, in the mean, in n and in t."""

    c: float
    gamma: float

    def __post_init__(self) -> None:
        number("c", self.c, 0, MAX_PARAMETER)
        strictly_between_0_and_1("gamma", self.gamma)

    def _rule(self, arms: Arms) -> Rule:
        return Rule(
            real=np.float64,
            score=scores.by_faded_record,
            parameters=(self.c, self.gamma),
            prepare=scores.fade,
            learn=scores.add_to_record,
        )


@dataclass(frozen=True)
class ColdStart(Policy):
    """`policy` without the first pull of each arm, as in Sutton and Barto's testbed.

    An arm that was never pulled has a mean of 0, or with `ConstantStep` its `initial` value.
    """

    policy: EpsilonGreedy | DecayingEpsilon | ConstantStep | Gradient

    def __post_init__(self) -> None:
        if not isinstance(self.policy, EpsilonGreedy | DecayingEpsilon | ConstantStep | Gradient):
            able = "EpsilonGreedy, DecayingEpsilon, ConstantStep or Gradient"
            raise TypeError(f"only {able} can score an arm that was never pulled, not {self.policy!r}")

    def _rule(self, arms: Arms) -> Rule:
        # `in_one_pass` divides by every arm's count at every step, and here a count may be 0.
        return replace(self.policy._rule(arms), tries_each_first=False, choose=block.arm_by_arm)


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
        _check_signature(function, len(parameters))
        refuse_randomness(function)
        self.index = function
        self.parameters = tuple(number(f"parameters[{i}]", value) for i, value in enumerate(parameters))
        _check_returns_number(function, self.parameters)

    def __repr__(self) -> str:
        arguments = [self.index.__name__, *map(repr, self.parameters)]
        return f"IndexPolicy({', '.join(arguments)})"

    def _rule(self, arms: Arms) -> Rule:
        return Rule(real=np.float64, score=scores.by_index, parameters=self.parameters, index=self.index)


def _check_signature(index: Callable[..., object], parameter_count: int) -> None:
    try:
        inspect.signature(index).bind("mean", "n", "t", *range(parameter_count))
    except TypeError as error:
        wanted = f"(mean, n, t) and {parameter_count} parameter(s)"
        raise ValueError(f"{index.__name__} must take {wanted}: {error}") from None


def _check_returns_number(index: Callable[..., object], parameters: block.Parameters) -> None:
    """Try one made-up state. An error there is let pass, since a run may never reach that state."""
    with contextlib.suppress(ArithmeticError, LookupError, ValueError), np.errstate(all="ignore"):
        sample = index(0.5, 2.0, 10.0, *parameters)
        if not isinstance(sample, Real | np.bool_):
            raise TypeError(f"{index.__name__} must return a number, not {sample!r}")
