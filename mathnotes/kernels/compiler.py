"""Compiles kernels with Numba.

Kernels and formulas are plain Python functions, with no decorator. `compiled` copies a kernel and
all that it calls, fills their slots, and compiles the copies into one piece of machine code. Each
piece has a cache file of its own, named by a fingerprint of everything in it; Numba's own cache
misses edits to called functions, and can mix up specialisations that are saved at the same time.

Kernels release the GIL and allocate nothing. Arithmetic is strict IEEE, so a run gives the same
bits whether it falls in a vector lane or in a scalar remainder.
"""

import pickle
import sys
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from types import CellType, FunctionType
from typing import Any, TypeVar

import numpy as np

from mathnotes import cache
from mathnotes.kernels.fingerprint import fingerprint, identity, is_fixed, own_function, references

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_OWN_SOURCE = cache.digest(Path(__file__).read_bytes())
_lock = threading.Lock()
_kernels: dict[tuple[Any, ...], Any] = {}
_helpers: dict[str, Any] = {}


def single(function: Function) -> Function:
    """Compile the float literals of `function` as float32, so that `1.0 - p` keeps p's width."""
    function.single = True  # type: ignore[attr-defined]
    return function


def optimised_alone(function: Function) -> Function:
    """Optimise `function` before it is inlined too, which costs time to compile and gives some loops better code."""
    function.optimised_alone = True  # type: ignore[attr-defined]
    return function


def compiled(kernel: Function, **parts: Any) -> Function:
    """`kernel` as machine code, with each slot in it, or in what it calls, filled from `parts`."""
    key = (kernel, *parts, *map(identity, parts.values()))
    with _lock:
        if key not in _kernels:
            _kernels[key] = _build(kernel, parts)
        return _kernels[key]


def _build(kernel: Any, parts: Mapping[str, Any]) -> Any:
    import numba

    if numba.config.DISABLE_JIT:
        raise ValueError("the simulators only run compiled; unset NUMBA_DISABLE_JIT")
    name = fingerprint(kernel, parts)
    dispatcher = numba.njit(**_OPTIONS)(_link(kernel, name, parts, ()))
    dispatcher._cache = _OneFileCache(f"{kernel.__name__}-{name}", numba.__version__)
    dispatcher._compiler._customize_flags = _without_aliasing
    return dispatcher


def _without_aliasing(flags: Any) -> Any:
    """Promise LLVM that a kernel's arrays do not overlap, which spares a check before each vector loop."""
    flags.noalias = True
    return flags


def _link(function: FunctionType, name: str, parts: Mapping[str, Any], callers: tuple[Any, ...]) -> Any:
    """A copy of `function` in which every function that it calls is compiled and inlined."""
    callers = (*callers, function)
    scope = {key: _helper(value, parts, callers) for key, value in references(function, parts).items()}
    code = function.__code__
    if hasattr(function, "single"):
        code = code.replace(co_consts=tuple(np.float32(c) if type(c) is float else c for c in code.co_consts))
    cells = tuple(CellType(scope[variable]) for variable in code.co_freevars)
    copy = FunctionType(code, {"__name__": __name__, **scope}, None, function.__defaults__, cells)
    # Machine code is linked by symbol name, so two specialisations must never share one.
    copy.__qualname__ = f"{function.__name__}_{name}"
    return copy


def _helper(value: Any, parts: Mapping[str, Any], callers: tuple[Any, ...]) -> Any:
    import numba

    from mathnotes.kernels.inlining import OnlyInlined

    function = own_function(value)
    if function is None:
        return value
    if function in callers:
        raise ValueError(f"{function.__name__} calls itself; compiled code must use a loop instead")
    name = fingerprint(function, parts)
    if name not in _helpers:
        own: dict[str, Any] = {"boundscheck": not is_fixed(function)}
        if is_fixed(function) and not hasattr(function, "optimised_alone"):
            own["pipeline_class"] = OnlyInlined
        inlined = numba.njit(forceinline=True, no_cpython_wrapper=True, **own, **_OPTIONS)
        _helpers[name] = inlined(_link(function, name, parts, callers))
    return _helpers[name]


class _OneFileCache:
    """Numba's cache interface, with a checksummed file for each kernel, signature and machine."""

    def __init__(self, name: str, numba_version: str) -> None:
        self.name = name
        self.versions = (_OWN_SOURCE, sys.version, numba_version, np.__version__)
        self.cache_path = cache.folder() / "kernels"

    def _path(self, signature: Any, context: Any) -> Path:
        import llvmlite

        machine = repr((llvmlite.__version__, context.codegen().magic_tuple()))
        return self.cache_path / f"{self.name}-{cache.digest(repr(signature), machine, *self.versions)}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        from numba.core.compiler import CompileResult

        payload = cache.read(self._path(signature, context))
        return payload and CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, result: Any) -> None:
        from numba.core.serialize import dumps

        if not result.library.has_dynamic_globals:  # addresses that only this process can use
            cache.write(self._path(signature, result.target_context), dumps(result._reduce()))
