"""Multi-armed bandits.

A run pulls one of K arms at each step t = 1 … T. Its regret is Σ (μ* − μ of the arm pulled): a sum
of gaps between true means, with no reward noise in it. Every policy first pulls each arm once, unless
it is wrapped in `ColdStart`, and a tie is drawn afresh at each pull.
"""

from mathnotes.bandits.arms import Arms, Bernoulli, Changing, Gaussian, RandomGaussian
from mathnotes.bandits.policies import (
    KLUCB,
    UCB,
    UCB1,
    ColdStart,
    ConstantStep,
    DecayingEpsilon,
    DiscountedUCB,
    EpsilonGreedy,
    Gradient,
    IndexPolicy,
    Policy,
    Thompson,
)
from mathnotes.bandits.result import Result, Trace
from mathnotes.bandits.simulator import simulate, trace
from mathnotes.bandits.theory import epsilon_ceiling, epsilon_slope, lai_robbins

__all__ = [  # noqa: RUF022 - the order of the manual
    "simulate",
    "Result",
    "Bernoulli",
    "Gaussian",
    "RandomGaussian",
    "Changing",
    "Arms",
    "EpsilonGreedy",
    "DecayingEpsilon",
    "UCB",
    "UCB1",
    "KLUCB",
    "Thompson",
    "Gradient",
    "ConstantStep",
    "DiscountedUCB",
    "ColdStart",
    "IndexPolicy",
    "Policy",
    "trace",
    "Trace",
    "epsilon_slope",
    "epsilon_ceiling",
    "lai_robbins",
]
