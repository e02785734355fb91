"""What is known of one file while it is being imported."""

from dataclasses import dataclass, field
from pathlib import Path

from mathnotes.publish.importing.account import Account
from mathnotes.publish.importing.files import Batch
from mathnotes.publish.jobs.job import Job, Outcome


@dataclass
class Item:
    """One file on its way from `origin` to `target`. A file that `is_data` was found in a folder, and is no note."""

    origin: Path
    target: Path
    in_folder: bool
    account: Account = field(default_factory=Account)
    batch: Batch = field(default_factory=Batch)
    text: str = ""
    script: Path | None = None  # where it lies, and later where it goes
    arguments: list[str] = field(default_factory=list)
    job: Job | None = None
    code: str = ""  # that the job runs
    outcome: Outcome | None = None
    is_lab: bool = False
    is_data: bool = False
    is_imported: bool = False
