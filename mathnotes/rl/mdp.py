"""A Markov decision process as arrays."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mathnotes.arguments import number, whole


class MDP:
    """`transitions` (S, A, S), `rewards` (S, A), a `discount` from 0 to 1, and the `start` state.

    A state that every action keeps, at no reward, is `terminal`: an episode ends there.
    """

    def __init__(self, transitions: ArrayLike, rewards: ArrayLike, discount: float, start: int = 0) -> None:
        self.rewards = np.array(rewards, dtype=float)
        shape = np.shape(transitions)
        if len(shape) != 3 or shape[0] != shape[2] or 0 in shape:
            raise ValueError(f"transitions must have the shape (states, actions, states), not {shape}")
        if self.rewards.shape != shape[:2]:
            raise ValueError(f"rewards must have the shape {shape[:2]}, not {self.rewards.shape}")
        if not np.isfinite(self.rewards).all():
            raise ValueError(f"rewards{first_index(~np.isfinite(self.rewards))} is not a finite number")
        self.transitions = distributions("transitions", transitions)
        self.discount = number("discount", discount, 0, 1)
        self.states, self.actions = shape[:2]
        self.start = whole("start", start, 0, self.states - 1)
        chance_of_staying = np.einsum("sas->sa", self.transitions)
        stays = chance_of_staying == 1
        self.terminal: NDArray[np.bool_] = np.all(stays & (self.rewards == 0), axis=1)
        self.transitions.flags.writeable = False
        self.rewards.flags.writeable = False

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.states} states and {self.actions} actions>"


def distributions(name: str, values: ArrayLike) -> NDArray[np.float64]:
    """Check that the last axis holds probabilities, and remove the rounding from their sums."""
    array = np.array(values, dtype=float)
    if not (array >= 0).all():
        raise ValueError(f"{name}{first_index(~(array >= 0))} is not a probability")
    sums = array.sum(axis=-1)
    wrong = abs(sums - 1) > 1e-6
    if wrong.any():
        raise ValueError(f"{name}{first_index(wrong)} must add up to 1, not {sums[wrong][0]:g}")
    array /= sums[..., None]
    return array


def first_index(mask: NDArray[np.bool_]) -> list[int]:
    """The index of the first true cell, for an error message."""
    return np.argwhere(mask)[0].tolist()
