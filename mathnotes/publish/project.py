"""The site that a command runs in: its settings and its files. This needs none of the site's tools."""

import os
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from yaml_env_tag import construct_env_tag

from mathnotes import cache
from mathnotes.problem import Problem
from mathnotes.publish import options
from mathnotes.publish.jobs.computing import Announce, compute
from mathnotes.publish.jobs.job import Job, Outcome
from mathnotes.publish.jobs.paths import path_from
from mathnotes.publish.options import Options
from mathnotes.publish.read.source import Source, is_draft_folder, is_notebook


def _announce_nothing(job: Job) -> None:
    pass


@dataclass
class Project:
    """`root` is the folder of mkdocs.yml. `announce` is called with each job as it starts."""

    root: Path
    docs: Path
    options: Options = field(default_factory=Options)
    announce: Announce = _announce_nothing

    @classmethod
    def here(cls, command: str = "", announce: Announce = _announce_nothing) -> "Project":
        """The site that holds the working directory. If a `command` is named, it is an error to be in none."""
        root = _find_site(Path.cwd())
        if root is not None:
            return cls._load(root, announce)
        if command:
            raise ValueError(
                f"`{command}` works only in a site, and no mkdocs.yml here or above names mathnotes; "
                "start one with `mathnotes init DIR`"
            )
        if cache.is_checkout(cache.ROOT):
            return cls._load(cache.ROOT, announce)
        return cls(Path.cwd(), cache.ROOT / "docs", announce=announce)

    @classmethod
    def _load(cls, root: Path, announce: Announce) -> "Project":
        config_file = root / "mkdocs.yml"
        try:
            config = yaml.load(config_file.read_bytes(), _Loader)
        except yaml.YAMLError as error:
            reason = " ".join(str(error).split())
            raise ValueError(f"mkdocs.yml cannot be read: {reason}") from None
        given = _own_options(config.get("plugins", []))
        checked = options.read(given, config_file)
        if checked.problems:
            raise ValueError(str(checked.problems[0]))
        docs = root / config.get("docs_dir", "docs")
        return cls(root, docs, checked, announce)

    def files(self) -> Iterator[tuple[str, Path]]:
        """The uri and the path of each file below docs/ that is not hidden."""
        for path in sorted(self.docs.rglob("*")):
            uri = unicodedata.normalize("NFC", path.relative_to(self.docs).as_posix())
            is_hidden = uri.startswith(".") or "/." in uri
            if path.is_file() and not is_hidden:
                yield uri, path

    def sources(self) -> Iterator[Source]:
        """The files that are pages."""
        for uri, path in self.files():
            if path.suffix == ".md" or is_notebook(uri, path):
                yield self._source(uri, path)

    def _source(self, uri: str, path: Path) -> Source:
        stem, _ = os.path.splitext(uri)
        url = f"{stem}/".removesuffix("index/")
        try:
            in_draft_folder = is_draft_folder(path.parent, self.docs)
        except Problem as problem:
            raise ValueError(str(problem)) from None
        return Source(uri, url, self.name(path), path, in_draft_folder=in_draft_folder)

    def name(self, path: Path) -> str:
        """The path from the root, which is how messages name a file."""
        return path_from(self.root, path)

    def run(self, jobs: Sequence[Job]) -> dict[str, Outcome]:
        """Each job's result, or its Problem, by name."""
        return compute(jobs, self.root, self.announce)


def _find_site(start: Path) -> Path | None:
    """The nearest folder, from `start` upwards, with a mkdocs.yml that names mathnotes."""
    for folder in (start, *start.parents):
        config_file = folder / "mkdocs.yml"
        if config_file.is_file() and b"mathnotes" in config_file.read_bytes():
            return folder
    return None


def _own_options(plugins: object) -> Mapping[str, object]:
    """What stands under `mathnotes` in the `plugins` of mkdocs.yml, which may be a list or a mapping."""
    entries = plugins if isinstance(plugins, list) else [plugins]
    for entry in entries:
        if isinstance(entry, dict) and entry.get("mathnotes"):
            given: Mapping[str, object] = entry["mathnotes"]
            return given
    return {}


class _Loader(yaml.SafeLoader):
    """Reads !ENV as MkDocs does. Any other tag belongs to a Markdown extension, and is read as None."""


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda *_: None)
