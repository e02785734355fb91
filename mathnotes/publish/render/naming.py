"""What a value is called in a check mark. A name from the code is never shown: without a label, it is left out."""

import re
from collections.abc import Sequence

from mathnotes.report import Report

# `ucb05` and `final_loss` are names in code. `UCB`, `x`, `0.5` and Korean words are not.
CODE = re.compile(r"[a-z][A-Za-z0-9]+|\w*_\w*")


def describe(keys: Sequence[str], report: Report) -> str:
    """The label of the value at these keys, and those of its keys in brackets. It may be empty."""
    labels = {"se": "표준오차", "mean": "평균", **report.labels}
    words = report.labels.get(f"={keys[0]}") or _unless_code(keys[0])
    details = []
    parent = report.values[keys[0]]
    for depth, key in enumerate(keys[1:], 2):
        unlabelled = _unless_code(key)
        if isinstance(parent, list):
            unlabelled = f"{int(key) + 1}번째"
            parent = parent[int(key)]
        elif isinstance(parent, dict):
            parent = parent[key]
        dotted = ".".join(keys[:depth])
        detail = labels.get(dotted, labels.get(key, unlabelled))
        if detail:
            details.append(detail)
    if words and details:
        words += f"({', '.join(details)})"
    return words


def _unless_code(key: str) -> str:
    if CODE.fullmatch(key):
        return ""
    return key
