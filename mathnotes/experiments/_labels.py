"""Text that the figures of several experiments share."""


def as_fraction(value: float) -> str:
    """A power of two as the label of a tick, such as 1/8 or 4."""
    if 0 < value < 1:
        return f"1/{1 / value:g}"
    return f"{value:g}"
