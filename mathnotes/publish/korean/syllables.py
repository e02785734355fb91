"""Hangul syllables, as Unicode lays them out."""

import re

SYLLABLE = re.compile("[가-힣]")

FINALS = 28  # The ways a syllable can end. In Unicode's order they come round every 28 syllables.
NO_FINAL = 0
RIEUL = 8  # ㄹ


def is_syllable(character: str) -> bool:
    return "가" <= character <= "힣"


def starts_with_hangul(text: str) -> bool:
    return is_syllable(text[:1])


def final_consonant(syllable: str) -> int:
    """The number of the consonant that the syllable ends in, or NO_FINAL."""
    return (ord(syllable) - ord("가")) % FINALS
