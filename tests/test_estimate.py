import math

import numpy as np
import pytest
from scipy.stats import binom

from mathnotes.estimate import Estimate


def test_the_standard_error_is_s_over_root_n():
    assert Estimate.of([1, 2, 3, 6]) == Estimate(3, pytest.approx(math.sqrt(14 / 3 / 4)))


def test_one_sample_beats_nothing():
    alone = Estimate.of([5])
    assert math.isnan(alone.se) and not alone > 0 and not alone < 10


def test_a_comparison_needs_three_standard_errors_of_the_difference():
    assert Estimate(0, 3) < Estimate(15.1, 4)
    assert not Estimate(0, 3) < Estimate(14.9, 4) and not Estimate(0, 3) > Estimate(14.9, 4)
    assert 1 < Estimate(2, 0.3) < 3


def test_a_noisy_estimate_is_not_near_even_its_own_mean():
    assert Estimate(1, 0.01).near(1.05, within=0.1)
    assert not Estimate(1, 0.05).near(1, within=0.1)


def test_a_share_of_zero_is_not_certain():
    assert Estimate.share([False] * 200).mean == 0
    assert not Estimate.share([False] * 200) < 0.01


def test_errors_propagate():
    assert Estimate(10, 0.3) / Estimate(5, 0.2) == Estimate(2, pytest.approx(0.1))
    assert 1 - 2 * Estimate(3, 0.5) == Estimate(-5, 1)


def test_a_share_takes_only_outcomes():
    with pytest.raises(ValueError, match="true or false"):
        Estimate.share([0.2, 3])


def test_no_samples_is_an_error():
    with pytest.raises(ValueError, match="non-empty"):
        Estimate.of([])


def passes(draw, truth, trials):
    """How often `mean < truth` and `mean > truth`, which are both false, pass."""
    rng = np.random.default_rng(0)
    estimates = [Estimate.of(draw(rng)) for _ in range(trials)]
    return sum(e < truth for e in estimates) / trials, sum(e > truth for e in estimates) / trials


@pytest.mark.slow
@pytest.mark.parametrize("n", [2, 3, 5, 30, 200])
def test_a_false_comparison_of_normal_samples_seldom_passes(n):
    assert max(passes(lambda rng: rng.normal(size=n), 0, 60_000)) <= 0.002


@pytest.mark.parametrize(("sigma", "most"), [(1, 0.005), (2, 0.025)])
def test_a_false_comparison_of_skewed_samples_seldom_passes(sigma, most):
    assert max(passes(lambda rng: rng.lognormal(0, sigma, 200), math.exp(sigma**2 / 2), 20_000)) <= most


@pytest.mark.parametrize("n", [1, 5, 30, 200])
@pytest.mark.parametrize("kind", [bool, int, float])
def test_a_false_comparison_of_booleans_seldom_passes_at_any_rate(n, kind):
    estimates = [Estimate.of((np.arange(n) < hits).astype(kind)) for hits in range(n + 1)]
    for p in *np.geomspace(1e-4, 0.5, 30), *(1 - np.geomspace(1e-4, 0.5, 30)):
        chances = binom.pmf(range(n + 1), n, p)
        assert chances @ [e < p for e in estimates] <= 0.0014 >= chances @ [e > p for e in estimates]


def test_two_samples_of_unequal_size_and_spread_seldom_differ_by_luck():
    rng = np.random.default_rng(0)
    assert (
        sum(Estimate.of(rng.normal(0, 3, 2)) < Estimate.of(rng.normal(0, 5, 40)) for _ in range(5_000)) <= 10
    )


def test_real_differences_are_still_found():
    rng = np.random.default_rng(0)
    for draw, other in [
        (lambda: rng.normal(0, 1, 30), 1.5),
        (lambda: rng.normal(0, 1, 200), 0.4),
        (lambda: rng.random(200) < 0.2, 0.4),
        (lambda: -rng.lognormal(0, 1, 200), -math.exp(0.5) / 2),
    ]:
        assert sum(Estimate.of(draw()) < other for _ in range(300)) > 285
    # Towards a long tail the margin is wide, since the rare large values may not have been drawn yet.
    # A few normal samples can look as if they had one.
    assert sum(Estimate.of(rng.normal(0, 1, 10)) < 3 for _ in range(300)) > 240
    assert sum(Estimate.of(rng.lognormal(0, 1, 200)) < 2 * math.exp(0.5) + 1 for _ in range(300)) > 240


def test_rounding_is_never_evidence():
    same = Estimate.of([0.3] * 200)
    assert (same.mean, same.se, str(same)) == (0.3, 0, "0.3 ± 0") and same < 0.31
    assert not same < 0.3 and not same > 0.3 and not same < 0.1 + 0.2
    assert (
        not Estimate.of([0.1 + 0.2, 0.3] * 100) > 0.3 and not Estimate.of(np.full(50, 0.3, np.float32)) > 0.3
    )
    assert not Estimate.of([3, 3]) < 3.5  # two dice


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_verdict_does_not_depend_on_the_unit(scale):
    samples = np.random.default_rng(0).normal(5, 1, 50)
    assert (
        4 * scale < Estimate.of(samples * scale) < 6 * scale
        and not Estimate.of(samples * scale) < 5.2 * scale
    )


def test_a_ratio_over_what_may_be_zero_beats_nothing():
    assert not 1 / Estimate(1, 0.6) < 3 and 1 / Estimate(1, 0.1) < 3
    assert not Estimate(0, 1) * Estimate(0, 1) < 1


@pytest.mark.parametrize(
    ("measure", "truth"),
    [(Estimate.median, math.log(2)), (lambda x: Estimate.quantile(x, 0.9), math.log(10)), (Estimate.sd, 1)],
)
def test_other_statistics_have_errors_that_match_their_spread(measure, truth):
    rng = np.random.default_rng(0)
    found = [measure(rng.exponential(size=400)) for _ in range(1_000)]
    assert np.mean([e.se for e in found]) == pytest.approx(np.std([e.mean for e in found]), rel=0.15)
    assert sum(e < truth or e > truth for e in found) <= 10 and sum(e > truth / 2 for e in found) > 950


def test_a_maximum_is_a_floor_and_never_a_ceiling():
    largest = Estimate.quantile(range(100), 1)
    assert largest.mean == 99 and largest > 98 and not largest < 1e9
