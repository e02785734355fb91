"""Where this mathnotes was installed from, as pip recorded it (PEP 610)."""

import functools
import importlib.metadata
import json

NAME = "mathnotes"


@functools.cache
def address() -> str:
    """The URL to give pip to install it again. It is empty if the package came from an index."""
    record = importlib.metadata.distribution(NAME).read_text("direct_url.json")
    if not record:
        return ""
    found = json.loads(record)
    repository = found.get("vcs_info")
    if not repository:
        return str(found["url"])
    url = f"{repository['vcs']}+{with_host(found['url'])}"
    if "requested_revision" in repository:
        url += f"@{repository['requested_revision']}"
    return url


def with_host(url: str) -> str:
    """The pip that comes with Python 3.11 refuses the address of a repository that names no host."""
    return url.replace("file:///", "file://localhost/", 1)


def is_local() -> bool:
    """Whether the address is on this machine, so that no other could install from it."""
    return address().startswith(("file:", "git+file:"))


def requirement(extra: str) -> str:
    """The line that installs this package again, with one of its extras."""
    if address():
        return f"{NAME}[{extra}] @ {address()}"
    return f"{NAME}[{extra}]>={importlib.metadata.version(NAME)}"
