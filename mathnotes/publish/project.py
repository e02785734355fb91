"""The site that a command runs in: its settings and its files. This needs none of the site's tools."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from yaml_env_tag import construct_env_tag

from mathnotes import cache
from mathnotes.problem import Problem
from mathnotes.publish import options
from mathnotes.publish.jobs.computing import Announce, compute
from mathnotes.publish.jobs.job import Job, Outcome
from mathnotes.publish.options import Options
from mathnotes.publish.read.source import Source, is_draft_folder, is_notebook


@dataclass
class Project:
    root: Path
    docs: Path
    options: Options = field(default_factory=Options)
    announce: Announce = lambda job: None

    @classmethod
    def here(cls, command: str = "", announce: Announce = lambda job: None) -> "Project":
        """The site that holds the working directory. A named `command` cannot do without one."""
        root = next(filter(_is_site, (Path.cwd(), *Path.cwd().parents)), None)
        if root is None and command:
            raise ValueError(
                f"`{command}` works only in a site, and no mkdocs.yml here or above names mathnotes; "
                "start one with `mathnotes init DIR`"
            )
        if root is None and not cache.is_checkout(cache.ROOT):
            return cls(Path.cwd(), cache.ROOT / "docs", announce=announce)
        root = root or cache.ROOT
        try:
            config = yaml.load((root / "mkdocs.yml").read_bytes(), _Loader)
        except yaml.YAMLError as error:
            raise ValueError(f"mkdocs.yml cannot be read: {' '.join(str(error).split())}") from None
        plugins = config.get("plugins", [])
        listed = [
            each for each in (plugins if isinstance(plugins, list) else [plugins]) if isinstance(each, dict)
        ]
        given: dict[str, Any] = next((each["mathnotes"] for each in listed if each.get("mathnotes")), {})
        checked = options.read(given, root / "mkdocs.yml")
        if checked.problems:
            raise ValueError(str(checked.problems[0]))
        return cls(root, root / config.get("docs_dir", "docs"), checked, announce)

    def files(self) -> Iterator[tuple[str, Path]]:
        for path in sorted(self.docs.rglob("*")):
            uri = unicodedata.normalize("NFC", path.relative_to(self.docs).as_posix())
            if path.is_file() and "/." not in f"/{uri}":
                yield uri, path

    def sources(self) -> Iterator[Source]:
        for uri, path in self.files():
            if path.suffix == ".md" or is_notebook(uri, path):
                url = f"{os.path.splitext(uri)[0]}/".removesuffix("index/")
                try:
                    in_draft_folder = is_draft_folder(path.parent, self.docs)
                except Problem as problem:
                    raise ValueError(str(problem)) from None
                yield Source(uri, url, self.name(path), path, in_draft_folder=in_draft_folder)

    def name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def run(self, jobs: Sequence[Job]) -> dict[str, Outcome]:
        """Each job's result, or its Problem, by name."""
        return compute(jobs, self.root, self.announce)


def _is_site(folder: Path) -> bool:
    config = folder / "mkdocs.yml"
    return config.is_file() and b"mathnotes" in config.read_bytes()


class _Loader(yaml.SafeLoader):
    """Tags other than !ENV belong to Markdown extensions."""


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda *_: None)
