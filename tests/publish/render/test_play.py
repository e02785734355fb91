"""What `{{ play }}` accepts, and what it says in place of the game."""

import math
import re

import pytest

from mathnotes.problem import Mistake
from mathnotes.publish.render import game

PLAIN = {"means": [0.25, 0.75], "pulls": 4, "rivals": {"맞수": [0.0, 1.0]}}
STEP = {"wins": [1, 0], "pulls": [1, 1], "scores": [0.9, 0.4], "leaders": [0], "arm": 0, "won": True}
REPLAY = {"name": "이름", "hint": "도움말", "means": [0.25, 0.75]}


def bars(**changes):
    step = STEP | {"reason": "까닭", "bars": [[0.5, 0.4], [0, 0.4]]} | changes
    return {"replays": [REPLAY | {"steps": [step]}]}


def curves(shapes, chosen):
    step = STEP | {"reason": "까닭", "curves": chosen}
    return {"replays": [REPLAY | {"steps": [step], "shapes": shapes}]}


@pytest.mark.parametrize("more", [{}, bars(), curves([[0, 1], [1, 0]], [0, 1])])
def test_the_sentence_counts_successes(more):
    assert "가장 좋은 팔만 당기면 평균 3.0번, 맞수 방법으로는 2.5번 성공한다." in game.draw(
        "game", PLAIN | more
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rivals": {"맞수": []}}, "game.rivals.맞수 must be a list that is not empty"),
        ({"rivals": {"맞수": ["1"]}}, "game.rivals.맞수[0] must be a plain number of 0 or more"),
        ({"rivals": {"맞수": [math.inf]}}, "game.rivals.맞수[0] must be a finite number"),
        (bars(scores=[math.inf, 0]), "scores[0] must be a finite number"),
        ({"rivals": [1.0]}, "game.rivals must be a dict with a list of regrets"),
        ({"means": [0.5, 50]}, "game.means[1] must be a plain number from 0 to 1, not 50"),
        ({"means": [0.5]}, "game.means must be a list of 2 to 26 arms"),
        ({"pulls": 0}, "game.pulls must be a whole number of 1 or more"),
        ({"pulls": 2.5}, "game.pulls must be a whole number"),
        ({"replay": []}, "but also has 'replay'"),
        ({"replays": [REPLAY]}, "but has no 'steps'"),
        (bars(wins=[2, 0]), "steps[0].wins[0] must be a whole number from 0 to 1"),
        (bars(scores=[0.9]), "steps[0].scores must be a list of 2 items, not 1"),
        (bars(arm=1), "steps[0].arm must be one of the leaders"),
        (bars(won="yes"), "steps[0].won must be True or False"),
        (bars(reason=""), "steps[0].reason must be text"),
        (curves([[0, 1]], [0, 1]), "curves[1] must be a whole number from 0 to 0"),
        (curves([[0, 0]], [0, 0]), "shapes[0] must be two or more heights"),
    ],
)
def test_a_malformed_value_is_refused_by_the_name_of_its_part(change, message):
    with pytest.raises(Mistake, match=re.escape(message)):
        game.draw("game", PLAIN | change)


def test_a_value_that_is_no_dict_is_refused():
    with pytest.raises(Mistake, match="game must be a dict of means, pulls, rivals"):
        game.draw("game", 3)
