"""Tells a learner whether an answer in a lab is right. The messages are the learner's, so they are in Korean.

This file is also sent to the reader's browser, so it imports only the standard library.
"""

import ast
import contextlib
import dis
import inspect
import linecache
import math
import operator
import re
import textwrap
import traceback
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FunctionType
from typing import SupportsFloat, SupportsIndex

__all__ = ["check", "expect", "shares"]

RIGHT = "맞다."
UNANSWERED = "아직 답을 적지 않았다."
NO_RETURN = "돌려준 값이 없다. return을 빠뜨렸는가?"
NOT_A_NUMBER = "계산할 수 없는 값(nan)이 나왔다. 0으로 나누거나 음수의 제곱근을 구했는가?"
USUAL_ERRORS = {  # The advice for each, by a part of Python's own message.
    r"bitwise_xor|for \^": "거듭제곱은 ^가 아니라 **로 쓴다.",
    "truth value of an array": "배열의 조건은 (a <= x) & (x <= b)처럼 하나씩 괄호로 묶어 &나 |로 잇는다.",
}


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
        print(f"{_place(error, test)}\n{_advice(error)}{type(error).__name__}: {error}")
    else:
        print(RIGHT)


def expect(
    answer: object, right: object, hint: str, *mistakes: tuple[object, str], within: float = 1e-6
) -> None:
    """Fails a check unless `answer` is `within` of `right`, a number or a list, tuple or array of numbers.

    Each of the `mistakes` is what a usual wrong answer gives, and its hint. Any other gets `hint`.
    """
    if _is_near(answer, right, within):
        return
    for wrong, its_hint in mistakes:
        if _is_near(answer, wrong, within):
            raise AssertionError(its_hint)
    if answer is None:
        raise AssertionError(NO_RETURN)
    if _has_nan(answer):
        raise AssertionError(NOT_A_NUMBER)
    items = _items(right)
    if items is None and _items(answer) is not None:
        raise AssertionError("수 하나를 돌려줘야 한다.")
    if items is not None and len(_items(answer) or []) != len(items):
        raise AssertionError(f"값 {len(items)}개를 돌려줘야 한다.")
    raise AssertionError(hint)


def shares(choose: Callable[[], object], options: int, times: int = 4_000) -> list[float]:
    """How often `choose()` gives each number below `options`. Anything else that it gives fails the check."""
    counts = [0] * options
    for _ in range(times):
        counts[_choice(choose(), options)] += 1
    return [count / times for count in counts]


def _choice(value: object, options: int) -> int:
    if value is None:
        raise AssertionError(NO_RETURN)
    if isinstance(value, SupportsIndex):
        with contextlib.suppress(TypeError):  # Every array claims to be an index, and few are.
            if 0 <= operator.index(value) < options:
                return operator.index(value)
    raise AssertionError(f"고른 것의 번호를 0부터 {options - 1}까지의 정수 하나로 돌려줘야 한다.")


def _items(value: object) -> list[object] | None:
    """None for a single value, which an array without dimensions is too."""
    if (
        isinstance(value, str | dict | set)
        or not isinstance(value, Iterable)
        or getattr(value, "ndim", 1) == 0
    ):
        return None
    return list(value)


def _is_near(answer: object, target: object, within: float) -> bool:
    answers = _items(answer)
    targets = _items(target)
    if answers is None and targets is None:
        if not isinstance(answer, SupportsFloat) or not isinstance(target, SupportsFloat):
            return False
        if getattr(answer, "imag", 0):
            return False
        return math.isclose(float(answer), float(target), rel_tol=0, abs_tol=within)
    if answers is None or targets is None or len(answers) != len(targets):
        return False
    return all(_is_near(one, other, within) for one, other in zip(answers, targets, strict=True))


def _has_nan(value: object) -> bool:
    items = _items(value)
    if items is None:
        return isinstance(value, SupportsFloat) and math.isnan(value)
    return any(map(_has_nan, items))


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
    """Not attributes: `counts.update()` is no use of an exercise called `update`."""
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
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


def _advice(error: Exception) -> str:
    for pattern, advice in USUAL_ERRORS.items():
        if re.search(pattern, str(error)):
            return f"{advice}\n"
    return ""


def _place(error: Exception, test: FunctionType) -> str:
    """The deepest line of the notebook that is outside the check's own cell."""
    place = "답이 채점 코드가 기대한 모양이 아니다."
    if isinstance(error, NameError):
        place = f"채점할 이름({error.name})이 없다. 처음의 이름을 그대로 쓰자."
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        if frame.f_globals is test.__globals__ and file != test.__code__.co_filename:
            place = f"답의 {line}번째 줄에서 오류가 났다.\n    {linecache.getline(file, line).strip()}"
    return place
