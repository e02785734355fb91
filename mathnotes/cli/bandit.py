"""`mathnotes bandit`."""

import contextlib
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from mathnotes import bandits
from mathnotes.arguments import within_memory
from mathnotes.bandits.simulator import result_size
from mathnotes.cli.output import print_json, print_tables, write_files
from mathnotes.cli.parsing import parse_means, parse_policy
from mathnotes.comparison import USUAL, add_figure, add_tables, label, play, settings
from mathnotes.kernels.threads import Progress
from mathnotes.report import Report, export

LONG = 2 * 10**8  # arm visits from which a run is worth a progress bar


def compare(
    means: str,
    typed_policies: Sequence[str],
    gaussian: bool,
    horizon: int,
    runs: int,
    seed: int,
    out: Path | None,
    as_json: bool,
) -> None:
    arms = _arms(parse_means(means), gaussian)
    policies = {label(policy): policy for policy in [*map(_policy, typed_policies)] or USUAL.values()}
    # Only the figure needs the whole curve.
    checkpoints = None if out else [max(horizon // part, 1) for part in (20, 4)]
    size = result_size(arms, runs, min(horizon, 100) if out else 3)
    within_memory(size * len(policies), "runs or policies")
    if out:
        out.mkdir(parents=True, exist_ok=True)  # before the work, so that a bad folder fails at once
    pulls = len(policies) * runs * horizon
    with _progress_bar(pulls, shown=pulls * len(arms) > LONG and sys.stderr.isatty()) as progress:
        results = {
            name: play(
                arms, policy, seed, horizon=horizon, runs=runs, checkpoints=checkpoints, progress=progress
            )
            for name, policy in policies.items()
        }
    report = Report(settings(arms, horizon, runs))
    add_tables(report, results)
    if as_json:
        print_json(export.summary(report, seed))
    else:
        print_tables(report)
    if out:
        add_figure(report, results)
        write_files(report, out)


def _arms(means: list[float], gaussian: bool) -> bandits.Arms:
    try:
        return bandits.Gaussian(means) if gaussian else bandits.Bernoulli(means)
    except ValueError as error:
        unbounded = not gaussian and any(mean < 0 or mean > 1 for mean in means)
        hint = "; for other means, add --gaussian" if unbounded else ""
        raise ValueError(f"--arms: {error}{hint}") from None


def _policy(text: str) -> bandits.Policy:
    kind, arguments = parse_policy(text)
    try:
        return getattr(bandits, kind)(*arguments)
    except ValueError as error:
        raise ValueError(f"--policy {text}: {error}") from None


@contextlib.contextmanager
def _progress_bar(total: int, *, shown: bool) -> Iterator[Progress | None]:
    if not shown:
        yield None
        return
    import rich.console
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("pulling", total=total)
        yield lambda pulls: bar.advance(task, pulls)
