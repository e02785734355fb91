"""Expressions over the values of Reports: `regret.ucb05`, `slope.a / slope.b`, `A[0, 1]`, `notes.ucb.runs`."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from mathnotes.estimate import Estimate
from mathnotes.exhibits.numbers import show
from mathnotes.problem import Mistake, unknown
from mathnotes.report import Report

OPERATORS: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("−", operator.sub),
    ast.Mult: ("×", operator.mul),
    ast.Div: ("÷", operator.truediv),
}
PERCENT = re.compile(r"""("[^"]*"|'[^']*')|(?<![\w.])(\d+(?:\.\d+)?)%""")
MAX_LENGTH = 2_000


class Leaf(NamedTuple):
    """A number in an expression: typed there if it has no `path`. An `exact` one owes nothing to a seed."""

    value: Any
    path: tuple[str, ...] = ()
    exact: bool = True
    percent: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether a seed may have made it, and nothing says by how much another would move it."""
        if isinstance(self.value, Estimate):
            return not (
                self.exact or self.value.se or self.value.reach > abs(self.value.mean) or self.value.agreed
            )
        return not self.exact


class Term(NamedTuple):
    """A value; in `words`, what it is to a reader; and in `parts`, the signs and the Leaves that make it."""

    value: Any
    words: str
    parts: tuple[str | Leaf, ...]


def parse(text: str) -> ast.expr:
    """`40%` is read as a call of `_percent`."""
    if len(text) > MAX_LENGTH:
        raise Mistake(f"this expression is over {MAX_LENGTH:,} characters long; compute it in Python")
    typed = PERCENT.sub(lambda found: found[1] or f"_percent({found[2]})", " ".join(text.split()))
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(typed, mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
        reason = getattr(error, "msg", "it is not an expression")
        raise Mistake(
            f"cannot read {text.strip()!r} ({reason}); write a name as a.b, and a numeric key as a[23]"
        ) from None


def written(node: ast.AST) -> str:
    return re.sub(r"_percent\(([\d.]+)\)", r"\1%", ast.unparse(node))


def split_format(text: str) -> tuple[str, str]:
    """`expression:format` as its two parts."""
    found = re.fullmatch(r"(.*):([^:\]\"']*)", text, re.DOTALL)
    return (found[1].strip(), found[2].strip()) if found else (text.strip(), "")


class Named(NamedTuple):
    """The result of an experiment, with its full name and its note's title."""

    name: str
    report: Report
    title: str


class Scope:
    """What a page can name. `report` finds an experiment's result by its name, or for None the page's own."""

    def __init__(self, report: Callable[[str | None], Named]) -> None:
        self.report = report
        self.quoted: set[tuple[str, ...]] = set()  # the path of each value that was looked up

    def with_reports(self, reports: Mapping[str, Report]) -> "Scope":
        """The same names, with other results behind those of some experiments."""

        def report(wanted: str | None) -> Named:
            usual = self.report(wanted)
            return usual._replace(report=reports.get(usual.name, usual.report))

        return Scope(report)

    def show(self, text: str) -> str:
        """`expression` or `expression:format` as text."""
        expression, spec = split_format(text)
        return show(self.evaluate(parse(expression)).value, spec)

    def evaluate(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(int() | float() | str() as value):
                return Term(value, show(value), (Leaf(value),))
            case ast.Call(ast.Name("_percent"), [ast.Constant(int() | float() as value)], []):
                return Term(value / 100, f"{show(value)}%", (Leaf(value / 100, percent=True),))
            case ast.UnaryOp(ast.USub(), operand):
                inner = self._operand(operand)
                return Term(-inner.value, f"−{inner.words}", ("−", *inner.parts))
            case ast.BinOp(left, op, right) if type(op) in OPERATORS:
                (symbol, apply), a, b = OPERATORS[type(op)], self._operand(left), self._operand(right)
                parts = *a.parts, f" {symbol} ", *b.parts
                return Term(_computed(node, apply, a.value, b.value), f"{a.words} {symbol} {b.words}", parts)
            case ast.Call(ast.Name("len"), [argument], []):
                if isinstance((whole := self.evaluate(argument)).value, list | dict):
                    (listed,) = whole.parts
                    assert isinstance(listed, Leaf)
                    count = Leaf(len(whole.value), (*listed.path, "len()"), listed.exact)
                    return Term(count.value, f"{whole.words}의 개수", (count,))
        return self._look_up(_path(node))

    def _operand(self, node: ast.expr) -> Term:
        term = self.evaluate(node)
        if not isinstance(term.value, int | float | Estimate):
            raise Mistake(f"{written(node)} is not a number; pick one of its parts")
        return (
            Term(term.value, f"({term.words})", ("(", *term.parts, ")"))
            if isinstance(node, ast.BinOp)
            else term
        )

    def _look_up(self, path: list[str]) -> Term:
        is_of_another_note = path[0] == "notes" and len(path) > 2
        if is_of_another_note:
            name, report, title = self.report(path[1])
            path = path[2:]
        else:
            name, report, title = self.report(None)
        if path[0] in report.omitted:
            raise Mistake(f"the variable {path[0]} cannot be shown: {report.omitted[path[0]]}")
        value: Any = report.values
        keys: list[str] = []
        for wanted in path:
            key, value = _part(value, wanted, keys)
            keys.append(key)
        self.quoted.add((name, *keys))
        if value is None:
            raise Mistake(
                "a frozen script keeps only the text that a page showed; run `mathnotes freeze` again"
            )
        words = _words(keys, report)
        if is_of_another_note:
            words = f"{title} 편의 {words}"
        leaf = Leaf(value, (name, *keys), keys[0] in report.exact)
        return Term(value, words, (leaf,))


def _words(keys: list[str], report: Report) -> str:
    """What the value at these keys is, to a reader."""
    labels = {"se": "표준오차", **report.labels}
    words = report.labels.get(f"={keys[0]}", keys[0])
    details = []
    for depth, key in enumerate(keys[1:], 2):
        details.append(labels.get(".".join(keys[:depth]), labels.get(key, key)))
    if details:
        words += f"({', '.join(details)})"
    return words


def _part(value: Any, wanted: str, keys: list[str]) -> tuple[str, Any]:
    if isinstance(value, list):
        if re.fullmatch(r"-?\d+", wanted) and -len(value) <= int(wanted) < len(value):
            return str(int(wanted) % len(value)), value[int(wanted)]
        raise Mistake(f"{'.'.join(keys)} has {len(value)} items, counted from 0, and none is {wanted}")
    parts = {"mean": value.mean, "se": value.se} if isinstance(value, Estimate) else value
    if not isinstance(parts, dict):
        raise Mistake(f"{'.'.join(keys)} is a single value; remove .{wanted}")
    for key in wanted, f"{wanted}.0", wanted.removesuffix(".0"):
        if key in parts:
            return key, parts[key]
    raise unknown("value", ".".join([*keys, wanted]), (".".join([*keys, key]) for key in parts))


def _computed(node: ast.expr, apply: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    try:
        value = apply(a, b)
        if math.isfinite(value.mean if isinstance(value, Estimate) else value):
            return value
    except ZeroDivisionError:
        raise Mistake(f"{written(node)} divides by zero; show the parts instead") from None
    except OverflowError:
        pass
    raise Mistake(f"{written(node)} is not a finite number; check the calculation")


def _path(node: ast.expr) -> list[str]:
    match node:
        case ast.Name(name):
            return [name]
        case ast.Attribute(owner, name):
            return [*_path(owner), name]
        case ast.Subscript(owner, index):
            keys = index.elts if isinstance(index, ast.Tuple) else [index]
            if all(isinstance(getattr(key, "operand", key), ast.Constant) for key in keys):
                return [
                    *_path(owner),
                    *(str(k.value) if isinstance(k, ast.Constant) else written(k) for k in keys),
                ]
    raise Mistake(f"cannot compute {written(node)!r} in a note; use + - * /, or compute it in Python")
