"""What goes wrong in a user's own compiled function, told in a line or two at the user's own line."""

import contextlib
import linecache
import re
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FunctionType
from typing import TypeVar

import numpy as np

from mathnotes.kernels.fingerprint import called

Returned = TypeVar("Returned")

PLACE_IN_NUMBA_ERROR = re.compile(r'(?:File "|Raised from )(?P<file>[^"\n]+)", line (?P<line>\d+)')
RANDOM_MODULE = re.compile(r"(numpy\.)?random\b")
SUBSET = (
    "use numbers, tuples, NumPy arrays made outside the function, `if` and loops, and `math` functions "
    "of one argument: math.log(x) / math.log(2) for a base, min and max for np.clip, a loop for a generator"
)


class Unfit(ValueError):
    """A function cannot be used as it stands. Like a SyntaxError, this knows its place."""

    def __init__(self, filename: str, lineno: int, reason: str) -> None:
        super().__init__(filename, lineno, reason)
        self.filename = filename
        self.lineno = lineno
        self.reason = reason

    def __str__(self) -> str:
        return f"{Path(self.filename).name}:{self.lineno}: {self.reason}"


def fault(function: Callable[..., object], reason: str, line: int | None = None) -> Unfit:
    """An error at a line of `function`, by default its first."""
    code = function.__code__
    return Unfit(code.co_filename, line or code.co_firstlineno, f"in {function.__name__}, {reason}")


def replay(function: Callable[..., Returned], *arguments: object) -> Returned:
    """Call `function` in plain Python. What it raises becomes an Unfit at the line that raised it."""
    try:
        with np.errstate(all="ignore"):
            return function(*arguments)
    except Exception as error:
        reason = f"{type(error).__name__}: {error}, when {function.__name__} was given {arguments}"
        raise _fault_where_raised(error, function, reason) from None


def _fault_where_raised(error: Exception, function: Callable[..., object], reason: str) -> Unfit:
    """An error at the innermost line of the traceback that the user wrote."""
    own_functions = {each.__code__: each for each in called(function)}
    frames = list(traceback.walk_tb(error.__traceback__))
    for frame, line in reversed(frames):
        if frame.f_code in own_functions:
            return fault(own_functions[frame.f_code], reason, line)
    return fault(function, reason)


@contextlib.contextmanager
def explained(*functions: Callable[..., object]) -> Iterator[None]:
    """Turn Numba's long error about one of `functions` into the line that it could not compile."""
    try:
        yield
    except Exception as error:
        is_from_numba = type(error).__module__.startswith("numba")
        if not functions or not is_from_numba:
            raise
        raise _compile_fault(str(error), functions) from None


def _compile_fault(numba_message: str, functions: tuple[Callable[..., object], ...]) -> Unfit:
    """An error at the first of the user's lines that Numba's message names."""
    own_functions: list[FunctionType] = []
    for function in functions:
        own_functions += called(function)

    for place in PLACE_IN_NUMBA_ERROR.finditer(numba_message):
        line = int(place["line"])
        for suspect in own_functions:
            if _contains(suspect, place["file"], line):
                return fault(suspect, f"{_quote(suspect, line)} cannot be compiled; {SUBSET}", line)

    names = " or ".join(function.__name__ for function in functions)
    return fault(functions[0], f"what {names} does or returns cannot be compiled; {SUBSET}")


def _contains(function: FunctionType, file: str, line: int) -> bool:
    code = function.__code__
    if Path(code.co_filename).name != Path(file).name:
        return False
    lines = [number for _, _, number in code.co_lines() if number]
    return min(lines) <= line <= max(lines)


def _quote(function: Callable[..., object], line: int) -> str:
    text = linecache.getline(function.__code__.co_filename, line).strip()
    if not text:
        return "this line"
    return f"`{text}`"


def refuse_randomness(function: Callable[..., object]) -> None:
    """Compiled code draws from a generator of Numba's own, which no seed of ours reaches."""
    for each in called(function):
        names = each.__code__.co_names
        values = [each.__globals__.get(name) for name in names]
        values += [cell.cell_contents for cell in each.__closure__ or ()]
        if "random" in names or any(_is_from_random_module(value) for value in values):
            raise fault(each, "random numbers are drawn, which no seed could reproduce; leave them out")


def _is_from_random_module(value: object) -> bool:
    """Whether `value` is `random` or `numpy.random`, something in them, or a method of such a thing."""
    owner = getattr(value, "__self__", value)
    name = getattr(owner, "__name__", "")
    module = getattr(owner, "__module__", "")
    return bool(RANDOM_MODULE.match(str(name)) or RANDOM_MODULE.match(str(module)))
