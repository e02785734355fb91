"""The game of the UCB note: the reader's rivals, and the runs whose next pull the reader guesses."""

import string
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mathnotes.comparison import label, play
from mathnotes.experiments._five_arms import ARMS, POLICIES, knobs
from mathnotes.kernels.bonus import ucb_bonus
from mathnotes.kernels.streams import derive_seed

PULLS = 100
RIVAL_RUNS = 100
# The reader guesses the pulls just after each arm's first, and then the last few, when the bars have settled.
GUESSED = (*range(len(ARMS) + 1, len(ARMS) + 9), *range(PULLS - 3, PULLS + 1))
CANDIDATE_RUNS = 20
CURVE_POINTS = 51
CURVE_PEAK = 99
NAMES = string.ascii_uppercase

Counts = NDArray[np.int64]
Numbers = NDArray[np.float64]
Score = Callable[[Counts, Counts], Numbers]


@dataclass
class Pull:
    """The t-th pull of a run, with each arm's record before it and the scores that decided it."""

    t: int
    wins: Counts
    pulls: Counts
    scores: Numbers
    arm: int
    won: bool

    @property
    def means(self) -> Numbers:
        return self.wins / self.pulls

    @property
    def explores(self) -> bool:
        return bool(self.means[self.arm] < self.means.max())


def game(seed: int) -> dict[str, object]:
    """The value for `{{ play }}`."""
    rivals = {}
    for key in "ucb05", "eps10":
        result = play(ARMS, POLICIES[key], seed, horizon=PULLS, runs=RIVAL_RUNS)
        rivals[label(POLICIES[key])] = result.per_run().round(2)
    replays = [ucb_replay(seed, knobs()["ucb05"]), thompson_replay(seed)]
    return {"means": ARMS.means, "pulls": PULLS, "rivals": rivals, "replays": replays}


def one_run(means: Numbers, score: Score, rng: np.random.Generator) -> list[Pull]:
    """The guessed pulls of a run that tries each arm once, and then takes the highest score."""
    pulls = np.ones(len(means), np.int64)
    wins = (rng.random(len(means)) < means).astype(np.int64)
    guessed = []
    for t in range(len(means) + 1, PULLS + 1):
        scores = score(wins, pulls)
        arm = int(rng.choice(leaders(scores)))
        won = bool(rng.random() < means[arm])
        if t in GUESSED:
            guessed.append(Pull(t, wins.copy(), pulls.copy(), scores, arm, won))
        wins[arm] += won
        pulls[arm] += 1
    return guessed


def example_run(means: Numbers, score: Score, rng: np.random.Generator) -> list[Pull]:
    """Of several runs, the one that best mixes exploring and exploiting. Some never explore while watched."""

    def rarer_kind(run: list[Pull]) -> int:
        exploring = sum(pull.explores for pull in run)
        return min(exploring, len(run) - exploring)

    runs = [one_run(means, score, rng) for _ in range(CANDIDATE_RUNS)]
    return max(runs, key=rarer_kind)


def leaders(scores: Numbers) -> list[int]:
    return np.flatnonzero(scores == scores.max()).tolist()


def names(arms: list[int]) -> str:
    return ", ".join(NAMES[arm] for arm in arms)


def step(pull: Pull, reason: str) -> dict[str, object]:
    """What the page needs of any pull."""
    return {
        "wins": pull.wins,
        "pulls": pull.pulls,
        "scores": pull.scores.round(3),
        "leaders": leaders(pull.scores),
        "arm": pull.arm,
        "won": pull.won,
        "reason": reason,
    }


def ucb_replay(seed: int, c: float) -> dict[str, object]:
    def indices(wins: Counts, pulls: Counts) -> Numbers:
        t = int(pulls.sum()) + 1
        return wins / pulls + np.array([ucb_bonus(n, t, c) for n in pulls])

    rng = np.random.default_rng(derive_seed(seed, "UCB replay"))
    means = rng.permutation(ARMS.means)
    steps = []
    for pull in example_run(means, indices, rng):
        bars = np.column_stack([pull.means, pull.scores - pull.means])
        steps.append(step(pull, ucb_reason(pull)) | {"bars": bars.round(3)})
    hint = (
        "채운 막대는 지금까지의 평균, 빗금은 덜 당겨 본 팔일수록 많이 얹어 주는 이자다. UCB는 둘의 합을 본다."
    )
    return {"name": "UCB", "hint": hint, "means": means, "steps": steps}


def ucb_reason(pull: Pull) -> str:
    name = NAMES[pull.arm]
    tied = leaders(pull.scores)
    if len(tied) > 1:
        return f"{names(tied)}의 합이 같아서 그중 아무거나 골랐다."
    if pull.explores:
        best = names(leaders(pull.means))
        return f"평균은 {best}가 높지만, {pull.pulls[pull.arm]}번만 당겨 본 {name}가 이자로 앞질렀다."
    if len(leaders(pull.means)) > 1:
        return f"평균이 같으면 덜 당겨 본 {name}의 이자가 더 크다."
    return f"{name}의 평균이 가장 높고, 다른 팔은 이자를 얹어도 못 미친다."


def thompson_replay(seed: int) -> dict[str, object]:
    rng = np.random.default_rng(derive_seed(seed, "Thompson replay"))

    def draws(wins: Counts, pulls: Counts) -> Numbers:
        return rng.beta(1 + wins, 1 + pulls - wins)

    means = rng.permutation(ARMS.means)
    shapes: list[list[int]] = []  # A pull changes one curve, so the steps share them.
    steps = []
    for pull in example_run(means, draws, rng):
        curves = []
        for wins, pulls in zip(pull.wins, pull.pulls, strict=True):
            shape = curve(wins, pulls)
            if shape not in shapes:
                shapes.append(shape)
            curves.append(shapes.index(shape))
        steps.append(step(pull, thompson_reason(pull)) | {"curves": curves})
    hint = (
        "곡선은 팔의 성공률이 0(왼쪽)과 1(오른쪽) 사이 어디쯤일지를 나타낸다. "
        "톰프슨 표집은 곡선마다 제비를 하나 뽑아, 가장 큰 수가 나온 팔을 당긴다. "
        "곡선이 높은 곳의 수가 잘 나오지만 운도 따른다."
    )
    return {"name": "톰프슨", "hint": hint, "means": means, "steps": steps, "shapes": shapes}


def posterior(wins: int, pulls: int, rates: Numbers) -> Numbers:
    """The density of Beta(1 + wins, 1 + losses) at `rates`, up to a constant."""
    return rates**wins * (1 - rates) ** (pulls - wins)


def curve(wins: int, pulls: int) -> list[int]:
    """The posterior from 0 to 1 in whole numbers, which are short. Every curve has the same peak."""
    heights = posterior(wins, pulls, np.linspace(0, 1, CURVE_POINTS))
    return np.rint(CURVE_PEAK * heights / heights.max()).astype(int).tolist()


def chances(wins: Counts, pulls: Counts) -> Numbers:
    """Each arm's probability of the highest draw, integrated by the midpoint rule."""
    cells = 1_000
    rates = (np.arange(cells) + 0.5) / cells
    mass = np.array([posterior(won, n, rates) for won, n in zip(wins, pulls, strict=True)])
    mass /= mass.sum(axis=1, keepdims=True)
    below = mass.cumsum(axis=1) - mass / 2
    result = []
    for arm in range(len(wins)):
        others_below = np.delete(below, arm, axis=0).prod(axis=0)
        result.append(mass[arm] @ others_below)
    return np.array(result)


def thompson_reason(pull: Pull) -> str:
    chance = chances(pull.wins, pull.pulls)[pull.arm]
    name = NAMES[pull.arm]
    odds = f"뽑기 전에 {name}의 제비가 가장 클 확률은 {chance:.0%}였다."
    if chance < 0.01:
        odds = f"뽑기 전에 {name}의 제비가 가장 클 확률은 1%도 안 됐다."
    if pull.explores:
        return f"평균은 {names(leaders(pull.means))}가 높지만, 제비는 {name}가 가장 컸다. {odds}"
    return f"평균이 1등인 {name}가 제비도 가장 컸다. {odds}"
