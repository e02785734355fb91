"""Korean for Material's search, which matches only the beginnings of words between separators."""

import itertools
import re

from mathnotes.korean.particles import PARTICLES

# These also end ordinary two-syllable words (차이, 결과, 경로), so they need a longer stem before them.
_AMBIGUOUS = set("이가과로도만란의")
_SURE = "|".join(particle for particle in PARTICLES if particle not in _AMBIGUOUS)
_PARTICLE = (
    rf"(?:(?<=[가-힣])(?:{_SURE})|(?<=[가-힣]{{2}})[{''.join(sorted(_AMBIGUOUS))}]"
    rf"|(?<=[A-Za-z0-9α-ω%)”’])(?:{'|'.join(PARTICLES)}))(?![가-힣])"
)
SEPARATOR = rf"&[a-z]+;|&#x?\w+;|{_PARTICLE}|[^0-9A-Za-zα-ωΑ-Ω가-힣ㄱ-ㅣ]|(?<=[A-Za-z0-9α-ω])(?=[가-힣])"
"""Splits both the index and the query, dropping particles. It is the same pattern in Python and JavaScript."""

_SPLIT = re.compile(SEPARATOR)


def words(text: str) -> list[str]:
    """As the index holds them."""
    return [word.lower() for word in _SPLIT.split(text) if word]


def hidden_words(text: str) -> str:
    """What a reader may type that starts no word of `text`: 학습 for 강화학습, 표본오차 for 표본 오차."""
    found = set()
    for phrase in re.split(r"[^\w ]", text):
        stems = [stem for stem in _SPLIT.split(phrase) if re.fullmatch("[가-힣]+", stem)]
        found |= {stem[start:] for stem in stems for start in range(1, len(stem) - 1)}
        for run in itertools.chain(_runs(phrase.split(), 2), _runs(phrase.split(), 3)):
            if all(word in stems for word in run[:-1]) and "가" <= run[-1] <= "힤":
                found.add("".join(run))
    return " ".join(sorted(found))


def _runs(items: list[str], size: int) -> list[list[str]]:
    return [items[start : start + size] for start in range(len(items) - size + 1)]
