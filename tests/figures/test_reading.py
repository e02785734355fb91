"""The numbers that a figure's CSV holds."""

import pytest
from matplotlib.figure import Figure

from mathnotes.figures import reading


@pytest.fixture
def axes():
    return Figure().subplots()


def points(axes):
    return [(row[2], row[3]) for row in reading.data(axes.figure).rows]


@pytest.mark.parametrize("kind", ["bar", "step", "stepfilled"])
@pytest.mark.parametrize("orientation", ["vertical", "horizontal"])
def test_every_kind_of_histogram_gives_its_counts(axes, kind, orientation):
    axes.hist([0, 0, 5], bins=[0, 2, 4, 6], histtype=kind, orientation=orientation, label="눈")
    expected = [(1, 2), (3, 0), (5, 1)]
    if orientation == "horizontal":
        expected = [(count, centre) for centre, count in expected]
    assert points(axes) == expected
    assert reading.data(axes.figure).rows[0][1] == "눈"


def test_stairs_are_data_and_a_filled_shape_is_not(axes):
    axes.stairs([4, 7], [0, 1, 3])
    axes.fill([0, 0, 1, 1], [0, 1, 1, 0])
    axes.fill([0, 1, 2, 3, 4, 5, 6, 7], [0, 1, 0, 2, 0, 3, 0, 4])
    assert points(axes) == [(0.5, 4), (2, 7)]


def test_bars_go_by_their_tick_labels_even_in_groups(axes):
    axes.bar([-0.2, 0.8], [1, 2], width=0.4)
    axes.bar([0.2, 1.2], [3, 4], width=0.4)
    axes.set_xticks([0, 1], ["10", "100"])
    axes.set_yticks([1, 2, 3, 4], list("abcd"))
    assert points(axes) == [("10", 1), ("100", 2), ("10", 3), ("100", 4)]


def test_lying_bars_go_by_their_tick_labels(axes):
    axes.barh([0, 1], [5, 6], tick_label=["가", "나"])
    assert points(axes) == [(5, "가"), (6, "나")]


def test_a_line_goes_by_tick_labels_only_if_each_point_has_one(axes):
    axes.plot([0, 1], [5, 6])
    axes.plot([0, 0.9], [7, 8])
    axes.set_xticks([0, 1], ["10", "100"])
    assert points(axes) == [("10", 5), ("100", 6), (0, 7), (0.9, 8)]
