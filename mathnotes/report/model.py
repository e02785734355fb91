"""The Report, and its form as JSON."""

import copy
import dataclasses
import inspect
import keyword
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar, get_args

from mathnotes.estimate import Estimate
from mathnotes.exhibits.outputs import Animation, FrameCell, Output
from mathnotes.exhibits.picture import Picture
from mathnotes.exhibits.table import Table, describe, plain
from mathnotes.problem import Mistake

RESERVED = ("notes", "near", "len", "claim", "table", "figure", "source", "contents", "api")
FILE_NAME = re.compile(r"\w+(-\w+)*")  # Words may be joined by single hyphens.

Item = TypeVar("Item")


@dataclass
class Figure:
    """One picture, or for a slider over `parameter` one for each label in `frames`, of which `start` shows.

    A script's figure has the `file` that it was saved in, from the script's folder, unless it was only shown.
    `other_files` hold the same, as in another format. With an `animation`, the one picture is its still.
    """

    frames: dict[str, Picture]
    start: str
    parameter: str
    caption: str
    alt: str
    data: Table | None
    settings: dict[str, Any]
    file: str = ""
    other_files: list[str] = field(default_factory=list)
    animation: Animation | None = None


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
    # For a plain script, these hold what it printed, and why some of its variables are not values.
    output: str | None = field(default=None, init=False)
    omitted: dict[str, str] = field(default_factory=dict, init=False)
    # These are the names of the values that no seed can change.
    exact: list[str] = field(default_factory=list, init=False)
    # For a run under another seed, this says whether it was seen to draw random numbers.
    drew: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        self.settings = describe(self.settings)
        self.labels = plain(self.labels, "labels")

    def value(self, name: str, label: str, value: object, *, exact: bool = False) -> None:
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
        _check_file_name(name)
        own_copy = copy.deepcopy(table)
        _add(self.tables, name, own_copy)
        own_copy.settings = describe(own_copy.settings)

    def figure(
        self,
        name: str,
        drawing: object,
        *,
        caption: str = "",
        alt: str = "",
        data: Table | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> None:
        """Add a Chart, a Canvas or any matplotlib Figure.

        Without `alt` it is described by its title and labels. Its `data` is by default what was drawn.
        """
        self.slider(name, "", {"": drawing}, start="", caption=caption, alt=alt, data=data, settings=settings)

    def slider(
        self,
        name: str,
        parameter: str,
        drawings: Mapping[str, object],
        *,
        start: str,
        caption: str = "",
        alt: str = "",
        data: Table | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> None:
        """Add a drawing for each value of `parameter`. The one at `start` is shown first, and in print."""
        from mathnotes.figures.plot import as_drawing  # A Report without figures needs no matplotlib.

        if start not in drawings:
            raise Mistake(f"start={start!r} is not among the slider's values: {', '.join(drawings)}")
        plots = {label: as_drawing(drawing) for label, drawing in drawings.items()}
        if not data:
            data = merge_data(parameter, {label: plot.data() for label, plot in plots.items()})
        frames = {label: plot.render(png=label == start) for label, plot in plots.items()}
        if any(frame.axes != frames[start].axes for frame in frames.values()):
            raise Mistake(f"the axes of slider {name!r} move; give each chart the same xlim, ylim and room")
        figure = Figure(
            frames=frames,
            start=start,
            parameter=parameter,
            caption=caption,
            alt=alt.strip() or frames[start].alt,
            data=data,
            settings=describe(dict(settings or {})),
        )
        _check_file_name(name)
        _add(self.figures, name, figure)

    def source(self, name: str, *functions: Callable[..., object]) -> None:
        """Add the source of functions that the experiment ran."""
        sources = [textwrap.dedent(inspect.getsource(function)) for function in functions]
        _add(self.sources, name, "\n\n".join(sources))


def _add(collection: dict[str, Item], name: str, item: Item) -> None:
    if name in collection:
        raise Mistake(f"{name!r} is added twice; give one of them another name")
    collection[name] = item


def _check_file_name(name: str) -> None:
    if not FILE_NAME.fullmatch(name):
        raise Mistake(f"{name!r} cannot name a file; use letters, digits, _ and -")


def merge_data(parameter: str, tables: Mapping[str, Table | None]) -> Table | None:
    """The data of all frames as one table, or None if a frame has none or their widths differ.

    For a slider, a first column gives the frame's label.
    """
    columns: dict[str, str] | None = None
    rows = []
    for label, table in tables.items():
        if table is None:
            return None
        if columns is not None and len(table.columns) != len(columns):
            return None
        columns = table.columns
        if parameter:
            rows += [[label, *row] for row in table.rows]
        else:
            rows += table.rows
    assert columns is not None  # There is always the starting frame.
    if parameter:
        columns = {f"슬라이더: {parameter}": "", **columns}
    return Table(columns, rows)


# These are the classes that `decode` restores, by the name that `encode` stores.
STORED = (Estimate, Table, Figure, Report, FrameCell, Animation, *get_args(Output))
TYPES = {kind.__name__: kind for kind in STORED}


def encode(item: object) -> dict[str, object]:
    """The `default` for `json.dumps`."""
    return {"@type": type(item).__name__, **vars(item)}


def decode(fields: dict[str, Any]) -> object:
    """The `object_hook` for `json.loads`. What was encoded had passed its checks, so they are skipped."""
    if fields.get("@type") not in TYPES:
        return fields
    kind = TYPES[fields.pop("@type")]
    item = object.__new__(kind)
    vars(item).update(fields)
    for added in dataclasses.fields(kind):  # A frozen result may be older than a field.
        if added.name not in fields and added.default_factory is not dataclasses.MISSING:
            vars(item)[added.name] = added.default_factory()
    return item
