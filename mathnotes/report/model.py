"""The Report, and its form as JSON."""

import copy
import inspect
import keyword
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

from mathnotes.estimate import Estimate
from mathnotes.exhibits.outputs import FrameCell, Output
from mathnotes.exhibits.picture import Picture
from mathnotes.exhibits.table import Table, describe, plain
from mathnotes.problem import Mistake

RESERVED = ("notes", "near", "len", "claim", "table", "figure", "source", "contents", "api")


@dataclass
class Figure:
    """One picture, or for a slider over `parameter` one for each label in `frames`, of which `start` shows."""

    frames: dict[str, Picture]
    start: str
    parameter: str
    caption: str
    alt: str
    data: Table | None
    settings: dict[str, Any]


@dataclass
class Report:
    """The results of one experiment. `settings` are shown under each of its tables and figures.

    `labels` gives the Korean for the keys inside values, for the reader of a checked claim.
    """

    settings: dict[str, Any] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)
    # Of a plain script: what it printed, and why some of its variables are not values.
    output: str | None = field(default=None, init=False)
    omitted: dict[str, str] = field(default_factory=dict, init=False)
    exact: list[str] = field(default_factory=list, init=False)  # the values that no seed can change
    drew: bool = field(default=False, init=False)  # Of a further run: it was seen to draw random numbers.

    def __post_init__(self) -> None:
        self.settings, self.labels = describe(self.settings), plain(self.labels, "labels")

    def value(self, name: str, label: str, value: Any, *, exact: bool = False) -> None:
        """Add a number, an Estimate or text, or a list or dict of them. `label` says in Korean what it is.

        A claim on a plain number is tried under other seeds, unless the number is `exact`: a setting, or
        the value of a formula.
        """
        if not name.isidentifier() or keyword.iskeyword(name) or name in RESERVED:
            raise Mistake(f"a note cannot refer to a value named {name!r}; choose another plain name")
        _add(self.values, name, plain(value, name))
        self.labels[f"={name}"] = label
        if exact:
            self.exact.append(name)

    def table(self, name: str, table: Table) -> None:
        """Add a table."""
        _add(self.tables, _file_name(name), table := copy.deepcopy(table))
        table.settings = describe(table.settings)

    def figure(
        self,
        name: str,
        drawing: Any,
        *,
        caption: str = "",
        alt: str = "",
        data: Table | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        """Add a Chart, a Canvas or any matplotlib Figure.

        Without `alt` it is described by its title and labels. Its `data` is by default what was drawn.
        """
        self.slider(name, "", {"": drawing}, start="", caption=caption, alt=alt, data=data, settings=settings)

    def slider(
        self,
        name: str,
        parameter: str,
        drawings: Mapping[str, Any],
        *,
        start: str,
        caption: str = "",
        alt: str = "",
        data: Table | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        """Add a drawing for each value of `parameter`. The one at `start` is shown first, and in print."""
        from mathnotes.figures.plot import as_drawing  # whoever has a drawing has loaded matplotlib

        if start not in drawings:
            raise Mistake(f"start={start!r} is not among the slider's values: {', '.join(drawings)}")
        drawings = {label: as_drawing(drawing) for label, drawing in drawings.items()}
        data = data or _drawn_data(parameter, drawings)
        frames = {label: drawing.render(png=label == start) for label, drawing in drawings.items()}
        if any(frame.axes != frames[start].axes for frame in frames.values()):
            raise Mistake(f"the axes of slider {name!r} move; give each chart the same xlim, ylim and room")
        texts = caption, alt.strip() or frames[start].alt
        figure = Figure(frames, start, parameter, *texts, data, describe(dict(settings or {})))
        _add(self.figures, _file_name(name), figure)

    def source(self, name: str, *functions: Callable[..., Any]) -> None:
        """Add the source of functions that the experiment ran."""
        _add(self.sources, name, "\n\n".join(textwrap.dedent(inspect.getsource(f)) for f in functions))


def _add(collection: dict[str, Any], name: str, item: Any) -> None:
    if name in collection:
        raise Mistake(f"{name!r} is added twice; give one of them another name")
    collection[name] = item


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w+(-\w+)*", name):
        raise Mistake(f"{name!r} cannot name a file; use letters, digits, _ and -")
    return name


def _drawn_data(parameter: str, drawings: Mapping[str, Any]) -> Table | None:
    rows: list[list[Any]] = []
    tables = {label: drawing.data() for label, drawing in drawings.items()}
    for label, table in tables.items():
        if table is None or len(table.columns) != len(next(iter(tables.values())).columns):
            return None
        rows += [[label, *row] for row in table.rows] if parameter else table.rows
        columns = {f"슬라이더: {parameter}": "", **table.columns} if parameter else table.columns
    return Table(columns, rows)


TYPES = {kind.__name__: kind for kind in (Estimate, Table, Figure, Report, FrameCell, *get_args(Output))}


def encode(item: Any) -> dict[str, Any]:
    """The `default` for `json.dumps`."""
    return {"@type": type(item).__name__, **vars(item)}


def decode(fields: dict[str, Any]) -> Any:
    """The `object_hook` for `json.loads`. What was encoded had passed its checks, so they are skipped."""
    if fields.get("@type") not in TYPES:
        return fields
    item = object.__new__(TYPES[fields.pop("@type")])
    vars(item).update(fields)
    return item
