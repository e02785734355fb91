"""The checkout that a command runs in: its settings and its pages, read without MkDocs."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
import yaml
from yaml_env_tag import construct_env_tag

from mathnotes import cache
from mathnotes.jobs.job import TIME_LIMIT, Job
from mathnotes.jobs.runner import Runner
from mathnotes.pages.source import Source, is_notebook


@dataclass
class Project:
    root: Path
    docs: Path
    options: dict[str, Any] = field(default_factory=dict)  # of the plugin

    @classmethod
    def here(cls, command: str = "") -> "Project":
        """The checkout that holds the working directory. A named `command` cannot do without one."""
        root = next(filter(cache.is_checkout, (Path.cwd(), *Path.cwd().parents)), None)
        if root is None and command:
            raise ValueError(
                f"`{command}` works only in a checkout: no mkdocs.yml and mathnotes/ here or above"
            )
        if not cache.is_checkout(root := root or cache.ROOT):
            return cls(Path.cwd(), cache.ROOT / "docs")
        try:
            config = yaml.load((root / "mkdocs.yml").read_bytes(), _Loader)
        except yaml.YAMLError as error:
            raise ValueError(f"mkdocs.yml cannot be read: {' '.join(str(error).split())}") from None
        plugins = config.get("plugins", [])
        listed = [
            each for each in (plugins if isinstance(plugins, list) else [plugins]) if isinstance(each, dict)
        ]
        options: dict[str, Any] = next((each["mathnotes"] for each in listed if each.get("mathnotes")), {})
        if not isinstance(options.get("time_limit", 0), int | float):
            raise ValueError(
                f"time_limit in mkdocs.yml must be a number of seconds, not {options['time_limit']!r}"
            )
        return cls(root, root / config.get("docs_dir", "docs"), options)

    @property
    def time_limit(self) -> float:
        return self.options.get("time_limit", TIME_LIMIT)

    def files(self) -> Iterator[tuple[str, Path]]:
        for path in sorted(self.docs.rglob("*")):
            uri = unicodedata.normalize("NFC", path.relative_to(self.docs).as_posix())
            if path.is_file() and "/." not in f"/{uri}":
                yield uri, path

    def sources(self) -> Iterator[Source]:
        for uri, path in self.files():
            if path.suffix == ".md" or is_notebook(uri, path):
                url = f"{os.path.splitext(uri)[0]}/".removesuffix("index/")
                yield Source(uri, url, self.name(path), path)

    def name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def run(self, jobs: Sequence[Job]) -> dict[str, Any]:
        """Each job's result, or its Problem, by name."""
        return Runner(
            self.root, lambda job: click.echo(f"running {job.file} (seed {job.seed})", err=True)
        ).run(jobs)


class _Loader(yaml.SafeLoader):
    """Tags other than !ENV belong to Markdown extensions."""


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda *_: None)
