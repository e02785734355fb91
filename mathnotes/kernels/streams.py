"""Random numbers: one sfc32 stream for each run, so that no result depends on threads or order.

Streams stand side by side in a (4, lanes) array of uint32, which lets a loop over lanes be
vectorised. Apart from `new_streams` and `derive_seed`, these functions run inside kernels.
"""

from math import sqrt
from typing import cast, overload

import numpy as np
from numpy import float32, int32, uint32, uint64
from numpy.typing import NDArray

from mathnotes.arguments import MAX_SEED, whole
from mathnotes.cache import digest
from mathnotes.kernels.compiler import compiled, single
from mathnotes.kernels.elementary import log, sine
from mathnotes.kernels.types import Floats, Integer

Streams = NDArray[np.uint32]

REJECTED = cast(float, float32(-1))  # in place of a gamma draw, which is never negative


def derive_seed(seed: int, *purpose: object) -> int:
    """A seed for one named part of an experiment, independent of every other part's."""
    seed = whole("seed", seed, 0, MAX_SEED)
    hex_digits = digest(str(seed), *map(str, purpose))
    return int(hex_digits[:16], 16)


def new_streams(seed: int, first: int, count: int) -> Streams:
    """The streams of runs `first` to `first + count - 1`. No two (seed, run) pairs start alike."""
    streams = np.empty((4, count), uint32)
    compiled(_start)(streams, uint64(seed), first)
    return streams


def _start(streams: Streams, seed: uint64, first: int) -> None:
    for lane in range(streams.shape[1]):
        run = uint64(first + lane)
        low = _splitmix(seed + _splitmix(run))
        high = _splitmix(run + low)
        streams[0, lane], streams[1, lane] = low, low >> uint64(32)
        streams[2, lane], streams[3, lane] = high, high >> uint64(32)


def _splitmix(x: uint64) -> uint64:
    """SplitMix64, which scrambles 64 bits so that close inputs give unrelated outputs."""
    x += uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> uint64(27))) * uint64(0x94D049BB133111EB)
    return x ^ (x >> uint64(31))


def bits(streams: Streams, lane: int) -> uint32:
    """32 random bits."""
    a, b, c, counter = streams[0, lane], streams[1, lane], streams[2, lane], streams[3, lane]
    result = uint32(a + b + counter)
    streams[0, lane] = b ^ (b >> uint32(9))
    streams[1, lane] = c + (c << uint32(3))
    streams[2, lane] = uint32((c << uint32(21)) | (c >> uint32(11))) + result
    streams[3, lane] = counter + uint32(1)
    return result


def below(streams: Streams, lane: int, n: Integer) -> int32:
    """A whole number from 0 to n − 1."""
    return int32((uint64(bits(streams, lane)) * uint64(uint32(n))) >> uint64(32))


@overload
def threshold(probability: float) -> uint32: ...
@overload
def threshold(probability: Floats) -> NDArray[uint32]: ...
def threshold(probability: float | Floats) -> uint32 | NDArray[uint32]:
    """The number that `ticket` falls below with this probability, to within 2^-31."""
    return uint32(probability * 2.0**31)


def ticket(streams: Streams, lane: int) -> uint32:
    """A whole number below 2^31, to compare with a `threshold`."""
    return uint32(bits(streams, lane) >> uint32(1))


@single
def uniform(streams: Streams, lane: int) -> float:
    """A float32 in (0, 1]."""
    return (float32(int32(ticket(streams, lane))) + 0.5) * 2.0**-31  # type: ignore[return-value]


@single
def normal(streams: Streams, lane: int) -> float:
    """A standard normal float32, by Box and Muller's method."""
    radius = sqrt(-2.0 * log(uniform(streams, lane)))
    return radius * sine(3.141592653589793 * (uniform(streams, lane) - 0.5))


@single
def gamma_if_accepted(shape: float, x: float, u: float) -> float:
    """Marsaglia and Tsang's Gamma(shape ≥ 1) from a normal x and a uniform u: the draw, or REJECTED.

    Their test, ln u < x²/2 + d (1 − v + ln v) with v = (1 + y)³, equals
    ln u < 3d (ln(1 + y) − y + y²/2 − y³/3), whose series does not cancel when the shape is large.
    """
    d, y, draw = _proposal(shape, x)
    direct = log(max(1.0 + y, 1e-30)) - y * (1.0 - y * (1 / 2 - y * (1 / 3)))
    series = y * y * y * y * (-1 / 4 + y * (1 / 5 - y * (1 / 6 - y * (1 / 7 - y * (1 / 8)))))
    bound = series if abs(y) < 0.125 else direct
    if y > -1.0 and log(u) < 3.0 * d * bound:
        return draw
    return REJECTED


@single
def gamma_if_sure(shape: float, x: float, u: float) -> float:
    """The same draw if it passes a stricter test without logarithms, as nearly all do.

    ln u is at most u − 1, and the series is at least −y⁴ / (4 min(1, 1 + y)).
    """
    d, y, draw = _proposal(shape, x)
    return draw if (1.0 - u) * min(1.0, 1.0 + y) > 0.75 * d * y * y * y * y else REJECTED


@single
def _proposal(shape: float, x: float) -> tuple[float, float, float]:
    """Marsaglia and Tsang's d and y, and the draw d (1 + y)³ that is to be tested."""
    d = shape - 1 / 3
    y = x / sqrt(9.0 * d)
    return d, y, d * (1.0 + y) * (1.0 + y) * (1.0 + y)
