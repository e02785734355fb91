"""The numbers that are typed into a note's sentences, formulas and tables, each with its place in the file."""

import collections
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from mathnotes.publish.read.document import Document

NUMBER = re.compile(
    r"""
    (?<![A-Za-z\d._^\#]) (?<![_^]\{) (?<![_^]\{[-−])        # not in a name, an index or an exponent
    (?P<sign> (?<![\w)}]) [-−] )?
    (?P<whole> \d{1,3} (?: (?:,|\{,\}) \d{3} )+ (?!\d) | \d+ )
    (?: \. (?P<decimals> \d+ ) )?
    (?! \.?\d | \^ )                                        # nor in a version, nor the base of a power
    (?: (?P<e> [eE] ) (?P<e_power> [-+−]?\d{1,3} )
      | \s* (?: \\times | × | \\cdot ) \s* 10\^ (?: \{ (?P<long_power> [-+−]?\d{1,3} ) \} | (?P<short_power> \d ) )
    )?
    (?P<percent> \ ?\\?% )?
    """,
    re.VERBOSE,
)
NO_MEASURE = re.compile(
    r"""
      \\ (?: val | tag | label | hspace | (?:eq)?ref | color ) \*? \{ [^{}]* \}
    | \b (?:19|20)\d\d (?: (?=[)년]) | [-./]\ ?\d\d? [-./]\ ?\d\d? )    # a year or a date
    | \d+–\d+ | \d+\(\d+\)                                            # pages; a volume and its issue
    | \w+://\S+
    """,
    re.VERBOSE,
)
NOT_SHOWN_AS_TEXT = re.compile(
    r"""
      (?P<ticks>`+) .*? (?P=ticks) | \{\{ .*? \}\} | %% .*? %% | <!-- .*? --> | </?[A-Za-z][^<>]*>
    | !\[ [^]]* \] | \]\( [^()]* \) | \[\[ [^]|]* [|\]] | \[ [^][]* [@^] [^]]* \] | \{ [\#.] [^{}]* \}
    | ^ [\ >]* \d+ [.)] (?=\ )                                         # the number of a list's item
    """,
    re.VERBOSE | re.MULTILINE,
)
END_OF_SENTENCE = re.compile(r"(?<=[.?!])\s")
MAX_SENTENCE = 300  # characters on each side of a number


class Typed(NamedTuple):
    """A typed number. It is `text` at offset `start` of the document's text; `start` is None if that is not certain.

    Any value within `slack` of `value` rounds to it, and `spec` prints such a value as it was typed.
    `before` and `after` are the rest of its sentence, or of its row together with the table's heading.
    """

    text: str
    line: int
    start: int | None
    value: float
    slack: float
    digits: int  # that are significant; the last zeros of a whole number are not
    spec: str
    in_formula: bool
    before: str
    after: str


class _Shown(NamedTuple):
    """A number as the parser saw it."""

    found: re.Match[str]
    in_formula: bool


class _Block(NamedTuple):
    """The numbers in some lines. `heading` is the first line of the table that they belong to."""

    lines: range
    shown: list[_Shown]
    heading: str


def numbers(document: Document) -> Iterator[Typed]:
    """The parser knows what is shown and not where, so each number is then looked up in the lines of its block."""
    lines = document.text.split("\n")
    offsets = [0]
    for line in lines:
        offsets.append(offsets[-1] + len(line) + 1)
    for block in _blocks(document.tokens, lines):
        source = "\n".join(lines[block.lines.start : block.lines.stop])
        yield from _placed(block, source, offsets[block.lines.start])


def value_of(text: str) -> float | None:
    """Of a text that is one number."""
    found = NUMBER.fullmatch(text.strip())
    if not found:
        return None
    return _value(found)


def without_percent(typed: Typed) -> Typed:
    """The digits of a percentage alone, for a script that prints 27.6 and says % in its heading."""
    found = NUMBER.fullmatch(typed.text.rstrip(" \\%"))
    assert found
    return _typed(_Shown(found, typed.in_formula), typed.line, typed.start, typed.before, f"%{typed.after}")


def _blocks(tokens: Sequence[Token], lines: Sequence[str]) -> list[_Block]:
    """The cells of a row share their line, and so one block. A number in a heading counts sections."""
    blocks: dict[range, _Block] = {}
    heading = ""
    for index, token in enumerate(tokens):
        if token.type == "table_open" and token.map:
            heading = lines[token.map[0]]
        elif token.type == "table_close":
            heading = ""
        elif token.type in ("inline", "math") and token.map and tokens[index - 1].type != "heading_open":
            span = range(*token.map)
            block = blocks.setdefault(span, _Block(span, [], heading))
            block.shown.extend(_shown(token.children or [token]))
    return [block for block in blocks.values() if block.shown]


def _shown(tokens: Sequence[Token]) -> Iterator[_Shown]:
    """A number in a citation is a page or a chapter."""
    citation_depth = 0
    for token in tokens:
        if token.type in ("citation_open", "citation_close"):
            citation_depth += token.nesting
        elif token.type in ("text", "math") and not citation_depth:
            for found in _measures(token.content):
                yield _Shown(found, in_formula=token.type == "math")


def _measures(text: str) -> Iterator[re.Match[str]]:
    """A single digit counts things rather than measuring them."""
    for found in NUMBER.finditer(_blanked(NO_MEASURE, text)):
        if len(found[0].lstrip("-−")) > 1:
            yield found


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: " " * len(found[0]), text)


def _placed(block: _Block, source: str, offset: int) -> Iterator[Typed]:
    places: dict[str, collections.deque[int]] = collections.defaultdict(collections.deque)
    for found in _measures(_blanked(NOT_SHOWN_AS_TEXT, source)):
        places[found[0]].append(found.start())
    counts = collections.Counter(shown.found[0] for shown in block.shown)
    certain = {text for text, count in counts.items() if len(places[text]) == count}

    for shown in block.shown:
        text = shown.found[0]
        if text not in certain:
            yield _typed(shown, block.lines.start + 1, None, "", "")
            continue
        start = places[text].popleft()
        end = start + len(text)
        before = END_OF_SENTENCE.split(source[max(start - MAX_SENTENCE, 0) : start])[-1]
        after = END_OF_SENTENCE.split(source[end : end + MAX_SENTENCE])[0]
        line = block.lines.start + 1 + source.count("\n", 0, start)
        yield _typed(shown, line, offset + start, f"{block.heading} {before}", after)


def _typed(shown: _Shown, line: int, start: int | None, before: str, after: str) -> Typed:
    found = shown.found
    decimals = found["decimals"] or ""
    digits = (re.sub(r"\D", "", found["whole"]) + decimals).lstrip("0")
    if not decimals:
        digits = digits.rstrip("0")
    slack = float(f"0.5000001e{_power(found) - len(decimals)}")
    spec = f".{len(decimals)}{_kind(found)}".replace(".0d", "d")
    return Typed(
        found[0], line, start, _value(found), slack, len(digits), spec, shown.in_formula, before, after
    )


def _kind(found: re.Match[str]) -> str:
    """The last letter of the format."""
    if found["percent"]:
        return "%"
    if found["e"]:
        return "E"
    if found["long_power"] or found["short_power"]:
        return "e"
    has_no_commas = len(found["whole"]) > 3 and found["whole"].isdecimal()
    return "d" if has_no_commas else "f"


def _power(found: re.Match[str]) -> int:
    typed = found["e_power"] or found["long_power"] or found["short_power"] or "0"
    power = int(typed.replace("−", "-"))
    if found["percent"]:
        return power - 2
    return power


def _value(found: re.Match[str]) -> float:
    whole = re.sub(r"\D", "", found["whole"])
    size = float(f"{whole}.{found['decimals'] or 0}e{_power(found)}")
    return -size if found["sign"] else size
