"""What is to be computed."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mathnotes.report.problem import Problem

EXPERIMENT = "mathnotes.jobs.experiment:run"
TIME_LIMIT = 120.0  # seconds, unless mkdocs.yml or a page says otherwise


@dataclass(frozen=True)
class Job:
    """A call of `target` ("module:function") with `arguments`, after seeding. Mistakes in it belong to `file`.

    `context` is passed by keyword. It only serves error messages, so it is no part of the cache key.
    """

    name: str
    file: str
    target: str
    arguments: list[Any]
    seed: int = 0
    time_limit: float = TIME_LIMIT
    context: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Pending:
    """Stands for the result of the job `name` while the preview computes it."""

    name: str


Outcome = Any | Problem | Pending


def experiments(root: Path) -> dict[str, str]:
    """The modules in `mathnotes/experiments` whose names have no leading underscore, by their slugs."""
    modules = sorted((root / "mathnotes" / "experiments").glob("[!_.]*.py"))
    return {slug(module.stem): module.stem for module in modules}


def slug(name: str) -> str:
    """The spelling under which `M05_path` and `m05-path` are one name."""
    return name.replace("_", "-").lower()


def experiment(module: str, seed: int, time_limit: float = TIME_LIMIT) -> Job:
    file, name = f"mathnotes/experiments/{module}.py", f"experiment-{slug(module)}-{seed}"
    return Job(name, file, EXPERIMENT, [module, seed], seed, time_limit)


def script(file: str, seed: int, time_limit: float = TIME_LIMIT) -> Job:
    return Job(f"script-{file}-{seed}", file, "mathnotes.jobs.script:run", [file], seed, time_limit)


def font(name: str) -> Job:
    return Job(f"font-{name}", "mathnotes/jobs/fonts.py", "mathnotes.jobs.fonts:cut", [name], time_limit=600)


def out_of_time(limit: float) -> str:
    return (
        f"stopped at the time limit of {limit:g} s; make it quicker, or raise time_limit in the front matter"
    )
