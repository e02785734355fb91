import base64
import itertools
import re
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from mathnotes.estimate import Estimate
from mathnotes.figures import Canvas, Chart
from mathnotes.figures.labels import spread
from mathnotes.problem import Mistake
from mathnotes.report import Report, export


def chart(label="ε-그리디", top=2, **options):
    drawn = Chart("횟수", "후회", **options)
    drawn.curve([1, 10], [Estimate(0.001, 0.0001), Estimate(top, 0.1)], label)
    return drawn


def test_a_figure_needs_no_font_and_comes_out_the_same_whatever_the_users_settings():
    picture = chart(log="xy").render(png=True)
    assert "<text" not in picture.svg and base64.b64decode(picture.png).startswith(b"\x89PNG")
    with matplotlib.rc_context({"font.size": 30, "lines.linewidth": 9, "svg.fonttype": "none"}):
        assert chart(log="xy").render(png=True) == picture


@pytest.mark.parametrize("label", ["$5 에서 $9", "a<b|c & d", "=1+1", r"$\fracc$", "--> −1"])
def test_a_label_stays_text(label):
    drawn = chart(label)
    drawn.axes.text(2, 1, label)
    svg = ElementTree.fromstring(drawn.render().svg)
    glyphs = list(svg.iter("{http://www.w3.org/2000/svg}use"))
    assert len(glyphs) - chart("").render().svg.count("<use") == 2 * len(label)
    assert drawn.data().rows[0][0] == label


def test_a_missing_glyph_is_named():
    with pytest.raises(Mistake, match=r"no glyph for '🦒' \(U\+1F992\)"):
        chart("🦒").render()


def test_a_nan_cannot_be_drawn():
    with pytest.raises(Mistake, match="NaN"):
        chart(top=np.nan)


def test_a_sliders_axes_must_hold_still():
    texts = {"start": "1", "caption": "설명", "alt": "곡선"}
    with pytest.raises(Mistake, match="move"):
        Report().slider("s", "c", {"1": chart(top=1), "5": chart(top=5)}, **texts)
    report = Report()
    report.slider("s", "c", {str(top): chart(top=top, ylim=(0, 6)) for top in (1, 5)}, **texts)
    assert [row[0] for row in report.figures["s"].data.rows] == ["1", "1", "5", "5"]


@given(st.lists(st.floats(-50, 250), max_size=10))
def test_labels_never_overlap(wanted):
    heights = spread(sorted(wanted), 14, 200)
    assert all(b - a >= 14 - 1e-9 for a, b in itertools.pairwise(heights))
    assert all(0 <= height <= 200 for height in heights)


def test_labels_that_have_room_stay_at_their_curves():
    assert spread([20, 90, 170], 14, 200) == [20, 90, 170] and spread([100, 100], 14, 200) == [93, 107]


def ticks(low, high, **options):
    drawn = Chart("x", "y", **options)
    drawn.curve([1, 2], [low, high])
    drawn.render()
    bottom, top = drawn.axes.get_ylim()
    labels = [label for label in drawn.axes.get_yticklabels() if bottom <= label.get_position()[1] <= top]
    assert all(label.get_window_extent().x0 >= 0 for label in labels)
    return [label.get_text() for label in labels]


@pytest.mark.parametrize(
    ("low", "high"), [(1e-13, 5e-13), (1.0000001, 1.0000005), (-3e20, 3e20), (1e9, 1e9 + 5)]
)
def test_ticks_differ_at_any_scale(low, high):
    found = ticks(low, high)
    assert len(set(found)) == len(found) > 2 and not any("e" in label for label in found)


@pytest.mark.parametrize("end", [1e-16, 1e20])
def test_a_wide_log_axis_has_powers_of_ten(end):
    assert all(re.fullmatch("1|10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]*", label) for label in ticks(1, end, log="y"))


def test_a_colour_scale_is_kept_from_the_dark_theme():
    heat = Canvas()
    heat.add_axes(20, 20, 200, 200).imshow([[0, 1]], cmap="gray")
    assert chart().render().themed and not heat.render().themed


def test_any_matplotlib_figure_keeps_its_size_and_gives_its_words_and_numbers():
    with matplotlib.rc_context({"font.family": "Malgun Gothic"}):
        figure, report = Figure(figsize=(11, 4)), Report()
        left, right = figure.subplots(1, 2)
        left.plot([1, 2], [3, 4], label=r"학습률 $\eta$")
        left.axhline(2)
        left.set(title="경로", xlabel="걸음")
        left.legend()
        right.bar(["가", "나"], [5, 6])
        report.figure("f", figure)
    drawn = report.figures["f"]
    assert drawn.frames[""].width > 800 and not drawn.frames[""].themed
    assert drawn.alt == "경로. 가로축: 걸음. 계열: 학습률 eta" and "NotoSansKR" in drawn.frames[""].svg
    assert [row[2:4] for row in drawn.data.rows] == [[1, 3], [2, 4], ["가", 5], ["나", 6]]


def test_a_figure_whose_numbers_cannot_be_read_offers_no_csv():
    figure, report = Figure(), Report()
    figure.subplots().contour([[0, 1], [2, 3]])
    report.figure("f", figure)
    assert [name for name, _ in export.files(report)] == ["f.png", "f.svg"]
