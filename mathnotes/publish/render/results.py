"""Fetches the results that a page uses, and notes in the Page which jobs they come from."""

import functools

from mathnotes.exhibits.outputs import Output
from mathnotes.problem import Mistake, Problem
from mathnotes.publish.jobs.job import Job, Outcome, Pending
from mathnotes.publish.read.document import Document
from mathnotes.publish.render import luck
from mathnotes.publish.render.asking import Asking
from mathnotes.publish.render.page import Page
from mathnotes.publish.render.values import Named
from mathnotes.report import Report

COMPUTES_NOTHING = (
    "this page computes nothing; add `experiment:` or `script:` to its front matter, or use backticks"
)


class Unavailable(Exception):
    """A result has not come: its job is Pending, or has a Problem that is reported in its own place."""

    def __init__(self, cause: Pending | Problem) -> None:
        self.cause = cause


class Results:
    """Each method raises Unavailable if its result has not come."""

    def __init__(self, document: Document, world: Asking, page: Page) -> None:
        self.document = document
        self.world = world
        self.page = page

    def report(self, name: str | None) -> Named:
        """The result of the experiment with this name, or for None of the page's own."""
        wanted = name or self.world.own(self.document.source.uri)
        if wanted is None:
            raise Mistake(COMPUTES_NOTHING)
        if isinstance(wanted, Problem):
            raise Unavailable(wanted)
        experiment = self.world.experiment(wanted)
        return Named(
            experiment.name, self._report_of(experiment.job), experiment.title, experiment.short_names
        )

    def lab_outputs(self) -> list[list[Output]]:
        """The outputs of each of the page's cells."""
        outputs = self._outcome(self.world.lab(self.document.source.uri))
        assert isinstance(outputs, list)
        return outputs

    def further_runs(self, name: str, is_plain: bool) -> luck.Reruns:
        """An experiment's runs under other seeds, for a claim. One that uses a plain number needs more of them."""
        experiment = self.world.experiment(name)
        job = experiment.job
        seeds = 1
        if is_plain:
            seeds = self.document.meta.get("seeds", experiment.seeds)
        if not job.frozen:
            seeds = max(seeds, 1 + self.world.settings().other_seeds)
        return luck.further_runs(self._report_of(job), job.seed, seeds, functools.partial(self._reruns, job))

    def _reruns(self, job: Job, numbers: range) -> list[Report]:
        reruns = [job.again(number) for number in numbers]
        # All are noted before the first can raise Unavailable, so that they are computed side by side.
        for rerun in reruns:
            self.page.jobs[rerun.name] = rerun

        reports = []
        for rerun in reruns:
            outcome = self.world.result(rerun.name)
            if isinstance(outcome, Problem):
                raise Mistake(f"under seed {rerun.seed}, {outcome}")
            reports.append(self._report_of(rerun))
        return reports

    def _report_of(self, job: Job) -> Report:
        report = self._outcome(job)
        assert isinstance(report, Report)
        return report

    def _outcome(self, job: Job) -> Outcome:
        self.page.jobs[job.name] = job
        outcome = self.world.result(job.name)
        if isinstance(outcome, Problem | Pending):
            raise Unavailable(outcome)
        return outcome
