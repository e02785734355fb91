"""How a reader who has only the site gets a lab running."""

ANCHOR = "run"  # on the home page
PYTHONS = "3.11~3.14"


def commands(repo_url: str) -> str:
    """Without the repository's address, the commands work in a copy of it."""
    package = f'"mathnotes[lab] @ git+{repo_url.rstrip("/")}"' if repo_url else '".[lab]"'
    return f"python -m venv lab\nlab/bin/pip install {package}\nlab/bin/jupyter lab\n"


def first_cell(repo_url: str) -> str:
    where = "git이 있어야 한다" if repo_url else "저장소를 받은 폴더에서 한다"
    return (
        f"이 노트북은 파이썬 {PYTHONS}에서 아래 명령으로 돌린다({where}). 윈도에서는 `lab/bin/`을 `lab\\Scripts\\`로 바꾼다.\n\n"
        f"```text\n{commands(repo_url)}```"
    )
