"""Arguments as people type them."""

import re
import unicodedata
from typing import NamedTuple

import click


class PolicyForm(NamedTuple):
    """A policy's class in `mathnotes.bandits`, with an example of its parameter if it takes one."""

    class_name: str
    example: str = ""


class ParsedPolicy(NamedTuple):
    """A policy's class in `mathnotes.bandits`, and the arguments to call it with."""

    class_name: str
    arguments: list[float]


POLICY_FORMS = "ucb:C, epsilon:E, decay:SCALE, ucb1, klucb, thompson"
POLICY_NAMES = {
    "ucb": PolicyForm("UCB", example="0.5"),
    "epsilon": PolicyForm("EpsilonGreedy", example="0.1"),
    "decay": PolicyForm("DecayingEpsilon", example="100"),
    "ucb1": PolicyForm("UCB1"),
    "klucb": PolicyForm("KLUCB"),
    "thompson": PolicyForm("Thompson"),
}
ALIASES = dict.fromkeys(("eps", "ε", "epsilongreedy", "εgreedy", "ε그리디"), "epsilon")

WHOLE_NUMBER = re.compile(
    r"""
    (?P<digits> \d{1,3} (?:[,_]\d{3})+ | \d{1,30} )  # 20,000 or 20_000 or 20000
    (?: e (?P<exponent>\d\d?) )?
    """,
    re.VERBOSE,
)
START_OF_MEANS = re.compile(r"[-−]?[\d.,/]")  # A number or a separator starts so, and an option does not.
MEAN_SEPARATOR = re.compile(r"[\s,/;]+")
SEPARATOR_BUT_COMMA = re.compile(r"[\s/;]")
DOUBLED_SEPARATOR = re.compile(r"[,;/]\s*[,;/]")
ZERO_COMMA_DIGIT = re.compile(r"(?<![\d.])0,\d")  # as in 0,2
PARAMETER_SEPARATOR = re.compile(
    r"""
    \s* [:=] \s*
    (?:\w+=)?  # The parameter may be named, as in ucb:c=0.5.
    """,
    re.VERBOSE,
)


class Count(click.ParamType):
    """A whole number, which may be typed as 20,000 or 20_000 or 2e4."""

    name = "integer"

    def __init__(self, low: int, high: int) -> None:
        self.low = low
        self.high = high

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> int:
        found = WHOLE_NUMBER.fullmatch(_tidy(str(value)))
        if found:
            digits = re.sub("[,_]", "", found["digits"])
            exponent = int(found["exponent"] or 0)
            count = int(digits) * 10**exponent
            if self.low <= count <= self.high:
                return count
        self.fail(f"{value!r} is not a whole number from {self.low:,} to {self.high:,}", param, ctx)


def join_arms(words: list[str]) -> list[str]:
    """Put back together what the shell split in `--arms 0.2 0.3 0.5`."""
    joined: list[str] = []
    for word in words:
        if _ends_with_arms(joined) and START_OF_MEANS.match(word):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined


def _ends_with_arms(words: list[str]) -> bool:
    """Whether the last word holds the value of `--arms`."""
    if len(words) >= 2 and words[-2] == "--arms":
        return True
    return len(words) >= 1 and words[-1].startswith("--arms=")


def parse_means(text: str) -> list[float]:
    """Means between commas, spaces, slashes or semicolons."""
    tidy = _tidy(text).strip("[]() ,")
    if _has_decimal_commas(tidy):
        raise ValueError(f"--arms {text!r} seems to use decimal commas; write 0.2, not 0,2")
    if DOUBLED_SEPARATOR.search(tidy):
        raise ValueError(f"--arms {text!r} has nothing between two separators")
    return [_number(word, "--arms") for word in MEAN_SEPARATOR.split(tidy) if word]


def _has_decimal_commas(text: str) -> bool:
    """True for `0,2 0,5`, where something else separates the means. `0,1` is the two means 0 and 1."""
    if "." in text or not ZERO_COMMA_DIGIT.search(text):
        return False
    return bool(SEPARATOR_BUT_COMMA.search(text.replace(", ", ",")))


def parse_policy(text: str) -> ParsedPolicy:
    """Read a policy such as `ucb:0.5` or `Thompson`."""
    word, *parameters = PARAMETER_SEPARATOR.split(_tidy(text), maxsplit=1)
    word = re.sub(r"[-_ ]", "", word)
    name = ALIASES.get(word, word)
    if name not in POLICY_NAMES:
        raise ValueError(f"unknown --policy {text!r}; choose from {POLICY_FORMS}")
    form = POLICY_NAMES[name]
    if form.example and not parameters:
        raise ValueError(f"write --policy {text!r} as {name}:{form.example}")
    if parameters and not form.example:
        raise ValueError(f"write --policy {text!r} as {name}")
    arguments = [_number(parameter, f"--policy {text}") for parameter in parameters]
    return ParsedPolicy(form.class_name, arguments)


def _tidy(text: str) -> str:
    """Undo differences of case, width and minus sign."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").strip().lower()


def _number(word: str, where: str) -> float:
    literal = word
    if word.endswith("%"):
        literal = word.removesuffix("%") + "e-2"  # Dividing by 100 would add a rounding error.
    try:
        return float(literal)
    except ValueError:
        raise ValueError(f"{where}: {word!r} is not a number") from None
