"""Tells a learner whether an answer in a lab is right. The messages are the learner's, so they are in Korean.

This file is also sent to the reader's browser, so it imports only the standard library.
"""

import ast
import inspect
import linecache
import textwrap
import traceback
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType

__all__ = ["check"]

RIGHT = "맞다."
UNANSWERED = "아직 답을 적지 않았다."


def check(test: Callable[[], object]) -> None:
    """A decorator that runs `test` at once and prints the verdict. The message of a failed `assert` is the hint.

    While a function or a variable that it uses still has `...` for an answer, it says only that.
    It raises nothing, so Run All goes on to the next exercise.
    """
    assert isinstance(test, FunctionType)
    if any(map(_is_unanswered, _used_by(test))):
        print(UNANSWERED)
        return
    try:
        test()
    except AssertionError as error:
        print(f"아직 아니다. {error}".strip())
    except Exception as error:
        print(f"{_place(error, test)}\n{type(error).__name__}: {error}")
    else:
        print(RIGHT)


def _used_by(test: FunctionType) -> list[object]:
    """The notebook's variables that the test names, and those that the notebook's functions among them name."""
    notebook = test.__globals__
    used: dict[str, object] = {}
    waiting = [test]
    while waiting:
        for name in _names_in(waiting.pop().__code__):
            if name not in notebook or name in used:
                continue
            value = notebook[name]
            if not isinstance(value, FunctionType):
                used[name] = value
            elif value.__globals__ is notebook:
                used[name] = value
                waiting.append(value)
    return list(used.values())


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_unanswered(value: object) -> bool:
    """The `...` of `a[..., 0]` is an index, and no blank."""
    if not isinstance(value, FunctionType):
        return value is Ellipsis
    try:
        waiting: list[ast.AST] = [ast.parse(textwrap.dedent(inspect.getsource(value)))]
    except (OSError, SyntaxError):
        return False
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Constant) and node.value is Ellipsis:
            return True
        if not isinstance(node, ast.Subscript):
            waiting += ast.iter_child_nodes(node)
    return False


def _place(error: Exception, test: FunctionType) -> str:
    """The deepest line of the notebook that is outside the check's own cell."""
    place = "답이 채점 코드가 기대한 모양이 아니다."
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        if frame.f_globals is test.__globals__ and file != test.__code__.co_filename:
            place = f"답의 {line}번째 줄에서 오류가 났다.\n    {linecache.getline(file, line).strip()}"
    return place
