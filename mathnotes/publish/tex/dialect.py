"""Rewrites what MathJax and LaTeX take and KaTeX does not, where a macro cannot do it."""

import re
import unicodedata
from collections import deque

from mathnotes.problem import Mistake
from mathnotes.publish.tex import environments, katex
from mathnotes.publish.tex.colours import colour
from mathnotes.publish.tex.tokens import Group, Node, braced, optional, skip_spaces, source, take

TAKES_TEXT = re.compile(r"\\(text(rm|normal|md|up|bf|it|sf|tt|circled)?|emph|fbox|tag|[lrc]lap|reflectbox)")
SIZED_FENCE = re.compile(r"\\([Bb]igg?[lrm]?|middle)")
LINK = "\\\x01"  # what a reference inside a formula has become; an author cannot type it
LIMITS = ("\\limits", "\\nolimits", "\\displaylimits")
BEYOND_KATEX = {rf"\{name}" for name in ("val", "label", "tag", "end", "unicode", "bbox", "ref", "eqref")}


def translate(nodes: list[Node]) -> list[Node]:
    return _math(environments.as_display(nodes))


def _math(nodes: list[Node]) -> list[Node]:
    if "\\\\" in nodes or "&" in nodes:
        nodes = [Group("gathered", nodes)]
    return _sequence(nodes)


def _sequence(nodes: list[Node]) -> list[Node]:
    stream = deque(nodes)
    units: list[list[Node]] = []  # each a node, or a command with its arguments
    while stream:
        if stream[0] in LIMITS:
            _make_operator(units)
        units.append(_next(stream))
    return [node for unit in units for node in unit]


def _next(stream: deque[Node]) -> list[Node]:
    """Take one node, with the arguments that it is known to have."""
    node = stream.popleft()
    if isinstance(node, Group):
        return [_group(node)]
    if _is_wide(node):
        return ["\\text", braced([node, *_rest_of_phrase(stream)])]
    if SIZED_FENCE.fullmatch(node):
        fence = _fence(source(take(stream)))
        return [node, fence] if katex.is_fence(fence) else [fence]
    if node in ("\\ce", "\\pu"):  # Chemistry has a grammar of its own.
        return [node, braced(take(stream))]
    if node == "\\operatorname":
        return [node, *_star(stream), braced(_math(take(stream)))]
    if node == "\\mathop":
        return [node, *_arguments(1, stream), *_usual_limits(stream)]
    if node == "\\mathbb":
        letters = _arguments(1, stream)
        return [braced(["\\bbone"])] if source(letters).strip("{ }") == "1" else [node, *letters]
    if node == "\\cfrac":
        optional(stream)  # KaTeX cannot align its numerator.
        return [node, *_arguments(2, stream)]
    if node in ("^", "_"):
        return [node, *_arguments(1, stream)]
    if node[0] != "\\":
        return [node]
    if special := _in_either_mode(node, stream, is_text=False):
        return special
    return [node, *_arguments(katex.argument_count(node), stream)]


def _in_either_mode(command: str, stream: deque[Node], *, is_text: bool) -> list[Node] | None:
    """None for a command that needs no care."""
    if TAKES_TEXT.fullmatch(command):
        return [command, *_star(stream), braced(_text(take(stream)))]
    if command == LINK:
        address = bytes.fromhex(source(take(stream))).decode().replace("%", "\\%")
        return ["\\href", braced([address]), braced(["\\text", braced(_text(take(stream)))])]
    match command:
        case "\\color":
            return [command, _colour(stream)]
        case "\\textcolor":
            inner = _text if is_text else _math
            return [command, _colour(stream), braced(inner(take(stream)))]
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
            code = source(take(stream)).strip().upper().replace("X", '"')
            return [braced(["\\char", code])]
        case "\\verb":
            return _verbatim(stream)
        case "\\ignore" | "\\label":
            take(stream)
            return [" "]
        case "\\notag" | "\\nonumber" | "\\":  # The last is a space whose blank was stripped.
            return [" "]
    return None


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
        arguments += taken if is_braced else [braced(taken)]
    return arguments


def _text(nodes: list[Node]) -> list[Node]:
    """In MathJax a word of text may hold `_`, or a command that is meant for formulas."""
    stream = deque(nodes)
    done: list[Node] = []
    while stream:
        node = stream.popleft()
        closer = "$" if node == "$" else "\\)"
        if isinstance(node, Group) and node.kind == "{":
            done.append(braced(_text(node.nodes)))
        elif isinstance(node, Group):
            done += ["$", _group(node), "$"]
        elif node in ("$", "\\(") and closer in stream:
            done += ["$", *_math(list(iter(stream.popleft, closer))), "$"]
        elif node[0] != "\\":
            done.append(re.sub("[_^&#$]", _as_character, node))
        elif special := _in_either_mode(node, stream, is_text=True):
            done += special
        elif node == "\\\\":
            done.append(" ")
        elif katex.is_fit_for_text(node):
            done.append(node)
        elif not node[1].isalpha():
            done.append(node[1])
        else:
            stream.appendleft(node)
            done += ["$", *_next(stream), "$"]
    return done


def _as_character(found: re.Match[str]) -> str:
    return "\\textasciicircum{}" if found[0] == "^" else f"\\{found[0]}"


def _make_operator(units: list[list[Node]]) -> None:
    """KaTeX takes \\limits only after an operator, so what was last read becomes one."""
    while units and units[-1] == [" "]:
        units.pop()
    if units and units[-1][0] not in ("^", "_", "\\operatorname", "\\mathop"):
        units[-1] = ["\\mathop", braced(units[-1])]


def _usual_limits(stream: deque[Node]) -> list[Node]:
    """In a display TeX sets the scripts of an operator under and over it. KaTeX does so only when told."""
    skip_spaces(stream)
    return ["\\displaylimits"] if stream and stream[0] in ("_", "^") else []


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
    return [] if optional(stream, "*") is None else ["*"]


def _fence(typed: str) -> str:
    return "|" if typed == "\\mid" else typed


def _colour(stream: deque[Node]) -> Group:
    model = source(optional(stream) or []).strip()
    return braced([colour(model, source(take(stream)).replace(" ", ""))])


def _in_dark_ink(nodes: list[Node]) -> Group:
    """A box has the same colour in both themes, so its text must too."""
    return braced(["\\color", braced(["#1f2328"]), *_text(nodes)])


def _verbatim(stream: deque[Node]) -> list[Node]:
    mark = source(take(stream))
    if mark not in stream:
        raise Mistake("\\verb is never closed")
    return [f"\\verb{mark}{source(iter(stream.popleft, mark))}{mark}"]
