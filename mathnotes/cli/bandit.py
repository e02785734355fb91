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
from mathnotes.comparison import HORIZON_DIVISORS, USUAL, add_figure, add_tables, label, play, settings
from mathnotes.kernels.threads import Progress
from mathnotes.report import Report, export

LONG = 2 * 10**8  # Work of more than this many pulls times arms gets a progress bar.
CURVE_POINTS = 100  # The simulator keeps the regret at this many times by default.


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
    """Play each policy on the arms, print the tables, and write them and a figure into `out` if it is given."""
    arms = _arms(parse_means(means), gaussian=gaussian)
    policies = _policies(typed_policies)
    if out:  # Only the figure needs the whole curve.
        checkpoints = None
        points = min(horizon, CURVE_POINTS)
    else:
        checkpoints = [max(horizon // divisor, 1) for divisor in HORIZON_DIVISORS]
        points = len(checkpoints)
    within_memory(result_size(arms, runs, points) * len(policies), "runs or policies")
    if out:
        out.mkdir(parents=True, exist_ok=True)  # A bad folder should fail before the work, not after it.

    pulls = len(policies) * runs * horizon
    is_long = pulls * len(arms) > LONG
    results = {}
    with _progress_bar(pulls, shown=is_long and sys.stderr.isatty()) as progress:
        for name, policy in policies.items():
            results[name] = play(
                arms, policy, seed, horizon=horizon, runs=runs, checkpoints=checkpoints, progress=progress
            )

    report = Report(settings(arms, horizon, runs))
    add_tables(report, results)
    if as_json:
        print_json(export.summary(report, seed))
    else:
        print_tables(report)
    if out:
        add_figure(report, results)
        write_files(report, out)


def _arms(means: list[float], *, gaussian: bool) -> bandits.Arms:
    try:
        if gaussian:
            return bandits.Gaussian(means)
        return bandits.Bernoulli(means)
    except ValueError as error:
        message = f"--arms: {error}"
        if not gaussian and any(mean < 0 or mean > 1 for mean in means):
            message += "; for other means, add --gaussian"
        raise ValueError(message) from None


def _policies(typed: Sequence[str]) -> dict[str, bandits.Policy]:
    """The policies by their labels. If none was typed, they are those of the UCB note."""
    if typed:
        policies = [_policy(text) for text in typed]
    else:
        policies = list(USUAL.values())
    return {label(policy): policy for policy in policies}


def _policy(text: str) -> bandits.Policy:
    parsed = parse_policy(text)
    policy_class = getattr(bandits, parsed.class_name)
    try:
        return policy_class(*parsed.arguments)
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
