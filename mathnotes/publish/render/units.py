"""Which numbers of a comparison are percentages: those that the page shows so, and those compared with them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mathnotes.estimate import Estimate
from mathnotes.publish.render.values import Leaf, Term, ValuePath

USUAL_PERCENT = ".1%"

Formats = Mapping[ValuePath, str]
"""How the page prints each value, by the `key` of its Term."""


class Scaled(NamedTuple):
    """A term such as `5 * b` or `b / 2`, as `b` and what it is multiplied by."""

    base: Term
    factor: float


def formats_of(shown: Iterable[tuple[Term, str]]) -> dict[ValuePath, str]:
    """Of two formats for one value a percentage wins, and otherwise the first."""
    formats: dict[ValuePath, str] = {}
    for term, spec in shown:
        if "%" not in spec:
            formats.setdefault(term.key, spec)
            continue
        for part in [term, *_summands(term)]:
            is_percentage_already = "%" in formats.get(part.key, "")
            if not part.is_constant and not is_percentage_already:
                formats[part.key] = spec
    return formats


def _summands(term: Term) -> Iterator[Term]:
    if term.is_sum:
        for operand in term.operands:
            yield operand
            yield from _summands(operand)


def scaled(term: Term) -> Scaled | None:
    """None unless the term is multiplied or divided by a typed number."""
    if term.symbol not in ("×", "÷"):
        return None
    first, second = term.operands
    if second.is_constant and term.symbol == "÷":
        return Scaled(first, 1 / second.mean)
    if second.is_constant:
        return Scaled(first, second.mean)
    if first.is_constant and term.symbol == "×":
        return Scaled(second, first.mean)
    return None


def is_percentage(term: Term, formats: Formats) -> bool:
    """Whether the term is a percentage in itself, whatever it is compared with."""
    if term.only_leaf is not None:
        return term.only_leaf.percent or "%" in spec_of(term.only_leaf, formats)
    if "%" in formats.get(term.key, ""):
        return True
    return any(is_percentage(operand, formats) for operand in in_same_unit(term))


def in_same_unit(term: Term) -> Sequence[Term]:
    """The operands that have the unit of their result. Those of `a / b` do not, nor does the 2 of `2 * a`."""
    if term.is_sum:
        return term.operands
    parts = scaled(term)
    if parts is None:
        return []
    is_count_over_total = term.symbol == "÷" and abs(parts.base.mean) > 1 and abs(parts.factor) < 0.1
    if is_count_over_total:  # `hits / 200` is a share, and `hits` is not.
        return []
    return [parts.base]


def spec_of(leaf: Leaf, formats: Formats) -> str:
    """The format that a sentence gives the value, or else a table, or else a sentence gives its like."""
    if not leaf.path:
        return ""
    if leaf.path in formats:
        return formats[leaf.path]
    if "%" in leaf.spec:
        return leaf.spec

    # The other items of a list or a dict of measured shares are taken to be shares too.
    if isinstance(leaf.value, Estimate) and 0 <= leaf.value.mean <= 1:
        specs = [spec for path, spec in formats.items() if path[:2] == leaf.path[:2]]
        if specs and all("%" in spec for spec in specs):
            return specs[0]
    return ""
