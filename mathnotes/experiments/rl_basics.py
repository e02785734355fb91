"""A small reward nearby and a large one far away: ε-greedy against optimism and UCB."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mathnotes.estimate import Estimate
from mathnotes.figures import Canvas, Chart, style
from mathnotes.figures.worlds import Map, draw_scale
from mathnotes.kernels.streams import derive_seed
from mathnotes.report import Report, Table
from mathnotes.rl import GridWorld, Learning, q_learning, sarsa, ucb_q_learning, value_iteration
from mathnotes.rl.episodes import td_update
from mathnotes.rl.planning import action_values


class Agent(NamedTuple):
    """How a learner explores: by random steps, or by an optimistic initial value."""

    epsilon: float = 0
    initial: float = 0

    @property
    def knob(self) -> float:
        return self.initial or self.epsilon

    @property
    def label(self) -> str:
        if self.initial:
            return f"초깃값 {self.initial:g}"
        return f"ε={self.epsilon:g}"


class UcbAgent(NamedTuple):
    """A learner that chooses by UCB in each state. It may add a bonus to its targets too."""

    c: float
    target_bonus: float = 0

    @property
    def label(self) -> str:
        if self.target_bonus:
            return f"UCB c={self.c:g}, 목표에도 이자"
        return f"UCB c={self.c:g}"


SIZE = 8
SMALL = 1  # The small reward lies NEAR steps from the start.
LARGE = 10  # The large reward lies FAR steps from it.
NEAR = 2
FAR = 2 * (SIZE - 1)
DISCOUNT = 0.95
ALPHA = 0.5
EPISODES = 2_000
MAX_STEPS = 40
RUNS = 200
AGENTS = {
    "eps01": Agent(epsilon=0.01),
    "eps10": Agent(epsilon=0.1),
    "eps30": Agent(epsilon=0.3),
    "eps50": Agent(epsilon=0.5),
    "optimist": Agent(initial=10),
}
EDGE_CASES = {
    "eps80": Agent(epsilon=0.8),
    "eps100": Agent(epsilon=1),
    "timid": Agent(initial=1),
    "modest": Agent(initial=2),
}
ALL_AGENTS = AGENTS | EDGE_CASES
UCB_AGENTS = {
    "ucb05": UcbAgent(c=0.5),
    "ucb10": UcbAgent(c=1),
    "ucb20": UcbAgent(c=2),
    "ucb50": UcbAgent(c=5),
    "passed_on": UcbAgent(c=1, target_bonus=0.5),
}
# The hardest cases for the note's conclusions have this many times the episodes, or the rewards.
STRETCH = 10
MOMENTS = (1, 2, 5, 10, 20, 30, 50, 100, 200, 500, 1_000, 2_000)
CORRIDOR = 5
# This many episodes count as the start and as the end of learning.
FIRST = 10
LAST = 100


def make_world(distance: int, *, lure: bool = True, scale: int = 1) -> GridWorld:
    """The large reward lies `distance` steps from the start, along the diagonal. The small one is the `lure`.

    Both rewards are multiplied by `scale`.
    """
    cells = [["."] * SIZE for _ in range(SIZE)]
    cells[0][0] = "S"
    goals = {}
    if lure:
        cells[0][NEAR] = "a"
        goals["a"] = scale * SMALL
    cells[(distance + 1) // 2][distance // 2] = "B"
    goals["B"] = scale * LARGE
    drawing = "\n".join("".join(row) for row in cells)
    return GridWorld(drawing, goals=goals, discount=DISCOUNT)


WORLD = make_world(FAR)
GOAL = WORLD.state("B")


def learn(
    agent: Agent,
    seed: int,
    world: GridWorld = WORLD,
    episodes: int = EPISODES,
    runs: int = RUNS,
    method: Callable[..., Learning] = q_learning,
) -> Learning:
    # The seed comes from the agent's numbers alone, so renaming a field changes no result.
    own_seed = derive_seed(seed, tuple(agent), world.rows, method.__name__)
    return method(
        world,
        epsilon=agent.epsilon,
        initial=agent.initial,
        alpha=ALPHA,
        episodes=episodes,
        max_steps=MAX_STEPS,
        runs=runs,
        seed=own_seed,
    )


def learn_by_ucb(agent: UcbAgent, seed: int, world: GridWorld = WORLD) -> Learning:
    return ucb_q_learning(
        world,
        c=agent.c,
        target_bonus=agent.target_bonus,
        alpha=ALPHA,
        episodes=EPISODES,
        max_steps=MAX_STEPS,
        runs=RUNS,
        seed=derive_seed(seed, "ucb", tuple(agent)),
    )


def run(seed: int) -> Report:
    settings = {
        "에피소드": EPISODES,
        "한 에피소드의 걸음": MAX_STEPS,
        "α": ALPHA,
        "γ": DISCOUNT,
        "반복": RUNS,
    }
    report = Report(settings, {key: agent.label for key, agent in ALL_AGENTS.items()})
    report.labels |= {key: agent.label for key, agent in UCB_AGENTS.items()}
    setup = {"size": SIZE, "small": SMALL, "large": LARGE, "near": NEAR, "far": FAR}
    report.value("setup", "격자 세계", setup, exact=True)
    report.value("large", "큰 보상", LARGE, exact=True)
    study = {"episodes": EPISODES, "steps": MAX_STEPS, "runs": RUNS, "alpha": ALPHA}
    report.value("study", "설정", study, exact=True)
    report.value("gamma", "할인율", DISCOUNT, exact=True)
    knobs = {key: agent.knob for key, agent in ALL_AGENTS.items()}
    knobs |= {key: agent.c for key, agent in UCB_AGENTS.items()}
    report.value("knob", "손잡이", knobs)
    report.value("target_bonus", "목표에 얹는 이자의 크기", UCB_AGENTS["passed_on"].target_bonus)
    report.source("bellman", action_values)
    report.source("update", td_update)

    results = {key: learn(agent, seed) for key, agent in ALL_AGENTS.items()}
    results |= {key: learn_by_ucb(agent, seed) for key, agent in UCB_AGENTS.items()}
    compare_agents(report, results)
    variations(report, seed)
    hardest_cases(report, seed)
    unheard(report, results["eps50"])
    exact_answer(report)
    creeping(report)
    learning_curves(report, results)
    maps(report, seed)
    distances(report, seed)
    return report


def compare_agents(report: Report, results: dict[str, Learning]) -> None:
    """How often each agent finds and learns the way to the large reward, and what it earns."""
    success = {key: result.reaches(GOAL) for key, result in results.items()}
    seen = {key: Estimate.share((result.endings == GOAL).any(axis=1)) for key, result in results.items()}
    earned = {key: Estimate.of(result.returns[:, -LAST:].mean(axis=1)) for key, result in results.items()}
    report.value("success", "성공률", success)
    report.value("seen", "큰 보상을 한 번이라도 밟은 비율", seen)
    report.value("earned", f"마지막 {LAST} 에피소드의 평균 보상", earned)
    early = {key: Estimate.of(result.returns[:, :FIRST].mean(axis=1)) for key, result in results.items()}
    report.value("early", f"처음 {FIRST} 에피소드의 평균 보상", early)

    columns = {"방법": "", "성공률": ".0%", "큰 보상을 밟아 본 비율": ".0%", "막바지의 보상": ".2f"}
    caption = f"{RUNS}판의 평균과 표준오차. 막바지의 보상은 마지막 {LAST} 에피소드에서 실제로 받은 평균이다."
    for name, keys in ("agents", AGENTS), ("edges", EDGE_CASES), ("ucb", UCB_AGENTS):
        rows = [[report.labels[key], success[key], seen[key], bare_if_constant(earned[key])] for key in keys]
        report.table(name, Table(columns, rows, caption))


def variations(report: Report, seed: int) -> None:
    """The success of another method, and in a world without the small reward."""
    on_policy = learn(ALL_AGENTS["eps100"], seed, method=sarsa)
    report.value("sarsa", "ε=1인 SARSA의 성공률", on_policy.reaches(GOAL))
    unlured = learn(AGENTS["eps10"], seed, make_world(FAR, lure=False))
    report.value("unlured", "작은 보상이 없을 때 ε=0.1의 성공률", unlured.reaches(GOAL))


def hardest_cases(report: Report, seed: int) -> None:
    """Give the failing agent more time, and give the successful ones rewards that they were not tuned for."""
    report.value("stretch", "늘린 배수", STRETCH, exact=True)
    patient = learn(AGENTS["eps50"], seed, episodes=STRETCH * EPISODES)
    report.value("patient", f"{STRETCH}배 오래 배운 ε=0.5의 성공률", patient.reaches(GOAL))

    richer = make_world(FAR, scale=STRETCH)
    success = {"optimist": learn(AGENTS["optimist"], seed, richer).reaches(GOAL)}
    for key in "ucb50", "passed_on":
        success[key] = learn_by_ucb(UCB_AGENTS[key], seed, richer).reaches(GOAL)
    report.value("richer", f"보상이 {STRETCH}배일 때의 성공률", success)


def settings_hidden_but(report: Report, *kept: str) -> dict[str, str]:
    """Settings for a figure that show only the `kept` ones of the report. An empty text hides a setting."""
    return {name: "" for name in report.settings if name not in kept}


def bare_if_constant(value: Estimate) -> Estimate | float:
    """Drop an error of 0, so that a table does not print "± 0.00" when every run gave the same."""
    return value if value.se else value.mean


def unheard(report: Report, result: Learning) -> None:
    """How far word of the large reward spread, in the runs that found it and still failed."""
    arrivals = (result.endings == GOAL).sum(axis=1)
    failed = (arrivals > 0) & (result.greedy_endings != GOAL)
    rows, columns = np.divmod(np.arange(WORLD.states), SIZE)
    steps_to_goal = FAR - (rows + columns)
    heard = result.q[failed].max(axis=2) > SMALL  # The small reward alone cannot lift a value this high.
    farthest_heard = np.where(heard, steps_to_goal, 0).max(axis=1)
    report.value("arrivals", "밟고도 실패한 판이 큰 보상을 밟은 횟수", Estimate.of(arrivals[failed]))
    report.value("spread", "소식이 거슬러 온 걸음 수", Estimate.of(farthest_heard))
    report.value("far", "큰 보상까지의 걸음 수", FAR, exact=True)


def exact_answer(report: Report) -> None:
    """The optimal value of each cell, by value iteration."""
    values = value_iteration(WORLD).values
    report.value("optimal", "큰 보상으로 갈 때의 리턴", values[WORLD.start], exact=True)
    report.value("settle", "작은 보상으로 갈 때의 리턴", SMALL * DISCOUNT ** (NEAR - 1), exact=True)
    canvas = Canvas(height=248)
    drawn = Map(canvas.add_sheet(), WORLD, left=60, top=4, width=240)
    drawn.shade(0.7 * values / LARGE)
    for state in np.flatnonzero(~WORLD.terminal).tolist():
        drawn.write(state, f"{values[state]:.1f}")
    rows = [[*divmod(state, SIZE), value] for state, value in enumerate(values)]
    report.figure(
        "world",
        canvas,
        caption="격자 세계와 각 칸의 최적 가치. 굵은 테두리가 출발 칸이고, +가 붙은 두 칸에 들어가면 보상을 받고 끝난다.",
        alt=f"{SIZE}×{SIZE} 격자. 왼쪽 위 출발 칸 가까이에 작은 보상, 오른쪽 아래 구석에 큰 보상이 있고, "
        "가치는 큰 보상 쪽으로 갈수록 커진다.",
        data=Table({"행": "", "열": "", "최적 가치": ""}, rows),
        settings=settings_hidden_but(report, "γ"),
    )


def draw_corridor(q: list[float]) -> Canvas:
    corridor = GridWorld("S" + "." * (CORRIDOR - 1) + "B", goals={"B": LARGE}, discount=DISCOUNT)
    canvas = Canvas(height=72)
    drawn = Map(canvas.add_sheet(), corridor, left=6, top=6, width=348)
    drawn.shade(np.sqrt(np.array(q) / LARGE))
    for cell in range(CORRIDOR):
        text = f"{q[cell]:.2f}" if q[cell] else "0"
        drawn.write(cell, text)
    return canvas


def creeping(report: Report) -> None:
    """The same corridor, walked to its end again and again."""
    q = [0.0] * (CORRIDOR + 1)  # The last cell is the goal, whose value stays 0.
    frames = {}
    rows = []
    tables = []
    for episode in range(CORRIDOR + 3):
        tables.append(q[:-1])
        rows += [[episode, cell, value] for cell, value in enumerate(q[:-1], 1)]
        frames[str(episode)] = draw_corridor(q)
        for cell in range(CORRIDOR):
            reward = LARGE if cell == CORRIDOR - 1 else 0
            q[cell] = td_update(q[cell], reward, q[cell + 1], ALPHA, DISCOUNT)
    report.value("walked", "복도의 Q", tables, exact=True)
    report.slider(
        "creep",
        "걸어 본 횟수",
        frames,
        start="2",
        caption="복도를 왼쪽 끝에서 오른쪽 끝까지 되풀이해 걸을 때, 칸마다 ‘오른쪽으로 가기’의 점수.",
        alt="한 줄로 놓인 칸들. 한 번 걸을 때마다 0이 아닌 값이 보상 쪽에서 출발 칸 쪽으로 한 칸씩 번진다.",
        data=Table(dict.fromkeys(("걸어 본 횟수", "칸", "Q"), ""), rows),
        settings=settings_hidden_but(report, "α", "γ"),
    )


def learning_curves(report: Report, results: dict[str, Learning]) -> None:
    episodes = np.unique(np.geomspace(1, EPISODES, 60).round().astype(int))
    chart = Chart("에피소드 (로그 눈금)", "에피소드에서 받은 보상", log="x", ylim=(0, 1.05 * LARGE))
    for key in "optimist", "eps10", "eps50":
        returns = [Estimate.of(results[key].returns[:, episode - 1]) for episode in episodes]
        chart.curve(episodes, returns, report.labels[key])
    report.figure(
        "learning",
        chart,
        caption="학습 곡선. 선은 평균, 띠는 95% 구간이다. 두 ε-그리디의 곡선은 거의 겹친다.",
        alt="ε-그리디의 보상은 작은 보상 높이에서 멈추고, 낙관적 초기화의 보상은 큰 보상 높이까지 올라간다.",
    )


def shade_of(visits: np.ndarray) -> np.ndarray:
    """A strength from 0 to 1 that grows with the logarithm of the visits. Only no visit at all gives 0."""
    strength = 0.15 + np.log10(np.maximum(visits, 1)) / 3.5
    return np.where(visits > 0, np.minimum(1, strength), 0)


def count_visits(one: Learning) -> np.ndarray:
    """The visits of a single run. No step is taken from a cell that ends an episode, so endings are added."""
    endings = np.bincount(one.endings[0], minlength=WORLD.states)
    return one.visits[0] + np.where(WORLD.terminal, endings, 0)


def maps(report: Report, seed: int) -> None:
    """A shorter run with the same seed is the beginning of a longer one, so the frames show one run."""
    scale = np.array([0, 1, 10, 100, 1000])
    legend = {f"{count:,}": shade for count, shade in zip(scale, shade_of(scale), strict=True)}
    frames = {}
    rows = []
    for episodes in MOMENTS:
        canvas = Canvas(height=222)
        sheet = canvas.add_sheet()
        for left, agent in (2, AGENTS["eps10"]), (186, AGENTS["optimist"]):
            one = learn(agent, seed, episodes=episodes, runs=1)
            visits = count_visits(one)
            drawn = Map(sheet, WORLD, left=left, top=22, width=172)
            drawn.shade(shade_of(visits))
            drawn.arrows(one.q[0])
            sheet.text(left + 86, 14, agent.label, size=style.TEXT, ha="center")
            for state in range(WORLD.states):
                row, column = divmod(state, SIZE)
                rows.append([episodes, agent.label, row, column, visits[state], *one.q[0, state]])
        draw_scale(sheet, 2, 210, "방문 횟수", legend)
        frames[f"{episodes:,}"] = canvas
    headings = ("에피소드", "방법", "행", "열", "방문 횟수", "Q 위", "Q 오른쪽", "Q 아래", "Q 왼쪽")
    report.slider(
        "maps",
        "에피소드",
        frames,
        start=f"{MOMENTS[-1]:,}",
        caption="학습 한 판에서 밟은 칸(색)과 배운 정책(화살표). 네 행동의 값이 아직 같은 칸에는 화살표가 없고, "
        "드물게 간 칸에는 낙관이 남아 화살표가 엉뚱할 수 있다.",
        alt="격자 지도 두 장. ε-그리디의 방문은 출발 칸과 작은 보상 사이에 몰리고, "
        "낙관적 초기화는 격자 전체를 밟은 뒤 큰 보상으로 가는 길을 낸다.",
        data=Table(dict.fromkeys(headings, ""), rows),
        settings={"반복": 1},
    )


def distances(report: Report, seed: int) -> None:
    """The success rate as the large reward moves away from the start."""
    worlds = {distance: make_world(distance) for distance in range(NEAR, FAR + 1)}
    chart = Chart(
        "큰 보상까지의 걸음 수", "성공률", percent=True, ylim=(-0.04, 1.05), xticks=list(worlds)[::2]
    )
    curves: dict[str, dict[int, Estimate]] = {}
    for key in "optimist", "eps10", "eps50":
        curves[key] = {}
        for distance, world in worlds.items():
            result = learn(AGENTS[key], seed, world)
            curves[key][distance] = result.reaches(world.state("B"))
        chart.curve(worlds, curves[key].values(), report.labels[key], dots=True)
    report.value("reach", "성공률", curves)
    report.labels |= {str(distance): f"{distance}걸음" for distance in worlds}
    report.figure(
        "distance",
        chart,
        caption="큰 보상을 대각선을 따라 옮겨 가며 잰 성공률. 세로 막대는 95% 구간이고, 맨 위의 선은 다음 절의 방법이다.",
        alt="ε-그리디의 성공률은 거리가 늘면 바닥으로 떨어지고 ε이 클수록 늦게 떨어진다. 낙관적 초기화는 끝까지 높다.",
    )
