"""The Markdown notes and notebooks of one import, converted together so that they can refer to each other."""

import collections
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mathnotes.publish.importing import dialects, origins
from mathnotes.publish.importing.account import Account
from mathnotes.publish.importing.dialects import fields
from mathnotes.publish.importing.dialects.conversion import Conversion, Label
from mathnotes.publish.importing.sources import NOTEBOOK
from mathnotes.publish.jobs.paths import path_from
from mathnotes.publish.read import outline
from mathnotes.publish.read.front_matter import FRONT_MATTER
from mathnotes.publish.read.reading import read
from mathnotes.publish.read.source import Source

HTML_ID = re.compile(r"""<\w[^<>]*?\s(?:id|name)\s*=\s*\\?["']?(?P<id>[^"'\\<>]+)""")


@dataclass
class Arrival:
    """One page on its way from `origin` to `target`. `anchors` gives each of its own by its `bare` spelling."""

    origin: Path
    target: Path
    text: str
    account: Account
    is_draft: bool = False
    labels: dict[str, Label] = field(default_factory=dict)
    anchors: dict[str, str] = field(default_factory=dict)

    def changed(self, change: Callable[[str], str]) -> str:
        """The text, with the Markdown below its front matter or in each of its cells changed."""
        if self.target.suffix == NOTEBOOK:
            return _with_cells_changed(self.text, change)
        front = FRONT_MATTER.match(self.text)
        start = front.end() if front else 0
        return self.text[:start] + change(self.text[start:])


def convert(arrivals: Sequence[Arrival]) -> None:
    """Each page is converted twice: first to learn its labels, and then with those of all."""
    owners: dict[str, list[Arrival]] = collections.defaultdict(list)
    for arrival in arrivals:
        trial = Conversion(variables=_liquid_variables(arrival))
        _in_our_markdown(arrival, trial)
        arrival.labels = trial.labels
        for name in trial.labels:
            owners[name].append(arrival)

    for arrival in arrivals:
        conversion = Conversion(arrival.account, _finder(arrival, owners), _liquid_variables(arrival))
        text = _in_our_markdown(arrival, conversion)
        arrival.text = fields.convert(text, arrival.account)
        _read(arrival)


def bare(anchor: str) -> str:
    """Tools make an anchor of a heading in different ways, but they agree on its letters and digits."""
    return re.sub(r"[\W_]", "", anchor).casefold()


def _in_our_markdown(arrival: Arrival, conversion: Conversion) -> str:
    if arrival.target.suffix != NOTEBOOK:
        conversion.file_stem = arrival.target.stem
    return arrival.changed(lambda markdown: dialects.convert(markdown, conversion))


def _finder(arrival: Arrival, owners: dict[str, list[Arrival]]) -> Callable[[str], Label | None]:
    def find(name: str) -> Label | None:
        if name in arrival.labels:
            return arrival.labels[name]
        others = owners.get(name, [])
        if len(others) != 1:
            return None
        # The path is that between the sources, as if the author had typed it, and is rewritten like any other.
        page = path_from(arrival.origin.parent, others[0].origin)
        return others[0].labels[name]._replace(page=page)

    return find


def _liquid_variables(arrival: Arrival) -> dict[str, str] | None:
    """None unless Jekyll drew the page. Jupyter Book has a _config.yml too, and a _toc.yml beside it."""
    front = FRONT_MATTER.match(arrival.text)
    if not front:
        return None
    own = fields.variables("page", front["yaml"])
    for root in origins.roots(arrival.origin.parent):
        config = root / "_config.yml"
        if config.is_file() and not (root / "_toc.yml").exists():
            return {**fields.variables("site", config.read_text(encoding="utf-8", errors="replace")), **own}
    if "_posts" in arrival.origin.parts or "page.layout" in own:
        return dict(own)
    return None


def _read(arrival: Arrival) -> None:
    """Learn the page's anchors, and whether it is a draft."""
    kind = "labs" if arrival.target.suffix == NOTEBOOK else "notes"
    uri = f"{kind}/{arrival.target.name}"
    document = read(Source(uri, "", uri, arrival.target), arrival.text.encode(), {})
    arrival.is_draft = arrival.is_draft or document.is_draft

    anchors = {*outline.ids(document.tokens), *document.labels, *HTML_ID.findall(document.text)}
    arrival.anchors = {bare(heading): anchor for heading, anchor in document.anchors.items()}
    for anchor in sorted(anchors):
        arrival.anchors.setdefault(bare(anchor), anchor)
    arrival.anchors.update({anchor: anchor for anchor in anchors})


def _with_cells_changed(notebook: str, change: Callable[[str], str]) -> str:
    """Changes each Markdown cell. A notebook that needs no change keeps its bytes."""
    whole = json.loads(notebook)
    is_changed = False
    for cell in whole.get("cells", []):
        source = "".join(cell.get("source", ""))
        changed = change(source) if cell.get("cell_type") == "markdown" else source
        if changed != source:
            cell["source"] = changed.splitlines(keepends=True)
            is_changed = True
    if not is_changed:
        return notebook
    return json.dumps(whole, ensure_ascii=False, indent=1) + "\n"
