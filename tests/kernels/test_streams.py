import numpy as np
import pytest
from scipy import stats

from mathnotes.kernels import elementary, streams
from mathnotes.kernels.compiler import compiled
from mathnotes.kernels.fingerprint import slot
from mathnotes.kernels.streams import gamma_if_accepted, gamma_if_sure, normal, uniform

function = slot()


def each(inputs, outputs):
    for i in range(len(inputs)):
        outputs[i] = function(inputs[i])


def draw(state, shape, outputs):
    for i in range(len(outputs)):
        outputs[i] = function(state, i % state.shape[1], shape)


def sample(sampler, shape=1, size=400_000):
    outputs = np.empty(size)
    compiled(draw, function=sampler)(streams.new_streams(0, 0, 1000), np.float32(shape), outputs)
    return outputs


def gammas(test, shape):
    return sample(lambda state, lane, shape: test(shape, normal(state, lane), uniform(state, lane)), shape)


@pytest.mark.parametrize(
    ("ours", "exact", "inputs"),
    [
        (elementary.log, np.log, np.geomspace(1e-30, 1e30, 5001)),
        (elementary.log1p, np.log1p, np.geomspace(1e-20, 1e10, 5001)),
        (elementary.expm1, np.expm1, -np.geomspace(1e-20, 80, 5001)),
        (elementary.sine, np.sin, np.linspace(-np.pi / 2, np.pi / 2, 5001)),
    ],
)
def test_elementary_functions_are_good_to_a_few_ulps(ours, exact, inputs):
    inputs, outputs = inputs.astype(np.float32), np.empty(len(inputs))
    compiled(each, function=ours)(inputs, outputs)
    np.testing.assert_allclose(outputs, exact(inputs.astype(float)), rtol=4 * np.finfo(np.float32).eps)


def test_normal_draws_are_normal():
    assert stats.kstest(sample(lambda state, lane, _: normal(state, lane)), "norm").pvalue > 1e-4


@pytest.mark.parametrize("shape", [1, 2, 7, 300, 10**6])
def test_gamma_draws_are_gamma_at_every_shape(shape):
    draws = gammas(gamma_if_accepted, shape)
    assert (draws > 0).mean() > 0.94
    assert stats.kstest(draws[draws > 0], stats.gamma(shape).cdf).pvalue > 1e-4


@pytest.mark.parametrize("shape", [1, 2, 7, 300, 10**6])
def test_the_quick_gamma_test_takes_most_draws_and_only_those_that_the_full_one_does(shape):
    full, quick = gammas(gamma_if_accepted, shape), gammas(gamma_if_sure, shape)
    assert (quick > 0).mean() > 0.9
    np.testing.assert_array_equal(quick[quick > 0], full[quick > 0])


def test_no_two_seeds_and_runs_share_a_stream():
    starts = np.hstack([streams.new_streams(seed, 0, 300) for seed in (*range(300), 2**32, 2**64 - 1)])
    assert np.unique(starts, axis=1).shape == starts.shape


def test_a_stream_depends_on_its_run_and_not_on_its_block():
    np.testing.assert_array_equal(streams.new_streams(7, 0, 40)[:, 25:], streams.new_streams(7, 25, 15))
