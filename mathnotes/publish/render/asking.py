"""All that a page may ask of the World while it is drawn. While the answers stay the same, so does the page."""

from collections.abc import Callable
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from mathnotes.publish.render.world import Card, Settings, World

P = ParamSpec("P")
T = TypeVar("T")
FAILED = object()  # equals no answer, so a page whose question failed is always drawn again


class Question(NamedTuple):
    """A method of the World, and the arguments that a page called it with."""

    function: Callable[..., object]
    arguments: tuple[object, ...]


def _noted(function: Callable[Concatenate[World, P], T]) -> Callable[Concatenate["Asking", P], T]:
    """Turn a method of World into one of Asking, which notes each question with its answer."""

    def ask(self: "Asking", /, *arguments: P.args, **keywords: P.kwargs) -> T:
        question = Question(function, arguments)
        self._answers[question] = FAILED  # until it has an answer
        answer = function(self._world, *arguments, **keywords)
        self._answers[question] = answer
        return answer

    return ask


def _settings(world: World) -> Settings:
    return world.settings


def _cards(world: World) -> tuple[Card | str, ...]:
    return world.cards


class Asking:
    """Each method is the World's of that name, and notes its answer."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._answers: dict[Question, object] = {}

    address = _noted(World.address)
    anchor = _noted(World.anchor)
    api = _noted(World.api)
    cards = _noted(_cards)
    cited_on = _noted(World.cited_on)
    content = _noted(World.content)
    experiment = _noted(World.experiment)
    has_anchor = _noted(World.has_anchor)
    is_draft = _noted(World.is_draft)
    lab = _noted(World.lab)
    label = _noted(World.label)
    named = _noted(World.named)
    own = _noted(World.own)
    result = _noted(World.result)
    settings = _noted(_settings)
    title = _noted(World.title)

    def answers(self) -> dict[Question, object]:
        return self._answers


def still_hold(answers: dict[Question, object], world: World) -> bool:
    """Whether this World gives the same answers, so that the page need not be drawn again."""
    for question, was in answers.items():
        try:
            now = question.function(world, *question.arguments)
        except (LookupError, ValueError):  # What was there to be asked about has gone.
            return False
        if now is not was and now != was:  # The test of identity spares comparing a large result.
            return False
    return True
