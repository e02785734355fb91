"""What a function's compiled code depends on: its bytecode and every value that it names.

The hash is of the objects in memory, not of files, so it is right for a function typed into a
notebook and for a module that was edited after its import.
"""

import dis
import functools
import os
import sys
from collections.abc import Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from mathnotes.cache import digest

LIBRARIES = {"numpy", "numba", "scipy", *sys.stdlib_module_names} - {"__main__"}
SIMULATORS = tuple(f"mathnotes.{name}." for name in ("kernels", "stats", "bandits", "rl", "mcts"))
_THIS_PROCESS = os.urandom(8).hex()


class Slot:
    """A global that stands for a function or constant to be chosen when a kernel is compiled."""

    def __repr__(self) -> str:
        return "Slot()"


def slot() -> Any:
    """Declare a `Slot`, under whatever type its filling will have."""
    return Slot()


def own_function(value: Any) -> FunctionType | None:
    """The plain Python function behind `value`, unless Numba implements it as part of a library."""
    value = getattr(value, "_dispatcher", value)  # numba.vectorize
    value = getattr(value, "py_func", None) or getattr(value, "_pyfunc", value)  # numba.njit, numba.cfunc
    if isinstance(value, FunctionType) and str(value.__module__).partition(".")[0] not in LIBRARIES:
        return value
    return None


@functools.lru_cache(maxsize=1024)
def names(code: CodeType, kind: str = "") -> tuple[str, ...]:
    """The global and attribute names in `code` and the functions nested in it, or those of one opcode."""
    steps = dis.get_instructions(code)
    found = [step.argval for step in steps if step.opcode in dis.hasname and step.opname.startswith(kind)]
    nested = [name for inner in code.co_consts if isinstance(inner, CodeType) for name in names(inner, kind)]
    return (*found, *nested)


def references(function: FunctionType, parts: Mapping[str, Any]) -> dict[str, Any]:
    """The globals and closure variables that `function` reads, with slots filled from `parts`."""
    code, scope = function.__code__, function.__globals__
    found = {name: scope[name] for name in names(code, "LOAD_GLOBAL") if name in scope}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        found[name] = cell.cell_contents
    return {name: parts.get(name, old) if isinstance(old, Slot) else old for name, old in found.items()}


def fingerprint(value: Any, parts: Mapping[str, Any], seen: tuple[Any, ...] = ()) -> str:
    """A hash that changes whenever code compiled from `value` would."""
    if function := own_function(value):
        if function in seen:
            return function.__name__
        used = _reachable(function, parts)
        inputs = (function.__code__, function.__defaults__, hasattr(function, "single"), *used.items())
        return fingerprint(inputs, parts, (*seen, function))
    if isinstance(value, CodeType):
        shape = (value.co_names, value.co_varnames, value.co_freevars, value.co_argcount)
        return digest(value.co_code, repr(shape), fingerprint(value.co_consts, parts))
    if isinstance(value, tuple):
        fields = getattr(value, "_fields", ())
        return digest(*fields, *(fingerprint(item, parts, seen) for item in value))
    if isinstance(value, np.ndarray):
        return digest(value.tobytes(), repr((value.dtype, value.shape)))
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, type):
        return repr((value, [repr(item) for item in getattr(value, "__members__", {}).values()]))
    if callable(value) and not _in_library(value):
        return f"{_THIS_PROCESS} {id(value)}"  # nothing tells what it does, so no other process may share it
    return repr(value)


def called(function: Any) -> list[FunctionType]:
    """`function`, and every plain function that compiling it would take in."""
    found = list(filter(None, [own_function(function)]))
    for each in found:
        found += {*filter(None, map(own_function, _reachable(each, {}).values()))} - {*found}
    return found


def _in_library(value: Any) -> bool:
    name = getattr(value, "__name__", "")
    return any(getattr(sys.modules.get(home), name, None) is value for home in ("numpy", "math", "builtins"))


def _reachable(function: FunctionType, parts: Mapping[str, Any]) -> dict[str, Any]:
    used = references(function, parts)
    for name, module in list(used.items()):
        used |= _attributes(name, module, set(names(function.__code__)))
    return used


def _attributes(path: str, module: Any, wanted: set[str]) -> dict[str, Any]:
    """What `settings.C` or `package.helpers.f` may reach in a module of the user's own."""
    if not isinstance(module, ModuleType) or module.__name__.partition(".")[0] in LIBRARIES:
        return {}
    found = {}
    for name in sorted(wanted & vars(module).keys()):
        found[f"{path}.{name}"] = vars(module)[name]
        found |= _attributes(f"{path}.{name}", vars(module)[name], wanted - {name})
    return found


def identity(part: Any) -> Any:
    """A quick key for a part within one process. Only a user's function can change under us."""
    function = own_function(part)
    return fingerprint(part, {}) if function and not is_fixed(function) else part


def is_fixed(function: Any) -> bool:
    """Whether `function` is the simulators' own. An experiment is the author's, although it is in the package."""
    return str(function.__module__).startswith(SIMULATORS)
