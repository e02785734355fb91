"""A Numba pipeline for functions that are only ever inlined.

Numba optimises each function and makes machine code of it, and then does both again in each caller.
"""

from types import FunctionType, SimpleNamespace

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult


class OnlyInlined(Compiler):
    """Compiles a function as far as LLVM code, and leaves the rest to its callers."""

    def compile_extra(self, function: FunctionType) -> CompileResult:
        self.state.library = _Unfinished(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _Unfinished(JITCodeLibrary):
    """LLVM code that can be linked into a caller, but not run."""

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
