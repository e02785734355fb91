"""Tells how MkDocs was started, which it does not say in full."""

import sys
import tempfile
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig


def is_served(command: str, config: MkDocsConfig) -> bool:
    """`mkdocs serve --clean` says "build", but it has a server's address, and a temporary folder."""
    if command == "serve":
        return True
    is_temporary = Path(config.site_dir).parent.resolve() == Path(tempfile.gettempdir()).resolve()
    site_url = config.site_url or ""
    return is_temporary and f":{config.dev_addr.port}/" in site_url


def follows_edits() -> bool:
    """Under `--no-livereload` there is one build, so it must wait for its jobs."""
    return "--no-livereload" not in sys.argv
