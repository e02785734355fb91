"""Which lines of a pasted text were headings.

A browser copies a heading as a bare line. Chromium puts no blank line after it, and Firefox none before it.
"""

import re
from collections.abc import Sequence

NUMBERED = re.compile(
    r"""
    (?P<number> \d{1,2} (?:[.-]\d{1,2})+ (?=\.?\s) | \d{1,2} (?=[.)]) ) [.)]? \s+
    (?! \d+\.\s )                       # as in a date
    (?P<words> \S .* )
    """,
    re.VERBOSE,
)
CLOSING_WORDS = ("요약", "정리", "결론", "연결", "출처", "참고", "문헌", "자료", "문제", "부록")
CLOSING = re.compile(rf"[가-힣 ]{{0,8}}(?:{'|'.join(CLOSING_WORDS)})")
NOUN_PHRASE = re.compile(r"[가-힣][가-힣 ]{0,14}(?<![다요까자면는은])")
ENDS_A_SENTENCE = re.compile(r"[.?!:][)”’\"']?$")
GOES_ON = re.compile(r"(?:[.!:;,]|[은는을를고며서에의면와과로])$")
MAX_NUMBERED = 60  # characters in a heading
MAX_BARE = 30

Number = tuple[int, ...]


def levels(lines: Sequence[str], is_text: Sequence[bool]) -> dict[int, int]:
    """The level of each heading, by its index. A line that is not text is blank, or a table, a formula or code."""
    found = _numbered(lines, is_text)
    has_numbers = bool(found)
    for index, line in enumerate(lines):
        if not is_text[index] or index in found or line[0].isspace() or NUMBERED.fullmatch(line):
            continue
        neighbours = _neighbours(lines, index)
        texts_around = [lines[each] for each in neighbours if is_text[each] and each not in found]
        stands_apart = all(map(_is_set_apart, texts_around))

        is_closing = CLOSING.fullmatch(line) and (stands_apart or line in CLOSING_WORDS)
        is_lone_phrase = not neighbours and not has_numbers and NOUN_PHRASE.fullmatch(line)
        is_among_sentences = texts_around and stands_apart and index - 1 not in found
        if is_closing or is_lone_phrase:
            found[index] = 2
        elif is_among_sentences and _may_be_bare_heading(line):
            found[index] = 3 if has_numbers else 2
    return found


def _neighbours(lines: Sequence[str], index: int) -> list[int]:
    """The lines just above and below that are not blank."""
    around = [each for each in (index - 1, index + 1) if 0 <= each < len(lines)]
    return [each for each in around if lines[each].strip()]


def _is_set_apart(neighbour: str) -> bool:
    """Whether a neighbouring line is unlike a heading. Short lines in a row are the items of a list."""
    return bool(ENDS_A_SENTENCE.search(neighbour)) or neighbour[0].isspace() or len(neighbour) > MAX_NUMBERED


def _may_be_bare_heading(line: str) -> bool:
    has_words = re.match(r"[^\W\d]", line) and not line.startswith("실행")
    return bool(has_words) and len(line) <= MAX_BARE and not GOES_ON.search(line) and not line.endswith("?")


def _numbered(lines: Sequence[str], is_text: Sequence[bool]) -> dict[int, int]:
    """A section's number follows that of the section before. Numbered lines in a row are a list."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    numbers = [_number(lines[index]) if is_text[index] else () for index in filled]
    found = {}
    section: Number = ()
    is_in_list = False
    for place, index in enumerate(filled):
        number = numbers[place]
        following = numbers[place + 1] if place + 1 < len(filled) else ()
        goes_on_with_list = is_in_list and len(number) == 1 and number > numbers[place - 1]
        starts_list = len(number) == len(following) == 1 and following > number
        is_in_list = goes_on_with_list or starts_list
        if number and not is_in_list and _is_short(lines[index]) and _follows(number, section):
            found[index] = 1 + len(number)
            section = number
    return found


def _number(line: str) -> Number:
    found = NUMBERED.fullmatch(line)
    if not found:
        return ()
    return tuple(int(part) for part in re.split("[.-]", found["number"]))


def _is_short(line: str) -> bool:
    return len(line) <= MAX_NUMBERED and not line.endswith((".", ":"))


def _follows(number: Number, section: Number) -> bool:
    """So `2.1` follows section 2, and the `0.5` that starts a sentence follows none."""
    if len(number) == 1:
        return number > section[:1]
    *parents, last = number
    if not section:
        return last == 1 and all(parents)
    is_within = tuple(parents) == section[: len(parents)]
    return number > section and (is_within or (last == 1 and parents[0] == section[0] + 1))
