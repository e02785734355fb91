"""Disposable files on disk. An entry is read back whole or not at all."""

import contextlib
import hashlib
import os
from pathlib import Path

from mathnotes import atomic

ROOT = Path(__file__).resolve().parent.parent
LIMIT = 256 * 2**20  # bytes, for each kind of entry


def is_checkout(root: Path) -> bool:
    """Whether `root` holds both the site and the package."""
    return (root / "mkdocs.yml").is_file() and (root / "mathnotes" / "__init__.py").is_file()


def folder(root: Path = ROOT) -> Path:
    """`$MATHNOTES_CACHE`, else `.cache` in a checkout, else the user's cache folder."""
    chosen = os.environ.get("MATHNOTES_CACHE")
    if chosen:
        return Path(chosen).resolve()
    if is_checkout(root):
        return root / ".cache"
    import platformdirs

    return platformdirs.user_cache_path("mathnotes")


def digest(*parts: str | bytes) -> str:
    """A hash of the parts, in 32 hex digits."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            part = part.encode()
        total.update(hashlib.sha256(part).digest())
    return total.hexdigest()[:32]


def read(path: Path) -> bytes | None:
    """The entry at `path`, or None if it is missing or damaged."""
    try:
        checksum, _, payload = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    with contextlib.suppress(OSError):
        path.touch()  # Pruning goes by the time of the last use.
    if checksum != _checksum(path, payload):
        return None
    return payload


def write(path: Path, payload: bytes) -> None:
    """Replace the entry in one step. A cache that cannot be written only costs time."""
    with contextlib.suppress(OSError):
        with atomic.replacing(path) as partial:
            partial.write_bytes(_checksum(path, payload) + b"\n" + payload)
        _prune(path)


def _checksum(path: Path, payload: bytes) -> bytes:
    return digest(path.name, payload).encode()


def _prune(newest: Path) -> None:
    """Remove the entries that were used longest ago, until those beside `newest` fit the limit."""
    entries = {path: path.stat() for path in newest.parent.iterdir()}
    excess = sum(stat.st_size for stat in entries.values()) - LIMIT
    oldest_first = sorted(entries.keys() - {newest}, key=lambda path: entries[path].st_mtime)
    for path in oldest_first:
        if excess <= 0:
            return
        if _is_ours(path):
            path.unlink()
            excess -= entries[path].st_size


def _is_ours(path: Path) -> bool:
    """Whether `write` made this file. The user chooses the folder, so it may hold other files too."""
    return path.suffix == atomic.SUFFIX or read(path) is not None
