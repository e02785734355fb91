"""Tree search, refereed by an exact solver on tic-tac-toe and by matches on Connect Four."""

import copy
import functools
import random
import statistics
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from mathnotes.estimate import Estimate
from mathnotes.experiments import _plain_search as plain
from mathnotes.experiments._labels import as_fraction
from mathnotes.figures import Canvas, Chart, style
from mathnotes.figures.trees import Node, Path, draw_board, draw_tree, walk
from mathnotes.kernels.bonus import ucb_bonus, ucb_index
from mathnotes.kernels.streams import derive_seed
from mathnotes.mcts import (
    UCT,
    ConnectFour,
    EpsilonTree,
    FlatMonteCarlo,
    Player,
    TicTacToe,
    best_moves,
    match,
    positions,
    search,
)
from mathnotes.report import Report, Table

Tree = dict[Path, plain.Node]
Exam = dict[TicTacToe, list[int]]  # Each position has the list of its best moves.


class Method(NamedTuple):
    """A way to choose a move. `make` gives a player with a given number of simulations."""

    name: str
    make: Callable[[int], Player]


class Simulation(NamedTuple):
    """One simulation: the tree before and after it, and the path that it took."""

    before: Tree
    after: Tree
    path: Path

    def gained(self, path: Path) -> float:
        """The points that it added to a node."""
        if path not in self.before:
            return self.after[path].points
        return self.after[path].points - self.before[path].points


C = plain.C
EPSILON = 0.1
TRAP = TicTacToe.drawn("X.O ... .X.")
CENTRE = 4
SMALL_SEARCH = 9
STEPS = ("선택", "확장", "롤아웃", "역전파")
ROLLED_STEPS = ("롤아웃", "역전파")
OUTCOMES = {1.0: "승리", 0.5: "무승부", 0.0: "패배"}
PLAYERS = {
    "uct": Method("UCT", lambda simulations: UCT(simulations, C)),
    "epsilon": Method("ε-그리디 선택", lambda simulations: EpsilonTree(simulations, EPSILON)),
    "flat": Method("평면 몬테카를로", FlatMonteCarlo),
}
BUDGETS = (4, 8, 16, 32, 64, 128, 256, 512, 1_024)
TABLE_BUDGETS = (16, 128, 1_024)
MOMENTS = (6, 12, 25, 50, 100, 200, 400, 800, 3_200, 12_800)
TRAP_SEARCHES = 200
FOCUS_SEARCHES = 200
SWEEP = (0, 0.125, 0.25, 0.5, 1, 2, 4, 8, 16)
GAMES = 400
MATCH_SIMULATIONS = 400
HURRIED_SIMULATIONS = 20
BOLDER_EPSILON = 0.3
GAP_BUDGET = 128
SITTINGS = 8


def run(seed: int) -> Report:
    report = Report({"c": C}, {key: method.name for key, method in PLAYERS.items()})
    report.value("c", "c", C, exact=True)
    report.value("epsilon", "ε", EPSILON)
    report.source("simulate", plain.simulate)
    report.source("select", plain.best_child, ucb_index, ucb_bonus)
    simulation = last_simulation(seed)
    four_steps(report, simulation)
    backup_table(report, simulation)
    trap_visits(report, seed)
    trap_choices(report, seed)
    accuracy(report, seed)
    sweep(report, seed)
    hurried(report, seed)
    focus(report, seed)
    return report


def last_simulation(seed: int) -> Simulation:
    """Run a small search, and find its last path by comparing the tree before it with the tree after it."""
    rng = random.Random(derive_seed(seed, "tree"))
    root = plain.Node(TRAP.play(8, 5))
    for _ in range(SMALL_SEARCH - 1):
        plain.simulate(root, rng)
    before = dict(walk(copy.deepcopy(root)))
    plain.simulate(root, rng)
    after = dict(walk(root))
    visited = [
        path for path, node in after.items() if path not in before or node.visits > before[path].visits
    ]
    return Simulation(before, after, max(visited, key=len))


def tree_at(step: str, simulation: Simulation) -> Tree:
    """The tree as it stands after one of the four STEPS."""
    before, after, path = simulation
    if step == "역전파":
        return after
    if step == "선택" or path in before:
        return before
    unvisited = plain.Node(after[path].position, path[-1])
    return before | {path: unvisited}


def draw_step(step: str, simulation: Simulation, outcome: str) -> Canvas:
    path = simulation.path
    deepest = max(len(each) for each in simulation.after)
    levels = max(deepest, len(path) + 0.6)  # The roll-out hangs below the end of the path.
    canvas = Canvas(height=72 * levels + 56)
    sheet = canvas.add_sheet()
    places = draw_tree(sheet, simulation.after, tree_at(step, simulation), path)
    if step in ROLLED_STEPS:
        x, y = places[path]
        sheet.plot((x, x), (y + 33, y + 58), color=style.BLUE, linewidth=2, linestyle=style.DASHES[2])
        text_x = min(max(x, 36), 324)  # The text must stay on the canvas.
        sheet.text(text_x, y + 72, f"롤아웃: {outcome}", color=style.BLUE, size=style.SMALL, ha="center")
    return canvas


def steps_table(simulation: Simulation, outcome: str) -> Table:
    """What each of the four frames draws: its nodes, its bold path and its roll-out."""
    rows = []
    for step in STEPS:
        for path, node in tree_at(step, simulation).items():
            moves = " → ".join(str(move) for move in path)
            on_path = path == simulation.path[: len(path)]
            rolled = ""
            if path == simulation.path and step in ROLLED_STEPS:
                rolled = outcome
            rows.append([step, moves or "뿌리", node.visits, node.points, int(on_path), rolled])
    headings = ("단계", "뿌리부터 둔 칸", "방문 횟수", "점수 합", "내려간 길", "롤아웃")
    return Table(dict.fromkeys(headings, ""), rows)


def four_steps(report: Report, simulation: Simulation) -> None:
    """A slider through the four steps of one simulation. It opens on the last, which the text works through."""
    result = OUTCOMES[simulation.gained(simulation.path)]
    frames = {step: draw_step(step, simulation, result) for step in STEPS}
    report.value("small_search", "그림 속 시뮬레이션", SMALL_SEARCH, exact=True)
    report.value("rolled", "롤아웃의 결과", result)
    report.slider(
        "tree",
        "단계",
        frames,
        start="역전파",
        caption=f"O가 둘 차례인 국면에서 {SMALL_SEARCH}번째 시뮬레이션. 국면 아래 숫자는 붉은 돌을 놓은 쪽의 "
        "점수 합/방문 횟수이고, 굵은 선이 이번에 내려간 길이다. 그 끝의 점선은 롤아웃이다.",
        alt="틱택토 국면들이 뿌리에서 가지를 친 트리. "
        "길 하나를 따라 내려가 새 노드를 붙이고, 끝까지 두어 본 뒤, 그 길의 숫자를 고친다.",
        data=steps_table(simulation, result),
        settings={"시뮬레이션": SMALL_SEARCH},
    )


def backup_table(report: Report, simulation: Simulation) -> None:
    """What the simulation added to each node on its path, from the end upwards."""
    rows = []
    for depth in range(len(simulation.path), 0, -1):
        path = simulation.path[:depth]
        node = simulation.after[path]
        gained = simulation.gained(path)
        place = "끝 노드" if path == simulation.path else "한 층 위"
        mover = "O" if depth % 2 else "X"
        tally_before = f"{node.points - gained:g}/{node.visits - 1}"
        tally_after = f"{node.points:g}/{node.visits}"
        rows.append([place, mover, gained, tally_before, tally_after])
    columns = dict.fromkeys(("노드", "그 수를 둔 쪽", "받는 점수", "전", "후"), "")
    caption = "그림의 역전파. 전과 후는 점수 합/방문 횟수다."
    report.table("backup", Table(columns, rows, caption, {"시뮬레이션": SMALL_SEARCH}))


def draw_visits(root: Node, simulations: int, best: int) -> Canvas:
    """A bar for each move's share of the visits, over its board and the solver's verdict."""
    canvas = Canvas(height=250)
    sheet = canvas.add_sheet()
    sheet.text(2, 13, "방문한 비율과 승률", color=style.MUTED, size=style.TEXT)
    sheet.plot((4, 356), (180, 180), color=style.MUTED, linewidth=0.8)
    for i, child in enumerate(root.children):
        x = 33 + 58.8 * i
        share = child.visits / simulations
        height = 130 * share
        sheet.bar(x, -height, width=34, bottom=180, color=style.BLUE, alpha=0.75)
        sheet.text(x, 162 - height, f"{share:.0%}", size=style.TEXT, ha="center")
        sheet.text(
            x, 175 - height, f"승률 {child.score:.2f}", color=style.MUTED, size=style.SMALL, ha="center"
        )
        draw_board(sheet, child.position, x, 208, 42, child.move)
        if child.move == best:
            sheet.text(x, 245, "최선", color=style.GREEN, size=style.SMALL, ha="center")
        else:
            sheet.text(x, 245, "지는 수", color=style.MUTED, size=style.SMALL, ha="center")
    return canvas


def trap_visits(report: Report, seed: int) -> None:
    """A slider through one search of the trap. It starts where the centre, which loses, looks best."""
    (best,) = best_moves(TRAP)
    frames = {}
    rows = []
    centre_share = {}
    for simulations in MOMENTS:
        root = search(TRAP, simulations=simulations, c=C, seed=derive_seed(seed, "trap")).root
        frames[f"{simulations:,}"] = draw_visits(root, simulations, best)
        rows += [[simulations, child.move, child.visits, child.score] for child in root.children]
        centre_visits = sum(child.visits for child in root.children if child.move == CENTRE)
        centre_share[simulations] = centre_visits / simulations
    start = max(MOMENTS[2:], key=lambda simulations: centre_share[simulations])
    report.slider(
        "visits",
        "시뮬레이션",
        frames,
        start=f"{start:,}",
        caption="한 번의 탐색에서 O의 여섯 가지 수가 받은 방문. 국면 아래의 판정은 완전 탐색으로 구했다.",
        alt="O가 둘 수 있는 여섯 수의 방문 비율 막대. 시뮬레이션이 늘수록 방문이 오른쪽 아래 구석에 두는 수로 모인다.",
        data=Table(dict.fromkeys(("시뮬레이션", "칸", "방문 횟수", "승률"), ""), rows),
    )


def share_of(move: int, chosen: list[int]) -> Estimate:
    return Estimate.share([each == move for each in chosen])


def trap_choices(report: Report, seed: int) -> None:
    """How often long searches of the trap choose the best move, and how often the centre."""
    (best,) = best_moves(TRAP)
    finds = {}
    centre = {}
    for key in "uct", "flat":
        player = PLAYERS[key].make(MOMENTS[-1])
        chosen = player.choose([TRAP] * TRAP_SEARCHES, seed=derive_seed(seed, "trap", key))
        finds[key] = share_of(best, chosen)
        centre[key] = share_of(CENTRE, chosen)
    report.value("trap", "설정", {"simulations": MOMENTS[-1], "searches": TRAP_SEARCHES})
    report.value("finds", "최선의 수를 고른 비율", finds)
    report.value("centre", "가운데를 고른 비율", centre)


@functools.cache
def random_score(position: TicTacToe) -> Fraction:
    """The exact mean of a roll-out, for the player who has just moved."""
    if not position.moves:
        return Fraction(1) if position.lost else Fraction(1, 2)
    return 1 - statistics.mean(random_score(position.play(move)) for move in position.moves)


def limit_marks(exam: Exam) -> list[float]:
    """For each position, the chance that flat Monte Carlo is right with endless roll-outs."""
    marks = []
    for position, best in exam.items():
        scores = {move: random_score(position.play(move)) for move in position.moves}
        highest = max(scores.values())
        favourites = [move for move, score in scores.items() if score == highest]
        marks.append(statistics.fmean(move in best for move in favourites))
    return marks


def make_exam(everything: list[TicTacToe]) -> Exam:
    """The positions in which some move is worse than the best."""
    exam = {}
    for position in everything:
        if not position.moves:
            continue
        best = best_moves(position)
        if len(best) < len(position.moves):
            exam[position] = best
    return exam


def sit_exam(player: Player, exam: Exam, seed: int) -> list[bool]:
    """For each position, whether the player chooses one of the best moves."""
    moves = player.choose(list(exam), seed=seed)
    return [move in best for move, best in zip(moves, exam.values(), strict=True)]


def accuracy(report: Report, seed: int) -> None:
    """How often each method agrees with the solver, against its number of simulations."""
    everything = []
    for layer in positions(TicTacToe()):
        everything.extend(layer)
    exam = make_exam(everything)
    report.value("positions", "틱택토의 국면 수", len(everything))
    report.value("exam", "선택이 승부를 가르는 국면 수", len(exam))
    chance = statistics.fmean(len(best) / len(position.moves) for position, best in exam.items())
    report.value("chance", "아무 데나 둘 때의 정답률", chance, exact=True)
    limits = limit_marks(exam)
    flat_limit = statistics.fmean(limits)
    report.value("flat_limit", "롤아웃이 무한히 많을 때 평면 몬테카를로의 정답률", flat_limit, exact=True)

    scores: dict[str, dict[int, Estimate]] = {key: {} for key in PLAYERS}
    lucky = {}
    for key, method in PLAYERS.items():
        for budget in BUDGETS:
            marks = sit_exam(method.make(budget), exam, derive_seed(seed, key, budget))
            scores[key][budget] = Estimate.share(marks)
            if key == "flat":
                hopeless = [mark for mark, limit in zip(marks, limits, strict=True) if not limit]
                lucky[budget] = Estimate.share(hopeless)
    report.value("accuracy", "정답률", scores)
    report.value("lucky", "평면 몬테카를로가 끝내 틀릴 국면을 맞힌 비율", lucky)
    report.labels |= {str(budget): f"{budget:,}번" for budget in BUDGETS}
    show_accuracy(report, scores, exam)
    gaps(report, exam, seed)


def resit_exam(player: Player, exam: Exam, seed: int) -> Estimate:
    """The share of right answers over several sittings, for differences too small to see in one."""
    marks = []
    for sitting in range(SITTINGS):
        marks += sit_exam(player, exam, derive_seed(seed, sitting))
    return Estimate.share(marks)


def gaps(report: Report, exam: Exam, seed: int) -> None:
    """UCT's lead over ε-greedy selection, with the usual ε and with one that suits this exam better."""
    uct = resit_exam(UCT(GAP_BUDGET, C), exam, derive_seed(seed, "gap"))
    lead = {}
    for key, epsilon in ("usual", EPSILON), ("bolder", BOLDER_EPSILON):
        rival = EpsilonTree(GAP_BUDGET, epsilon)
        lead[key] = uct - resit_exam(rival, exam, derive_seed(seed, "gap", epsilon))
        report.labels[key] = f"ε={epsilon:g}인 상대"
    report.value("lead", "UCT의 정답률 우위", lead)
    report.value("resit", "설정", {"budget": GAP_BUDGET, "sittings": SITTINGS, "epsilon": BOLDER_EPSILON})


def show_accuracy(report: Report, scores: dict[str, dict[int, Estimate]], exam: Exam) -> None:
    settings = {"국면": len(exam), "ε": EPSILON}
    columns = {"방법": ""} | {f"{budget:,}번": ".1%" for budget in TABLE_BUDGETS}
    rows = []
    for key, by_budget in scores.items():
        cells = [by_budget[budget] for budget in TABLE_BUDGETS]
        rows.append([report.labels[key], *cells])
    report.table("accuracy", Table(columns, rows, "시뮬레이션 수에 따른 정답률과 표준오차.", settings))

    chart = Chart(
        "시뮬레이션 수 (로그 눈금)", "최선의 수를 고른 비율", log="x", percent=True, xticks=BUDGETS[::2]
    )
    for key, by_budget in scores.items():
        chart.curve(BUDGETS, by_budget.values(), report.labels[key], dots=True)
    report.figure(
        "accuracy",
        chart,
        caption=f"틱택토 국면 {len(exam):,}개에서 최선의 수를 고른 비율. 세로 막대는 95% 구간이다.",
        alt="세 방법의 정답률 곡선. "
        "모두 시뮬레이션과 함께 오르지만 UCT가 가장 높이 가고 평면 몬테카를로는 그보다 낮은 데서 눕는다.",
        settings=settings,
    )


def sweep(report: Report, seed: int) -> None:
    """Matches of Connect Four between each c and the usual one."""
    rival = UCT(MATCH_SIMULATIONS, C)
    scores = {}
    for c in SWEEP:
        points = match(
            ConnectFour(), UCT(MATCH_SIMULATIONS, c), rival, games=GAMES, seed=derive_seed(seed, c)
        )
        scores[c] = Estimate.of(points)
    report.value("match", "설정", {"games": GAMES, "simulations": MATCH_SIMULATIONS})
    report.value("score", "사목 승률", scores)
    report.labels |= {f"score.{c}": f"c={c:g}" for c in SWEEP}
    chart = Chart("c (0 다음부터 두 배씩)", f"c={C:g}인 상대와 둔 승률", percent=True, ylim=(0, 0.65))
    chart.curve(range(len(SWEEP)), scores.values(), dots=True)
    chart.axes.set_xticks(range(len(SWEEP)), [as_fraction(c) for c in SWEEP])
    chart.level(0.5, "대등")
    report.figure(
        "sweep",
        chart,
        caption=f"사목에서 c에 따른 승률. 점마다 {GAMES}번 대국했고 무승부는 반 승으로 셌다. 세로 막대는 95% 구간이다.",
        alt="c에 따른 승률 곡선. c가 0일 때 바닥에 가깝고, 중간에서 가장 높으며, c가 커지면 다시 내려간다.",
        data=Table({"c": "", "승률": ".1%"}, [[c, score] for c, score in scores.items()]),
        settings={"대국": GAMES, "한 수의 시뮬레이션": MATCH_SIMULATIONS},
    )


def hurried(report: Report, seed: int) -> None:
    """c = 0 against the usual c, when a search is too short for the bonus to do much."""
    greedy = UCT(HURRIED_SIMULATIONS, 0)
    rival = UCT(HURRIED_SIMULATIONS, C)
    points = match(ConnectFour(), greedy, rival, games=GAMES, seed=derive_seed(seed, "hurried"))
    report.value("few", "줄인 시뮬레이션 수", HURRIED_SIMULATIONS)
    report.value("hurried", f"시뮬레이션이 {HURRIED_SIMULATIONS}번일 때 c=0의 승률", Estimate.of(points))


def focus(report: Report, seed: int) -> None:
    """How much of a search from Connect Four's empty board goes to its favourite move."""
    shares = {}
    for c in 0, C, SWEEP[-1]:
        favourite_shares = []
        for i in range(FOCUS_SEARCHES):
            own_seed = derive_seed(seed, "focus", c, i)
            visits = search(ConnectFour(), simulations=MATCH_SIMULATIONS, c=c, seed=own_seed).visits
            favourite_shares.append(max(visits.values()) / MATCH_SIMULATIONS)
        shares[c] = Estimate.of(favourite_shares)
        report.labels[f"focus.{c}"] = f"c={c:g}"
    report.value("focus", "첫 수 하나에 몰린 방문", shares)
