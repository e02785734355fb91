"""The exact answer, from the arrays of an MDP."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mathnotes.rl.mdp import MDP, distributions, first

Array = NDArray[np.float64]

SWEEPS = 30  # Bellman backups between exact evaluations
TOLERANCE = 1e-12  # relative to the terms that make up a value


@dataclass(frozen=True, eq=False)
class Solution:
    """The optimal `values` (S,), the action values `q` (S, A), and an optimal action a state, `policy`."""

    values: Array
    q: Array
    policy: NDArray[np.intp]


def action_values(mdp: MDP, values: Array) -> Array:
    """Q(s, a) = R(s, a) + γ Σ P(s, a, s′) V(s′)"""
    return mdp.rewards + mdp.discount * (mdp.transitions @ values)


def value_iteration(mdp: MDP) -> Solution:
    """Repeat Bellman's backup until the greedy policy, evaluated exactly, cannot be improved.

    At discount 1 the answer is the best among the policies that end their episodes. It is an error if
    some state has none, or if a loop pays without bound.
    """
    policy = _pick(mdp, np.ones(mdp.rewards.shape, bool), "no policy ends the episode")
    tried = set()
    while True:
        values = policy_evaluation(mdp, policy)
        q = action_values(mdp, values)
        if _best_actions(mdp, values, q)[np.arange(mdp.states), policy].all() or policy.tobytes() in tried:
            return Solution(values, q, policy)
        tried.add(policy.tobytes())
        for _ in range(SWEEPS):
            q = action_values(mdp, values := q.max(axis=1))
        policy = _pick(mdp, _best_actions(mdp, values, q), "a loop pays without bound")


def _best_actions(mdp: MDP, values: Array, q: Array) -> NDArray[np.bool_]:
    """Those that no other beats by more than rounding, at each action's own scale."""
    rounding = TOLERANCE * (abs(mdp.rewards) + mdp.discount * (mdp.transitions @ abs(values)))
    return q + rounding >= (q - rounding).max(axis=1, keepdims=True)


def policy_evaluation(mdp: MDP, policy: ArrayLike) -> Array:
    """The values of a policy, given as an action a state (S,) or as probabilities (S, A)."""
    from scipy.linalg import lu_factor, lu_solve

    weights = _weights(mdp, np.asarray(policy))
    if mdp.discount == 1:
        _pick(mdp, weights > 0, "the policy never ends the episode")
    live = ~mdp.terminal
    moves = np.einsum("sa,sat->st", weights, mdp.transitions)[np.ix_(live, live)]
    values = np.zeros(mdp.states)
    pay = (weights * mdp.rewards).sum(axis=1)[live]
    # The transpose is factored without swapping rows, so a tiny value never meets a huge one's rounding.
    values[live] = lu_solve(lu_factor((np.eye(len(moves)) - mdp.discount * moves).T), pay, trans=1)
    return values


def _weights(mdp: MDP, policy: NDArray[Any]) -> Array:
    if policy.shape == mdp.rewards.shape:
        return distributions("policy", policy)
    if policy.shape != (mdp.states,):
        raise ValueError(f"policy must have the shape {(mdp.states,)} or {mdp.rewards.shape}: {policy.shape}")
    if (wrong := ~np.isin(policy, range(mdp.actions))).any():
        raise ValueError(f"policy{first(wrong)} is not an action from 0 to {mdp.actions - 1}")
    return np.eye(mdp.actions)[policy.astype(int)]


def _pick(mdp: MDP, allowed: NDArray[np.bool_], trouble: str) -> NDArray[np.intp]:
    """An allowed action in each state: at discount 1, one that leads towards the end of the episode."""
    policy = allowed.argmax(axis=1)
    if mdp.discount < 1:
        return policy
    ends, fresh = mdp.terminal.copy(), mdp.terminal
    while fresh.any():
        closer = allowed & mdp.transitions[:, :, fresh].any(axis=2)
        fresh = closer.any(axis=1) & ~ends
        policy[fresh] = closer[fresh].argmax(axis=1)
        ends |= fresh
    if not ends.all():
        raise ValueError(f"with discount 1, {trouble} from state {first(~ends)[0]}; use a discount below 1")
    return policy
