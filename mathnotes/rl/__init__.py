"""Tabular reinforcement learning.

In state s, action a pays R(s, a) and leads to s′ with probability P(s, a, s′). The optimal values solve
Bellman's equation, V(s) = max over a of R(s, a) + γ Σ P(s, a, s′) V(s′). Planning solves it from the
arrays; learning estimates it from sampled steps.
"""

from mathnotes.rl.grid import GridWorld
from mathnotes.rl.learning import Learning, q_learning, sarsa, ucb_q_learning
from mathnotes.rl.mdp import MDP
from mathnotes.rl.planning import Solution, policy_evaluation, value_iteration

__all__ = [  # noqa: RUF022 - the order of the manual
    "MDP",
    "GridWorld",
    "value_iteration",
    "Solution",
    "policy_evaluation",
    "q_learning",
    "sarsa",
    "ucb_q_learning",
    "Learning",
]
