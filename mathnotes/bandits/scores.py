"""What the policies put into the kernel's slots: how an arm is scored, and what it remembers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import int32

from mathnotes.bandits.block import Parameters, Records
from mathnotes.kernels.bonus import ucb_bonus, ucb_index
from mathnotes.kernels.compiler import single
from mathnotes.kernels.elementary import expm1, log
from mathnotes.kernels.fingerprint import slot
from mathnotes.kernels.streams import normal, try_gamma, uniform

real: Callable[[Any], Any] = slot()
index: Callable[..., float] = slot()


def nothing(*_: Any) -> None:
    """For a slot that a policy does not need."""


def by_mean(arm: Any, lane: int, t: int, parameters: Parameters) -> Any:
    return arm.means[lane]


def by_index(arm: Any, lane: int, t: int, parameters: Parameters) -> Any:
    return real(index(arm.means[lane], real(arm.counts[lane]), real(t), *parameters))


def by_memory(arm: Any, lane: int, t: int, parameters: Parameters) -> Any:
    return arm.memory[lane]


def remember_spread(arm: Any, lane: int, pay: Any, parameters: Parameters) -> None:
    arm.memory[lane] = real(1) / np.sqrt(real(arm.counts[lane]))


def by_spread(arm: Any, lane: int, t: int, parameters: Parameters) -> Any:
    """UCB among many arms: the bonus is that of a single pull, times the remembered 1/√n."""
    return arm.means[lane] + ucb_bonus(real(1), real(t), parameters[0]) * arm.memory[lane]


def step_towards(arm: Any, lane: int, pay: Any, parameters: Parameters) -> None:
    _, alpha, initial = parameters
    before = arm.memory[lane] if arm.counts[lane] > 1 else initial
    arm.memory[lane] = before + alpha * (pay - before)


def add_to_record(arm: Any, lane: int, pay: Any, parameters: Parameters) -> None:
    """`memory` is the mean of the rewards, each weighted by its share of `weights`."""
    arm.weights[lane] += 1
    arm.memory[lane] += (pay - arm.memory[lane]) / arm.weights[lane]


def fade(arms: Records, runs: Any, lanes: int, t: int, parameters: Parameters) -> None:
    for arm in range(len(arms)):
        for lane in range(lanes):
            arms[arm].weights[lane] *= parameters[1]


def by_faded_record(arm: Any, lane: int, t: int, parameters: Parameters) -> Any:
    c, gamma = parameters
    remembered = (1 - gamma ** real(t)) / (1 - gamma)
    return real(ucb_index(arm.memory[lane], max(arm.weights[lane], 1e-300), remembered, c))


def draw_normals(arms: Records, runs: Any, lanes: int, t: int, parameters: Parameters) -> None:
    """A draw from each Gaussian arm's posterior under a flat prior."""
    for i in range(len(arms)):
        for lane in range(lanes):
            spread = parameters[0] / np.sqrt(real(arms[i].counts[lane]))
            arms[i].memory[lane] = arms[i].means[lane] + spread * normal(runs.streams, lane)


def draw_betas(arms: Records, runs: Any, lanes: int, t: int, parameters: Parameters) -> None:
    """A Beta(1 + wins, 1 + losses) is X / (X + Y) for two gamma draws, and X / Y ranks alike."""
    for i in range(len(arms)):
        for side in range(2):
            draw_gammas(arms[i], runs, lanes, side)
            for lane in range(lanes):
                gamma = runs.best[lane]
                arms[i].memory[lane] = arms[i].memory[lane] / gamma if side else gamma


def draw_gammas(arm: Any, runs: Any, lanes: int, side: int) -> None:
    """Every lane tries at once; the few that are rejected try again one by one."""
    for lane in range(lanes):
        runs.best[lane] = try_gamma(runs.streams, lane, gamma_shape(arm, lane, side))
    for lane in range(lanes):
        while runs.best[lane] <= 0:
            runs.best[lane] = try_gamma(runs.streams, lane, gamma_shape(arm, lane, side))


def gamma_shape(arm: Any, lane: int, side: int) -> Any:
    wins, n = arm.totals[lane], arm.counts[lane]
    return real(int32(1 + (n - wins if side else wins)))


@single
def follow_gradient(arms: Records, runs: Any, lanes: int, t: int, parameters: Parameters) -> None:
    """Move the preferences in `weights` by the last reward, then draw an arm by their softmax."""
    for lane in range(lanes):
        earned, top, total = np.float64(0), real(-np.inf), real(0)
        for i in range(len(arms)):
            earned, top = earned + arms[i].totals[lane], max(top, arms[i].weights[lane])
        for i in range(len(arms)):
            arms[i].memory[lane] = 1.0 + expm1(np.float32(max(arms[i].weights[lane] - top, -80.0)))
            total += arms[i].memory[lane]
        step = parameters[0] * (runs.pay[lane] - earned / (t - 1)) * (t > len(arms) + 1)
        for i in range(len(arms)):
            arms[i].weights[lane] += step * ((i == runs.last[lane]) - arms[i].memory[lane] / total)
    for i in range(len(arms)):
        for lane in range(lanes):  # the highest preference plus Gumbel noise is a draw from the softmax
            arms[i].memory[lane] = arms[i].weights[lane] - log(max(-log(uniform(runs.streams, lane)), 1e-30))
