"""Rewrites what MathJax and LaTeX take and KaTeX does not, where a macro cannot do it."""

import itertools
import re
import unicodedata
from collections import deque

from mathnotes.problem import Mistake
from mathnotes.publish.tex import environments, katex
from mathnotes.publish.tex.colours import colour
from mathnotes.publish.tex.tokens import (
    Group,
    Node,
    braced,
    optional,
    skip,
    skip_spaces,
    source,
    take,
    take_until,
)

TAKES_TEXT = re.compile(
    r"""
    \\ (?:
        text (?: rm | normal | md | up | bf | it | sf | tt | circled )?
      | emph | fbox | tag | [lrc]lap | reflectbox
    )
    """,
    re.VERBOSE,
)
SPECIAL_IN_TEXT = re.compile("[_^&#$]")
MATH_CLOSERS = {"$": "$", "\\(": "\\)"}  # by what opens a formula inside text
SIZED_FENCE = re.compile(r"\\([Bb]igg?[lrm]?|middle)")
LINK = "\\\x01"  # what a reference inside a formula has become; an author cannot type it
LIMITS = ("\\limits", "\\nolimits", "\\displaylimits")
BEYOND_KATEX = {rf"\{name}" for name in ("val", "label", "tag", "end", "unicode", "bbox", "ref", "eqref")}


def translate(nodes: list[Node]) -> list[Node]:
    """The same formula in the TeX that KaTeX takes."""
    return _math(environments.as_display(nodes))


def _math(nodes: list[Node]) -> list[Node]:
    """Translate nodes that are in math mode. Rows and columns outside any environment are given one."""
    if "\\\\" in nodes or "&" in nodes:
        nodes = [Group("gathered", nodes)]
    return _sequence(nodes)


def _sequence(nodes: list[Node]) -> list[Node]:
    stream = deque(nodes)
    units: list[list[Node]] = []  # Each is one node, or a command with its arguments.
    while stream:
        if stream[0] in LIMITS:
            _make_operator(units)
        units.append(_next(stream))
    return list(itertools.chain.from_iterable(units))


def _next(stream: deque[Node]) -> list[Node]:
    """Take one node, with the arguments that it is known to have."""
    node = stream.popleft()
    if isinstance(node, Group):
        return [_group(node)]
    if _is_wide(node):
        return ["\\text", braced([node, *_rest_of_phrase(stream)])]
    if SIZED_FENCE.fullmatch(node):
        return _sized_fence(node, stream)
    if node in ("\\ce", "\\pu"):  # Chemistry has a grammar of its own.
        return [node, braced(take(stream))]
    if node == "\\operatorname":
        return [node, *_star(stream), braced(_math(take(stream)))]
    if node == "\\mathop":
        return [node, *_arguments(1, stream), *_usual_limits(stream)]
    if node == "\\mathbb":
        return _blackboard_bold(stream)
    if node == "\\cfrac":
        optional(stream)  # KaTeX cannot align its numerator.
        return [node, *_arguments(2, stream)]
    if node in ("^", "_"):
        return [node, *_arguments(1, stream)]
    if node[0] != "\\":
        return [node]
    special = _in_either_mode(node, stream, is_text=False)
    if special:
        return special
    return [node, *_arguments(katex.argument_count(node), stream)]


def _sized_fence(command: str, stream: deque[Node]) -> list[Node]:
    """A command such as \\big is dropped before a sign that KaTeX cannot stretch."""
    fence = _fence(source(take(stream)))
    if not katex.is_fence(fence):
        return [fence]
    return [command, fence]


def _blackboard_bold(stream: deque[Node]) -> list[Node]:
    """KaTeX's blackboard font has no digits, so katex.js defines \\bbone for the indicator."""
    letters = _arguments(1, stream)
    if source(letters).strip("{ }") == "1":
        return [braced(["\\bbone"])]
    return ["\\mathbb", *letters]


def _in_either_mode(command: str, stream: deque[Node], *, is_text: bool) -> list[Node] | None:
    """Translate a command that may stand in math or in text. Returns None for one that needs no care."""
    if TAKES_TEXT.fullmatch(command):
        return [command, *_star(stream), braced(_text(take(stream)))]
    if command == LINK:
        return _link(stream)
    match command:
        case "\\color":
            return [command, _colour(stream)]
        case "\\textcolor":
            in_same_mode = _text if is_text else _math
            return [command, _colour(stream), braced(in_same_mode(take(stream)))]
        case "\\colorbox":
            return [command, _colour(stream), _in_dark_ink(take(stream))]
        case "\\fcolorbox":
            return [command, _colour(stream), _colour(stream), _in_dark_ink(take(stream))]
        case "\\raisebox":
            return [command, braced(take(stream)), braced(_text(take(stream)))]
        case "\\bbox":
            optional(stream)
            return [braced(_math(take(stream)))]
        case "\\unicode":
            code = source(take(stream)).strip().upper()
            return [braced(["\\char", code.replace("X", '"')])]  # TeX marks a hexadecimal number with ".
        case "\\verb":
            return _verbatim(stream)
        case "\\ignore" | "\\label":
            take(stream)
            return [" "]
        case "\\notag" | "\\nonumber" | "\\":  # The last is a space whose blank was stripped.
            return [" "]
    return None


def _link(stream: deque[Node]) -> list[Node]:
    """The arguments of LINK are its address, in hexadecimal so that TeX leaves it alone, and its text."""
    address = bytes.fromhex(source(take(stream))).decode()
    text = _text(take(stream))
    return ["\\href", braced([address.replace("%", "\\%")]), braced(["\\text", braced(text)])]


def _group(group: Group) -> Group:
    if group.kind == "{":
        return braced(_math(group.nodes))
    if group.kind == "left":
        return _fenced(group)
    known = environments.known_to_katex(group)
    return Group(known.kind, _sequence(known.nodes))


def _fenced(group: Group) -> Group:
    """What KaTeX cannot stretch stands at its own size."""
    left, right = map(_fence, group.fences)
    inside = group.nodes
    if not katex.is_fence(left):
        inside = [left, *inside]
        left = "."
    if not katex.is_fence(right):
        inside = [*inside, right]
        right = "."
    return Group("left", _math(inside), (left, right))


def _arguments(count: int, stream: deque[Node]) -> list[Node]:
    """KaTeX wants braces round an argument that has arguments itself, as in x^\\sqrt{2}, and MathJax does not."""
    arguments: list[Node] = []
    for _ in range(count):
        skip_spaces(stream)
        if not stream or stream[0] == "[":
            break
        taken = _next(stream)
        is_braced = len(taken) == 1 and isinstance(taken[0], Group) and taken[0].kind == "{"
        if is_braced:
            arguments += taken
        else:
            arguments.append(braced(taken))
    return arguments


def _text(nodes: list[Node]) -> list[Node]:
    """Translate nodes that are in text mode. In MathJax, text may hold `_`, or a command meant for formulas."""
    stream = deque(nodes)
    done: list[Node] = []
    while stream:
        done += _next_in_text(stream)
    return done


def _next_in_text(stream: deque[Node]) -> list[Node]:
    """Take one node of text, with the arguments that it is known to have."""
    node = stream.popleft()
    if isinstance(node, Group):
        if node.kind == "{":
            return [braced(_text(node.nodes))]
        return ["$", _group(node), "$"]
    if node in MATH_CLOSERS and MATH_CLOSERS[node] in stream:
        formula = take_until(stream, MATH_CLOSERS[node])
        return ["$", *_math(formula), "$"]
    if node[0] != "\\":
        return [SPECIAL_IN_TEXT.sub(_as_character, node)]

    special = _in_either_mode(node, stream, is_text=True)
    if special:
        return special
    if node == "\\\\":
        return [" "]
    if katex.is_fit_for_text(node):
        return [node]
    if not node[1].isalpha():  # A sign that needs no backslash stands for itself.
        return [node[1]]
    stream.appendleft(node)  # The command is meant for formulas, so it is read again as one.
    return ["$", *_next(stream), "$"]


def _as_character(found: re.Match[str]) -> str:
    if found[0] == "^":
        return "\\textasciicircum{}"
    return "\\" + found[0]


def _make_operator(units: list[list[Node]]) -> None:
    """KaTeX takes \\limits only after an operator, so what was last read becomes one."""
    while units and units[-1] == [" "]:
        units.pop()
    if units and units[-1][0] not in ("^", "_", "\\operatorname", "\\mathop"):
        units[-1] = ["\\mathop", braced(units[-1])]


def _usual_limits(stream: deque[Node]) -> list[Node]:
    """In a display TeX sets the scripts of an operator under and over it. KaTeX does so only when told."""
    skip_spaces(stream)
    if stream and stream[0] in ("_", "^"):
        return ["\\displaylimits"]
    return []


def _is_wide(node: Node) -> bool:
    """Whether it is a letter of Korean, Chinese or Japanese."""
    if not isinstance(node, str) or len(node) > 1:
        return False
    return node.isalpha() and unicodedata.east_asian_width(node) == "W"


def _rest_of_phrase(stream: deque[Node]) -> list[Node]:
    """Korean words that were typed without \\text keep the spaces between them."""
    phrase: list[Node] = []
    while stream:
        is_inner_space = stream[0] == " " and len(stream) > 1 and _is_wide(stream[1])
        if not (is_inner_space or _is_wide(stream[0])):
            break
        phrase.append(stream.popleft())
    return phrase


def _star(stream: deque[Node]) -> list[Node]:
    if skip(stream, "*"):
        return ["*"]
    return []


def _fence(typed: str) -> str:
    """KaTeX can stretch |, but not \\mid."""
    if typed == "\\mid":
        return "|"
    return typed


def _colour(stream: deque[Node]) -> Group:
    model = source(optional(stream) or []).strip()
    typed = source(take(stream)).replace(" ", "")
    return braced([colour(model, typed)])


def _in_dark_ink(nodes: list[Node]) -> Group:
    """A box has the same colour in both themes, so its text must too."""
    return braced(["\\color", braced(["#1f2328"]), *_text(nodes)])


def _verbatim(stream: deque[Node]) -> list[Node]:
    mark = source(take(stream))
    if mark not in stream:
        raise Mistake("\\verb is never closed")
    text = source(take_until(stream, mark))
    return [f"\\verb{mark}{text}{mark}"]
