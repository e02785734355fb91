"""How a reader who has only the site gets a lab running."""

ANCHOR = "run"  # on the home page


def markdown(repo_url: str) -> str:
    """Without the repository's address, the commands work in a copy of it."""
    package = f'"mathnotes[lab] @ git+{repo_url.rstrip("/")}"' if repo_url else '".[lab]"'
    needs = (
        "파이썬 3.11~3.14와 git이 있어야 한다"
        if repo_url
        else "파이썬 3.11~3.14로, 저장소를 받은 폴더에서 한다"
    )
    return (
        f"```text\npython3 -m venv lab\nlab/bin/pip install {package}\nlab/bin/jupyter lab\n```\n\n"
        f"{needs}. 윈도에서는 `python3`을 `py`로, `lab/bin/`을 `lab\\Scripts\\`로 바꾼다."
    )
