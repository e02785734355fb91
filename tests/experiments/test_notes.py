"""The notes that came with the project, against their own experiments. `mathnotes check` tries other seeds."""

import copy
import dataclasses
import re

import pytest

from mathnotes.bandits import UCB, Bernoulli
from mathnotes.problem import Mistake
from mathnotes.publish import project as checkout
from mathnotes.publish import syntax
from mathnotes.publish.contents import Contents
from mathnotes.publish.jobs import job
from mathnotes.publish.render.claims import compare, comparisons
from mathnotes.publish.render.values import Named, Scope
from tests.support import NOTES, ROOT, Project, left_by_the_build, needs, words

pytestmark = needs()

MODEL_SYLLABLES = 1_149  # in the text that the UCB note was first written from


@pytest.fixture(scope="module")
def reports(site):
    results = left_by_the_build(
        job.experiment(f"{job.PACKAGED}/{slug.replace('-', '_')}.py", 0) for slug in NOTES
    )
    return dict(zip(NOTES, results.values(), strict=True))


def tokens(slug, *kinds):
    parsed = syntax.parse((ROOT / "docs" / "notes" / f"{slug}.md").read_text(encoding="utf-8"))
    return [token.content for token in syntax.walk(parsed) if token.type in kinds]


@pytest.mark.parametrize(
    ("slug", "a", "b"),
    [
        ("ucb", "eps10", "ucb05"),
        ("ucb", "eps10", "ucb20"),
        ("ucb", "ucb05", "ucb20"),
        ("rl-basics", "eps10", "optimist"),
        ("mcts", "uct", "flat"),
        ("sampling-error", "eps10", "eps02"),
        ("beyond-ucb", "eps10", "ucb20"),
        ("other-arms", "ucb05", "discounted"),
    ],
)
def test_a_comparison_fails_when_its_policies_results_are_swapped(reports, slug, a, b):
    swapped = copy.deepcopy(reports)
    for value in (value for report in swapped.values() for value in report.values.values()):
        if isinstance(value, dict) and {a, b} <= value.keys():
            value[a], value[b] = value[b], value[a]
    scope = Scope(lambda name: Named(name or slug, swapped[job.slug(name or slug)], "", {}), {})
    parts = [
        part
        for claim in tokens(slug, "claim")
        for part in claim.split(" and ")
        if f".{a}" in part and f".{b}" in part
    ]
    assert parts
    for comparison in parts:
        with pytest.raises(Mistake, match="false claim"):
            [compare(each, scope, {}) for each in comparisons(comparison)]


def test_the_sampling_note_audits_the_very_runs_of_the_ucb_table(reports):
    assert [row[1] for row in reports["sampling-error"].tables["digits"].rows] == list(
        reports["ucb"].values["regret"].values()
    )


def test_the_notes_agree_with_figures_worked_out_elsewhere(reports):
    assert list(reports["ucb"].values["law"].values()) == pytest.approx([59.8, 200.4, 570.9], abs=0.05)
    rare = reports["other-arms"].values["rare"]
    assert all(
        rare[key].near(known, within=6) for key, known in {"ucb05": 155, "klucb": 79, "thompson": 55}.items()
    )
    assert reports["rl-basics"].values["unlured"].mean == 1


def test_no_label_feeds_a_seed(monkeypatch):
    from mathnotes import comparison

    before = comparison.play(Bernoulli([0.2, 0.5]), UCB(1), 0, horizon=50, runs=9).regret()
    monkeypatch.setattr(comparison, "label", lambda policy: "다른 이름")
    assert comparison.play(Bernoulli([0.2, 0.5]), UCB(1), 0, horizon=50, runs=9).regret() == before


def test_the_ucb_notes_measurement_types_no_number_and_stays_short(site):
    assert not re.findall(r"\d\.\d+|\d%", " ".join(tokens("ucb", "text")))
    page = (site / "notes/ucb/index.html").read_text(encoding="utf-8")
    section = re.sub(
        r"<(figure|details)\b.*?</\1>",
        "",
        page[page.index('<h2 id="measure"') : page.index('<h2 id="why"')],
        flags=re.DOTALL,
    )
    text = words(f"<article>{section}</article>")
    assert len(text) < 700 and len(re.findall(r"\d[\d.,]*", text)) <= 17


@pytest.mark.parametrize("slug", NOTES)
def test_a_notes_open_text_stays_short(site, slug):
    page = (site / "notes" / slug / "index.html").read_text(encoding="utf-8")
    closed = r'<details\b.*?</details>|<p class="facts.*?</p>|<div class="sources">.*?</div>'
    syllables = re.findall("[가-힣]", words(re.sub(closed, "", page, flags=re.DOTALL)))
    assert len(syllables) <= (1.5 if slug == "ucb" else 2) * MODEL_SYLLABLES


def test_the_shipped_pages_need_no_further_run_and_every_image_has_alt_text(site):
    project = Contents(checkout.Project.here())
    world = project.world()
    shipped = [uri for uri, document in world.documents.items() if document.source.slug in NOTES]
    jobs = [each for uri in shipped for each in world.plan.jobs_of(uri)]
    pages = project.site.render(dataclasses.replace(world, results=left_by_the_build(jobs))).pages
    assert [uri for uri in shipped if pages[uri].remarks or pages[uri].awaited] == []
    assert sum(len(pages[uri].marks) for uri in shipped) > 100


@pytest.mark.slow
def test_two_cold_builds_are_byte_identical(tmp_path):
    sites = []
    for name, threads, epoch in ("one", "2", "0"), ("다른 곳", "1", "1900000000"):
        project, variables = Project(tmp_path / name, whole=True, warm=False), {"NUMBA_NUM_THREADS": threads}
        project.build(SOURCE_DATE_EPOCH=epoch, **variables)
        files = (path for path in (project.root / "site").rglob("*") if path.is_file())
        sites.append(
            {
                path.relative_to(project.root): path.read_bytes()
                for path in files
                if any(slug in path.parts for slug in NOTES) or path.parent.name == "site"
            }
        )
    assert [name for name in sites[0] | sites[1] if sites[0].get(name) != sites[1].get(name)] == []
