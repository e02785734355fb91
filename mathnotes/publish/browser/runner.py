"""Runs a lab's cells inside Pyodide. This file is sent to the browser, so it imports only the standard library."""

import ast
import contextlib
import io
import linecache
import os
import re
import sys
import traceback
import types
import warnings
from collections.abc import Callable
from typing import NamedTuple

FRESH = -1  # stands for a cell before the first
MAX_PRINTED = 20_000  # characters from one run of a cell
CUT_SHORT = "\n… 출력이 너무 길어 여기까지만 보여 준다.\n"
HARMLESS_MAGIC = re.compile(r"^%(matplotlib|config)\b.*", re.MULTILINE)
CELL_FILE = re.compile(r"<cell (?P<index>\d+)>")

Send = Callable[[str, str], object]
"""Takes the kind of an output, "text" or "svg", and its content."""


class Failure(NamedTuple):
    """An error at a `line` of the cell with this index. It `is_of_the_browser` if a module or a file is missing."""

    cell: int
    line: int
    message: str
    is_of_the_browser: bool


class Session:
    """The cells share one `__main__`, as in a notebook."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._main = types.ModuleType("__main__")
        vars(self._main)["display"] = self._display
        self._variables = {FRESH: dict(vars(self._main))}  # as each cell left them, by its index
        os.environ["MPLBACKEND"] = "svg"
        warnings.simplefilter("ignore")  # A lab's page leaves out stderr too.

    def run(self, index: int, code: str, after: int | None = None) -> Failure | None:
        """Going back to the variables that the cell `after` left keeps an earlier answer from standing in for this one."""
        if after is not None:
            vars(self._main).clear()
            vars(self._main).update(self._variables[after])
        file = f"<cell {index}>"
        code = HARMLESS_MAGIC.sub("", code)
        linecache.cache[file] = len(code), None, code.splitlines(keepends=True), file
        usual_main = sys.modules["__main__"]
        sys.modules["__main__"] = self._main
        try:
            with contextlib.redirect_stdout(_Printed(self._send)):
                self._execute(code, file)
        except BaseException as error:
            return _failure(error, index)
        finally:
            sys.modules["__main__"] = usual_main
            self._variables[index] = dict(vars(self._main))
        return None

    def _execute(self, code: str, file: str) -> None:
        """The value of a last expression is shown, unless a semicolon follows it."""
        tree = ast.parse(code, file)
        last = tree.body[-1] if tree.body else None
        value = None
        if isinstance(last, ast.Expr) and not code.rstrip().endswith(";"):
            exec(compile(ast.Module(tree.body[:-1], []), file, "exec"), vars(self._main))
            value = eval(compile(ast.Expression(last.value), file, "eval"), vars(self._main))
        else:
            exec(compile(tree, file, "exec"), vars(self._main))
        has_figures = self._show_figures()
        if value is not None and value is not Ellipsis and not has_figures:
            self._display(value)

    def _display(self, *values: object) -> None:
        for value in values:
            print(repr(value))

    def _show_figures(self) -> bool:
        """The text of a figure is left to the browser, whose fonts have Korean."""
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot is None:
            return False
        numbers = pyplot.get_fignums()
        for number in numbers:
            drawing = io.StringIO()
            with pyplot.rc_context({"svg.fonttype": "none"}):
                pyplot.figure(number).savefig(drawing, format="svg", bbox_inches="tight")
            self._send("svg", drawing.getvalue())
        pyplot.close("all")
        return bool(numbers)


class _Printed(io.StringIO):
    """Sends text as it is printed, so that it shows even if the cell never ends."""

    def __init__(self, send: Send) -> None:
        super().__init__()
        self._send = send
        self._room = MAX_PRINTED

    def write(self, text: str) -> int:
        if self._room >= 0:
            self._send("text", text[: self._room])
            self._room -= len(text)
            if self._room < 0:
                self._send("text", CUT_SHORT)
        return len(text)


def _failure(error: BaseException, index: int) -> Failure:
    """The place is the deepest in any cell, since a library's lines would not help a learner."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
        message = error.msg
    line = 1
    for file, number in places:
        found = CELL_FILE.fullmatch(file)
        if found:
            index = int(found["index"])
            line = number or 1
    return Failure(
        index, line, f"{type(error).__name__}: {message}", isinstance(error, ImportError | OSError)
    )
