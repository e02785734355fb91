"""The exact answer, from the arrays of an MDP."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mathnotes.rl.mdp import MDP, distributions, first_index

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
    every_action = np.ones(mdp.rewards.shape, bool)
    policy = _choose_actions(mdp, every_action, trouble="no policy ends the episode")
    tried = set()
    while True:
        values = policy_evaluation(mdp, policy)
        q = action_values(mdp, values)
        best = _best_actions(mdp, values, q)
        is_greedy = best[np.arange(mdp.states), policy].all()
        if is_greedy or policy.tobytes() in tried:
            return Solution(values, q, policy)
        tried.add(policy.tobytes())
        for _ in range(SWEEPS):
            values = q.max(axis=1)
            q = action_values(mdp, values)
        best = _best_actions(mdp, values, q)
        policy = _choose_actions(mdp, best, trouble="a loop pays without bound")


def _best_actions(mdp: MDP, values: Array, q: Array) -> NDArray[np.bool_]:
    """The actions that no other beats by more than rounding, at each action's own scale."""
    rounding = TOLERANCE * (abs(mdp.rewards) + mdp.discount * (mdp.transitions @ abs(values)))
    return q + rounding >= (q - rounding).max(axis=1, keepdims=True)


def policy_evaluation(mdp: MDP, policy: ArrayLike) -> Array:
    """The values of a policy, given as an action a state (S,) or as probabilities (S, A)."""
    from scipy.linalg import lu_factor, lu_solve

    weights = _action_probabilities(mdp, np.asarray(policy))
    if mdp.discount == 1:
        _choose_actions(mdp, weights > 0, trouble="the policy never ends the episode")
    live = ~mdp.terminal
    moves = np.einsum("sa,sat->st", weights, mdp.transitions)[np.ix_(live, live)]
    pay = (weights * mdp.rewards).sum(axis=1)[live]

    # Solve (I − γ P) V = R over the states that are not terminal.
    matrix = np.eye(len(moves)) - mdp.discount * moves
    # The transpose is factored without swapping rows, so a tiny value never meets a huge one's rounding.
    factors = lu_factor(matrix.T)
    values = np.zeros(mdp.states)
    values[live] = lu_solve(factors, pay, trans=1)
    return values


def _action_probabilities(mdp: MDP, policy: np.ndarray) -> Array:
    if policy.shape == mdp.rewards.shape:
        return distributions("policy", policy)
    if policy.shape != (mdp.states,):
        raise ValueError(f"policy must have the shape {(mdp.states,)} or {mdp.rewards.shape}: {policy.shape}")
    wrong = ~np.isin(policy, range(mdp.actions))
    if wrong.any():
        raise ValueError(f"policy{first_index(wrong)} is not an action from 0 to {mdp.actions - 1}")
    return np.eye(mdp.actions)[policy.astype(int)]


def _choose_actions(mdp: MDP, allowed: NDArray[np.bool_], *, trouble: str) -> NDArray[np.intp]:
    """An allowed action in each state: at discount 1, one that leads towards the end of the episode."""
    policy = allowed.argmax(axis=1)
    if mdp.discount < 1:
        return policy

    # Search backwards from the terminal states, one step at a time.
    can_end = mdp.terminal.copy()
    frontier = mdp.terminal
    while frontier.any():
        leads_closer = allowed & mdp.transitions[:, :, frontier].any(axis=2)
        frontier = leads_closer.any(axis=1) & ~can_end
        policy[frontier] = leads_closer[frontier].argmax(axis=1)
        can_end |= frontier
    if not can_end.all():
        state = first_index(~can_end)[0]
        raise ValueError(f"with discount 1, {trouble} from state {state}; use a discount below 1")
    return policy
