"""Tables in the many styles in which scripts print them."""

import unicodedata

LABELS = [
    *("UCB", "탐욕", "경사 하강", "모멘텀 β=0.9", "Adam", "ε = 0.1", "작게 (0.01)", "He", "모델 2"),
    *("k-means", "톰슨 표집", "SGD", "L2 규제", "random search"),
]
LONG_LABELS = [
    "네스테로프 가속 경사 하강법 (재시작)",
    "stochastic gradient descent",
    "아주아주아주아주긴이름의새로운방법",
]
HEADINGS = [
    "평균",
    "마지막 손실",
    "표준편차",
    "time",
    "정확도",
    "mean error",
    "걸음 수",
    "배율",
    "n=100",
    "최적 팔 비율",
]
FORMATS = [
    lambda rng: f"{rng.random():.4f}",
    lambda rng: f"{rng.uniform(-50, 500):.1f}",
    lambda rng: f"{rng.randrange(20_000):,}",
    lambda rng: f"{rng.randrange(300)}",
    lambda rng: f"{10 ** rng.uniform(-12, 2):.2e}",
    lambda rng: f"{rng.random():.1%}",
    lambda rng: f"{rng.uniform(0, 30):.1f}배",
    lambda rng: f"{rng.uniform(0, 30):.2f} ms",
    lambda rng: f"{rng.uniform(0, 300):.1f} ± {rng.uniform(0, 12):.1f}",
    lambda rng: f"{rng.random():.1%}±{rng.random() / 20:.1%}",
    lambda rng: f"{rng.uniform(0, 20):.3g}",
]
BEFORE = [
    *("=== 1. 조건수와 걸음 수 ===", "결과 정리", "설정: n=100  runs=30", "표본 수 100"),
    *("[실험 2]", "30번 평균한 결과다.", ""),
]
AFTER = [
    *("잡음 바닥의 비: 5.9배", "끝", "가장 좋은 방법은 Adam", "걸린 시간 1.2초"),
    *("→ 모멘텀이  빠르다", "그림 저장: a.png", ""),
]
STYLES = ["tabs", "bars", "markdown", "box", "padded", "padded", "padded", "on screen"]


def cells(rng):
    headings = rng.sample(HEADINGS, rng.randint(1, 5))
    formats = [rng.choice(FORMATS) for _ in headings]
    count = rng.randint(2, 7)
    labels = rng.sample(LABELS, count)
    if rng.random() < 0.25:
        labels = [str(10**power) for power in range(1, count + 1)]
    elif rng.random() < 0.3:
        labels[rng.randrange(count)] = rng.choice(LONG_LABELS)
    rows = [[label, *(each(rng) for each in formats)] for label in labels]
    if len(headings) > 1 and rng.random() < 0.4:
        for row in rng.sample(rows, rng.randint(1, count - 1)):
            row[rng.randint(1, len(headings))] = ""
    if rng.random() < 0.15:
        rng.choice(rows)[1:] = ["발산"] * len(headings)
    return [[rng.choice(["방법", "방법", "학습 방법", "n", ""]), *headings], *rows]


def screen_width(text):
    return sum(2 if unicodedata.east_asian_width(sign) in "WF" else 1 for sign in text)


def padded(rng, table, separator, measure=len):
    widths = []
    for column in zip(*table, strict=True):
        usual = [cell for cell in column if cell not in LONG_LABELS]
        widths.append(max(map(measure, usual)) + rng.randint(0 if separator else 2, 5))
    sides = [rng.choice("<<>"), *[rng.choice("<>>>")] * (len(widths) - 1)]
    if not separator:  # Otherwise cells could touch, and no reader could part them.
        sides = ["<", *">" * (len(widths) - 1)]
    lines = []
    for row in table:
        parts = []
        for cell, width, side in zip(row, widths, sides, strict=True):
            parts.append(f"{cell:{side}{max(width - measure(cell) + len(cell), 1)}}")
        lines.append(separator.join(parts))
    return lines


def printed(rng, table):
    style = rng.choice(STYLES)
    if style == "tabs":
        lines = ["\t".join(row) for row in table]
    elif style == "bars":
        lines = padded(rng, table, " | ")
    elif style == "markdown":
        lines = [f"| {' | '.join(row)} |" for row in table]
        lines.insert(1, "|---" * len(table[0]) + "|")
    elif style == "box":
        lines = [f"│ {line} │" for line in padded(rng, table, " │ ")]
        lines = ["┌────┬────┐", lines[0], "├────┼────┤", *lines[1:], "└────┴────┘"]
    else:
        lines = padded(rng, table, rng.choice(["", " ", "  "]), len if style == "padded" else screen_width)
        if rng.random() < 0.3:
            lines.insert(1, "-" * 40)
    if rng.random() < 0.3:
        lines = [line.rstrip() for line in lines]
    before = rng.sample(BEFORE, rng.randint(0, 2))
    after = rng.sample(AFTER, rng.randint(0, 2))
    return "\n".join([*before, *lines, *after]) + "\n"
