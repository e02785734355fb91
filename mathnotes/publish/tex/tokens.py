"""A formula as tokens, and as a tree of groups."""

import itertools
import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from mathnotes.problem import Mistake

TOKEN = re.compile(r"\\val\{[^{}]*\}|\\[A-Za-z]+|\\.|%[^\n]*|#\d|\s+|.", re.DOTALL)
REMARK = re.compile(r"%\s+([가-힣]|[A-Za-z]{2})")  # a comment that starts with a word
MAX_DEPTH = 60


@dataclass
class Group:
    """`kind` is "{" for braces, "left" for what lies between two `fences`, or the name of an environment."""

    kind: str
    nodes: list["Node"]
    fences: tuple[str, str] = ("", "")


Node = str | Group


def tokenize(tex: str) -> list[str]:
    """Without comments, and with each run of white space as one space."""
    tokens: list[str] = []
    for token in TOKEN.findall(tex):
        if token[0] == "%" and tokens and _is_meant_as_percent(token, tokens[-1]):
            raise Mistake(
                "% after a number starts a comment, which would hide the rest of the line; write \\%"
            )
        if token.isspace() or (token[0] == "\\" and token[1:].isspace() and tokens[-1:] == ["\\\\"]):
            tokens.append(" ")
        elif token[0] != "%":
            tokens.append("\\ " if token[0] == "\\" and token[1:].isspace() else token)
    return tokens


def _is_meant_as_percent(comment: str, before: str) -> bool:
    return before.startswith("\\val{") or (before.isdigit() and not REMARK.match(comment))


def pairs(text: str) -> dict[str, str]:
    """A table that is typed as words of the form name=value."""
    return dict(word.split("=") for word in text.split())


def braced(nodes: list[Node]) -> Group:
    return Group("{", nodes)


def tree(tokens: Iterable[str]) -> list[Node]:
    stream, open_groups = deque(tokens), [Group("", [])]
    while stream:
        token = stream.popleft()
        if token in ("{", "\\left", "\\begin"):
            group = Group(_kind(token, stream), [])
            if token == "\\left":
                group.fences = "".join(argument(stream)), ""
            open_groups[-1].nodes.append(group)
            open_groups.append(group)
            if len(open_groups) > MAX_DEPTH:
                raise Mistake(f"groups lie over {MAX_DEPTH} deep")
        elif token in ("}", "\\right", "\\end"):
            kind = _kind(token, stream)
            group = open_groups.pop()
            if group.kind != kind or not open_groups:
                raise Mistake(f"{_opener(group.kind if open_groups else kind)} and its end do not pair up")
            if token == "\\right":
                group.fences = group.fences[0], "".join(argument(stream))
        else:
            open_groups[-1].nodes.append(token)
    if open_groups[1:]:
        raise Mistake(f"{_opener(open_groups[-1].kind)} is never closed")
    return open_groups[0].nodes


def _kind(token: str, stream: deque[str]) -> str:
    """Of the group that the token opens or closes. An environment's name is taken from the stream."""
    if token in ("{", "}"):
        return "{"
    if token in ("\\left", "\\right"):
        return "left"
    return "".join(argument(stream)).strip()


def source(nodes: Iterable[Node]) -> str:
    """TeX that reads as these nodes."""
    parts: list[str] = []
    for node in nodes:
        if isinstance(node, str):
            parts.append(node)
        elif node.kind == "{":
            parts.append(f"{{{source(node.nodes)}}}")
        elif node.kind == "left":
            parts.append(source(["\\left", node.fences[0], *node.nodes, "\\right", node.fences[1]]))
        else:
            parts.append(f"\\begin{{{node.kind}}}{source(node.nodes)}\\end{{{node.kind}}}")
    spaced = parts[:1]
    for before, part in itertools.pairwise(parts):
        if part[:1].isalpha() and re.search(r"\\[A-Za-z]+$", before[-40:]):
            spaced.append(" ")  # or the letter would become part of the command's name
        spaced.append(part)
    return "".join(spaced)


def skip_spaces(stream: deque[Node] | deque[str]) -> None:
    while stream and stream[0] == " ":
        stream.popleft()


def argument(stream: deque[str]) -> list[str]:
    """Take the next token, or what the next braces hold."""
    skip_spaces(stream)
    if not stream or stream[0] == "}":
        raise Mistake("an argument is missing")
    taken, depth = [], 0
    while stream:
        taken.append(token := stream.popleft())
        if not (depth := depth + (token == "{") - (token == "}")):
            return taken[1:-1] if token == "}" else taken
    raise Mistake("{ is never closed")


def take(stream: deque[Node]) -> list[Node]:
    """As `argument`, from a tree."""
    skip_spaces(stream)
    if not stream:
        raise Mistake("an argument is missing")
    return node.nodes if isinstance(node := stream.popleft(), Group) and node.kind == "{" else [node]


def optional(stream: deque[Node] | deque[str], opener: str = "[") -> list[Node] | None:
    """Take `[…]`, or with another `opener` just that token, if it comes next."""
    skip_spaces(stream)
    if not stream or stream[0] != opener or (opener == "[" and "]" not in stream):
        return None
    stream.popleft()
    return list(iter(stream.popleft, "]")) if opener == "[" else []


def _opener(kind: str) -> str:
    return {"{": "{", "left": "\\left"}.get(kind, f"\\begin{{{kind}}}")
