"""What holds in every process that runs an author's code: seeded generators, and Korean in figures."""

import random
import sys
from typing import Any

from mathnotes.jobs.hooks import when_imported


def prepare(seed: int) -> None:
    spare = random.Random(f"generators without a seed {seed}")
    random.seed(seed)
    given = random.Random.seed

    def or_from_the_site(self: random.Random, a: Any = None, version: int = 2) -> None:
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__name__") == "random":
            frame = frame.f_back
        keeps_apart = frame.f_globals.get("__name__") == "tempfile"  # its names must differ between processes
        given(self, spare.getrandbits(128) if a is None and not keeps_apart else a, version)

    random.Random.seed = or_from_the_site  # type: ignore[method-assign]
    random.seed = random._inst.seed

    def seed_numpy(module: Any) -> None:
        module.bit_generator.randbits = spare.getrandbits  # what default_rng() draws its seed from
        module.seed(seed if seed < 2**32 else divmod(seed, 2**32))

    def seed_numba(helpers: Any) -> None:
        for state in helpers.rnd_get_np_state_ptr(), helpers.rnd_get_py_state_ptr():
            helpers.rnd_seed(state, random.Random(f"numba {seed}").getrandbits(32))

    when_imported("numpy.random", seed_numpy)
    when_imported("numba._helperlib", seed_numba)
    when_imported("torch", lambda torch: torch.manual_seed(seed))
    when_imported("sympy.core.random", lambda module: module.seed(seed))
    when_imported("matplotlib.figure", _korean)


def _korean(_: Any) -> None:
    from mathnotes import hangul

    hangul.use_korean()
    hangul.refuse_missing_glyphs()
