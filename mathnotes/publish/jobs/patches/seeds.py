"""Leads every random generator back to the job's seed, at the place where its library seeds it.

A generator without a seed gets one. Under `Job.shifts_seeds`, one that the code seeds itself gets another.
"""

import functools
import pickle
import random
import sys
import tempfile
from collections.abc import Callable
from numbers import Integral
from types import ModuleType

from mathnotes.publish.jobs import journal
from mathnotes.publish.jobs.job import current
from mathnotes.publish.jobs.patches.hooks import when_imported

SEEDED_BY_FIRST_ARGUMENT = {
    "mathnotes.kernels.streams": ["new_streams"],
    "torch.random": ["manual_seed"],
    "jax.random": ["key", "PRNGKey"],
    "tensorflow.python.framework.random_seed": ["set_seed"],
}
MAX_WATCHED = 100

Seeder = Callable[[ModuleType, int], object]
"""Seeds the global generator of a library."""

_plain_seed = random.Random.seed
_spare = random.Random()  # gives a seed to each generator that has none
_watched: dict[object, bytes] = {}  # the state of some generators, just after they were seeded
stream: str | None = None
"""The name of what this process is drawing for, which is empty in the job itself. None until it is seeded."""


def install() -> None:
    tempfile._Random = random.SystemRandom  # type: ignore[attr-defined]  # Its names must differ between processes.
    random.Random.seed = _seed_python  # type: ignore[method-assign,assignment]
    random.seed = random._inst.seed
    when_imported("numpy.random", _patch_numpy)
    if current().job.shifts_seeds:
        when_imported("numba._helperlib", _shift_numba)
        for module, names in SEEDED_BY_FIRST_ARGUMENT.items():
            when_imported(module, functools.partial(_shift_functions, names))
    for module, seed_it in GLOBAL_GENERATORS.items():
        when_imported(module, functools.partial(_seed_if_begun, seed_it))


def begin(name: str = "") -> None:
    """Start the stream of this name: seed each library's global generator, and what seeds the others."""
    global stream
    stream = name
    _plain_seed(_spare, f"generators without a seed {_stream_seed()}")
    for module, seed_it in GLOBAL_GENERATORS.items():
        if module in sys.modules:
            seed_it(sys.modules[module], _stream_seed())


def own_seed(name: str) -> int:
    """A seed that depends on the job's seed, the stream and `name` alone."""
    return _number(f"{current().job.seed} {stream} {name}", bits=64)


def shifted(given: object) -> int:
    """The seed that takes the place of one that the code gave."""
    return _number(f"{current().job.seed} {given}", bits=32)


def watch(generator: object) -> None:
    """In a further run, keep the generator's state, so that `report_draws` can tell whether it was used."""
    if current().job.trial and (generator in _watched or len(_watched) < MAX_WATCHED):
        _watched[generator] = pickle.dumps(generator)


def take_as_drawn() -> None:
    """For a generator that cannot be watched: if the code seeds one, it is taken to draw from it."""
    if current().job.trial:
        _tell_of_draws()


@functools.cache
def _tell_of_draws() -> None:
    journal.write("drew")


def report_draws() -> None:
    """Two runs that drew can agree by chance, so the build must not take them for code without luck."""
    if any(pickle.dumps(generator) != state for generator, state in list(_watched.items())):
        _tell_of_draws()


def _stream_seed() -> int:
    if stream:
        return own_seed("")
    return current().job.seed


def _number(text: str, bits: int) -> int:
    """A hash of the text. The generator is made without `__init__`, which would call the patched `seed`."""
    generator = random.Random.__new__(random.Random)
    _plain_seed(generator, text)
    return generator.getrandbits(bits)


def _seed_if_begun(seed_it: Seeder, module: ModuleType) -> None:
    if stream is not None:
        seed_it(module, _stream_seed())


def _seed_python(
    generator: random.Random, a: int | float | str | bytes | None = None, version: int = 2
) -> None:
    """Takes the place of `random.Random.seed`, whose names for the arguments it keeps."""
    if a is None:
        a = _spare.getrandbits(128)
    elif current().job.shifts_seeds:
        a = f"{shifted('')} {a!r}"
    _plain_seed(generator, a, version)
    watch(generator)


def _patch_numpy(module: ModuleType) -> None:
    module.bit_generator.randbits = _spare.getrandbits  # A SeedSequence without a seed asks this for one.
    if current().job.shifts_seeds:
        from mathnotes.publish.jobs.patches import numpy_seeds

        numpy_seeds.install(module)


def _shift_functions(names: list[str], module: object) -> None:
    def with_shift(function: Callable[..., object]) -> Callable[..., object]:
        @functools.wraps(function)
        def call(seed: object, *others: object, **options: object) -> object:
            if isinstance(seed, Integral):
                high_bits = int(seed) >> 32  # They are kept, so that seeds of 64 bits stay apart.
                seed = (high_bits << 32) + shifted(seed)
            take_as_drawn()
            return function(seed, *others, **options)

        return call

    for name in names:
        setattr(module, name, with_shift(getattr(module, name)))


def _shift_numba(helpers: ModuleType) -> None:
    """Compiled code seeds by calling the C function `rnd_init`, at the address that Numba lists for it."""
    import ctypes

    kind = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_uint)
    plain = kind(helpers.c_helpers["rnd_init"])

    def init(state: int, seed: int) -> None:
        plain(state, shifted(seed))
        take_as_drawn()

    helpers.shifting_init = kind(init)  # type: ignore[attr-defined]  # The attribute keeps it alive.
    helpers.c_helpers["rnd_init"] = ctypes.cast(helpers.shifting_init, ctypes.c_void_p).value


def _seed_numpy(module: ModuleType, seed: int) -> None:
    if seed < 2**32:
        module.seed(seed)
    else:  # NumPy takes a larger seed only as a sequence of 32-bit words.
        module.seed(divmod(seed, 2**32))


def _seed_numba(helpers: ModuleType, seed: int) -> None:
    for state in helpers.rnd_get_np_state_ptr(), helpers.rnd_get_py_state_ptr():
        helpers.rnd_seed(state, _number(f"numba {seed}", bits=32))
    watch(_NumbaState())


class _NumbaState:
    """Pickles as the state of Numba's generators, so that it can be watched like any other."""

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        helpers = sys.modules["numba._helperlib"]
        places = helpers.rnd_get_np_state_ptr(), helpers.rnd_get_py_state_ptr()
        return tuple, (tuple(map(helpers.rnd_get_state, places)),)


GLOBAL_GENERATORS: dict[str, Seeder] = {
    "random": lambda module, seed: module.seed(seed),
    "numpy.random": _seed_numpy,
    "numba._helperlib": _seed_numba,
    "torch": lambda module, seed: module.manual_seed(seed),
    "sympy.core.random": lambda module, seed: module.seed(seed),
}
