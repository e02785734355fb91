"""A formula as tokens, and as a tree of groups."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from mathnotes.problem import Mistake

TOKEN = re.compile(
    r"""
      \\val \{ [^{}]* \}  # a computed value, which is kept whole
    | \\ [A-Za-z]+
    | \\ .
    | % [^\n]*            # a comment
    | \# \d               # a parameter of a macro
    | \s+
    | .
    """,
    re.DOTALL | re.VERBOSE,
)
REMARK = re.compile(r"%\s+([가-힣]|[A-Za-z]{2})")  # a comment that starts with a word
ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
MAX_COMMAND_LENGTH = 40
MAX_DEPTH = 60

PERCENT = "% after a number starts a comment, which would hide the rest of the line; write \\%"


@dataclass
class Group:
    """`kind` is "{" for braces, "left" for what lies between two `fences`, or the name of an environment."""

    kind: str
    nodes: list["Node"]
    fences: tuple[str, str] = ("", "")


Node = str | Group
Item = TypeVar("Item", bound=Node)  # what a stream holds: plain tokens, or the nodes of a tree


def tokenize(tex: str) -> list[str]:
    """The formula's tokens, without comments, and with each run of white space as one space."""
    tokens: list[str] = []
    for token in TOKEN.findall(tex):
        if token[0] == "%":
            if tokens and _is_meant_as_percent(token, tokens[-1]):
                raise Mistake(PERCENT)
        elif token.isspace():
            tokens.append(" ")
        elif token[0] == "\\" and token[1:].isspace():
            # Straight after a line break, a backslash and a space are only a space.
            follows_line_break = tokens and tokens[-1] == "\\\\"
            space = " " if follows_line_break else "\\ "
            tokens.append(space)
        else:
            tokens.append(token)
    return tokens


def _is_meant_as_percent(comment: str, before: str) -> bool:
    if before.startswith("\\val{"):
        return True
    return before.isdigit() and not REMARK.match(comment)


def pairs(text: str) -> dict[str, str]:
    """A table that is typed as words of the form name=value."""
    return dict(word.split("=") for word in text.split())


def braced(nodes: list[Node]) -> Group:
    return Group("{", nodes)


def tree(tokens: Iterable[str]) -> list[Node]:
    """Nest the tokens into groups. Raises Mistake if these do not pair up."""
    stream = deque(tokens)
    root = Group("", [])
    open_groups = [root]
    while stream:
        token = stream.popleft()
        if token in ("{", "\\left", "\\begin"):
            group = _open_group(token, stream)
            open_groups[-1].nodes.append(group)
            open_groups.append(group)
            if len(open_groups) > MAX_DEPTH:
                raise Mistake(f"groups lie over {MAX_DEPTH} deep")
        elif token in ("}", "\\right", "\\end"):
            kind = _kind(token, stream)
            group = open_groups.pop()
            if group is root:
                raise _unpaired(kind)
            if group.kind != kind:
                raise _unpaired(group.kind)
            if token == "\\right":
                group.fences = (group.fences[0], argument_text(stream))
        else:
            open_groups[-1].nodes.append(token)
    if open_groups[-1] is not root:
        raise Mistake(f"{_opener(open_groups[-1].kind)} is never closed")
    return root.nodes


def _open_group(token: str, stream: deque[str]) -> Group:
    group = Group(_kind(token, stream), [])
    if token == "\\left":
        group.fences = (argument_text(stream), "")
    return group


def _kind(token: str, stream: deque[str]) -> str:
    """The kind of group that the token opens or closes. An environment's name is taken from the stream."""
    if token in ("{", "}"):
        return "{"
    if token in ("\\left", "\\right"):
        return "left"
    return argument_text(stream).strip()


def _unpaired(kind: str) -> Mistake:
    return Mistake(f"{_opener(kind)} and its end do not pair up")


def _opener(kind: str) -> str:
    """What an author types to open a group of this kind."""
    if kind == "{":
        return "{"
    if kind == "left":
        return "\\left"
    return f"\\begin{{{kind}}}"


def source(nodes: Iterable[Node]) -> str:
    """TeX that reads as these nodes."""
    parts = []
    previous = ""
    for node in nodes:
        part = node if isinstance(node, str) else _group_source(node)
        if part[:1].isalpha() and ENDS_IN_COMMAND.search(previous[-MAX_COMMAND_LENGTH:]):
            parts.append(" ")  # Without it, the letter would become part of the command's name.
        parts.append(part)
        previous = part
    return "".join(parts)


def _group_source(group: Group) -> str:
    if group.kind == "{":
        return "{" + source(group.nodes) + "}"
    if group.kind == "left":
        left, right = group.fences
        return source(["\\left", left, *group.nodes, "\\right", right])
    return f"\\begin{{{group.kind}}}{source(group.nodes)}\\end{{{group.kind}}}"


def skip_spaces(stream: deque[Item]) -> None:
    while stream and stream[0] == " ":
        stream.popleft()


def skip(stream: deque[Item], token: str) -> bool:
    """Take this token if it comes next, and say whether it did."""
    skip_spaces(stream)
    if not stream or stream[0] != token:
        return False
    stream.popleft()
    return True


def take_until(stream: deque[Item], closer: str) -> list[Item]:
    """Take what comes before the `closer`, which must be in the stream, and drop the closer."""
    taken = []
    while stream[0] != closer:
        taken.append(stream.popleft())
    stream.popleft()
    return taken


def argument(stream: deque[str]) -> list[str]:
    """Take the next token, or what the next braces hold."""
    skip_spaces(stream)
    if not stream or stream[0] == "}":
        raise Mistake("an argument is missing")
    first = stream.popleft()
    if first != "{":
        return [first]

    taken: list[str] = []
    depth = 1
    while stream:
        token = stream.popleft()
        if token == "{":
            depth += 1
        elif token == "}":
            depth -= 1
        if depth == 0:
            return taken
        taken.append(token)
    raise Mistake("{ is never closed")


def argument_text(stream: deque[str]) -> str:
    return "".join(argument(stream))


def take(stream: deque[Node]) -> list[Node]:
    """Take an argument from the nodes of a tree, as `argument` does from tokens."""
    skip_spaces(stream)
    if not stream:
        raise Mistake("an argument is missing")
    node = stream.popleft()
    if isinstance(node, Group) and node.kind == "{":
        return node.nodes
    return [node]


def optional(stream: deque[Item]) -> list[Item] | None:
    """Take an argument in square brackets, if one comes next."""
    skip_spaces(stream)
    if not stream or stream[0] != "[" or "]" not in stream:
        return None
    stream.popleft()
    return take_until(stream, "]")
