"""No figure of a plain script is lost."""

import json
import re
import textwrap
from html import unescape

import pytest

from mathnotes.problem import Mistake, Problem
from mathnotes.report import Report

HEADER = """
import itertools, os
import matplotlib.pyplot as plt, PIL.Image
from matplotlib import animation

def save(title, *files):
    plt.figure(figsize=(2, 1.5))
    plt.plot([0, 1])
    plt.title(title)
    for file in files:
        plt.savefig(file)
    plt.close()

def wave(frames, **options):
    figure, axes = plt.subplots(figsize=(1.5, 1))
    axes.set_axis_off()
    title = axes.text(0, 0, "")
    def step(number):
        axes.set_xlabel(f"t{number}")
        title.set_text(number)
        return [title]
    return animation.FuncAnimation(figure, step, frames, interval=50, **options)
"""
NAMES = """
save("u", "ucb/regret.png", "ucb/regret.pdf")
save("g", os.path.abspath("greedy/regret.png"))
save("minus", "a=-1.png")
save("plus", "a=1.png")
for title in "first", "second", "last":
    save(title, "loss.png")
save("own", "loss-1.png")
for rate in 0.5, 0.01, 10:
    save(f"rate {rate}", f"out/lr={rate}.png")
save("far", "C:\\\\Users\\\\me\\\\far away.png")
"""


def run(project, code, **options):
    report = project.script(HEADER + textwrap.dedent(code), **options)
    assert not isinstance(report, Problem), str(report)
    return report


def alts(report):
    return {name: figure.alt for name, figure in report.figures.items()}


def find(report: Report, typed):
    from mathnotes.report import choosing

    return choosing.figure(report.figures, typed).figure


@pytest.fixture(scope="module")
def named(shared_project):
    return run(shared_project, NAMES)


def test_each_state_is_kept_once(shared_project):
    code = """
        figure, axes = plt.subplots(layout="constrained")
        figure.colorbar(axes.imshow([[1, 2]]))
        axes.set_title("one"); figure.show()
        figure.savefig("one.png", dpi=50); figure.savefig("one.pdf", bbox_inches="tight"); plt.show(block=False)
        plt.title("two"); plt.show()
        axes.set_title("three"); plt.show()
        plt.show()
        from matplotlib.backends.backend_pdf import PdfPages
        with PdfPages("pages.pdf") as pdf:
            for title in "four", "five":
                plt.figure(); plt.title(title); pdf.savefig()
        plt.show()
    """
    report = run(shared_project, code)
    assert alts(report) == {"one": "one", "2": "two", "3": "three", "pages-1": "four", "pages": "five"}
    assert [figure.file for figure in report.figures.values()][:2] == ["one.png", ""]


def test_files_of_one_stem_get_names_of_their_own(named):
    assert list(alts(named).items()) == [
        ("ucb_regret", "u"),
        ("greedy_regret", "g"),
        ("a_minus_1", "minus"),
        ("a_1_png", "plus"),
        ("loss-1_", "first"),
        ("loss-2", "second"),
        ("loss", "last"),
        ("loss-1", "own"),
        ("lr_0_5", "rate 0.5"),
        ("lr_0_01", "rate 0.01"),
        ("lr_10", "rate 10"),
        ("far_away", "far"),
    ]
    assert named.figures["greedy_regret"].file == "greedy/regret.png"
    assert named.figures["far_away"].file == "far away.png"


@pytest.mark.parametrize(
    ("typed", "alt"),
    [
        ('"ucb/regret.png"', "u"),
        ("ucb/regret.pdf", "u"),
        ("./greedy/regret", "g"),
        ("'a=1.png'", "plus"),
        ("loss.png", "last"),
        ("lr=0.5.png", "rate 0.5"),
        ("2", "g"),
    ],
)
def test_a_figure_is_found_by_its_path(named, typed, alt):
    assert find(named, typed).alt == alt


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("regret", '"ucb/regret.png", "greedy/regret.png"'),
        ("regret.png", '"ucb/regret.png", "greedy/regret.png"'),
        ("a_1", '"a=-1.png", "a=1.png"'),
        ("other/loss.png", "unknown figure"),
        ('"eta=*.png"', "no saved figure matches"),
        ('"regret.*"', "folder"),
    ],
)
def test_a_name_that_fits_several_figures_or_none_is_refused(named, typed, message):
    with pytest.raises(Mistake, match=re.escape(message)):
        find(named, typed)


def test_a_pattern_makes_a_slider_in_the_order_saved(named):
    slider = find(named, '"lr=*.png"')
    assert (slider.parameter, list(slider.frames), slider.start) == ("lr", ["0.5", "0.01", "10"], "0.5")
    assert [row[0] for row in slider.data.rows] == ["0.5", "0.5", "0.01", "0.01", "10", "10"]
    assert list(find(named, '"*/regret.png"').frames) == ["ucb", "greedy"]


ANIMATIONS = """
saved = wave(4, blit=True)
saved.save("out/wave.gif", fps=10, dpi=40)
saved.save("out/wave.mp4", writer="ffmpeg")
with PIL.Image.open("out/wave.gif") as gif:
    read_back = [gif.n_frames, *gif.size]
has_video = os.path.getsize("out/wave.mp4") > 0
plt.show()

wave(3).save("film.mp4", writer=animation.writers["ffmpeg"](fps=5))
wave(2).to_jshtml()
plt.close("all")

figure, axes = plt.subplots(figsize=(1.5, 1))
artists = animation.ArtistAnimation(figure, [axes.plot([0, height]) for height in (1, 2, 3)])
plt.show()

writer = animation.FFMpegWriter(fps=4)
with writer.saving(plt.figure(figsize=(1.5, 1)), "grabbed.mp4", 50):
    for title in "ab":
        plt.title(title)
        writer.grab_frame()
plt.close("all")

endless = wave(None, cache_frame_data=False)
plt.show()
label = endless._fig.axes[0].get_xlabel()
"""


def test_an_animation_is_one_figure_however_it_is_put_out(shared_project):
    report = run(shared_project, ANIMATIONS)
    films = {name: figure.animation for name, figure in report.figures.items()}
    assert {name: (len(set(film.frames)), film.interval, film.cut_at) for name, film in films.items()} == {
        "wave": (4, 100, 0),
        "film": (3, 200, 0),
        "3": (2, 50, 0),
        "4": (3, 200, 0),
        "grabbed": (2, 250, 0),
        "6": (200, 50, 200),
    }
    assert report.figures["wave"].alt == "가로축: t3"
    assert [row[3] for row in report.figures["4"].data.rows] == [0, 3]
    assert report.values["read_back"] == [4, 60, 40]
    assert report.values["has_video"]

    further = run(shared_project, ANIMATIONS, trial=1)
    assert not further.figures
    assert further.values["label"] == report.values["label"] == "t199"


def test_a_long_animation_is_thinned_and_lasts_as_long(shared_project):
    (figure,) = run(shared_project, "long = wave(3000)\nplt.show()").figures.values()
    assert (len(figure.animation.frames), figure.animation.interval) == (274, 550)
    assert figure.alt == "가로축: t2999"


def test_a_lab_plays_an_animation_and_keeps_a_stylers_caption(project):
    cells = [
        HEADER + "from IPython.display import HTML\nfilm = wave(3)\nplt.close()\nHTML(film.to_jshtml())",
        "import pandas as pd\npd.DataFrame({'a': [1]}).style.set_caption('팔 &amp; 보상')",
    ]
    fences = "\n\n".join(f"```{{code-cell}} python\n{code.strip()}\n```" for code in cells)
    project.write("docs/labs/moving.md", f"# 실습\n\n{fences}\n")
    project.build()
    page = project.page("labs/moving")
    frames = json.loads(unescape(re.search('class="slider player" data-frames="([^"]*)"', page)[1]))
    assert len(frames) == 3
    assert all((project.root / "site/labs/moving" / file).is_file() for _, file in frames)
    assert "<caption>팔 &amp; 보상</caption>" in page
