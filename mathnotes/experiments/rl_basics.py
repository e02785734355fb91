"""A small reward nearby and a large one far away: ε-greedy against optimism."""

from collections.abc import Callable

import numpy as np

from mathnotes.estimate import Estimate
from mathnotes.figures import Canvas, Chart, style
from mathnotes.figures.worlds import Map, draw_scale
from mathnotes.kernels.streams import derive_seed
from mathnotes.report import Report, Table
from mathnotes.rl import GridWorld, Learning, q_learning, sarsa, value_iteration
from mathnotes.rl.episodes import td_update
from mathnotes.rl.planning import action_values

SIZE, SMALL, LARGE = 8, 1, 10
NEAR, FAR = 2, 2 * (SIZE - 1)
DISCOUNT, ALPHA = 0.95, 0.5
EPISODES, MAX_STEPS, RUNS = 2_000, 40, 200
AGENTS = {  # ε and the initial value
    "eps01": (0.01, 0),
    "eps10": (0.1, 0),
    "eps30": (0.3, 0),
    "eps50": (0.5, 0),
    "optimist": (0, 10),
}
EDGE_CASES = {"eps80": (0.8, 0), "eps100": (1, 0), "timid": (0, 1), "modest": (0, 2)}
MOMENTS = (1, 2, 5, 10, 20, 30, 50, 100, 200, 500, 1_000, 2_000)
CORRIDOR = 5
FIRST, LAST = 10, 100  # episodes that count as the start and the end of learning


def make_world(distance: int, lure: bool = True) -> GridWorld:
    """The large reward lies `distance` steps from the start, along the diagonal. The small one is the `lure`."""
    cells = [["."] * SIZE for _ in range(SIZE)]
    cells[0][0], cells[0][NEAR], cells[(distance + 1) // 2][distance // 2] = "S", "a" if lure else ".", "B"
    goals = {"a": SMALL, "B": LARGE} if lure else {"B": LARGE}
    return GridWorld("\n".join(map("".join, cells)), goals=goals, discount=DISCOUNT)


WORLD = make_world(FAR)


def label(agent: tuple[float, float]) -> str:
    epsilon, initial = agent
    return f"초깃값 {initial:g}" if initial else f"ε={epsilon:g}"


def learn(
    agent: tuple[float, float],
    seed: int,
    world: GridWorld = WORLD,
    episodes: int = EPISODES,
    runs: int = RUNS,
    method: Callable[..., Learning] = q_learning,
) -> Learning:
    seed = derive_seed(seed, agent, world.rows, method.__name__)
    fixed = {"alpha": ALPHA, "max_steps": MAX_STEPS}
    return method(world, epsilon=agent[0], initial=agent[1], episodes=episodes, runs=runs, seed=seed, **fixed)


def run(seed: int) -> Report:
    agents, goal = AGENTS | EDGE_CASES, WORLD.state("B")
    settings = {
        "에피소드": EPISODES,
        "한 에피소드의 걸음": MAX_STEPS,
        "α": ALPHA,
        "γ": DISCOUNT,
        "반복": RUNS,
    }
    report = Report(settings, {key: label(agent) for key, agent in agents.items()})
    report.value(
        "setup", "설정", {"size": SIZE, "small": SMALL, "large": LARGE, "near": NEAR, "far": FAR}, exact=True
    )
    report.value("large", "큰 보상", LARGE, exact=True)
    report.value(
        "study", "설정", {"episodes": EPISODES, "steps": MAX_STEPS, "runs": RUNS, "alpha": ALPHA}, exact=True
    )
    report.value("gamma", "할인율", DISCOUNT, exact=True)
    report.value("knob", "손잡이", {key: initial or epsilon for key, (epsilon, initial) in agents.items()})
    report.source("bellman", action_values)
    report.source("update", td_update)

    results = {key: learn(agent, seed) for key, agent in agents.items()}
    success = {key: result.reaches(goal) for key, result in results.items()}
    seen = {key: Estimate.share((result.endings == goal).any(axis=1)) for key, result in results.items()}
    earned = {key: Estimate.of(result.returns[:, -LAST:].mean(axis=1)) for key, result in results.items()}
    report.value("success", "성공률", success)
    report.value("seen", "큰 보상을 한 번이라도 밟은 비율", seen)
    report.value("earned", f"마지막 {LAST} 에피소드의 평균 보상", earned)
    early = {key: Estimate.of(result.returns[:, :FIRST].mean(axis=1)) for key, result in results.items()}
    report.value("early", f"처음 {FIRST} 에피소드의 평균 보상", early)
    report.value("sarsa", "ε=1인 SARSA의 성공률", learn(agents["eps100"], seed, method=sarsa).reaches(goal))
    alone = make_world(FAR, lure=False)
    report.value(
        "unlured", "작은 보상이 없을 때 ε=0.1의 성공률", learn(agents["eps10"], seed, alone).reaches(goal)
    )
    columns = {"방법": "", "성공률": ".0%", "큰 보상을 밟아 본 비율": ".0%", "막바지의 보상": ".2f"}
    caption = f"{RUNS}판의 평균과 표준오차. 막바지의 보상은 마지막 {LAST} 에피소드에서 실제로 받은 평균이다."
    for name, keys in ("agents", AGENTS), ("edges", EDGE_CASES):
        rows = [[report.labels[key], success[key], seen[key], bare_if_constant(earned[key])] for key in keys]
        report.table(name, Table(columns, rows, caption))

    unheard(report, results["eps50"])
    exact_answer(report)
    creeping(report)
    learning_curves(report, results)
    maps(report, seed)
    distances(report, seed)
    return report


def bare_if_constant(value: Estimate) -> Estimate | float:
    """So that a table does not print "± 0.00" when every run gave the same."""
    return value if value.se else value.mean


def unheard(report: Report, result: Learning) -> None:
    """How far word of the large reward spread, in the runs that found it and still failed."""
    goal = WORLD.state("B")
    arrivals = (result.endings == goal).sum(axis=1)
    failed = (arrivals > 0) & (result.greedy_endings != goal)
    steps_to_goal = FAR - np.add(*divmod(np.arange(WORLD.states), SIZE))
    heard = result.q[failed].max(axis=2) > SMALL  # the small reward alone cannot lift a value this high
    report.value("arrivals", "밟고도 실패한 판이 큰 보상을 밟은 횟수", Estimate.of(arrivals[failed]))
    report.value("spread", "소식이 거슬러 온 걸음 수", Estimate.of((heard * steps_to_goal).max(axis=1)))
    report.labels["setup.far"] = "큰 보상까지의 걸음 수"


def exact_answer(report: Report) -> None:
    values = value_iteration(WORLD).values
    report.value("optimal", "큰 보상으로 갈 때의 리턴", values[WORLD.start], exact=True)
    report.value("settle", "작은 보상으로 갈 때의 리턴", SMALL * DISCOUNT ** (NEAR - 1), exact=True)
    canvas = Canvas(height=248)
    drawn = Map(canvas.add_sheet(), WORLD, 60, 4, 240)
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
        settings={name: "" for name in report.settings if name != "γ"},
    )


def creeping(report: Report) -> None:
    """The same corridor, walked to its end again and again."""
    q, frames, rows, tables = [0.0] * (CORRIDOR + 1), {}, [], []
    for episode in range(CORRIDOR + 3):
        tables.append(q[:-1])
        rows += [[episode, cell, value] for cell, value in enumerate(q[:-1], 1)]
        frames[str(episode)] = canvas = Canvas(height=72)
        corridor = GridWorld("S" + "." * (CORRIDOR - 1) + "B", goals={"B": LARGE}, discount=DISCOUNT)
        drawn = Map(canvas.add_sheet(), corridor, 6, 6, 348)
        drawn.shade(np.sqrt(np.array(q) / LARGE))
        for cell in range(CORRIDOR):
            drawn.write(cell, f"{q[cell]:.2f}" if q[cell] else "0")
            q[cell] = td_update(q[cell], LARGE * (cell == CORRIDOR - 1), q[cell + 1], ALPHA, DISCOUNT)
    report.value("walked", "복도의 Q", tables, exact=True)
    report.slider(
        "creep",
        "걸어 본 횟수",
        frames,
        start="2",
        caption="복도를 왼쪽 끝에서 오른쪽 끝까지 되풀이해 걸을 때, 칸마다 ‘오른쪽’의 Q.",
        alt="한 줄로 놓인 칸들. 한 번 걸을 때마다 0이 아닌 값이 보상 쪽에서 출발 칸 쪽으로 한 칸씩 번진다.",
        data=Table(dict.fromkeys(("걸어 본 횟수", "칸", "Q"), ""), rows),
        settings={name: "" for name in report.settings if name not in "αγ"},
    )


def learning_curves(report: Report, results: dict[str, Learning]) -> None:
    episodes = np.unique(np.geomspace(1, EPISODES, 60).round().astype(int))
    chart = Chart("에피소드 (로그 눈금)", "에피소드에서 받은 보상", log="x", ylim=(0, 1.05 * LARGE))
    for key in "optimist", "eps10", "eps50":
        chart.curve(
            episodes, [Estimate.of(results[key].returns[:, e - 1]) for e in episodes], report.labels[key]
        )
    report.figure(
        "learning",
        chart,
        caption="학습 곡선. 선은 평균, 띠는 95% 구간이다. 두 ε-그리디의 곡선은 거의 겹친다.",
        alt="ε-그리디의 보상은 작은 보상 높이에서 멈추고, 낙관적 초기화의 보상은 큰 보상 높이까지 올라간다.",
    )


def maps(report: Report, seed: int) -> None:
    """A shorter run with the same seed is the beginning of a longer one, so the frames show one run."""
    frames, rows = {}, []

    def strength(visits: np.ndarray) -> np.ndarray:
        return np.where(visits > 0, np.minimum(1, 0.15 + np.log10(np.maximum(visits, 1)) / 3.5), 0)

    for episodes in MOMENTS:
        frames[f"{episodes:,}"] = canvas = Canvas(height=222)
        sheet = canvas.add_sheet()
        for left, agent in (2, AGENTS["eps10"]), (186, AGENTS["optimist"]):
            one = learn(agent, seed, episodes=episodes, runs=1)
            ended = np.bincount(one.endings[0], minlength=WORLD.states) * WORLD.terminal
            visits = one.visits[0] + ended  # no step is taken from a cell that ends the episode
            drawn = Map(sheet, WORLD, left, 22, 172)
            drawn.shade(strength(visits))
            drawn.arrows(one.q[0])
            sheet.text(left + 86, 14, label(agent), size=style.TEXT, ha="center")
            for state in range(WORLD.states):
                rows.append([episodes, label(agent), *divmod(state, SIZE), visits[state], *one.q[0, state]])
        scale = np.array([0, 1, 10, 100, 1000])
        draw_scale(
            sheet, 2, 210, "방문 횟수", dict(zip(map("{:,}".format, scale), strength(scale), strict=True))
        )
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
    worlds = {distance: make_world(distance) for distance in range(NEAR, FAR + 1)}
    chart = Chart(
        "큰 보상까지의 걸음 수", "성공률", percent=True, ylim=(-0.04, 1.05), xticks=list(worlds)[::2]
    )
    curves = {}
    for key in "optimist", "eps10", "eps50":
        curves[key] = {d: learn(AGENTS[key], seed, w).reaches(w.state("B")) for d, w in worlds.items()}
        chart.curve(worlds, curves[key].values(), report.labels[key], dots=True)
    report.value("reach", "성공률", curves)
    report.labels |= {str(distance): f"{distance}걸음" for distance in worlds}
    report.figure(
        "distance",
        chart,
        caption="큰 보상을 대각선을 따라 옮겨 가며 잰 성공률. 세로 막대는 95% 구간이고, 맨 위의 선은 다음 절의 방법이다.",
        alt="ε-그리디의 성공률은 거리가 늘면 바닥으로 떨어지고 ε이 클수록 늦게 떨어진다. 낙관적 초기화는 끝까지 높다.",
    )
