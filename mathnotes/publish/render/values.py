"""Expressions over the values of Reports: `regret.ucb05`, `slope.a / slope.b`, `A[0, 1]`, `notes.ucb.runs`."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from mathnotes.estimate import Estimate, as_estimate
from mathnotes.exhibits.numbers import show
from mathnotes.problem import Mistake, unknown
from mathnotes.publish.printed import lookup
from mathnotes.publish.printed.after import after
from mathnotes.publish.render import naming
from mathnotes.report import Report

Number: TypeAlias = int | float | Estimate
Value: TypeAlias = Number | str | list["Value"] | dict[str, "Value"]
ValuePath: TypeAlias = tuple[str, ...]
"""The name of an experiment, and then the keys that lead to one of its values."""

MAX_LENGTH = 2_000
HOW_TO_CALL_AFTER = 'give after() some printed words in quotes, and perhaps a count: after("평균", 2)'
STRING_OR_PERCENTAGE = re.compile(
    r"""
    (?P<string> "[^"]*" | '[^']*' )  # matched so that a % inside a string is skipped
    | (?<![\w.]) (?P<number> \d+ (?:\.\d+)? ) %
    """,
    re.VERBOSE,
)
PERCENT_CALL = re.compile(r"_percent\((?P<number>[\d.]+)\)")
WITH_FORMAT = re.compile(
    r"""
    (?P<expression> .* )
    : (?P<spec> [^:\])"']* )  # a colon that a bracket or a quote follows is part of a key
    """,
    re.VERBOSE | re.DOTALL,
)
INTEGER = re.compile(r"-?\d+")


class Operator(NamedTuple):
    symbol: str
    apply: Callable[[Number, Number], Number]


OPERATORS: dict[type[ast.operator], Operator] = {
    ast.Add: Operator("+", operator.add),
    ast.Sub: Operator("−", operator.sub),
    ast.Mult: Operator("×", operator.mul),
    ast.Div: Operator("÷", operator.truediv),
}


class Leaf(NamedTuple):
    """One value in an expression. A literal has no `path`, and an `exact` value does not depend on the seed.

    `spec` is the format that a table or a script's output gives it.
    A value that `drops_error` is the `.mean` of an Estimate.
    """

    value: Value
    path: ValuePath = ()
    exact: bool = True
    percent: bool = False
    spec: str = ""
    drops_error: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether the value may depend on the seed, and has no error that says by how much."""
        if self.exact:
            return False
        if not isinstance(self.value, Estimate):
            return True
        has_margin = self.value.reach > abs(self.value.mean)
        return not (self.value.se or has_margin or self.value.agreed)


class Term(NamedTuple):
    """An evaluated expression, which `words` describes to a reader.

    It is either one value, its `only_leaf`, or a `symbol` applied to one or two `operands`.
    A printed number has the `spec` that shows it with the digits that it was printed with.
    """

    value: Value
    words: str
    only_leaf: Leaf | None = None
    spec: str = ""
    symbol: str = ""
    operands: tuple["Term", ...] = ()

    @property
    def atoms(self) -> list["Term"]:
        """The terms within this one that are one value each, in order."""
        if self.only_leaf is not None:
            return [self]
        atoms = []
        for operand in self.operands:
            atoms += operand.atoms
        return atoms

    @property
    def leaves(self) -> list[Leaf]:
        return [atom.only_leaf for atom in self.atoms if atom.only_leaf is not None]

    @property
    def key(self) -> ValuePath:
        """The same wherever this expression is written. For one value, it is its path."""
        if self.only_leaf is not None:
            return self.only_leaf.path or (str(self.value),)
        key = [self.symbol]
        for operand in self.operands:
            key += ["(", *operand.key, ")"]
        return tuple(key)

    @property
    def is_constant(self) -> bool:
        """Whether it is made of typed numbers alone."""
        return not any(leaf.path for leaf in self.leaves)

    @property
    def is_sum(self) -> bool:
        """A difference and a negation count as sums."""
        return self.symbol in ("+", "−")

    @property
    def estimate(self) -> Estimate:
        """The value of a term that is known to be a number."""
        assert isinstance(self.value, int | float | Estimate)
        return as_estimate(self.value)

    @property
    def mean(self) -> float:
        return self.estimate.mean


class Named(NamedTuple):
    """The result of an experiment, with its full name, and its note's title and short names."""

    name: str
    report: Report
    title: str
    short_names: Mapping[str, str]


def parse(text: str) -> ast.expr:
    """Python has no percentages, so `40%` is read as the call `_percent(40)`."""
    if len(text) > MAX_LENGTH:
        raise Mistake(f"this expression is over {MAX_LENGTH:,} characters long; compute it in Python")
    one_line = " ".join(text.split())
    python = STRING_OR_PERCENTAGE.sub(_as_percent_call, one_line)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(python, mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
        reason = getattr(error, "msg", "it is not an expression")
        raise Mistake(
            f"cannot read {text.strip()!r} ({reason}); write a name as a.b, and a numeric key as a[23]"
        ) from None


def _as_percent_call(found: re.Match[str]) -> str:
    if found["string"]:
        return found["string"]
    return f"_percent({found['number']})"


def written(node: ast.AST) -> str:
    """The expression as an author would write it, for a message."""
    return PERCENT_CALL.sub(r"\g<number>%", ast.unparse(node))


def split_format(text: str) -> tuple[str, str]:
    """`expression:format` as its two parts. The format may be missing."""
    found = WITH_FORMAT.fullmatch(text)
    if not found:
        return text.strip(), ""
    return found["expression"].strip(), found["spec"].strip()


class Scope:
    """What a page can name. `report` finds an experiment's result by its name, or for None the page's own.

    Each of the `short_names` stands for an expression.
    """

    def __init__(self, report: Callable[[str | None], Named], short_names: Mapping[str, str]) -> None:
        self.report = report
        self.short_names = short_names
        self.quoted: set[ValuePath] = set()  # the path of each value that was looked up

    def with_reports(self, reports: Mapping[str, Report]) -> "Scope":
        """A Scope with the same names, in which these reports replace those of their experiments."""

        def report(wanted: str | None) -> Named:
            usual = self.report(wanted)
            return usual._replace(report=reports.get(usual.name, usual.report))

        return Scope(report, self.short_names)

    def formatted(self, text: str) -> tuple[Value, str]:
        """The value of `expression` or `expression:format`, and the format to show it in."""
        expression, spec = split_format(text)
        term = self.evaluate(parse(expression))
        return term.value, spec or term.spec

    def value_of(self, expression: str) -> Value:
        return self.evaluate(parse(expression)).value

    def evaluate(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(int() | float() | str() as value):
                return Term(value, show(value), Leaf(value))
            case ast.Call(ast.Name("_percent"), [ast.Constant(int() | float() as value)], []):
                share = value / 100
                return Term(share, f"{show(value)}%", Leaf(share, percent=True))
            case ast.UnaryOp(ast.USub(), operand):
                return self._negation(operand)
            case ast.BinOp(op=op) if type(op) in OPERATORS:
                return self._arithmetic(node)
            case ast.Call(ast.Name("len"), [argument], []):
                return self._length(node, argument)
            case ast.Call(ast.Name("after"), arguments, []):
                return _after(self.report(None), arguments)
            case ast.Call(ast.Attribute(owner, "after"), arguments, []) if _is_another_note(owner):
                other = self.report(_path(owner)[1])
                return _of_another_note(_after(other, arguments), other)
        return self._look_up(node)

    def _negation(self, operand: ast.expr) -> Term:
        number, term = self._operand(operand)
        return Term(-number, f"−{_bracketed(term)}", symbol="−", operands=(term,))

    def _arithmetic(self, node: ast.BinOp) -> Term:
        symbol, apply = OPERATORS[type(node.op)]
        left_number, left = self._operand(node.left)
        right_number, right = self._operand(node.right)
        try:
            result = apply(left_number, right_number)
            is_finite = math.isfinite(_mean(result))
        except ZeroDivisionError:
            raise Mistake(f"{written(node)} divides by zero; show the parts instead") from None
        except OverflowError:
            is_finite = False
        if not is_finite:
            raise Mistake(f"{written(node)} is not a finite number; check the calculation")
        words = f"{_bracketed(left)} {symbol} {_bracketed(right)}"
        return Term(result, words, symbol=symbol, operands=(left, right))

    def _operand(self, node: ast.expr) -> tuple[Number, Term]:
        """The number to compute with, and its Term."""
        term = self.evaluate(node)
        number = term.value
        if not isinstance(number, int | float | Estimate):
            raise Mistake(f"{written(node)} is not a number; pick one of its parts")
        return number, term

    def _length(self, call: ast.expr, argument: ast.expr) -> Term:
        collection = self.evaluate(argument)
        if not isinstance(collection.value, list | dict):
            raise _cannot_compute(call)
        leaf = collection.only_leaf
        assert leaf is not None
        count = Leaf(len(collection.value), (*leaf.path, "len()"), leaf.exact)
        words = f"{collection.words}의 개수" if collection.words else "개수"
        return Term(count.value, words, count)

    def _look_up(self, node: ast.expr) -> Term:
        path = _path(node)
        if path[0] in self.short_names:
            return self._expand(path)
        if path[0] == "notes" and len(path) > 2:
            other = self.report(path[1])
            scope = Scope(lambda wanted: self.report(wanted or other.name), other.short_names)
            scope.quoted = self.quoted
            return _of_another_note(scope.evaluate(_with_keys(ast.Name(path[2]), path[3:])), other)
        own = self.report(None)
        if path[0] == "printed" and own.report.output is not None and len(path) > 2:
            return _printed_cell(own, path[1], path[2:])
        return self._stored(own, path)

    def _expand(self, path: list[str]) -> Term:
        """Inside its own expression a short name means the experiment's value, so no name can lead back to itself."""
        name, *keys = path
        others = {other: expression for other, expression in self.short_names.items() if other != name}
        scope = Scope(self.report, others)
        scope.quoted = self.quoted
        node = parse(self.short_names[name])
        return scope.evaluate(_with_keys(node, keys))

    def _stored(self, owner: Named, path: list[str]) -> Term:
        name = owner.name
        report = owner.report
        if path[0] in report.omitted:
            raise Mistake(f"the variable {path[0]} cannot be shown: {report.omitted[path[0]]}")

        value: Value = report.values
        keys: list[str] = []
        drops_error = False
        for wanted in path:
            drops_error = isinstance(value, Estimate) and wanted == "mean"
            key, value = _child(value, wanted, keys)
            keys.append(key)
        self.quoted.add((name, *keys))
        if value is None:
            raise Mistake(
                "a frozen script keeps only the text that a page showed; run `mathnotes freeze` again"
            )

        is_exact = keys[0] in report.exact
        spec = _spec_in_tables(value, report)
        leaf = Leaf(value, (name, *keys), exact=is_exact, spec=spec, drops_error=drops_error)
        return Term(value, naming.describe(keys, report), leaf)


def _bracketed(operand: Term) -> str:
    if len(operand.operands) == 2:
        return f"({operand.words})"
    return operand.words


def _spec_in_tables(value: Value, report: Report) -> str:
    """The format of the first column that holds this very estimate. Without an error, a match may be chance."""
    if not isinstance(value, Estimate) or not value.se:
        return ""
    for table in report.tables.values():
        for row in table.rows:
            for cell, spec in zip(row, table.columns.values(), strict=True):
                if cell == value:
                    return spec
    return ""


def _is_another_note(node: ast.expr) -> bool:
    path = _path(node)
    return len(path) == 2 and path[0] == "notes"


def _of_another_note(term: Term, other: Named) -> Term:
    if not term.words:
        return term
    return term._replace(words=f"{other.title} 편의 {term.words}")


def _with_keys(node: ast.expr, keys: Sequence[str]) -> ast.expr:
    for key in keys:
        node = ast.Subscript(node, ast.Constant(key))
    return node


def _after(owner: Named, arguments: Sequence[ast.expr]) -> Term:
    if owner.report.output is None:
        raise Mistake("after() reads what a script printed, and this note has an experiment; name its value")
    phrases = []
    count = 1
    for argument in arguments:
        match argument:
            case ast.Constant(str() as phrase):
                phrases.append(phrase)
            case ast.Constant(int() as count) if argument is arguments[-1]:
                pass
            case _:
                raise Mistake(HOW_TO_CALL_AFTER)
    if not phrases:
        raise Mistake(HOW_TO_CALL_AFTER)

    number = after(owner.report.output, phrases, count)
    words = ", ".join(filter(None, map(str.strip, phrases)))
    if count > 1:
        words += f" 뒤 {count}번째 수"
    leaf = Leaf(number.value, (owner.name, "after()", *phrases, str(count)), exact=False, spec=number.spec)
    return Term(number.value, words, leaf, number.spec)


def _printed_cell(owner: Named, table_name: str, keys: Sequence[str]) -> Term:
    number = lookup.table_number(owner.report, table_name)
    found = lookup.cell(owner.report.tables[number], keys)
    path = (owner.name, "printed", number, *keys)
    words = ", ".join(keys)
    if isinstance(found, str):
        return Term(found, words, Leaf(found, path, exact=False))
    return Term(found.value, words, Leaf(found.value, path, exact=False, spec=found.spec), found.spec)


def _mean(number: Number) -> float:
    if isinstance(number, Estimate):
        return number.mean
    return number


def _child(parent: Value, wanted: str, parent_keys: list[str]) -> tuple[str, Value]:
    """The item of `parent` that the author calls `wanted`, after the key that it is stored under."""
    parent_name = ".".join(parent_keys)
    if isinstance(parent, list):
        size = len(parent)
        if not INTEGER.fullmatch(wanted) or not -size <= int(wanted) < size:
            raise Mistake(f"{parent_name} has {size} items, counted from 0, and none is {wanted}")
        index = int(wanted) % size
        return str(index), parent[index]

    if isinstance(parent, Estimate):
        parent = {"mean": parent.mean, "se": parent.se}
    if not isinstance(parent, dict):
        raise Mistake(f"{parent_name} is a single value; remove .{wanted}")
    for key in wanted, f"{wanted}.0", wanted.removesuffix(".0"):  # 2 and 2.0 are the same key.
        if key in parent:
            return key, parent[key]
    choices = (".".join([*parent_keys, key]) for key in parent)
    raise unknown("value", ".".join([*parent_keys, wanted]), choices)


def _path(node: ast.expr) -> list[str]:
    """The keys that an expression names: `a.b[0, 1]` gives a, b, 0 and 1."""
    match node:
        case ast.Name(name):
            return [name]
        case ast.Attribute(owner, name):
            return [*_path(owner), name]
        case ast.Subscript(owner, ast.Tuple(indices)):
            keys = [_key(index, node) for index in indices]
            return _path(owner) + keys
        case ast.Subscript(owner, index):
            key = _key(index, node)
            return [*_path(owner), key]
    raise _cannot_compute(node)


def _key(index: ast.expr, subscript: ast.expr) -> str:
    """An index must be a literal, which may have a sign."""
    match index:
        case ast.Constant(value):
            return str(value)
        case ast.UnaryOp(operand=ast.Constant()):
            return written(index)
    raise _cannot_compute(subscript)


def _cannot_compute(node: ast.expr) -> Mistake:
    return Mistake(f"cannot compute {written(node)!r} in a note; use + - * /, or compute it in Python")
