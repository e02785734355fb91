"""Names for the types that kernels work with.

Numba infers its own types and ignores annotations, so these are for the reader and for mypy. In a
kernel's signature, `float` is a float32 or a float64, whichever the kernel is compiled for. mypy does not
count a float32 as a `float`, or an int64 as an `int`, which explains the kernels' `type: ignore`s.
"""

from collections.abc import Callable
from typing import Protocol, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integer = int | np.integer
"""A whole number of any width."""

ToFloat = Callable[[float], float]
"""`np.float32` or `np.float64`, used to convert a number."""

Record = TypeVar("Record", covariant=True)


class RecordArray(Protocol[Record]):
    """A structured NumPy array as compiled code sees it, where each item has its fields as attributes."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: SupportsIndex, /) -> Record: ...
