"""Which cells of a lab can run in a browser. One cannot if it imports what is not there, or uses what such a cell made."""

import ast
import symtable
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from mathnotes.publish.browser import python
from mathnotes.publish.browser.runner import HARMLESS_MAGIC
from mathnotes.publish.read.document import Cell

ROLES = ("exercise", "solution", "check")
UNPUBLISHED = {"remove-cell", "remove-input"}
HIDDEN_CODE = "공개하지 않은 코드"
JUPYTER_SYNTAX = "주피터 전용 문법"


class Plan(NamedTuple):
    """What a browser does with one cell. Its `role` is one of ROLES, "skipped", or empty.

    A cell that `needs` something cannot run. In its place, later cells get those of its `imports` that work.
    """

    role: str
    needs: str = ""
    imports: str = ""


class _Names(NamedTuple):
    """The global names that some code gives a value to, and those that it only reads."""

    bound: set[str]
    used: set[str]


def plans(cells: Sequence[Cell], local_modules: Collection[str]) -> list[Plan]:
    """`local_modules` are published beside the lab."""
    planner = _Planner({*python.modules(), *local_modules})
    return [planner.plan(cell) for cell in cells]


class _Planner:
    def __init__(self, modules: Collection[str]) -> None:
        self._modules = modules
        self._missing: dict[str, str] = {}  # what each name that a browser will lack has needed

    def plan(self, cell: Cell) -> Plan:
        if "skip-execution" in cell.tags:
            return Plan("skipped")
        role = next((tag for tag in ROLES if tag in cell.tags), "")
        code = HARMLESS_MAGIC.sub("", cell.code)
        try:
            tree = ast.parse(code)
            names = _names(code)
        except SyntaxError:
            return Plan(role, "" if role == "exercise" else JUPYTER_SYNTAX)

        is_hidden = bool(UNPUBLISHED & set(cell.tags))
        needs = HIDDEN_CODE if is_hidden else self._first_need(tree, names)
        imports = [] if is_hidden else list(self._working_imports(tree))
        if role != "solution":  # No later cell runs after a solution.
            self._remember(names.bound, needs)
            self._remember(_names("\n".join(imports)).bound, "")
        return Plan(role, needs, "\n".join(imports) if needs else "")

    def _remember(self, names: set[str], need: str) -> None:
        for name in names:
            if need:
                self._missing[name] = need
            else:
                self._missing.pop(name, None)

    def _first_need(self, tree: ast.Module, names: _Names) -> str:
        optional = set()  # The code has its own answer to an import that fails inside a `try`.
        for node in ast.walk(tree):
            if isinstance(node, ast.Try):
                optional.update(node.body)
            if isinstance(node, ast.Import | ast.ImportFrom) and node not in optional and self._lacking(node):
                return self._lacking(node)
        for name in sorted(names.used):
            if name in self._missing:
                return self._missing[name]
        return ""

    def _working_imports(self, tree: ast.Module) -> Iterator[str]:
        for node in tree.body:
            if isinstance(node, ast.Import | ast.ImportFrom) and not self._lacking(node):
                yield ast.unparse(node)

    def _lacking(self, node: ast.Import | ast.ImportFrom) -> str:
        """The first module of the statement that a browser does not have."""
        for alias in node.names:
            module = alias.name if isinstance(node, ast.Import) else node.module or ""
            top = module.partition(".")[0]
            if top == "mathnotes":
                if python.OWN_MODULES.isdisjoint({module, f"{module}.{alias.name}"}):
                    return module
            elif top not in self._modules:
                return top
        return ""


def _names(code: str) -> _Names:
    top = symtable.symtable(code, "<cell>", "exec")
    bound = {each.get_name() for each in top.get_symbols() if each.is_assigned() or each.is_imported()}
    used = set()
    waiting = [top]
    while waiting:
        table = waiting.pop()
        used |= {each.get_name() for each in table.get_symbols() if each.is_referenced() and each.is_global()}
        waiting += table.get_children()
    return _Names(bound, (used - bound) | _read_before_bound(ast.parse(code)))


def _read_before_bound(tree: ast.Module) -> set[str]:
    """The names that a cell computes from their old values, as in `x = x * 2`."""
    seen: set[str] = set()
    read = set()
    for statement in tree.body:
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        if isinstance(statement, ast.AugAssign):
            read |= {node.id for node in names} - seen
        elif isinstance(statement, ast.Assign):
            targets = {node.id for node in statement.targets if isinstance(node, ast.Name)}
            read |= {node.id for node in names if isinstance(node.ctx, ast.Load)} & (targets - seen)
        seen |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return read
