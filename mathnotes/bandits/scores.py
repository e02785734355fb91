"""What the policies put into the kernel's slots: how an arm is scored, and what it remembers."""

from collections.abc import Callable

import numpy as np
from numpy import int32

from mathnotes.bandits.block import Parameters
from mathnotes.bandits.indices import NEWTON_STEPS, first_guess, gain, newton
from mathnotes.bandits.records import ArmRecord, ArmRecords, RunsRecord
from mathnotes.kernels.bonus import ucb_bonus, ucb_index
from mathnotes.kernels.compiler import single
from mathnotes.kernels.elementary import expm1, log
from mathnotes.kernels.fingerprint import slot
from mathnotes.kernels.streams import REJECTED, gamma_if_accepted, gamma_if_sure, normal, uniform
from mathnotes.kernels.types import ToFloat

real: ToFloat = slot()
index: Callable[..., float] = slot()
tries_each_first: bool = slot()


def nothing(*_: object) -> None:
    """For a slot that a policy does not need."""


def by_mean(arm: ArmRecord, lane: int, t: int, parameters: Parameters) -> float:
    return arm.means[lane]


def by_index(arm: ArmRecord, lane: int, t: int, parameters: Parameters) -> float:
    return real(index(arm.means[lane], real(arm.counts[lane]), real(t), *parameters))


def by_memory(arm: ArmRecord, lane: int, t: int, parameters: Parameters) -> float:
    """The score that the policy's `prepare` or `learn` left in `memory`."""
    return arm.memory[lane]


def remember_spread(arm: ArmRecord, lane: int, pay: float, parameters: Parameters) -> None:
    """Keep 1/√n in `memory`, for `by_spread`."""
    arm.memory[lane] = real(1) / np.sqrt(real(arm.counts[lane]))


def by_spread(arm: ArmRecord, lane: int, t: int, parameters: Parameters) -> float:
    """UCB among many arms: the bonus is that of a single pull, times the remembered 1/√n."""
    return arm.means[lane] + ucb_bonus(real(1), real(t), parameters[0]) * arm.memory[lane]


def step_towards(arm: ArmRecord, lane: int, pay: float, parameters: Parameters) -> None:
    """Move the value in `memory` a share alpha of the way to the reward."""
    _, alpha = parameters
    arm.memory[lane] += alpha * (pay - arm.memory[lane])


def add_to_record(arm: ArmRecord, lane: int, pay: float, parameters: Parameters) -> None:
    """`memory` is the mean of the rewards, each weighted by its share of `weights`."""
    arm.weights[lane] += 1
    arm.memory[lane] += (pay - arm.memory[lane]) / arm.weights[lane]


def fade(arms: ArmRecords, runs: RunsRecord, lanes: int, t: int, parameters: Parameters) -> None:
    """Multiply the weight of every past pull by gamma."""
    for arm in range(len(arms)):
        for lane in range(lanes):
            arms[arm].weights[lane] *= parameters[1]


def by_faded_record(arm: ArmRecord, lane: int, t: int, parameters: Parameters) -> float:
    """Discounted UCB: the weighted mean, with the faded counts in place of n and t."""
    c, gamma = parameters
    remembered = (1 - gamma ** real(t)) / (1 - gamma)
    return real(ucb_index(arm.memory[lane], max(arm.weights[lane], 1e-300), remembered, c))


def solve_bounds(arms: ArmRecords, runs: RunsRecord, lanes: int, t: int, parameters: Parameters) -> None:
    """KL-UCB, with y in `weights`. Each step is a short loop, so that the processor overlaps its turns."""
    clock = real(np.log(t))
    for i in range(len(arms)):
        arm = arms[i]
        for lane in range(lanes):
            arm.budgets[lane] = clock / real(arm.counts[lane])
            arm.weights[lane] = first_guess(inside(arm.means[lane]), arm.budgets[lane])
    for step in range(NEWTON_STEPS + 1):
        for i in range(len(arms)):
            arm = arms[i]
            for lane in range(lanes):
                arm.memory[lane] = gain(arm.weights[lane], inside(arm.means[lane]))
        for i in range(len(arms) if step < NEWTON_STEPS else 0):
            arm = arms[i]
            for lane in range(lanes):
                p = inside(arm.means[lane])
                arm.weights[lane] = newton(arm.weights[lane], arm.memory[lane], p, arm.budgets[lane])
    for i in range(len(arms)):
        for lane in range(lanes):
            arms[i].memory[lane] += inside(arms[i].means[lane])


@single
def inside(mean: float) -> float:
    """The nearest chance that is neither 0 nor 1."""
    return min(max(mean, 1e-20), 0.99999994)


def draw_normals(arms: ArmRecords, runs: RunsRecord, lanes: int, t: int, parameters: Parameters) -> None:
    """A draw from each Gaussian arm's posterior under a flat prior."""
    for i in range(len(arms)):
        for lane in range(lanes):
            spread = parameters[0] / np.sqrt(real(arms[i].counts[lane]))
            arms[i].memory[lane] = arms[i].means[lane] + spread * normal(runs.streams, lane)


def draw_betas(arms: ArmRecords, runs: RunsRecord, lanes: int, t: int, parameters: Parameters) -> None:
    """A Beta(1 + wins, 1 + losses) is X / (X + Y) for two gamma draws, and X / Y ranks alike."""
    for i in range(len(arms)):
        for side in range(2):
            draw_gammas(arms[i], runs, lanes, side)
            for lane in range(lanes):
                gamma = runs.best[lane]
                arms[i].memory[lane] = arms[i].memory[lane] / gamma if side else gamma


def draw_gammas(arm: ArmRecord, runs: RunsRecord, lanes: int, side: int) -> None:
    """Every lane takes the quick test at once; the few that it leaves go on one by one."""
    xs, us = runs.spare[0], runs.spare[1]
    for lane in range(lanes):
        xs[lane] = normal(runs.streams, lane)
    for lane in range(lanes):
        us[lane] = uniform(runs.streams, lane)
        runs.best[lane] = gamma_if_sure(gamma_shape(arm, lane, side), xs[lane], us[lane])
    doubtful = int32(0)
    for lane in range(lanes):
        doubtful = int32(doubtful + int32(runs.best[lane] == REJECTED))
    lane = 0
    for _ in range(doubtful):
        while runs.best[lane] != REJECTED:
            lane += 1
        shape = gamma_shape(arm, lane, side)
        gamma = gamma_if_accepted(shape, xs[lane], us[lane])
        while gamma == REJECTED:
            gamma = gamma_if_accepted(shape, normal(runs.streams, lane), uniform(runs.streams, lane))
        runs.best[lane] = gamma


def gamma_shape(arm: ArmRecord, lane: int, side: int) -> float:
    """1 + the arm's wins for side 0, and 1 + its losses for side 1."""
    wins, n = arm.totals[lane], arm.counts[lane]
    return real(int32(1 + (n - wins if side else wins)))  # type: ignore[arg-type]


@single
def follow_gradient(arms: ArmRecords, runs: RunsRecord, lanes: int, t: int, parameters: Parameters) -> None:
    """Move the preferences in `weights` by the last reward, then draw an arm by their softmax."""
    top, total, earned = runs.best, runs.spare[0], runs.spare[1]
    for lane in range(lanes):
        top[lane], total[lane], earned[lane] = -np.inf, 0, 0
    for i in range(len(arms)):
        for lane in range(lanes):
            top[lane] = max(top[lane] + 0.0, arms[i].weights[lane])  # adding 0 as in `keep_best`
            earned[lane] += arms[i].totals[lane]
    for i in range(len(arms)):
        for lane in range(lanes):
            arms[i].memory[lane] = max(arms[i].weights[lane] - top[lane], -80.0)
        for lane in range(lanes):
            arms[i].memory[lane] = 1.0 + expm1(np.float32(arms[i].memory[lane]))  # type: ignore[arg-type]
        for lane in range(lanes):
            total[lane] += arms[i].memory[lane]
    first_choice = len(arms) + 1 if tries_each_first else 1
    for i in range(len(arms) if t > first_choice else 0):
        for lane in range(lanes):
            step = parameters[0] * (runs.pay[lane] - earned[lane] / (t - 1))
            arms[i].weights[lane] += step * ((i == runs.last[lane]) - arms[i].memory[lane] / total[lane])
    for i in range(len(arms)):
        for lane in range(lanes):  # the highest preference plus Gumbel noise is a draw from the softmax
            arms[i].memory[lane] = arms[i].weights[lane] - log(max(-log(uniform(runs.streams, lane)), 1e-30))
