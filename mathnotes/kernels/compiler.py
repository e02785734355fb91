"""Compiles kernels with Numba.

Kernels and formulas are plain Python functions, with no decorator. `compiled` copies a kernel and
all that it calls, fills their slots, and compiles the copies into one piece of machine code. Each
piece has a cache file of its own, named by a fingerprint of everything in it; Numba's own cache
misses edits to called functions, and can mix up specialisations that are saved at the same time.

Kernels release the GIL and allocate nothing. Arithmetic is strict IEEE, so a run gives the same
bits whether it falls in a vector lane or in a scalar remainder.
"""

from __future__ import annotations

import pickle
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from types import CellType, CodeType, FunctionType
from typing import TYPE_CHECKING, TypeVar, cast

import numpy as np

from mathnotes import cache
from mathnotes.kernels.fingerprint import Parts, fingerprint, identity, is_fixed, own_function, references

if TYPE_CHECKING:  # Numba is slow to import, so that waits until a kernel is needed.
    from numba.core.base import BaseContext
    from numba.core.compiler import CompileResult, Flags
    from numba.core.dispatcher import Dispatcher
    from numba.core.types import Type

    Signature = tuple[Type, ...]

Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_OWN_SOURCE = cache.digest(Path(__file__).read_bytes())
_lock = threading.Lock()
_kernels: dict[tuple[object, ...], Dispatcher] = {}
_helpers: dict[str, Dispatcher] = {}  # by fingerprint


def single(function: Function) -> Function:
    """Compile the float literals of `function` as float32, so that `1.0 - p` keeps p's width."""
    function.single = True  # type: ignore[attr-defined]
    return function


def optimised_alone(function: Function) -> Function:
    """Optimise `function` before it is inlined too, which costs time to compile and gives some loops better code."""
    function.optimised_alone = True  # type: ignore[attr-defined]
    return function


def compiled(kernel: Function, **parts: object) -> Function:
    """`kernel` as machine code, with each slot in it, or in what it calls, filled from `parts`."""
    key = (kernel, *parts, *map(identity, parts.values()))
    with _lock:
        if key not in _kernels:
            _kernels[key] = _build(cast(FunctionType, kernel), parts)
        return cast(Function, _kernels[key])


def _build(kernel: FunctionType, parts: Parts) -> Dispatcher:
    import numba

    if numba.config.DISABLE_JIT:
        raise ValueError("the simulators only run compiled; unset NUMBA_DISABLE_JIT")
    name = fingerprint(kernel, parts)
    linked = _link(kernel, name, parts, callers=())
    dispatcher = numba.njit(**_OPTIONS)(linked)
    dispatcher._cache = _OneFileCache(f"{kernel.__name__}-{name}", numba.__version__)
    dispatcher._compiler._customize_flags = _without_aliasing
    return dispatcher


def _without_aliasing(flags: Flags) -> Flags:
    """Promise LLVM that a kernel's arrays do not overlap, which spares a check before each vector loop."""
    flags.noalias = True
    return flags


def _link(function: FunctionType, name: str, parts: Parts, callers: tuple[FunctionType, ...]) -> FunctionType:
    """A copy of `function` in which every function that it calls is compiled and inlined."""
    callers = (*callers, function)
    scope = references(function, parts)
    for variable, value in scope.items():
        callee = own_function(value)
        if callee is not None:
            scope[variable] = _helper(callee, parts, callers)

    code = function.__code__
    if hasattr(function, "single"):
        code = _with_float32_literals(code)
    closure = tuple(CellType(scope[variable]) for variable in code.co_freevars)
    copy = FunctionType(code, {"__name__": __name__, **scope}, argdefs=function.__defaults__, closure=closure)
    # Machine code is linked by symbol name, so two specialisations must never share one.
    copy.__qualname__ = f"{function.__name__}_{name}"
    return copy


def _with_float32_literals(code: CodeType) -> CodeType:
    constants = list(code.co_consts)
    for i, constant in enumerate(constants):
        if type(constant) is float:
            constants[i] = np.float32(constant)
    return code.replace(co_consts=tuple(constants))


def _helper(function: FunctionType, parts: Parts, callers: tuple[FunctionType, ...]) -> Dispatcher:
    """`function`, ready to be inlined into a kernel. Only a user's function has its indices checked."""
    import numba

    from mathnotes.kernels.inlining import OnlyInlined

    if function in callers:
        raise ValueError(f"{function.__name__} calls itself; compiled code must use a loop instead")
    name = fingerprint(function, parts)
    if name not in _helpers:
        options: dict[str, object] = {"boundscheck": not is_fixed(function), **_OPTIONS}
        if is_fixed(function) and not hasattr(function, "optimised_alone"):
            options["pipeline_class"] = OnlyInlined
        linked = _link(function, name, parts, callers)
        _helpers[name] = numba.njit(forceinline=True, no_cpython_wrapper=True, **options)(linked)
    return _helpers[name]


class _OneFileCache:
    """Numba's cache interface, with a checksummed file for each kernel, signature and machine."""

    def __init__(self, name: str, numba_version: str) -> None:
        self.name = name
        self.versions = (_OWN_SOURCE, sys.version, numba_version, np.__version__)
        self.cache_path = cache.folder() / "kernels"

    def _path(self, signature: Signature, context: BaseContext) -> Path:
        import llvmlite

        machine = repr((llvmlite.__version__, context.codegen().magic_tuple()))
        variant = cache.digest(repr(signature), machine, *self.versions)
        return self.cache_path / f"{self.name}-{variant}"

    def load_overload(self, signature: Signature, context: BaseContext) -> CompileResult | None:
        from numba.core.compiler import CompileResult

        payload = cache.read(self._path(signature, context))
        if not payload:
            return None
        return CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Signature, result: CompileResult) -> None:
        from numba.core.serialize import dumps

        if result.library.has_dynamic_globals:
            return  # The code holds addresses that only this process can use.
        path = self._path(signature, result.target_context)
        cache.write(path, dumps(result._reduce()))
