"""Joins the pieces of a line of prose, so that each particle fits its value and stays on its line."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from mathnotes.publish.korean.particles import PARTICLES, agree

# These are what stays on one line with a word or a value, before it and after it.
LEADING_SIGNS = tuple("(“‘.,)?!")
FOLLOWER = re.compile(
    rf"""
    (?:
        [ ] (?: {"|".join(PARTICLES)} ) (?![가-힣])  # a particle after a space,
      | [가-힣]*                                     # or any Hangul that runs on
    )
    (?: [)”’] [가-힣]+ )?                            # a bracket that closes before the particle
    [.,)”’]*
    """,
    re.VERBOSE,
)
# Even with `word-break: keep-all`, a browser may break 95%|가, ε-|그리디 and “말”|로.
BREAKABLE = re.compile(
    r"""
    (?:
        (?<![\d.,]) \d [\d.,]* %
      | (?<![A-Za-z]) [A-Zα-ω] -
      | [가-힣]? [”’)]
    )
    [가-힣]+
    """,
    re.VERBOSE,
)


class Piece(NamedTuple):
    """A part of a line of prose. Its `role` is one of these:

    - "text": ordinary text, which is given in `plain` alone.
    - "word": something that stays on one line with its particle.
    - "value": a word whose particle must also agree with it.
    - "closer": a closing tag, across which a particle still agrees.
    - "other": anything else.
    """

    role: str
    html: str = ""
    plain: str = ""


def as_plain(pieces: Sequence[Piece]) -> str:
    return "".join(piece.plain for piece in _with_agreement(pieces))


def as_html(pieces: Sequence[Piece]) -> str:
    pieces = _with_agreement(pieces)
    markups = [piece.html for piece in pieces]
    texts = [_text_of(piece) for piece in pieces]

    # Each word takes from the texts beside it what must stay on its line.
    for at, piece in enumerate(pieces):
        if piece.role not in ("word", "value"):
            continue
        before = ""
        if at > 0 and texts[at - 1].endswith(LEADING_SIGNS):
            before = texts[at - 1][-1]
            texts[at - 1] = texts[at - 1].removesuffix(before)
        after = ""
        if at + 1 < len(texts):
            after = _follower(texts[at + 1])
            texts[at + 1] = texts[at + 1].removeprefix(after)
        markups[at] = _unbreakable(before + piece.html + after)

    return "".join(markup + _text_as_html(text) for markup, text in zip(markups, texts, strict=True))


def _with_agreement(pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces, with the particle after each value in the form that fits it."""
    done = []
    value = None  # the value that the next text would follow
    for piece in pieces:
        if piece.role == "text" and value is not None:
            piece = piece._replace(plain=_agreeing_text(value, piece.plain))
        if piece.role == "value":
            value = piece.plain
        elif piece.role != "closer":
            value = None
        done.append(piece)
    return done


def _agreeing_text(value: str, text: str) -> str:
    """Closing quotation marks and one space may stand between a value and its particle."""
    from_particle = text.lstrip("’”'\"").removeprefix(" ")
    before_particle = text.removesuffix(from_particle)
    return before_particle + agree(value, from_particle)


def _text_of(piece: Piece) -> str:
    return piece.plain if piece.role == "text" else ""


def _follower(text: str) -> str:
    found = FOLLOWER.match(text)
    assert found  # The pattern also matches an empty text.
    return found[0]


def _text_as_html(text: str) -> str:
    escaped = html.escape(text, quote=False)
    return BREAKABLE.sub(lambda found: _unbreakable(found[0]), escaped)


def _unbreakable(markup: str) -> str:
    return f'<span class="whole">{markup}</span>'
