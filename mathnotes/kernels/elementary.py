"""Logarithm, exponential and sine in float32, built from arithmetic alone.

A call to the C library stops a loop from being vectorised; these do not. They are good to a few
units in the last place, for finite arguments in their domains.
"""

from numpy import float32, floor, int32

from mathnotes.kernels.compiler import single

LN_2 = float32(0.6931471805599453)
SQRT_HALF_BITS = int32(0x3F3504F3)


@single
def log(x: float) -> float:
    """ln x = e ln 2 + 2 atanh((m − 1)/(m + 1)), where x = m 2^e and m is within √2 of 1."""
    bits = float32(x).view(int32)
    exponent = int32(int32(bits - SQRT_HALF_BITS) >> 23)
    m = int32(bits - (exponent << 23)).view(float32)
    s = (m - 1.0) / (m + 1.0)
    z = s * s
    whole_part = float32(exponent) * LN_2
    series = s * (2.0 + z * (2 / 3 + z * (2 / 5 + z * (2 / 7 + z * (2 / 9)))))
    return whole_part + series  # type: ignore[return-value]


@single
def log1p(x: float) -> float:
    """ln(1 + x), with what rounding took from 1 + x added back."""
    rounded = 1.0 + x
    return log(rounded) + (x - (rounded - 1.0)) / rounded


@single
def expm1(x: float) -> float:
    """e^x − 1 for |x| ≤ 80, from a Taylor series in x − k ln 2."""
    k = floor(x * 1.4426950408889634 + 0.5)
    r = x - k * LN_2
    series = r + r * r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720 + r * (1 / 5040))))))
    scale = int32((int32(k) + 127) << 23).view(float32)
    return scale * series + (scale - 1.0)


@single
def sine(x: float) -> float:
    """sin x for |x| ≤ π/2."""
    z = x * x
    return x - x * z * (1 / 6 - z * (1 / 120 - z * (1 / 5040 - z * (1 / 362880 - z * (1 / 39916800)))))
