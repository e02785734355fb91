"""What is to be computed, and what can come of it."""

import dataclasses
import functools
import json
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mathnotes.arguments import MAX_SEED
from mathnotes.exhibits.outputs import Output
from mathnotes.problem import Problem
from mathnotes.report import Report

EXPERIMENT = "mathnotes.publish.jobs.experiment:run"
SCRIPT = "mathnotes.publish.jobs.script:run"
LAB = "mathnotes.publish.jobs.notebook:run"
PACKAGED = "mathnotes/experiments"  # where a checkout keeps its experiments
SEEDS = 10  # that a claim on a plain number must hold under, unless a page says otherwise
TIME_LIMIT = 120.0  # seconds, unless mkdocs.yml or a page says otherwise
UNLIMITED = 1e6  # seconds
SCRATCH = "MATHNOTES_SCRATCH"  # the variable that leads each process of a job to its Order
HOW_TO_INSTALL = "; to install a library, add it to requirements.txt"  # follows a ModuleNotFoundError


@dataclass(frozen=True)
class Job:
    """A call of `target` ("module:function") with `arguments`. Mistakes in it belong to `file`."""

    name: str
    file: str
    target: str
    arguments: list[Any]  # JSON, of the types that the target takes
    seed: int = 0
    time_limit: float = TIME_LIMIT
    context: dict[str, object] = field(default_factory=dict)  # keywords that serve only error messages
    trial: int = 0  # above 0, this is a further run that tries a claim on other random numbers
    frozen: bool = False  # its result is read from the folder of frozen results
    pure: bool = False  # its arguments decide its result, so any build may take it from the cache

    def again(self, trial: int) -> "Job":
        """The same work under the seed that comes `trial` places later."""
        seed = (self.seed + trial) % (MAX_SEED + 1)
        return dataclasses.replace(self, name=f"{self.name}+{trial}", seed=seed, trial=trial)

    def is_run_of(self, other: "Job") -> bool:
        """Whether the two do the same work, under whatever seeds."""
        return self.file == other.file and self.arguments == other.arguments

    @property
    def shifts_seeds(self) -> bool:
        """Whether seeds that the code fixes are replaced. An experiment is handed its seed; a script is not."""
        return self.trial > 0 or (self.target == SCRIPT and self.seed > 0)


@dataclass(frozen=True)
class Pending:
    """Stands for the result of the job `name` until it is computed."""

    name: str


Outcome = Report | list[list[Output]] | dict[str, str] | Problem | Pending
"""A Report, the outputs of each cell of a lab, or the files of a font; or why there is none."""


@dataclass(frozen=True)
class Order:
    """What each process of a running `job` knows: the project's `root`, and the run's own `scratch` folder."""

    job: Job
    root: str
    scratch: str

    def save(self) -> None:
        Path(self.scratch, "order").write_text(json.dumps(dataclasses.asdict(self)))


@functools.cache
def current() -> Order:
    """The Order that this process works for."""
    saved = json.loads(Path(os.environ[SCRATCH], "order").read_bytes())
    return Order(Job(**saved["job"]), saved["root"], saved["scratch"])


def experiments(folder: Path) -> dict[str, Path]:
    """The modules in a folder that can be experiments, by their slugs."""
    modules = sorted(folder.glob("[!_.]*.py"))
    return {slug(module.stem): module for module in modules if "." not in module.stem}


def slug(name: str) -> str:
    """The spelling under which `M05_path` and `m05-path` are one name."""
    return name.replace("_", "-").lower()


def experiment(file: str, seed: int, time_limit: float = TIME_LIMIT) -> Job:
    return Job(f"experiment-{file}-{seed}", file, EXPERIMENT, [Path(file).stem], seed, time_limit)


def script(file: str, seed: int, time_limit: float = TIME_LIMIT, arguments: Sequence[str] = ()) -> Job:
    command = [file, *arguments]
    return Job(f"script-{shlex.join(command)}-{seed}", file, SCRIPT, command, seed, time_limit)


def thawed(job: Job) -> Job:
    """The job that really computes a frozen result. It is slow by design, so it has no time limit."""
    if job.frozen:
        return dataclasses.replace(job, frozen=False, time_limit=UNLIMITED)
    return job


def out_of_time(limit: float) -> str:
    return (
        f"stopped at the time limit of {limit:g} s; make it quicker, or raise time_limit in the front matter"
    )
