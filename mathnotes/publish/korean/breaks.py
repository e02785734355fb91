"""Joins the pieces of a line of prose, so that each particle fits its value and stays on its line."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from mathnotes.publish.korean.particles import PARTICLES, agree

OPENER = re.compile(r"[(“‘.,)?!]?\Z")
FOLLOWER = re.compile(rf"(?: (?:{'|'.join(PARTICLES)})(?![가-힣])|[가-힣]*)[.,)”’]*")
# Even with `word-break: keep-all`, a browser may break 95%|가, ε-|그리디 and “말”|로.
BREAKABLE = re.compile(r"((?:(?<![\d.,])\d[\d.,]*%|(?<![A-Za-z])[A-Zα-ω]-|[가-힣]?[”’)])[가-힣]+)")


class Piece(NamedTuple):
    """`role` is "text" (in `plain`), "closer" (a closing tag), "word" (kept with its particle),
    "value" (a word whose particle must agree with it), or "other"."""

    role: str
    html: str = ""
    plain: str = ""


def agreed(pieces: Sequence[Piece]) -> list[Piece]:
    done, value = [], None
    for piece in pieces:
        if piece.role == "text" and value is not None:
            rest = piece.plain.lstrip("’”'\"").removeprefix(" ")
            piece = piece._replace(plain=piece.plain.removesuffix(rest) + agree(value, rest))
        if piece.role == "value":
            value = piece.plain
        elif piece.role != "closer":
            value = None
        done.append(piece)
    return done


def as_plain(pieces: Sequence[Piece]) -> str:
    return "".join(piece.plain for piece in agreed(pieces))


def as_html(pieces: Sequence[Piece]) -> str:
    pieces = agreed(pieces)
    texts = [piece.plain if piece.role == "text" else "" for piece in (*pieces, Piece("other"))]
    parts = [piece.html for piece in pieces]
    for i, piece in enumerate(pieces):
        if piece.role in ("word", "value"):
            before, after = OPENER.search(texts[i - 1][-1:]), FOLLOWER.match(texts[i + 1])
            assert before and after
            texts[i - 1], texts[i + 1] = texts[i - 1].removesuffix(before[0]), texts[i + 1][after.end() :]
            parts[i] = f'<span class="whole">{before[0]}{piece.html}{after[0]}</span>'
    return "".join(part + _text(text) for part, text in zip(parts, texts, strict=False))


def _text(text: str) -> str:
    parts = (html.escape(part, quote=False) for part in BREAKABLE.split(text))
    return "".join(f'<span class="whole">{part}</span>' if i % 2 else part for i, part in enumerate(parts))
