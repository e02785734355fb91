"""Jupyter shows a NaN or an error like any other output. Here a cell needs a tag for that."""

import json

from mathnotes.publish.importing.account import Account
from mathnotes.publish.render.directives import NAN


def with_tags(notebook: str, account: Account) -> str:
    """A cell is tagged only if the output that its author saved shows the same."""
    whole = json.loads(notebook)
    is_changed = False
    for number, cell in enumerate(whole.get("cells", []), 1):
        for tag in _tags_for(cell.get("outputs", [])):
            tags = cell.setdefault("metadata", {}).setdefault("tags", [])
            if tag not in tags:
                tags.append(tag)
                account.left.append(
                    f"cell {number} is tagged {tag}, as its saved output needs; check that it is meant"
                )
                is_changed = True
    if not is_changed:
        return notebook
    return json.dumps(whole, ensure_ascii=False, indent=1) + "\n"


def _tags_for(outputs: list[dict[str, object]]) -> list[str]:
    tags = []
    if any(output.get("output_type") == "error" for output in outputs):
        tags.append("raises-exception")
    if any(NAN.search(_text_of(output)) for output in outputs):
        tags.append("allow-nan")
    return tags


def _text_of(output: dict[str, object]) -> str:
    data = output.get("data")
    text = data.get("text/plain") if isinstance(data, dict) else output.get("text")
    if isinstance(text, list):
        return "".join(text)
    return str(text or "")
