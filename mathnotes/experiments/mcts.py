"""Tree search, refereed by an exact solver on tic-tac-toe and by matches on Connect Four."""

import copy
import functools
import random
import statistics
from collections.abc import Callable
from fractions import Fraction

from mathnotes.estimate import Estimate
from mathnotes.experiments import _plain_search as plain
from mathnotes.figures import Canvas, Chart, style
from mathnotes.figures.trees import draw_board, draw_tree, walk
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

C, EPSILON = plain.C, 0.1
TRAP = TicTacToe.drawn("X.O ... .X.")
CENTRE, SMALL_SEARCH = 4, 9
PLAYERS: dict[str, tuple[str, Callable[[int], Player]]] = {
    "uct": ("UCT", lambda simulations: UCT(simulations, C)),
    "epsilon": ("ε-그리디 선택", lambda simulations: EpsilonTree(simulations, EPSILON)),
    "flat": ("평면 몬테카를로", FlatMonteCarlo),
}
BUDGETS = (4, 8, 16, 32, 64, 128, 256, 512, 1_024)
TABLE_BUDGETS = (16, 128, 1_024)
MOMENTS = (6, 12, 25, 50, 100, 200, 400, 800, 3_200, 12_800)
TRAP_SEARCHES = FOCUS_SEARCHES = 200
SWEEP = (0, 0.125, 0.25, 0.5, 1, 2, 4, 8, 16)
GAMES, MATCH_SIMULATIONS = 400, 400


def run(seed: int) -> Report:
    report = Report({"c": C}, {key: name for key, (name, _) in PLAYERS.items()})
    report.value("c", "c", C, exact=True)
    report.value("epsilon", "ε", EPSILON)
    report.source("simulate", plain.simulate)
    report.source("select", plain.best_child, ucb_index, ucb_bonus)
    four_steps(report, seed)
    trap(report, seed)
    accuracy(report, seed)
    sweep(report, seed)
    focus(report, seed)
    return report


def four_steps(report: Report, seed: int) -> None:
    """One simulation, seen by comparing the tree before it with the tree after it."""
    rng, after = random.Random(derive_seed(seed, "tree")), plain.Node(TRAP.play(8, 5))
    for _ in range(SMALL_SEARCH):
        before = copy.deepcopy(after)
        plain.simulate(after, rng)
    old, new = dict(walk(before)), dict(walk(after))
    path = max((p for p, node in new.items() if p not in old or node.visits > old[p].visits), key=len)
    gained = [new[path[:i]].points - getattr(old.get(path[:i]), "points", 0) for i in range(len(path) + 1)]
    result = {1.0: "승리", 0.5: "무승부", 0.0: "패배"}[gained[-1]]
    frames = {}
    for step, name in enumerate(("선택", "확장", "롤아웃", "역전파")):
        frames[name] = canvas = Canvas(height=72 * max(max(map(len, new)), len(path) + 0.6) + 56)
        sheet = canvas.add_sheet()
        shown = (
            new
            if step == 3
            else old | {path: old.get(path, plain.Node(new[path].position, path[-1]))}
            if step
            else old
        )
        x, y = draw_tree(sheet, new, shown, path)[path]
        if step >= 2:
            sheet.plot((x, x), (y + 33, y + 58), color=style.BLUE, linewidth=2, linestyle=style.DASHES[2])
            sheet.text(
                min(max(x, 36), 324),
                y + 72,
                f"롤아웃: {result}",
                color=style.BLUE,
                size=style.SMALL,
                ha="center",
            )
    rows = [[" → ".join(map(str, p)) or "뿌리", node.visits, node.points] for p, node in new.items()]
    report.value("small_search", "그림 속 시뮬레이션", SMALL_SEARCH, exact=True)
    report.value("rolled", "롤아웃의 결과", result)
    report.slider(
        "tree",
        "단계",
        frames,
        start="선택",
        caption=f"O가 둘 차례인 국면에서 {SMALL_SEARCH}번째 시뮬레이션. 국면 아래 숫자는 붉은 돌을 놓은 쪽의 "
        "점수 합/방문 횟수이고, 굵은 선이 이번에 내려간 길이다.",
        alt="틱택토 국면들이 뿌리에서 가지를 친 트리. "
        "길 하나를 따라 내려가 새 노드를 붙이고, 끝까지 두어 본 뒤, 그 길의 숫자를 고친다.",
        data=Table({"뿌리부터 둔 칸": "", "방문 횟수": "", "점수 합": ""}, rows),
        settings={"시뮬레이션": SMALL_SEARCH},
    )
    rows = []
    for depth in range(len(path), 0, -1):
        now, place = new[path[:depth]], "끝 노드" if depth == len(path) else "한 층 위"
        tallies = f"{now.points - gained[depth]:g}/{now.visits - 1}", f"{now.points:g}/{now.visits}"
        rows.append([place, "XO"[depth % 2], gained[depth], *tallies])
    columns = dict.fromkeys(("노드", "그 수를 둔 쪽", "받는 점수", "전", "후"), "")
    report.table(
        "backup",
        Table(columns, rows, "그림의 역전파. 전과 후는 점수 합/방문 횟수다.", {"시뮬레이션": SMALL_SEARCH}),
    )


def trap(report: Report, seed: int) -> None:
    (best,) = best_moves(TRAP)
    frames, rows, lure = {}, [], {}
    for simulations in MOMENTS:
        root = search(TRAP, simulations=simulations, c=C, seed=derive_seed(seed, "trap")).root
        frames[f"{simulations:,}"] = canvas = Canvas(height=250)
        sheet = canvas.add_sheet()
        lure[simulations] = sum(child.visits for child in root.children if child.move == CENTRE) / simulations
        sheet.text(2, 13, "방문한 비율과 승률", color=style.MUTED, size=style.TEXT)
        sheet.plot((4, 356), (180, 180), color=style.MUTED, linewidth=0.8)
        for i, child in enumerate(root.children):
            x, share = 33 + 58.8 * i, child.visits / simulations
            sheet.bar(x, -130 * share, 34, 180, color=style.BLUE, alpha=0.75)
            sheet.text(x, 162 - 130 * share, f"{share:.0%}", size=style.TEXT, ha="center")
            sheet.text(
                x,
                175 - 130 * share,
                f"승률 {child.score:.2f}",
                color=style.MUTED,
                size=style.SMALL,
                ha="center",
            )
            draw_board(sheet, child.position, x, 208, 42, child.move)
            verdict, colour = ("최선", style.GREEN) if child.move == best else ("지는 수", style.MUTED)
            sheet.text(x, 245, verdict, color=colour, size=style.SMALL, ha="center")
            rows.append([simulations, child.move, child.visits, child.score])
    report.slider(
        "visits",
        "시뮬레이션",
        frames,
        start=f"{max(MOMENTS[2:], key=lure.__getitem__):,}",
        caption="한 번의 탐색에서 O의 여섯 가지 수가 받은 방문. 국면 아래의 판정은 완전 탐색으로 구했다.",
        alt="O가 둘 수 있는 여섯 수의 방문 비율 막대. 시뮬레이션이 늘수록 방문이 오른쪽 아래 구석에 두는 수로 모인다.",
        data=Table(dict.fromkeys(("시뮬레이션", "칸", "방문 횟수", "승률"), ""), rows),
    )
    chosen = {
        key: PLAYERS[key][1](MOMENTS[-1]).choose([TRAP] * TRAP_SEARCHES, seed=derive_seed(seed, "trap", key))
        for key in ("uct", "flat")
    }
    report.value("trap", "설정", {"simulations": MOMENTS[-1], "searches": TRAP_SEARCHES})
    for name, title, cell in (
        ("finds", "최선의 수를 고른 비율", best),
        ("centre", "가운데를 고른 비율", CENTRE),
    ):
        report.value(
            name, title, {key: Estimate.share([m == cell for m in ms]) for key, ms in chosen.items()}
        )


@functools.cache
def random_score(position: TicTacToe) -> Fraction:
    """The exact mean of a roll-out, for the player who has just moved."""
    if not position.moves:
        return Fraction(1, 1 if position.lost else 2)
    return 1 - statistics.mean(random_score(position.play(move)) for move in position.moves)


def limit_marks(exam: dict[TicTacToe, list[int]]) -> list[float]:
    """For each position, the chance that flat Monte Carlo is right with endless roll-outs."""
    marks = []
    for position, best in exam.items():
        scores = {move: random_score(position.play(move)) for move in position.moves}
        marks.append(
            statistics.fmean(m in best for m, score in scores.items() if score == max(scores.values()))
        )
    return marks


def accuracy(report: Report, seed: int) -> None:
    everything = [position for layer in positions(TicTacToe()) for position in layer]
    exam = {p: best for p in everything if p.moves and len(best := best_moves(p)) < len(p.moves)}
    report.value("positions", "틱택토의 국면 수", len(everything))
    report.value("exam", "선택이 승부를 가르는 국면 수", len(exam))
    chance = statistics.fmean(len(best) / len(p.moves) for p, best in exam.items())
    report.value("chance", "아무 데나 둘 때의 정답률", chance, exact=True)
    limits = limit_marks(exam)
    report.value(
        "flat_limit", "롤아웃이 무한히 많을 때 평면 몬테카를로의 정답률", statistics.fmean(limits), exact=True
    )

    scores: dict[str, dict[int, Estimate]] = {key: {} for key in PLAYERS}
    lucky = {}
    chart = Chart(
        "시뮬레이션 수 (로그 눈금)", "최선의 수를 고른 비율", log="x", percent=True, xticks=BUDGETS[::2]
    )
    for key, (name, player) in PLAYERS.items():
        for budget in BUDGETS:
            moves = player(budget).choose(list(exam), seed=derive_seed(seed, key, budget))
            right = [m in best for m, best in zip(moves, exam.values(), strict=True)]
            scores[key][budget] = Estimate.share(right)
            if key == "flat":
                lucky[budget] = Estimate.share([r for r, limit in zip(right, limits, strict=True) if not limit])
        chart.curve(BUDGETS, scores[key].values(), name, dots=True)
    report.value("accuracy", "정답률", scores)
    report.value("lucky", "평면 몬테카를로가 끝내 틀릴 국면을 맞힌 비율", lucky)
    report.labels |= {str(budget): f"{budget:,}번" for budget in BUDGETS}
    settings = {"국면": len(exam), "ε": EPSILON}
    columns = {"방법": "", **{f"{budget:,}번": ".1%" for budget in TABLE_BUDGETS}}
    rows = [[report.labels[key], *(row[budget] for budget in TABLE_BUDGETS)] for key, row in scores.items()]
    report.table("accuracy", Table(columns, rows, "시뮬레이션 수에 따른 정답률과 표준오차.", settings))
    report.figure(
        "accuracy",
        chart,
        caption=f"틱택토 국면 {len(exam):,}개에서 최선의 수를 고른 비율. 세로 막대는 95% 구간이다.",
        alt="세 방법의 정답률 곡선. "
        "모두 시뮬레이션과 함께 오르지만 UCT가 가장 높이 가고 평면 몬테카를로는 그보다 낮은 데서 눕는다.",
        settings=settings,
    )


def sweep(report: Report, seed: int) -> None:
    rival = UCT(MATCH_SIMULATIONS, C)
    scores = {
        c: Estimate.of(
            match(ConnectFour(), UCT(MATCH_SIMULATIONS, c), rival, games=GAMES, seed=derive_seed(seed, c))
        )
        for c in SWEEP
    }
    report.value("match", "설정", {"games": GAMES, "simulations": MATCH_SIMULATIONS})
    report.value("score", "사목 승률", scores)
    report.labels |= {f"score.{c}": f"c={c:g}" for c in SWEEP}
    chart = Chart("c (0 다음부터 두 배씩)", f"c={C:g}인 상대와 둔 승률", percent=True, ylim=(0, 0.65))
    chart.curve(range(len(SWEEP)), scores.values(), dots=True)
    chart.axes.set_xticks(range(len(SWEEP)), [f"1/{1 / c:g}" if 0 < c < 1 else f"{c:g}" for c in SWEEP])
    chart.level(0.5, "대등")
    report.figure(
        "sweep",
        chart,
        caption=f"사목에서 c에 따른 승률. 점마다 {GAMES}번 대국했고 무승부는 반 승으로 셌다. 세로 막대는 95% 구간이다.",
        alt="c에 따른 승률 곡선. c가 0일 때 바닥에 가깝고, 중간에서 가장 높으며, c가 커지면 다시 내려간다.",
        data=Table({"c": "", "승률": ".1%"}, [list(pair) for pair in scores.items()]),
        settings={"대국": GAMES, "한 수의 시뮬레이션": MATCH_SIMULATIONS},
    )


def focus(report: Report, seed: int) -> None:
    """How much of a search from Connect Four's empty board goes to its favourite move."""
    shares = {}
    for c in 0, C, SWEEP[-1]:
        seeds = (derive_seed(seed, "focus", c, i) for i in range(FOCUS_SEARCHES))
        visits = [
            search(ConnectFour(), simulations=MATCH_SIMULATIONS, c=c, seed=each).visits for each in seeds
        ]
        shares[c] = Estimate.of([max(each.values()) / MATCH_SIMULATIONS for each in visits])
        report.labels[f"focus.{c}"] = f"c={c:g}"
    report.value("focus", "첫 수 하나에 몰린 방문", shares)
