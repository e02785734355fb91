"""The form of a Korean particle after a computed value: 61.1로, 330.6으로, 89.3%가."""

import re

SOUNDS = dict(zip("0123456789%LMNR", [*"영일이삼사오육칠팔구트엘엠엔알"], strict=True))
SOUNDS |= dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹", "곱")  # 10⁵⁴ is read 십의 오십사제곱
RIEUL = 8

# After a consonant, after a vowel, and what may follow within the word.
PAIRS = [
    ("으로", "로", "(?:[는도만의서써]|부터)*"),
    ("이었", "였", "[가-힣]+"),
    ("이라", "라", "(?:[고는도면서])?"),
    ("이어서", "여서", ""),
    ("이에요", "예요", ""),
    ("이다", "다", ""),
    ("이나", "나", ""),
    ("이란", "란", ""),
    ("이면", "면", ""),
    ("이", "가", ""),
    ("은", "는", ""),
    ("을", "를", ""),
    ("과", "와", "(?:[는도의])?"),
]
FORMS = [
    (closed, open_, re.compile(f"({closed}|{open_})(?={rest}(?![가-힣]))")) for closed, open_, rest in PAIRS
]

PARTICLES = re.findall(
    r"\w+",
    "에서부터 으로부터 에서는 에서도 에서의 으로는 으로도 으로서 으로써 이라는 이라고 로부터 "
    "에서 에게 에는 에도 으로 로는 부터 까지 보다 처럼 마다 만큼 이다 이나 이란 라는 과의 와의 "
    "은 는 을 를 의 에 이 가 과 와 로 도 만 란",
)
"""Longest first."""


def agree(value: str, following: str) -> str:
    """`following`, with a particle at its start put in the form that the sound of `value` takes."""
    last = value.rstrip(")]’”'\" ")[-1:].upper()
    sound = SOUNDS.get(last, "비" if "A" <= last <= "Z" else last)
    if not "가" <= sound <= "힣":
        return following
    # A whole number that ends in 0 is read 십, 백, 천 or 만; like 영, each ends in a consonant other than ㄹ.
    final = (ord(sound) - ord("가")) % 28
    for closed, open_, form in FORMS:
        if found := form.match(following):
            takes_open = final == 0 or (final == RIEUL and open_ == "로")
            return (open_ if takes_open else closed) + following[found.end() :]
    return following
