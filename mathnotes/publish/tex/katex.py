"""KaTeX itself. What it knows of a command is learnt by trying the command, so no list is kept here."""

import functools
from pathlib import Path

from mathnotes.problem import Mistake
from mathnotes.publish.javascript import Program
from mathnotes.publish.theme import NPM

UNKNOWN = "Unknown command "

_program = Program(
    NPM / "katex/dist/katex.min.js",
    NPM / "katex/dist/contrib/mhchem.min.js",
    Path(__file__).with_suffix(".js"),
)


def render(tex: str, *, display: bool) -> str:
    """The formula's HTML. Raises Mistake if KaTeX refuses it."""
    answer = _program.call("typeset", tex, display)
    if "error" in answer:
        raise Mistake(answer["error"].replace("Undefined control sequence: ", UNKNOWN))
    return answer["html"]


def is_defined(command: str) -> bool:
    return _refusal(command) != UNKNOWN + command


def is_fence(token: str) -> bool:
    """Whether it can be stretched, as a bracket can."""
    return not _refusal(f"\\left{token} x\\right.")


def is_fit_for_text(command: str) -> bool:
    return not _refusal(f"\\text{{{command}{{1em}}{{1em}}}}")


def argument_count(command: str) -> int:
    """How many formulas it takes. One that takes something else, such as a length, counts as taking none."""
    for count in range(3):
        if not _refusal(command + "{x}" * count):
            return count
    return 0


@functools.lru_cache(maxsize=4096)
def _refusal(tex: str) -> str:
    """Why KaTeX refuses the formula, or "" if it takes it."""
    try:
        render(tex, display=True)
    except Mistake as mistake:
        return str(mistake)
    return ""
