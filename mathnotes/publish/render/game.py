"""Draws `{{ play }}`: arms for the reader to pull, and recorded runs whose next pull the reader guesses.

The value is a dict of the arms' `means`, the number of `pulls`, each of the `rivals`' regrets, and perhaps
`replays`. All of it is checked here, so that the script only has to draw it.
"""

import json
import math
import statistics
import string
from collections.abc import Collection
from dataclasses import dataclass

from markupsafe import Markup

from mathnotes.problem import Mistake
from mathnotes.publish.render.values import Value

MAX_ARMS = len(string.ascii_uppercase)  # Each arm is named by a letter.
STEP_KEYS = ("wins", "pulls", "scores", "leaders", "arm", "won", "reason")


@dataclass
class Part:
    """A part of the author's value, and its name for a message. Each method raises Mistake if it does not fit."""

    name: str
    value: Value

    def fields(self, required: Collection[str], optional: Collection[str] = ()) -> dict[str, "Part"]:
        wanted = f"a dict of {', '.join(required)}"
        if optional:
            wanted += f" and perhaps {', '.join(optional)}"
        fields = self.entries(wanted)
        for key in required:
            if key not in fields:
                raise self.must_be(f"{wanted}, but has no {key!r}")
        for key in fields:
            if key not in required and key not in optional:
                raise self.must_be(f"{wanted}, but also has {key!r}")
        return fields

    def entries(self, wanted: str) -> dict[str, "Part"]:
        if not isinstance(self.value, dict):
            raise self.must_be(wanted)
        return {key: Part(f"{self.name}.{key}", item) for key, item in self.value.items()}

    def items(self, size: int | None = None) -> list["Part"]:
        if not isinstance(self.value, list) or not self.value:
            raise self.must_be("a list that is not empty")
        if size is not None and len(self.value) != size:
            raise self.must_be(f"a list of {size} items, not {len(self.value)}")
        return [Part(f"{self.name}[{index}]", item) for index, item in enumerate(self.value)]

    def number(self, high: float = math.inf) -> float:
        value = self.value
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= high:
            raise self.must_be(f"a plain number {_between(0, high)}, not {value!r}")
        if value == math.inf:  # JSON cannot carry it to the script.
            raise self.must_be("a finite number, not inf")
        return value

    def whole(self, low: int = 0, high: float = math.inf) -> int:
        value = self.value
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise self.must_be(f"a whole number, not {value!r}")
        if value % 1 or not low <= value <= high:
            raise self.must_be(f"a whole number {_between(low, high)}, not {value!r}")
        return int(value)

    def text(self) -> str:
        if not isinstance(self.value, str) or not self.value.strip():
            raise self.must_be("text that is not empty")
        return self.value

    def must_be(self, wanted: str) -> Mistake:
        return Mistake(f"{self.name} must be {wanted}")


def draw(name: str, value: Value) -> Markup:
    """The box of the game that the author calls `name`."""
    game = Part(name, value).fields(("means", "pulls", "rivals"), optional=("replays",))
    means = [mean.number(high=1) for mean in game["means"].items()]
    if not 2 <= len(means) <= MAX_ARMS:
        raise game["means"].must_be(f"a list of 2 to {MAX_ARMS} arms, not {len(means)}")
    pulls = game["pulls"].whole(low=1)
    regrets = {}
    for rival, runs in game["rivals"].entries("a dict with a list of regrets for each name").items():
        regrets[rival] = statistics.fmean(run.number() for run in runs.items())
    if "replays" in game:
        for replay in game["replays"].items():
            _check_replay(replay)

    data = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    box = Markup('<div class="game" data-game="{}"><p class="instead">{}</p></div>')
    return box.format(data, _in_words(means, pulls, regrets))


def _check_replay(part: Part) -> None:
    """A replay with `shapes` is drawn as curves, and one without them as bars."""
    replay = part.fields(("name", "hint", "means", "steps"), optional=("shapes",))
    replay["name"].text()
    replay["hint"].text()
    means = [mean.number(high=1) for mean in replay["means"].items()]
    arms = len(means)
    if "shapes" in replay:
        shapes = replay["shapes"].items()
        for shape in shapes:
            _check_shape(shape)
        for each in replay["steps"].items():
            for curve in _checked_step(each, arms, "curves"):
                curve.whole(high=len(shapes) - 1)
    else:
        for each in replay["steps"].items():
            for bar in _checked_step(each, arms, "bars"):
                mean, bonus = bar.items(2)
                mean.number(high=1)
                bonus.number()


def _check_shape(shape: Part) -> None:
    heights = [height.number() for height in shape.items()]
    if len(heights) < 2 or not any(heights):
        raise shape.must_be("two or more heights that are not all 0")


def _checked_step(part: Part, arms: int, picture: str) -> list[Part]:
    """Checks what every step has, and returns each arm's item under the key `picture`."""
    step = part.fields((*STEP_KEYS, picture))
    for wins, pulls in zip(step["wins"].items(arms), step["pulls"].items(arms), strict=True):
        wins.whole(high=pulls.whole())
    for score in step["scores"].items(arms):
        score.number(high=1 if picture == "curves" else math.inf)
    leaders = [leader.whole(high=arms - 1) for leader in step["leaders"].items()]
    if step["arm"].whole() not in leaders:
        raise step["arm"].must_be(f"one of the leaders, {leaders}")
    if step["won"].value not in (True, False):
        raise step["won"].must_be("True or False")
    step["reason"].text()
    return step[picture].items(arms)


def _between(low: float, high: float) -> str:
    if high == math.inf:
        return f"of {low} or more"
    return f"from {low} to {high}"


def _in_words(means: list[float], pulls: int, regrets: dict[str, float]) -> str:
    """What a reader gets on paper or without JavaScript. It counts successes, as regret may not be defined yet."""
    most = pulls * max(means)
    scores = [f"가장 좋은 팔만 당기면 평균 {most:.1f}번"]
    for rival, regret in regrets.items():
        scores.append(f"{rival} 방법으로는 {most - regret:.1f}번")
    return f"화면에서는 팔 {len(means)}개를 {pulls}번 당겨 볼 수 있다. {', '.join(scores)} 성공한다."
