"""The job of a plain script: its variables, what it prints and the figures that it draws become a Report."""

import ast
import builtins
import contextlib
import functools
import inspect
import io
import math
import os
import sys
import types
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from mathnotes.exhibits.table import plain
from mathnotes.problem import Mistake
from mathnotes.publish.jobs import printed
from mathnotes.publish.jobs.job import current
from mathnotes.publish.jobs.patches import figures, files, frames
from mathnotes.publish.jobs.patches.hooks import when_imported
from mathnotes.publish.jobs.terminal import as_displayed
from mathnotes.report import Report, Table

MAX_ITEMS = 20_000  # in one variable
KEEP = "__keep_variables__"


def run(file: str) -> Report:
    folder, name = os.path.split(os.path.abspath(file))
    os.chdir(files.make_workspace(folder))
    path = os.path.abspath(name)
    tree = ast.parse(Path(path).read_bytes(), path)
    _hand_over_variables_of_main(tree)

    report = Report()
    printed_frames: dict[str, Table] = {}
    when_imported("matplotlib.pyplot", figures.Collector(report).listen)
    when_imported("pandas", functools.partial(frames.listen, printed_frames))

    in_main: dict[str, object] = {}
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(module).update({"__file__": path, "__builtins__": builtins, KEEP: in_main.update})
    sys.argv = [path]
    sys.path.insert(0, os.getcwd())
    output = Path(current().scratch, "output")
    with _printing_to(output):
        try:
            exec(compile(tree, path, "exec"), vars(module))
        except SystemExit as stop:
            if stop.code:
                raise

    report.output = as_displayed(output.read_text(encoding="utf-8", errors="replace"))
    for number, table in enumerate(printed.tables(report.output, printed_frames), 1):
        report.table(str(number), table)
    report.values["printed"] = {name: printed.numbers(table) for name, table in report.tables.items()}
    report.labels["=printed"] = "출력한 표"
    _keep_variables(report, vars(module), in_main)
    return report


def _hand_over_variables_of_main(tree: ast.Module) -> None:
    """Have `main()` pass its variables to `KEEP` as it ends, since many scripts do all their work in one."""
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == "main":
            keep = ast.parse("\n" * (node.lineno - 1) + f"{KEEP}(locals())").body
            start = int(ast.get_docstring(node) is not None and len(node.body) > 1)
            node.body[start:] = [ast.copy_location(ast.Try(node.body[start:], [], [], keep), node)]


@contextlib.contextmanager
def _printing_to(file: Path) -> Iterator[None]:
    """At the level of the descriptor, so that it holds for code that wraps sys.stdout anew."""
    with file.open("wb") as target:
        os.dup2(target.fileno(), 1)
    sys.stdout = io.TextIOWrapper(open(1, "wb", closefd=False), encoding="utf-8", line_buffering=True)  # noqa: SIM115
    usual = sys.stdout
    yield
    for stream in sys.stdout, usual:
        with contextlib.suppress(ValueError):  # closed or detached by the script
            stream.flush()


def _keep_variables(report: Report, at_top: dict[str, object], in_main: dict[str, object]) -> None:
    for name, value in (in_main | at_top).items():
        if inspect.isfunction(value) and value.__module__ == "__main__":
            report.source(name, value)
        candidates = [scope[name] for scope in (at_top, in_main) if name in scope]
        candidates = [each for each in candidates if not callable(each) and not inspect.ismodule(each)]
        if name.startswith("__") or not candidates:
            continue
        try:
            values = [plain(_simple(each, [MAX_ITEMS]), name, allow_nan=True) for each in candidates]
        except (Mistake, RecursionError) as mistake:
            report.omitted[name] = str(mistake)
            continue
        if values[0] is values[-1] or values[0] == values[-1]:
            report.values[name] = values[0]
        else:
            report.omitted[name] = (
                "it has one value at the top level and another in main(); rename one of them"
            )


def _simple(value: Any, room: list[int]) -> Any:
    """pandas objects as dicts and fractions as floats, within the `room` that is left."""
    shape = getattr(value, "shape", ())
    room[0] -= max(math.prod(shape) if isinstance(shape, tuple) else 1, 1)
    if room[0] < 0:
        raise Mistake(
            f"it holds over {MAX_ITEMS:,} numbers; put the one that you need into a variable of its own"
        )
    if type(value).__module__.startswith("pandas") and hasattr(value, "to_dict"):
        return value.to_dict()
    if isinstance(value, dict):
        return {key: _simple(item, room) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_simple(item, room) for item in value]
    return float(value) if isinstance(value, Fraction) else value
