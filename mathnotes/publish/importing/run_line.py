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
NUMBER_OR_FILE = re.compile(r"-?\d+(?:\.\d+)?(?:e-?\d+)?|[\w/-]+\.[a-z]{2,5}")
AFTER_COMMAND = re.compile(r"\s(?:\d?>|[|&(#—])")  # a redirection, a comment or a remark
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
    if found["tick"] and "`" in text[end:].partition("\n")[0]:
        end = text.index("`", end) + 1
        command = text[found.start("command") : end - 1]
    return RunLine(script, arguments, command, found.start(), end)


def _end_of_arguments(text: str, start: int, *, is_in_backticks: bool) -> int:
    """Where a sentence follows, only numbers, files, options and their values are taken for arguments."""
    rest = text[start:].partition("\n")[0]
    if is_in_backticks:
        rest = rest.partition("`")[0]
    rest = AFTER_COMMAND.split(rest)[0].rstrip()
    if is_in_backticks or not (HANGUL.search(rest) or rest.endswith(".")):
        return start + len(rest)

    words = list(WORD.finditer(rest))
    end = 0
    takes_a_value = False
    for index, found in enumerate(words):
        word = found["word"]
        following = words[index + 1]["word"] if index + 1 < len(words) else ""
        is_between_options = not following or OPTION.match(following)
        starts_a_sentence = following.startswith("편") or (HANGUL.search(word) and not is_between_options)
        is_value = takes_a_value and (not starts_a_sentence or word.startswith(("'", '"')))
        if not (is_value or OPTION.match(word) or NUMBER_OR_FILE.fullmatch(word)):
            break
        takes_a_value = bool(OPTION.match(word)) and "=" not in word
        end = found.end()
    return start + end
