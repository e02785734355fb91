"""Decides which computed numbers a typed one may stand for, and leaves out what could be chance.

A match must round to the typed digits. It convinces if that is unlikely to happen by chance, given how many digits were
typed and how many computed numbers are of that size. Words that the sentence shares with it allow a higher chance.
"""

import ast
import bisect
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mathnotes.publish.korean.particles import PARTICLES
from mathnotes.publish.printed import numbers
from mathnotes.publish.typed import computed, finding
from mathnotes.publish.typed.computed import Computed, Kind
from mathnotes.publish.typed.finding import Typed
from mathnotes.report import Report

CHANCE = 0.02  # that is allowed with no other evidence
EVIDENCE = 10  # Each piece of other evidence multiplies it by this.
A_LABEL = 1.0  # what `_shared_words` gives for all the words of one label
HALF_A_LABEL = 0.5  # and for a unit
AFTER_A_BARE_NUMBER = [
    particle for particle in PARTICLES if particle not in ("도", "만")
]  # These are units too.
NO_UNIT = re.compile(
    rf"""
    [$*)]*
    (?: \s* (?: $ | [^\w\s] )                                # the end, or a sign
      | \ ? (?: 이?[다였었고며라] | 쯤 | {"|".join(AFTER_A_BARE_NUMBER)} )
      | \ [가-힣]{{2}}                                        # the next word
    )
    """,
    re.VERBOSE,
)
NEAR = math.sqrt(10)  # Numbers within this factor of the typed one are of its size.
DRAWING_OPTIONS = {"figsize", "dpi", "lw", "linewidth", "alpha", "fontsize", "s", "ms", "markersize", "bins"}
WORD = re.compile(r"[^\s()\[\]:,/_]+")
PARTICLE_AT_END = re.compile(rf"(?<=[가-힣]{{2}})(?:{'|'.join(PARTICLES)})$")


class Verdict(NamedTuple):
    """The best `matches`, of which there are several if nothing tells them apart.

    `typed` is the part of the number that they match. One that `is_setting` is a label, or is typed in the code too.
    """

    typed: Typed
    matches: list[Computed]
    is_setting: bool


class Matcher:
    def __init__(self, report: Report, code: bytes, arguments: Sequence[str]) -> None:
        self._all = sorted(computed.all_of(report), key=lambda each: each.value)
        self._values = [each.value for each in self._all]
        self._outside_lists = sorted({each.value for each in self._all if each.kind is not Kind.LIST_ITEM})
        labels = [*_labels(report), *arguments]
        self._label_words = {word for label in labels for word in _words(label) if _is_mixed(word)}
        self._settings = set(_literals(code))
        for label in labels:
            self._settings.update(each.number.value for each in numbers.in_line(label))

    def judge(self, typed: Typed) -> Verdict:
        if self._is_part_of_a_label(typed):
            return Verdict(typed, [], is_setting=True)
        is_setting = typed.value in self._settings
        matches = self._best(typed, is_setting)
        if not matches and typed.spec.endswith("%"):
            digits = finding.without_percent(typed)
            matches = [each for each in self._best(digits, is_setting) if _is_as_printed(digits, each)]
            if matches:
                typed = digits
        return Verdict(typed, matches, is_setting)

    def _is_part_of_a_label(self, typed: Typed) -> bool:
        """As the 0.9 of `β=0.9`, or the 20 of `20층`."""
        before = _compact(typed.before)
        after = _compact(typed.after)
        for word in self._label_words:
            start, number, end = word.partition(typed.text)
            is_whole = not re.search(r"[\d.]$", start) and not re.match(r"\.?\d", end)
            if number and is_whole and before.endswith(start) and after.startswith(end):
                return True
        return False

    def _best(self, typed: Typed, is_setting: bool) -> list[Computed]:
        low = bisect.bisect_left(self._values, typed.value - typed.slack)
        high = bisect.bisect_right(self._values, typed.value + typed.slack)
        rounding_alike = _without_twins(self._all[low:high])
        if not rounding_alike or not typed.value:
            return []

        # The best is chosen first. If it does not convince, a worse one must not take its place.
        ranks = [_rank(typed, each) for each in rounding_alike]
        top = max(ranks)
        best = [each for each, rank in zip(rounding_alike, ranks, strict=True) if rank == top]
        if self._convinces(typed, best[0], is_setting):
            return best
        return []

    def _convinces(self, typed: Typed, match: Computed, is_setting: bool) -> bool:
        if _has_too_few_digits(typed, match) or (is_setting and not _outweighs_a_setting(typed, match)):
            return False
        shared = _shared_words(typed, match)
        allowed = CHANCE
        for is_evidence in _is_as_printed(typed, match), shared >= HALF_A_LABEL, shared > A_LABEL:
            if is_evidence:
                allowed *= EVIDENCE
        return self._chance(typed, match) <= allowed

    def _chance(self, typed: Typed, match: Computed) -> float:
        """How many of the computed numbers would round alike, if they were spread evenly on a log scale."""
        pool = self._values if match.kind is Kind.LIST_ITEM else self._outside_lists
        low, high = sorted([typed.value / NEAR, typed.value * NEAR])
        of_its_size = bisect.bisect_right(pool, high) - bisect.bisect_left(pool, low)
        last_digit = 10.0 ** (math.floor(math.log10(abs(typed.value))) + 1 - typed.digits)
        return of_its_size * last_digit / abs(typed.value) / math.log(10)


def _has_too_few_digits(typed: Typed, match: Computed) -> bool:
    """Any sentence has numbers such as 0.5, 85 and 373 K, so only their labels can speak for them."""
    shared = _shared_words(typed, match)
    if typed.digits < 2:
        return not (_is_as_printed(typed, match) and shared >= A_LABEL)
    if typed.digits == 2 and typed.spec in (".0f", "d"):
        return shared < HALF_A_LABEL
    has_own_unit = not NO_UNIT.match(typed.after)  # as 373 K or 141쪽
    return has_own_unit and typed.digits < 4 and shared <= 0


def _outweighs_a_setting(typed: Typed, match: Computed) -> bool:
    """A number that the code has too is made live only by its own variable, or by a line that echoes it."""
    if match.kind is Kind.VARIABLE:
        return match.value == typed.value and typed.digits >= 3
    return _is_as_printed(typed, match) and _shared_words(typed, match) >= A_LABEL and typed.digits >= 2


def _without_twins(candidates: Sequence[Computed]) -> list[Computed]:
    """A number that was printed, and is also in a variable or was printed again, does not compete with itself."""
    printed: dict[str, list[Computed]] = {}  # by their text
    for each in candidates:
        if each.text and not any(
            _has_the_labels_of(each, earlier) for earlier in printed.get(each.text, [])[:1]
        ):
            printed.setdefault(each.text, []).append(each)
    kept = [
        each
        for each in candidates
        if not each.text and not any(_prints_as(each.value, text) for text in printed)
    ]
    for alike in printed.values():
        kept += alike
    return kept


def _has_the_labels_of(line: Computed, cell: Computed) -> bool:
    """Whether a line says all that a table does of its cell, as `n=100 평균=3.14` does."""
    if line.kind is not Kind.LINE or cell.kind is not Kind.CELL:
        return False
    said = " ".join(line.labels).casefold()
    return all(_has(said, word) for word in _words(" ".join(cell.labels)))


def _prints_as(value: float, text: str) -> bool:
    printed = numbers.number(text)
    return format(value, printed.spec) == format(printed.value, printed.spec)


def _rank(typed: Typed, match: Computed) -> tuple[float, bool, bool, bool]:
    is_single = match.kind is not Kind.LIST_ITEM
    return _shared_words(typed, match), _is_as_printed(typed, match), match.kind is Kind.COLUMN, is_single


def _is_as_printed(typed: Typed, match: Computed) -> bool:
    """Whether it has all the digits that were printed. `0.714` has those of `7.14e-01`."""
    return bool(match.text) and math.isclose(match.value, typed.value, rel_tol=1e-12)


def _shared_words(typed: Typed, match: Computed) -> float:
    """Up to 1 for each label, by the share of its words that the sentence has, and a half for the unit."""
    sentence = f"{typed.before} {typed.after}".casefold()
    shared = 0.0
    for label in match.labels:
        if label == "±":
            shared += 1 if typed.before.rstrip().endswith(("±", "\\pm")) else -1
            continue
        words = [word for word in _words(label) if len(word) > 1 or not word.isascii()]
        if words:
            shared += sum(_has(sentence, word) for word in words) / len(words)
    if match.unit and typed.after.lstrip("$ ").startswith(match.unit):
        shared += HALF_A_LABEL
    return shared


def _has(sentence: str, word: str) -> bool:
    """A Korean word may take a particle, while `he` is not found in `the`, nor `10` in `100`."""
    stem = PARTICLE_AT_END.sub("", word)
    if stem not in sentence:
        return False
    if len(stem) == 1:
        return bool(re.search(rf"(?<!\w){re.escape(stem)}(?:{'|'.join(PARTICLES)})?(?!\w)", sentence))
    return bool(re.search(rf"(?<![a-z\d]){re.escape(stem)}(?![a-z\d]|\.\d)", sentence))


def _words(label: str) -> list[str]:
    tight = re.sub(r"\s*=\s*", "=", label.casefold())
    return [word.strip("=") for word in WORD.findall(tight) if re.search(r"\w", word)]


def _compact(text: str) -> str:
    return re.sub(r"[\s$]", "", text).casefold()


def _is_mixed(word: str) -> bool:
    return bool(re.search(r"\d", word) and re.search(r"[^\W\d]", word)) and not _is_a_plain_number(word)


def _is_a_plain_number(word: str) -> bool:
    return finding.value_of(word) is not None


def _labels(report: Report) -> Iterator[str]:
    yield from report.settings.values()
    for table in report.tables.values():
        yield from table.columns
        yield from (str(row[0]) for row in table.rows if row)


def _literals(code: bytes) -> Iterator[float]:
    """The numbers that are typed in the code, apart from the sizes in its drawings."""
    try:
        waiting: list[ast.AST] = [ast.parse(code)]
    except (SyntaxError, ValueError):
        return
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            yield node.value
            yield -node.value
        elif not (isinstance(node, ast.keyword) and node.arg in DRAWING_OPTIONS):
            waiting += ast.iter_child_nodes(node)
