import re

import pytest

from mathnotes.korean.search import SEPARATOR, hidden_words

TEXT = (
    " 강화학습에서 ε-그리디는 UCB로 바꾼다. 후회(regret)를 “낙관적 초기화”라 한다. "
    " 표본 오차가 탐색·활용 기울기 하나. "
)


def tokens(text):
    return [token.lower() for token in re.split(SEPARATOR, text) if token]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        *(
            (query, True)
            for query in ("학습", "regret", "낙관적", "활용", "표본오차", "기울기가", "초기화를", "UCB가")
        ),
        *((query, False) for query in ("기린", "냉장고", "오차탐색", "가을")),
    ],
)
def test_a_query_starts_an_indexed_word(query, found):
    indexed = tokens(TEXT) + tokens(hidden_words(TEXT))
    assert any(word.startswith(token) for token in tokens(query) for word in indexed) == found


def test_words_that_only_end_like_particles_stay_whole():
    assert tokens("차이 결과 경로 정의 결과가 팔을") == ["차이", "결과", "경로", "정의", "결과", "팔"]
