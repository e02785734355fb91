"""A Numba pipeline for functions that are only ever inlined.

Numba optimises each function and makes machine code of it, and then does both again in each caller.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class OnlyInlined(Compiler):
    def compile_extra(self, function: Any) -> Any:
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
