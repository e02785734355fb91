"""Swaps a typed table for the printed one that it clearly is."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from mathnotes.exhibits.table import Table
from mathnotes.publish.importing.account import Account
from mathnotes.publish.importing.live import Draft, directive
from mathnotes.publish.printed import lookup, numbers
from mathnotes.report import Report

Rows = list[list[str]]

ENOUGH = 0.5  # the share of the numbers that must be the same
LISTED = 4  # cells that differ


class TypedTable(NamedTuple):
    token: Token
    rows: Rows

    @property
    def name(self) -> str:
        return f"the table under {' / '.join(self.rows[0])}"


class Pair(NamedTuple):
    """A typed table and a printed one with the same words. `likeness` is the share of their numbers that agree."""

    typed: int
    printed: str
    likeness: float


def place(draft: Draft, report: Report, account: Account) -> list[Table]:
    """Returns the printed tables that the note now shows."""
    typed_tables = list(_typed_tables(draft.tokens))
    pairs = []
    for index, typed in enumerate(typed_tables):
        for number, table in report.tables.items():
            likeness = _likeness(typed.rows, table)
            if likeness is not None:
                pairs.append(Pair(index, number, likeness))

    placed = []
    for index, typed in enumerate(typed_tables):
        own = [pair for pair in pairs if pair.typed == index]
        clear = [pair for pair in own if _is_clear(pair, pairs)]
        name = next(lookup.names(report, clear[0].printed), "") if clear else ""
        if name:
            _swap(draft, typed, report.tables[clear[0].printed], name, account)
            placed.append(clear[0].printed)
        elif own:
            account.left.append(
                f"{typed.name} stays typed; a printed one has its words, but is not clearly the same"
            )
        elif _has_numbers(typed.rows):
            account.left.append(f"{typed.name} stays typed; no printed one has just its headings and rows")

    for number in report.tables:
        if number not in placed:
            name = next(lookup.names(report, number), "")
            shown_by = directive("table", f'"{name}"' if name else number, "")
            account.left.append(f"a printed table is not in the note; {shown_by} shows it")
    account.left += lookup.spoiled_tables(report)
    return [report.tables[number] for number in placed]


def _is_clear(pair: Pair, pairs: Sequence[Pair]) -> bool:
    """Each of the two must fit the other better than it fits any third."""
    rivals = [
        each for each in pairs if each != pair and (each.typed == pair.typed or each.printed == pair.printed)
    ]
    return pair.likeness >= ENOUGH and all(rival.likeness < pair.likeness for rival in rivals)


def _swap(draft: Draft, typed: TypedTable, table: Table, name: str, account: Account) -> None:
    """A heading that the script does not print becomes the caption."""
    unprinted = [
        old for old, new in zip(typed.rows[0], table.columns, strict=True) if old and not new.strip()
    ]
    draft.replace(typed.token, directive("table", f'"{name}"', ", ".join(unprinted)))
    account.done.append(f"{typed.name} is now the one that the script prints")
    changes = [f"{old} → {new}" for old, new in _cells(typed.rows, table) if not _are_same(old, new)]
    if changes:
        listed = ", ".join(changes[:LISTED])
        account.left.append(
            f"{len(changes)} cell(s) of it now read otherwise ({listed}); see to the sentences on them"
        )


def _typed_tables(tokens: Sequence[Token]) -> Iterator[TypedTable]:
    """Those at the top level, where a directive can stand as it is."""
    table = None
    for token in tokens:
        if token.type == "table_open" and not token.level:
            table = TypedTable(token, [])
        elif table and token.type == "tr_open":
            table.rows.append([])
        elif table and token.type == "inline":
            table.rows[-1].append(token.content)
        elif table and token.type == "table_close":
            yield table
            table = None


def _likeness(typed: Rows, table: Table) -> float | None:
    """None if they differ in shape, or in any word or label."""
    if len(typed) != 1 + len(table.rows) or len(typed[0]) != len(table.columns) or not table.rows:
        return None
    for old, new in zip(typed[0], table.columns, strict=True):
        if old and new.strip() and not _are_same(old, new):
            return None
    if not all(_are_same(old[0], new[0]) for old, new in zip(typed[1:], table.rows, strict=True)):
        return None

    agreements = []
    for old, new in _cells(typed, table):
        if _measure(old):
            agreements.append(_are_same(old, new))
        elif not _are_same(old, new):
            return None
    if not agreements:
        return 1.0
    return sum(agreements) / len(agreements)


def _cells(typed: Rows, table: Table) -> Iterator[tuple[str, str]]:
    """Each typed cell but the labels, with the printed one in its place."""
    for old, new in zip(typed[1:], table.rows, strict=True):
        yield from zip(old[1:], new[1:], strict=True)


def _has_numbers(rows: Rows) -> bool:
    return any(any(map(_measure, row)) for row in rows[1:])


def _bare(text: str) -> str:
    """Without the signs that only typeset it."""
    text = re.sub(r"\\pm", "±", text)
    text = re.sub(r"[\s$*`\\{}]", "", text).replace("−", "-")
    return re.sub(r"(?:times|×)10\^", "e", text)


def _measure(text: str) -> numbers.Measure | None:
    return numbers.measure(_bare(text))


def _are_same(typed: str, printed: str) -> bool:
    old = _measure(typed)
    new = _measure(printed)
    if _bare(typed) == _bare(printed) or not old or not new:
        return _bare(typed) == _bare(printed)
    old_error = old.error.value if old.error else None
    new_error = new.error.value if new.error else None
    return (old.number.value, old.unit, old_error) == (new.number.value, new.unit, new_error)
