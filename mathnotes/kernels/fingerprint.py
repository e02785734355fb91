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

Parts = Mapping[str, object]
"""The function or constant for each slot, by the slot's name."""

LIBRARIES = {"numpy", "numba", "scipy", *sys.stdlib_module_names} - {"__main__"}
SIMULATORS = tuple(f"mathnotes.{name}." for name in ("kernels", "stats", "bandits", "rl", "mcts"))
_THIS_PROCESS = os.urandom(8).hex()


class Slot:
    """A global that stands for a function or constant to be chosen when a kernel is compiled."""

    def __repr__(self) -> str:
        return "Slot()"


def slot() -> Any:  # noqa: ANN401 - A slot is annotated with the type of whatever will fill it.
    """Declare a `Slot`, under whatever type its filling will have."""
    return Slot()


def own_function(value: object) -> FunctionType | None:
    """The plain Python function behind `value`, unless Numba implements it as part of a library."""
    value = getattr(value, "_dispatcher", value)  # numba.vectorize
    value = getattr(value, "py_func", None) or getattr(value, "_pyfunc", value)  # numba.njit, numba.cfunc
    if isinstance(value, FunctionType) and not _is_library(str(value.__module__)):
        return value
    return None


def is_fixed(function: object) -> bool:
    """Whether `function` is the simulators' own. An experiment is the author's, although it is in the package."""
    return str(function.__module__).startswith(SIMULATORS)


def references(function: FunctionType, parts: Parts) -> dict[str, object]:
    """The globals and closure variables that `function` reads, with slots filled from `parts`."""
    code = function.__code__
    found = {}
    for name in _names(code, opcode="LOAD_GLOBAL"):
        if name in function.__globals__:
            found[name] = function.__globals__[name]
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        found[name] = cell.cell_contents
    for name, value in found.items():
        if isinstance(value, Slot) and name in parts:
            found[name] = parts[name]
    return found


def called(function: object) -> list[FunctionType]:
    """`function`, and every plain function that compiling it would take in."""
    root = own_function(function)
    if root is None:
        return []
    found = [root]
    for caller in found:  # The list grows while it is read.
        for value in _reachable(caller, {}).values():
            callee = own_function(value)
            if callee is not None and callee not in found:
                found.append(callee)
    return found


def identity(part: object) -> object:
    """A quick key for a part within one process. Only a user's function can change between calls."""
    function = own_function(part)
    if function is None or is_fixed(function):
        return part
    return fingerprint(part, {})


def fingerprint(value: object, parts: Parts, seen: tuple[FunctionType, ...] = ()) -> str:
    """A hash that changes whenever code compiled from `value` would."""
    function = own_function(value)
    if function is not None:
        return _function_fingerprint(function, parts, seen)
    if isinstance(value, CodeType):
        shape = (value.co_names, value.co_varnames, value.co_freevars, value.co_argcount)
        return digest(value.co_code, repr(shape), fingerprint(value.co_consts, parts))
    if isinstance(value, tuple):
        field_names = getattr(value, "_fields", ())
        items = [fingerprint(item, parts, seen) for item in value]
        return digest(*field_names, *items)
    if isinstance(value, np.ndarray):
        return digest(value.tobytes(), repr((value.dtype, value.shape)))
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, type):
        enum_members = getattr(value, "__members__", {}).values()
        return repr((value, [repr(member) for member in enum_members]))
    if callable(value) and not _is_library_function(value):
        # Nothing tells what it does, so no other process may share the compiled code.
        return f"{_THIS_PROCESS} {id(value)}"
    return repr(value)


def _function_fingerprint(function: FunctionType, parts: Parts, seen: tuple[FunctionType, ...]) -> str:
    if function in seen:  # It calls itself.
        return function.__name__
    used = _reachable(function, parts)
    inputs = (function.__code__, function.__defaults__, hasattr(function, "single"), *used.items())
    return fingerprint(inputs, parts, (*seen, function))


def _is_library(module_name: str) -> bool:
    package, _, _ = module_name.partition(".")
    return package in LIBRARIES


def _is_library_function(value: object) -> bool:
    name = getattr(value, "__name__", "")
    modules = [sys.modules.get(module_name) for module_name in ("numpy", "math", "builtins")]
    return any(getattr(module, name, None) is value for module in modules)


@functools.lru_cache(maxsize=1024)
def _names(code: CodeType, opcode: str = "") -> tuple[str, ...]:
    """The global and attribute names in `code` and the functions nested in it, or those of one opcode."""
    found = []
    for instruction in dis.get_instructions(code):
        if instruction.opcode in dis.hasname and instruction.opname.startswith(opcode):
            found.append(instruction.argval)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            found += _names(constant, opcode)
    return tuple(found)


def _reachable(function: FunctionType, parts: Parts) -> dict[str, object]:
    """The `references` of `function`, and what it may read through those that are modules."""
    used = references(function, parts)
    wanted = set(_names(function.__code__))
    for name, value in list(used.items()):
        used |= _attributes(name, value, wanted)
    return used


def _attributes(path: str, module: object, wanted: set[str]) -> dict[str, object]:
    """What `settings.C` or `package.helpers.f` may reach in a module of the user's own."""
    if not isinstance(module, ModuleType) or _is_library(module.__name__):
        return {}
    found = {}
    for name in sorted(wanted & vars(module).keys()):
        value = vars(module)[name]
        found[f"{path}.{name}"] = value
        found |= _attributes(f"{path}.{name}", value, wanted - {name})
    return found
