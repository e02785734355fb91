"""The site's web fonts, which are cut during the build from fonts that dependencies carry."""

import functools
import importlib.metadata
from pathlib import Path

from mathnotes import cache
from mathnotes.publish.jobs.job import Job

NAMES = ("text", "powers")
SOURCES = ("pylopdf-fonts-ko", "matplotlib", "fonttools")


@functools.cache
def jobs() -> list[Job]:
    """A font depends only on this folder's code and on the versions of its sources, so it is cut once."""
    code = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    version = cache.digest(*code, *map(importlib.metadata.version, SOURCES))
    file = "mathnotes/publish/fonts/cutting.py"
    target = "mathnotes.publish.fonts.cutting:cut"
    return [Job(f"font-{name}", file, target, [name, version], time_limit=600, pure=True) for name in NAMES]
