"""What goes wrong in a user's own compiled function, told in a line or two at the user's own line."""

import contextlib
import linecache
import re
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from mathnotes.kernels.fingerprint import called

SUBSET = (
    "use numbers, tuples, NumPy arrays made outside the function, `if` and loops, and `math` functions "
    "of one argument: math.log(x) / math.log(2) for a base, min and max for np.clip, a loop for a generator"
)


class Unfit(ValueError):
    """A function cannot be used as it stands. Like a SyntaxError, this knows its place."""

    def __init__(self, filename: str, lineno: int, reason: str) -> None:
        super().__init__(filename, lineno, reason)
        self.filename, self.lineno, self.reason = filename, lineno, reason

    def __str__(self) -> str:
        return f"{Path(self.filename).name}:{self.lineno}: {self.reason}"


def fault(function: Callable[..., Any], reason: str, line: int | None = None) -> Unfit:
    code = function.__code__
    return Unfit(code.co_filename, line or code.co_firstlineno, f"in {function.__name__}, {reason}")


def replay(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call `function` in plain Python. What it raises becomes an Unfit at the line that raised it."""
    try:
        with np.errstate(all="ignore"):
            return function(*arguments)
    except Exception as error:
        own = {each.__code__: each for each in called(function)}
        places = [
            (own[f.f_code], line) for f, line in traceback.walk_tb(error.__traceback__) if f.f_code in own
        ]
        culprit, line = places[-1] if places else (function, None)
        reason = f"{type(error).__name__}: {error}, when {function.__name__} was given {arguments}"
        raise fault(culprit, reason, line) from None


@contextlib.contextmanager
def explained(*functions: Callable[..., Any]) -> Iterator[None]:
    """Turn Numba's pages about one of `functions` into the line that it could not compile."""
    try:
        yield
    except Exception as error:
        if not functions or not type(error).__module__.startswith("numba"):
            raise
        own = [each for function in functions for each in called(function)]
        for file, number in re.findall(r'(?:File "|Raised from )([^"\n]+)", line (\d+)', str(error)):
            for function in own:
                code, line = function.__code__, int(number)
                lines = [at for *_, at in code.co_lines() if at]
                if Path(code.co_filename).name == Path(file).name and min(lines) <= line <= max(lines):
                    text = linecache.getline(code.co_filename, line).strip()
                    what = f"`{text}`" if text else "this line"
                    raise fault(function, f"{what} cannot be compiled; {SUBSET}", line) from None
        names = " or ".join(function.__name__ for function in functions)
        raise fault(functions[0], f"what {names} does or returns cannot be compiled; {SUBSET}") from None


def refuse_randomness(function: Callable[..., Any]) -> None:
    """Compiled code draws from a generator of Numba's own, which no seed of ours reaches."""
    for each in called(function):
        code = each.__code__
        values = [each.__globals__.get(name) for name in code.co_names]
        values += [cell.cell_contents for cell in each.__closure__ or ()]
        if "random" in code.co_names or any(map(_draws, values)):
            raise fault(each, "random numbers are drawn, which no seed could reproduce; leave them out")


def _draws(value: Any) -> bool:
    owner = getattr(value, "__self__", value)
    homes = getattr(owner, "__name__", ""), getattr(owner, "__module__", "")
    return any(re.match(r"(numpy\.)?random\b", str(home)) for home in homes)
