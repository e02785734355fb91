"""The line of a note that says how to run its script: `실행: python M05.py --n 1000`."""

import re
import shlex
from typing import NamedTuple

RUN_LINE = re.compile(
    r"""
    실행 \** [ \t]* : \** [ \t]* (?P<tick>`?)
    (?P<command>
        (?: (?:uv|poetry) [ ] run (?: [ ] python3? )? | python[\d.]* | py ) (?: [ ] -\w )* [ \t]+
        (?: (?P<quote>["']) (?P<quoted> [^\n]*? \.py ) (?P=quote) | (?P<bare> [^\n]*? \.py ) (?![A-Za-z]) )
    )
    """,
    re.VERBOSE,
)
WORD = re.compile(r"""[ \t]+(?P<word>(?:"[^"\n]*"|'[^'\n]*'|[^\s`])+)""")
OPTION = re.compile(r"--?[A-Za-z]")
HANGUL = re.compile("[가-힣]")


class RunLine(NamedTuple):
    """It runs from `start` to `end` in the note. A sentence may follow on the same line."""

    script: str
    arguments: list[str]
    command: str
    start: int
    end: int


def find(text: str) -> RunLine | None:
    found = RUN_LINE.search(text)
    if not found:
        return None
    end = _end_of_arguments(text, found.end(), is_in_backticks=bool(found["tick"]))
    try:
        arguments = shlex.split(text[found.end() : end], comments=True)
    except ValueError:  # An open quote belongs to a sentence.
        end = found.end()
        arguments = []
    script = (found["quoted"] or found["bare"]).replace("\\", "/")
    command = text[found.start("command") : end]
    if text.startswith("`", end):
        end += 1
    return RunLine(script, arguments, command, found.start(), end)


def _end_of_arguments(text: str, start: int, *, is_in_backticks: bool) -> int:
    """Where a sentence follows, only options and their values are taken for arguments."""
    rest = text[start:].partition("\n")[0]
    if is_in_backticks and "`" in rest:
        return start + rest.index("`")
    if not HANGUL.search(rest) and not rest.rstrip().endswith((".", ")")):
        return start + len(rest.rstrip())

    end = 0
    takes_a_value = False
    while found := WORD.match(rest, end):
        word = found["word"]
        starts_a_sentence = HANGUL.search(word) or rest[found.end() :].startswith(" 편")
        if OPTION.match(word):
            takes_a_value = "=" not in word
        elif takes_a_value and (not starts_a_sentence or word.startswith(("'", '"'))):
            takes_a_value = False
        else:
            break
        end = found.end()
    return start + end
