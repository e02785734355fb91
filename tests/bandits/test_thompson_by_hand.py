"""The worked example of the fifth note, against SciPy's beta distribution."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import beta

from mathnotes.experiments import beyond_ucb
from mathnotes.report import Report
from tests.support import agrees


def test_the_coins_posterior_is_the_beta_at_its_candidates():
    report = Report()
    beyond_ucb.coin(report)
    heights = beta.pdf(beyond_ucb.CANDIDATES, 2, 3)
    assert list(report.values["posterior"].values()) == pytest.approx(heights / heights.sum())


def test_a_curve_is_the_beta_density():
    rates = np.linspace(0, 1, 11)
    assert beyond_ucb.density(beyond_ucb.Record(12, 8), rates) == pytest.approx(beta.pdf(rates, 13, 9))


@pytest.mark.parametrize(("key", "shape"), [("few", (2, 3)), ("more", (11, 21))])
def test_an_arm_is_chosen_as_often_as_it_is_likely_to_be_the_best(key, shape):
    report = Report()
    beyond_ucb.many_rounds(report, 0)
    chance, _ = quad(lambda rate: beta.pdf(rate, *shape) * beta.cdf(rate, 13, 9), 0, 1)
    assert agrees(report.values["upset"][key], chance)
