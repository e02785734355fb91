"""How a reader who has only the site gets a lab running."""

from mathnotes import cache
from mathnotes.publish import origin
from mathnotes.publish.render.world import Settings

ANCHOR = "run"  # on the home page
PYTHON = "파이썬 3.11~3.14"
ON_WINDOWS = "윈도에서는 `python3`을 `py`로, `lab/bin/`을 `lab\\Scripts\\`로 바꾼다."


def markdown(settings: Settings) -> str:
    is_checkout = cache.is_checkout(settings.root)
    if is_checkout and settings.repo_url:
        package = f'"mathnotes[lab] @ git+{settings.repo_url.rstrip("/")}"'
        needs = f"{PYTHON}와 git이 있어야 한다."
    elif is_checkout or origin.is_local():  # The reader can get the package only with the author's files.
        package = '".[lab]"' if is_checkout else "-r requirements.txt jupyterlab"
        needs = f"{PYTHON}로, 저장소를 받은 폴더에서 한다."
    else:
        package = f'"{origin.requirement("lab")}"'
        needs = f"{PYTHON}와 git이 있어야 한다."
    commands = f"python3 -m venv lab\nlab/bin/pip install {package}\nlab/bin/jupyter lab"
    return f"```text\n{commands}\n```\n\n{needs} {ON_WINDOWS}"
