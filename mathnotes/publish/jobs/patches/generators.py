"""Finds the random generators that an author's objects hold, and seeds one anew in place."""

import functools
import gc
import os
import random
import sys
import types
from collections.abc import Iterable, Mapping
from typing import Any

from mathnotes.publish.jobs.paths import is_authors

DEPTH = 6  # steps from a variable to a generator
SMALL = 20  # items, up to which a container is looked into


def in_modules() -> dict[str, object]:
    """Those that the author's modules keep. A list of them is left alone: it is there to give each task its own."""
    variables: dict[str, object] = {}
    for module in list(sys.modules.values()):
        namespace = getattr(module, "__dict__", {})
        path = namespace.get("__file__") or ""
        if namespace.get("__name__") == "__main__" or is_authors(path):
            file = os.path.basename(path)
            variables |= {f"{file} {name}": value for name, value in namespace.items()}
    return held_by(variables, enters_lists=False)


def held_by(variables: Mapping[str, object], *, enters_lists: bool) -> dict[str, object]:
    """Each generator by a name for its place, which is the same in every process."""
    kinds: tuple[type, ...] = (random.Random,)
    numpy_random = sys.modules.get("numpy.random")
    if numpy_random:
        kinds += (numpy_random.Generator, numpy_random.RandomState)
    found = {}
    seen = set()
    layer = list(variables.items())
    for _ in range(DEPTH):
        below = []
        for place, value in layer:
            if id(value) in seen:
                continue
            seen.add(id(value))
            if issubclass(type(value), kinds):
                found[place] = value
            else:
                for name, part in _parts(value, enters_lists=enters_lists):
                    below.append((f"{place}.{name}", part))
        layer = below
    return found


def seed_anew(generator: Any, seed: int) -> None:  # noqa: ANN401 - NumPy's classes may not be loaded
    if isinstance(generator, random.Random):
        generator.seed(seed)
    elif hasattr(generator, "bit_generator"):
        generator.bit_generator.state = type(generator.bit_generator)(seed).state
    else:
        generator.seed(divmod(seed, 2**32))


def _parts(
    value: Any,  # noqa: ANN401 - It is any object of the author's.
    *,
    enters_lists: bool,
) -> Iterable[tuple[object, object]]:
    """What the value holds, each with its name or its number."""
    kind = type(value)  # Asking the value itself could run the code of a lazy object.
    if kind is dict and len(value) <= SMALL:
        return [(key, item) for key, item in value.items() if isinstance(key, str)]
    if kind in (list, tuple) and enters_lists and len(value) <= SMALL:
        return enumerate(value)
    if kind is functools.partial:
        return [("function", value.func), *enumerate(value.args), *value.keywords.items()]
    if kind is types.MethodType:
        return [("self", value.__self__)]
    if kind is types.FunctionType:
        return enumerate(value.__closure__ or ())
    if kind is types.CellType:
        return enumerate(gc.get_referents(value))  # An empty cell has none.
    if kind.__dictoffset__ and not issubclass(kind, types.ModuleType):
        return list(vars(value).items())
    return ()
