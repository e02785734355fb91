"""How a reader who has only the site gets a lab running."""

import functools

from mathnotes import cache
from mathnotes.publish import origin
from mathnotes.publish.jobs import job
from mathnotes.publish.render.world import Settings

ANCHOR = "run"  # on the home page
NEEDS = "파이썬 3.11~3.14와 git이 있어야 한다."
ON_WINDOWS = "윈도에서는 `python3`을 `py`로, `lab/bin/`을 `lab\\Scripts\\`로 바꾼다."
PLACEHOLDER = "주소"
ASK_THE_AUTHOR = f"mathnotes의 git 저장소 주소는 글쓴이에게 물어 `{PLACEHOLDER}` 자리에 넣는다."


def markdown(settings: Settings) -> str:
    """Three commands, and what the reader must know to run them."""
    requirement = _requirement(settings)
    advice = f"{NEEDS} {ON_WINDOWS}"
    if requirement is None:
        requirement = _from_git(PLACEHOLDER)
        advice = f"{ASK_THE_AUTHOR} {advice}"
    commands = f'python3 -m venv lab\nlab/bin/pip install "{requirement}"\nlab/bin/jupyter lab'
    return f"```text\n{commands}\n```\n\n{advice}"


def program(experiment: str) -> str:
    """How to call mathnotes to run this. What the recipe installs can run only the package's own experiments."""
    if experiment in _packaged():
        return "lab/bin/mathnotes"
    return "mathnotes"


@functools.cache
def _packaged() -> frozenset[str]:
    return frozenset(job.experiments(cache.ROOT / job.PACKAGED))


def _requirement(settings: Settings) -> str | None:
    """What the reader tells pip to install. None if the only known copy of mathnotes is on the author's machine."""
    if cache.is_checkout(settings.root):  # The site's own repository holds the package.
        if not settings.repo_url:
            return None
        return _from_git(settings.repo_url.rstrip("/"))
    if origin.is_local():
        return None
    return origin.requirement("lab")


def _from_git(url: str) -> str:
    return f"mathnotes[lab] @ git+{origin.with_host(url)}"
