"""The job of a plain script: its variables, what it prints and the figures that it draws become a Report."""

import ast
import base64
import builtins
import contextlib
import functools
import inspect
import io
import math
import os
import re
import sys
import types
import unicodedata
import weakref
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from mathnotes.jobs import printed, reseeding
from mathnotes.jobs.callers import within
from mathnotes.jobs.hooks import when_imported
from mathnotes.jobs.mirror import Mirror
from mathnotes.jobs.terminal import as_displayed
from mathnotes.jobs.worker import current
from mathnotes.report import Report, Table
from mathnotes.report.problem import Mistake
from mathnotes.report.table import plain

MAX_ITEMS = 20_000  # in one variable


def run(file: str) -> Report:
    path, tracker, report = Path(os.path.abspath(file)), current.tracker, Report()
    tree, seed = ast.parse(path.read_bytes(), str(path)), current.job.seed
    variables = _variables_of_main(tree)
    code = compile(reseeding.shifted(tree) if seed else tree, str(path), "exec")  # seed 0 runs it as it is
    setattr(builtins, reseeding.NAME, functools.partial(reseeding.shift, seed))
    mirror = tracker.mirror = Mirror(os.path.join(current.scratch, "mirror"), str(path.parent), os.getcwd())
    frames: dict[str, Table] = {}
    when_imported("matplotlib.pyplot", _Figures(report, mirror).listen)
    when_imported("pandas", functools.partial(_listen_to_pandas, frames))

    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__, main.__builtins__ = os.path.join(mirror.home, path.name), builtins  # type: ignore[attr-defined]
    sys.argv, sys.path[:0] = [main.__file__], [mirror.home]
    os.chdir(mirror.home)
    output = Path(current.scratch, "output")
    with _printing_to(output):
        try:
            exec(code, vars(main))
        except SystemExit as stop:
            if stop.code:
                raise
    report.output = as_displayed(output.read_text(encoding="utf-8", errors="replace")).replace(
        mirror.scratch, ""
    )
    for number, table in enumerate(printed.tables(report.output, frames), 1):
        report.table(str(number), table)
    report.values["printed"] = {name: printed.numbers(table) for name, table in report.tables.items()}
    report.labels["=printed"] = "출력한 표"
    for name, value in (variables | vars(main)).items():
        _keep(report, name, value)
    return report


def _variables_of_main(tree: ast.Module) -> dict[str, Any]:
    """A dict that is filled as the script's `main()` ends, since many scripts do all their work in one."""
    variables: dict[str, Any] = {}
    builtins.__keep__ = variables.update  # type: ignore[attr-defined]
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == "main":
            keep = ast.parse("\n" * (node.lineno - 1) + "__keep__(locals())").body
            start = int(ast.get_docstring(node) is not None and len(node.body) > 1)
            node.body[start:] = [ast.copy_location(ast.Try(node.body[start:], [], [], keep), node)]
    return variables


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


def _keep(report: Report, name: str, value: Any) -> None:
    if inspect.isfunction(value) and value.__module__ == "__main__":
        report.source(name, value)
    if name.startswith("__") or callable(value) or inspect.ismodule(value):
        return
    try:
        report.values[name] = plain(_simple(value, [MAX_ITEMS]), name, allow_nan=True)
    except (Mistake, RecursionError) as mistake:
        report.omitted[name] = str(mistake)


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


class _Figures:
    """Takes each figure when it is saved or shown. One that is both, or is saved in two formats, counts once."""

    def __init__(self, report: Report, mirror: Mirror) -> None:
        self.report, self.mirror = report, mirror
        self.names: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()

    def listen(self, pyplot: Any) -> None:
        import mathnotes.figures.plot  # noqa: F401 - it keeps the real savefig

        save = pyplot.Figure.savefig

        def savefig(figure: Any, file: Any = None, **options: Any) -> None:
            if not isinstance(file := options.pop("fname", file), str | os.PathLike):
                return save(figure, file, **options)
            stem = Path(str(file).replace("\\", "/")).stem
            name = self._take(
                figure, "_".join(re.findall(r"\w+(?:-\w+)*", unicodedata.normalize("NFC", stem)))
            )
            if within(path := os.path.abspath(file), self.mirror.scratch):  # the script may read it back
                os.makedirs(os.path.dirname(path), exist_ok=True)
                if not path.endswith(".png"):
                    return save(figure, path, **options)
                Path(path).write_bytes(base64.b64decode(self.report.figures[name].frames[""].png))

        def show(*_: Any, **__: Any) -> None:
            for number in pyplot.get_fignums():
                self._show(pyplot.figure(number))
            pyplot.close("all")

        pyplot.Figure.savefig, pyplot.Figure.show = savefig, lambda figure, warn=True: self._show(figure)
        pyplot.show, pyplot.pause = show, lambda interval: None
        pyplot.switch_backend("agg")
        pyplot.matplotlib.use = lambda *_, **__: None  # there is no screen for another backend

    def _show(self, figure: Any) -> None:
        if figure.axes and figure.axes[0] not in self.names:
            self._take(figure, "")

    def _take(self, figure: Any, name: str) -> str:
        # A figure that was cleared and drawn again has new axes, and is a new figure.
        name = name or str(len(self.report.figures) + 1)
        order = list(self.report.figures)
        self.report.figures.pop(name, None)
        self.report.figure(name, figure)
        self.report.figures = {key: self.report.figures[key] for key in dict.fromkeys([*order, name])}
        self.names.update(dict.fromkeys(figure.axes, name))
        return name


def _listen_to_pandas(frames: dict[str, Table], pandas: Any) -> None:
    """A DataFrame's printed form is ambiguous, and may be cut short, so its cells are taken from the frame."""
    to_string = pandas.DataFrame.to_string

    def remembered(frame: Any, *arguments: Any, **options: Any) -> Any:
        text = to_string(frame, *arguments, **options)
        if (
            text
            and 0 < frame.size <= MAX_ITEMS
            and not sys._getframe(1).f_code.co_name.startswith("_repr_fits")
        ):
            formats = {key: options[key] for key in ("float_format", "na_rep") if key in options}
            columns = [frame.iloc[:, [i]] for i in range(frame.shape[1])]
            shown = (
                to_string(c, index=False, header=False, formatters=_own(c, options), **formats)
                for c in columns
            )
            cells = [[line.strip() for line in column.split("\n")] for column in shown]
            rows = [[*map(_label, frame.columns)], *map(list, zip(*cells, strict=False))]
            if options.get("index", True) and not frame.index.equals(pandas.RangeIndex(len(frame))):
                labels = [_label(tuple(filter(None, frame.index.names))), *map(_label, frame.index)]
                rows = [[label, *row] for label, row in zip(labels, rows, strict=False)]
            frames[as_displayed(text)] = printed.as_table(rows)
        return text

    pandas.DataFrame.to_string = remembered


def _own(column: Any, options: dict[str, Any]) -> Any:
    return options.get("formatters") if isinstance(options.get("formatters"), dict) else None


def _label(label: Any) -> str:
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
