"""`after("잡음 바닥의 비")`: a printed number, found by the words before it."""

import re
from collections.abc import Sequence

from mathnotes.problem import Mistake, suggestion
from mathnotes.publish.printed import numbers
from mathnotes.publish.printed.numbers import Number

NEXT_LINE = "\n"


def after(output: str, phrases: Sequence[str], count: int = 1) -> Number:
    """The `count`th number that follows the last of the `phrases` on its line.

    The first phrase must be printed exactly once. Each further one is the next that follows, on any line.
    """
    first, *others = phrases
    position = _only_place(output, first)
    for phrase in others:
        found = _pattern(phrase).search(output, position)
        if not found:
            raise Mistake(f"nothing printed after {first!r} has {phrase!r}")
        position = found.end()

    line_start = output.rfind("\n", 0, position) + 1
    line = output[line_start:].partition("\n")[0]
    following = [each for each in numbers.in_line(line) if each.start >= position - line_start]
    if not 1 <= count <= len(following):
        raise Mistake(f"the line {line.strip()[:80]!r} has {len(following)} number(s) after {phrases[-1]!r}")
    return following[count - 1].number


def _only_place(output: str, phrase: str) -> int:
    """Where the phrase ends."""
    places = list(_pattern(phrase).finditer(output))
    if len(places) == 1:
        return places[0].end()
    if not places:
        beginnings = {re.split(r"[-+]?\d", line)[0].strip(" \t:=") for line in output.split("\n")}
        raise Mistake(f"no printed line has {phrase!r}; {suggestion(phrase, beginnings - {''})}")
    first, second = (output.count("\n", 0, place.start()) + 1 for place in places[:2])
    raise Mistake(
        f"{phrase!r} is printed {len(places)} times, first on lines {first} and {second} of the output; "
        f'give more words, or put a title before them: after("title", "{phrase}")'
    )


def _pattern(phrase: str) -> re.Pattern[str]:
    """Any run of spaces fits any other. `n=5` does not fit `n=50`, nor `loss` `val_loss`; a particle may follow."""
    if phrase == NEXT_LINE:
        return re.compile(NEXT_LINE)
    if not phrase.strip():
        raise Mistake('after() needs the words that are printed before the number, as in after("평균")')
    pattern = r"[^\S\n]+".join(map(re.escape, phrase.split()))
    if re.match(r"\s*\w", phrase):
        pattern = rf"(?<!\w)(?<!\d[.,]){pattern}"
    if re.search(r"\d\s*$", phrase):
        pattern += r"(?![.,]?\d|[eE][-+]?\d)"
    elif re.search(r"[A-Za-z]\s*$", phrase):
        pattern += r"(?![A-Za-z\d_])"
    return re.compile(pattern)
