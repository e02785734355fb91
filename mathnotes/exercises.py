"""Tells a learner whether an answer in a lab is right. The messages are the learner's, so they are in Korean."""

from collections.abc import Callable

__all__ = ["check"]

RIGHT = "맞다."


def check(test: Callable[[], object]) -> None:
    """A decorator that runs `test` at once and prints the verdict. The message of a failed `assert` is the hint.

    It raises nothing, so Run All goes on to the next exercise.
    """
    try:
        test()
    except AssertionError as error:
        print(f"아직 아니다. {error}".strip())
    except Exception as error:
        print(f"아직 답이 없거나 도중에 멈췄다. ({type(error).__name__}: {error})")
    else:
        print(RIGHT)
