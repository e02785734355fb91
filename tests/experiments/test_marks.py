"""A reader with a calculator does the arithmetic of each check mark again, from nothing but its printed text."""

import ast
import html
import math
import random
import re
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pytest

from mathnotes.estimate import Estimate
from mathnotes.problem import Mistake
from mathnotes.publish.render import blocks, claims
from mathnotes.publish.render.luck import Mark
from mathnotes.publish.render.values import Named, Scope
from mathnotes.report import Report
from tests.support import needs

CHECK = re.compile(r'<span class="check"><span>(.*?)</span> <b>(.*?)</b> <small>(.*?)</small>')
POWER = re.compile("\xa0×\xa010([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)")
RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?(?:%p?)?"
DIFFERENCE = re.compile(rf"차이는 ({NUMBER})이고, 운을 넉넉히 쳐도 ({NUMBER}) 이상이다")
RATIO = re.compile(rf"잰 값은 ({NUMBER})배이고, 운을 넉넉히 쳐도 ({NUMBER})배(는 된다|를 넘지 않는다)")
LEAD = re.compile(rf"표준오차의 ({NUMBER})배(다|가 넘는다)\(기준 ({NUMBER})배\)")
NEAR = re.compile(rf"차이(는|:) ({NUMBER})(?: 안이다)?\. 허용한 폭: ({NUMBER})\.")


class Measured(NamedTuple):
    mean: float
    se: float = 0.0


class Read(NamedTuple):
    """A printed number, and the worth of its last digit."""

    value: float
    step: float

    def is_rounded_from(self, exact):
        return abs(exact - self.value) <= 0.500001 * self.step


def read(text):
    number = Decimal(text.rstrip("%p"))
    if "%" in text:
        number = number.scaleb(-2)
    return Read(float(number), 10.0 ** number.as_tuple().exponent)


def as_typed(markup):
    text = re.sub(r"(?<=\d),(?=\d{3})", "", html.unescape(markup))
    text = POWER.sub(lambda found: "e" + found[1].translate(RAISED), text)
    return text.translate(str.maketrans("−×÷", "-*/"))


def parse(side):
    """`1 ± 2` becomes the tuple (1, 2)."""
    side = re.sub(NUMBER, lambda found: repr(read(found[0]).value), side)
    return ast.parse(side.replace(" ± ", ", "), mode="eval").body


def work_out(node):
    """The errors are independent, and are carried to first order."""
    match node:
        case ast.Constant(value):
            return Measured(value)
        case ast.Tuple([mean, se]):
            return Measured(work_out(mean).mean, work_out(se).mean)
        case ast.UnaryOp(ast.USub(), operand):
            inner = work_out(operand)
            return Measured(-inner.mean, inner.se)
    a = work_out(node.left)
    b = work_out(node.right)
    match node.op:
        case ast.Add():
            return Measured(a.mean + b.mean, math.hypot(a.se, b.se))
        case ast.Sub():
            return Measured(a.mean - b.mean, math.hypot(a.se, b.se))
        case ast.Mult():
            return Measured(a.mean * b.mean, math.hypot(a.se * b.mean, b.se * a.mean))
    return Measured(a.mean / b.mean, math.hypot(a.se / b.mean, b.se * a.mean / b.mean**2))


def recompute(numbers, remark):
    """Gives the kind of the mark, once all of its arithmetic has come out as printed."""
    left_text, sign, right_text = re.split(" ([<>≤≥=≈]) ", as_typed(numbers))
    remark = as_typed(remark)
    if sign == "=" and left_text == right_text:
        return "equal"
    assert_one_unit(left_text, right_text, remark)
    greater, lesser = parse(left_text), parse(right_text)
    if sign in "<≤":
        greater, lesser = lesser, greater
    gap = work_out(ast.BinOp(greater, ast.Sub(), lesser))

    if sign == "=":
        assert work_out(greater).mean == pytest.approx(work_out(lesser).mean, rel=1e-4)
        return "equal"
    if sign == "≈":
        assert_near(gap, remark)
        return "near"
    if sign in "≤≥" and abs(gap.mean) <= 1e-12 * abs(work_out(greater).mean):
        return "equal"
    assert gap.mean > 0
    if not gap.se and "운을 넉넉히" not in remark:
        return "exact"

    needed = assert_lead(gap, remark) if gap.se else None
    if RATIO.search(remark):
        assert_ratio(greater, lesser, remark)
        return "ratio"
    if DIFFERENCE.search(remark):
        assert_difference(gap, needed, remark)
        return "difference"
    assert re.search("시드|그대로 비교했다|운일 수 있다", remark)  # Only a plain number excuses the bound.
    return "plain"


def assert_one_unit(left, right, remark):
    """Where a measured share faces a percentage, it is one too. Ratios and products have units of their own."""
    sides = [re.sub(r"^[\d.]+ \* | [*/] [\d.]+$", "", side) for side in (left, right)]
    if any(" * " in side or " / " in side for side in sides):
        return
    in_percent = {"%" in number for side in sides for number in re.findall(NUMBER, side)}
    is_scaled = sides != [left, right]
    if is_scaled and len(in_percent) == 2:  # The factor may be a value too, as in `1% × 200 < 1`.
        assert not re.search(r"\b0\.\d+ ±", left + right)
        return
    assert len(in_percent) == 1
    difference = DIFFERENCE.search(remark)
    if difference:
        assert {"%" in number for number in difference.groups()} == in_percent


def assert_lead(gap, remark):
    lead, ending, needed = LEAD.search(remark).groups()
    if ending == "다":
        assert read(lead).is_rounded_from(gap.mean / gap.se)
    else:
        assert gap.mean / gap.se > read(lead).value
    assert read(lead).value > read(needed).value
    return read(needed).value


def assert_difference(gap, needed, remark):
    difference, bound = map(read, DIFFERENCE.search(remark).groups())
    assert difference.is_rounded_from(gap.mean)
    assert 0 < bound.value <= difference.value
    if needed is not None:
        # The printed error may be off by a twentieth, and the printed multiple by half of its last digit.
        slack = 2 * bound.step + (0.06 * needed + 0.06) * gap.se
        assert bound.value == pytest.approx(gap.mean - needed * gap.se, abs=slack)


def assert_ratio(greater, lesser, remark):
    ratio, bound, ending = RATIO.search(remark).groups()
    subject, scaled = (greater, lesser) if ending == "는 된다" else (lesser, greater)
    is_factor_first = isinstance(scaled.op, ast.Mult) and isinstance(scaled.left, ast.Constant)
    bases = [scaled.right, scaled.left] if is_factor_first else [scaled.left]
    bases = [
        base for base in bases if read(ratio).is_rounded_from(work_out(subject).mean / work_out(base).mean)
    ]
    assert bases
    factor = work_out(scaled).mean / work_out(bases[0]).mean
    if ending == "는 된다":
        assert factor * (1 - 1e-9) <= read(bound).value <= read(ratio).value
    else:
        assert read(ratio).value <= read(bound).value <= factor * (1 + 1e-9)


def assert_near(gap, remark):
    kind, reach, allowed = NEAR.search(remark).groups()
    assert read(reach).value <= read(allowed).value
    if kind == "는":
        assert abs(gap.mean) + gap.se <= read(reach).value
    else:
        assert read(reach).is_rounded_from(abs(gap.mean))


def kinds_of_marks(page):
    kinds = []
    for words, numbers, remark in CHECK.findall(page):
        try:
            assert not re.search(r"\w_\w|\b[a-z]+\d+\b", words, re.ASCII), "a name from the code shows"
            assert not re.search(r"\de-?\d", numbers + remark), "a power of ten is not typeset"
            kinds.append(recompute(numbers, remark))
        except (AssertionError, AttributeError) as error:
            raise AssertionError(f"{words} | {numbers} | {remark}") from error
    return kinds


@needs()
def test_every_mark_on_the_site_gives_its_own_result(site):
    kinds = []
    for path in site.rglob("index.html"):
        page = path.read_text(encoding="utf-8")
        found = kinds_of_marks(page)
        assert len(found) == page.count('<span class="check">')
        kinds += found
    assert len(kinds) > 100
    assert {"ratio", "difference", "near", "exact"} <= set(kinds)


@pytest.mark.parametrize(
    ("numbers", "remark"),
    [
        (
            "3% < 4% ± 0.3%",
            "차이는 1%p이고, 운을 넉넉히 쳐도 0.1%p 이상이다. 표준오차의 4.5배다(기준 2.8배).",
        ),
        (
            "0.01145 ± 0.00076 < 5%",
            "차이는 3.9%p이고, 운을 넉넉히 쳐도 3.6%p 이상이다. 표준오차의 51배다(기준 3배).",
        ),
        ("95% > 95%", claims.EXACT),
        ("95% ≈ 95%", "차이: 0.22%p. 허용한 폭: 1%p."),
        ("96 ± 1 > 5 × 10", "잰 값은 9.1배이고, 운을 넉넉히 쳐도 8.1배는 된다. 표준오차의 46배다(기준 3배)."),
        ("96 ± 1 > 50", "표준오차의 46배다(기준 3배)."),
    ],
)
def test_the_calculator_catches_a_mark_that_does_not_add_up(numbers, remark):
    with pytest.raises(AssertionError):
        recompute(numbers, remark)


FORMS = [
    "a > b",
    "b <= a",
    "a > {k} * b",
    "b * {k} < a",
    "b < a / {k}",
    "a < {k} * b",
    "a - b > {x}",
    "a > {x}",
    "-a < -{x}",
    "a / b > {k}",
    "a + b > 2 * b",
    "near(a, b, within={x})",
    "near(a / b, {k}, within=30%)",
]
SHARE_FORMATS = [None, ".0%", ".1%", "±.2%", ".2f"]
OTHER_FORMATS = [None, ".0f", "±.1f", ".3f", ".1e", ".2g"]


def some_value(chance, size, *, is_share):
    """An exact number, a share of a few runs, or the mean of skewed runs."""
    draws = np.random.default_rng(chance.getrandbits(32))
    runs = chance.choice([20, 200, 4000])
    if chance.random() < 0.25:
        return size
    if is_share:
        return Estimate.share(draws.random(runs) < size)
    spread = 10 ** chance.uniform(-4, 0)
    return Estimate.of(size * (1 + spread * (draws.exponential(size=runs) - 1)))


def some_scope(chance):
    """Two values, often close together, with the formats that a page might give them."""
    is_share = chance.random() < 0.4
    size = chance.random() if is_share else 10 ** chance.uniform(-9, 13)
    shrink = 1 + 10 ** chance.uniform(-4, 1.5)
    report = Report()
    formats = {}
    for name, own_size in ("a", size), ("b", size / shrink):
        value = some_value(chance, own_size, is_share=is_share)
        report.value(name, name.upper(), value, exact=not isinstance(value, Estimate))
        spec = chance.choice(SHARE_FORMATS if is_share else OTHER_FORMATS)
        if spec:
            formats["own", name] = spec
    return Scope(lambda _: Named("own", report, "", {}), {}), formats, size


def mark_of(condition, scope, formats):
    """None if the claim is false."""
    (comparison,) = claims.comparisons(condition)
    try:
        check = claims.compare(comparison, scope, formats)
    except Mistake:
        return None
    return str(blocks.claim(1, Mark([check], weak=False, varied=False), ""))


@pytest.mark.parametrize("form", FORMS)
def test_generated_marks_give_their_own_results(form):
    chance = random.Random(form)
    kinds = []
    for _ in range(300):
        scope, formats, size = some_scope(chance)
        condition = form.format(k=chance.choice([1.1, 1.5, 2, 3]), x=f"{size * chance.random():.2g}")
        kinds += kinds_of_marks(mark_of(condition, scope, formats) or "")
    assert len(kinds) > 20


@pytest.mark.parametrize(("form", "bolder"), [("a > {} * b", 1), ("b < {} * a", -1)])
def test_the_bound_of_a_ratio_is_the_boldest_factor_that_would_pass(form, bolder):
    chance = random.Random(form)
    tried = 0
    for _ in range(300):
        scope, formats, _ = some_scope(chance)
        found = RATIO.search(as_typed(mark_of(form.format(1.1**bolder), scope, formats) or ""))
        if found:
            bound = read(found[2])
            assert mark_of(form.format(bound.value), scope, formats)
            assert not mark_of(form.format(bound.value + bolder * bound.step), scope, formats)
            tried += 1
    assert tried > 30
