"""The job of a plain script: its variables, what it prints and the figures that it draws become a Report."""

import ast
import builtins
import contextlib
import functools
import io
import os
import sys
import types
from collections.abc import Iterator, Mapping
from pathlib import Path

from mathnotes.publish.jobs import variables
from mathnotes.publish.jobs.job import current
from mathnotes.publish.jobs.patches import figures, files, frames
from mathnotes.publish.jobs.patches.hooks import when_imported
from mathnotes.publish.jobs.terminal import as_displayed
from mathnotes.publish.printed import lookup, tables
from mathnotes.report import Report, Table

KEEP = "__keep_variables__"


def run(file: str, *arguments: str) -> Report:
    folder, name = os.path.split(os.path.abspath(file))
    os.chdir(files.make_workspace(folder))
    path = os.path.abspath(name)
    tree = ast.parse(Path(path).read_bytes(), path)
    _hand_over_variables_of_main(tree)

    report = Report()
    printed_frames: dict[str, Table] = {}
    collector = figures.Collector()
    collector.listen()
    when_imported("pandas", functools.partial(frames.listen, printed_frames))

    in_main: dict[str, object] = {}
    module = types.ModuleType("__main__")
    vars(module).update({"__file__": path, "__builtins__": builtins, KEEP: in_main.update})
    sys.modules["__main__"] = module
    sys.argv = [path, *arguments]
    sys.path.insert(0, os.getcwd())
    output = Path(current().scratch, "output")
    with _printing_to(output):
        try:
            exec(compile(tree, path, "exec"), vars(module))
        except SystemExit as stop:
            if stop.code:
                raise

    report.figures = collector.figures()
    _keep_output(report, output.read_bytes().decode(errors="replace"), printed_frames)
    variables.keep(report, vars(module), in_main)
    return report


def _keep_output(report: Report, printed: str, printed_frames: Mapping[str, Table]) -> None:
    """A table that cannot be read still takes its number, so that the later ones keep theirs."""
    report.output = as_displayed(printed)
    for number, found in enumerate(tables.find(report.output, printed_frames), 1):
        if found.table:
            report.table(str(number), found.table)
        else:
            report.omitted[lookup.spoiled_key(number)] = found.spoiled
    report.values["printed"] = {number: lookup.as_values(table) for number, table in report.tables.items()}
    report.labels["=printed"] = "출력한 표"


def _hand_over_variables_of_main(tree: ast.Module) -> None:
    """Have `main()` pass its variables to `KEEP` as it ends, since many scripts do all their work in one."""
    for node in tree.body:
        if not isinstance(node, ast.FunctionDef) or node.name != "main":
            continue
        keep = ast.parse(f"{KEEP}(locals())")
        ast.increment_lineno(keep, node.lineno - 1)
        has_docstring = ast.get_docstring(node) is not None and len(node.body) > 1
        start = 1 if has_docstring else 0
        guarded = ast.Try(body=node.body[start:], handlers=[], orelse=[], finalbody=keep.body)
        node.body[start:] = [ast.copy_location(guarded, node)]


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
