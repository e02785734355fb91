"""Ties a note to its script: the front matter, the run line, and the tables and figures."""

import itertools
import re
import shlex
from pathlib import Path

import yaml

from mathnotes.publish.importing import figures, run_line, tables
from mathnotes.publish.importing.item import Item
from mathnotes.publish.importing.live import Draft, paragraphs
from mathnotes.publish.jobs.paths import path_from
from mathnotes.publish.read.front_matter import FRONT_MATTER
from mathnotes.publish.render.directives import NOT_FINITE
from mathnotes.report import Report, Table


def with_script(item: Item, script: Path, text: str) -> str:
    front = FRONT_MATTER.match(text)
    own_fields = front["yaml"] if front else ""
    body = text[front.end() :] if front else f"\n\n{text}"
    fields: dict[str, str | bool] = {"script": path_from(item.target.parent, script)}
    if item.arguments:
        fields["arguments"] = shlex.join(item.arguments)

    if isinstance(item.outcome, Report):
        draft = Draft(body)
        _hide_run_line(draft)
        shown = tables.place(draft, item.outcome, item.account)
        figures.place(draft, item.outcome.figures, item.account)
        body = draft.text()
        if any(map(_has_nan_or_infinity, shown)):
            fields["allow_nan"] = True
    else:
        fields["draft"] = True
        item.account.left.append(f"the note is a draft, since its script failed: {item.outcome}")

    for name in list(fields):
        if name == "script":
            own_fields = re.sub(r"^script:.*\n", "", own_fields, flags=re.MULTILINE)
        elif re.search(rf"^{name}:", own_fields, re.MULTILINE):
            del fields[name]
    added = yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, width=1_000_000)
    return f"---\n{own_fields}{added}---{body}"


def _has_nan_or_infinity(table: Table) -> bool:
    return any(map(NOT_FINITE.fullmatch, itertools.chain(*table.rows)))


def _hide_run_line(draft: Draft) -> None:
    """The page says by itself how to run the script, so the author's line becomes a comment."""
    for token in paragraphs(draft.tokens):
        line = run_line.find(token.content)
        if line and line.start == 0:
            draft.replace(token, f"%% {token.content[: line.end]} %%{token.content[line.end :]}")
            return
