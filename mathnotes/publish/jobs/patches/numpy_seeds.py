"""Shifts NumPy's seeds at the two places that all of them pass, whatever their form and whoever gives them."""

import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np
from numpy.random import _generator, _mt19937, bit_generator, mtrand

from mathnotes.publish.jobs.patches import seeds
from mathnotes.publish.jobs.paths import is_authors

_plain_words = bit_generator._coerce_to_uint32_array  # type: ignore[attr-defined]
_plain_default_rng = _generator.default_rng


class MT19937(_mt19937.MT19937):
    """The generator behind `np.random.seed` and `RandomState`. NumPy checks its state by this class's name."""

    def _legacy_seeding(self, seed: Any) -> None:  # noqa: ANN401 - NumPy's own type leaves out None, which it passes.
        if seed is not None:
            seed = [*np.ravel(seed).tolist(), seeds.shifted("numpy")]
        super()._legacy_seeding(seed)
        seeds.watch(self)


def install(numpy_random: ModuleType) -> None:
    bit_generator._coerce_to_uint32_array = _words  # type: ignore[attr-defined]
    mtrand._MT19937 = MT19937  # type: ignore[attr-defined]
    numpy_random.set_bit_generator(MT19937())
    numpy_random.default_rng = default_rng  # type: ignore[attr-defined]


def default_rng(seed: int | Sequence[int] | None = None) -> _generator.Generator:
    generator = _plain_default_rng(seed)
    seeds.watch(generator)
    return generator


def _words(entropy: object) -> np.ndarray:
    """Every SeedSequence turns its seed into words by this function."""
    if is_authors(sys._getframe(1).f_code.co_filename):  # as in Generator(PCG64(seed))
        seeds.take_as_drawn()
    return np.append(_plain_words(entropy), np.uint32(seeds.shifted("numpy")))
