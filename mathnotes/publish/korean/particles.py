"""The form of a Korean particle after a computed value: 61.1로, 330.6으로, 89.3%가."""

import re
from typing import NamedTuple

from mathnotes.publish.korean.syllables import NO_FINAL, RIEUL, final_consonant, is_syllable

# The last syllable of each character as it is read aloud.
SOUNDS = {
    # A whole number that ends in 0 is read 십, 백, 천 or 만; like 영, each ends in a consonant other than ㄹ.
    **dict(zip("0123456789", "영일이삼사오육칠팔구", strict=True)),
    **dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹", "곱"),  # 10⁵⁴ is read 십의 오십사제곱.
    "%": "트",
    "L": "엘",
    "M": "엠",
    "N": "엔",
    "R": "알",
}
OTHER_LETTER = "비"  # The name of every other Latin letter ends in a vowel, as that of B does.


class Particle(NamedTuple):
    """A particle with two forms. `pattern` matches either of them at the start of a text."""

    after_consonant: str
    after_vowel: str
    pattern: re.Pattern[str]


def _particle(after_consonant: str, after_vowel: str, rest: str = "") -> Particle:
    """`rest` is a pattern for what may follow the particle within its word."""
    pattern = re.compile(f"({after_consonant}|{after_vowel})(?={rest}(?![가-힣]))")
    return Particle(after_consonant, after_vowel, pattern)


ALTERNATING = [
    _particle("으로", "로", rest="(?:[는도만의서써]|부터)*"),
    _particle("이었", "였", rest="[가-힣]+"),
    _particle("이라", "라", rest="(?:[고는도면서])?"),
    _particle("이어서", "여서"),
    _particle("이에요", "예요"),
    _particle("이다", "다"),
    _particle("이나", "나"),
    _particle("이란", "란"),
    _particle("이면", "면"),
    _particle("이", "가"),
    _particle("은", "는"),
    _particle("을", "를"),
    _particle("과", "와", rest="(?:[는도의])?"),
]

PARTICLES = re.findall(
    r"\w+",
    "에서부터 으로부터 에서는 에서도 에서의 으로는 으로도 으로서 으로써 이라는 이라고 로부터 "
    "에서 에게 에는 에도 으로 로는 부터 까지 보다 처럼 마다 만큼 이다 이나 이란 라는 과의 와의 "
    "은 는 을 를 의 에 이 가 과 와 로 도 만 란",
)
"""The common particles, longest first."""


def agree(value: str, following: str) -> str:
    """`following`, with a particle at its start put in the form that the sound of `value` takes."""
    sound = _last_sound(value)
    if not is_syllable(sound):
        return following
    for particle in ALTERNATING:
        found = particle.pattern.match(following)
        if found:
            return _form_after(sound, particle) + following[found.end() :]
    return following


def _last_sound(value: str) -> str:
    """Closing brackets and quotation marks are not read aloud."""
    last = value.rstrip(")]’”'\" ")[-1:].upper()
    if last in SOUNDS:
        return SOUNDS[last]
    if "A" <= last <= "Z":
        return OTHER_LETTER
    return last


def _form_after(syllable: str, particle: Particle) -> str:
    final = final_consonant(syllable)
    if final == NO_FINAL:
        return particle.after_vowel
    if (
        final == RIEUL and particle.after_vowel == "로"
    ):  # This one particle treats ㄹ as a vowel: 1로, but 1은.
        return particle.after_vowel
    return particle.after_consonant
