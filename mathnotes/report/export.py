"""A Report as files and as JSON for other programs."""

import base64
import math
from collections.abc import Iterator
from typing import Any

from mathnotes.estimate import Estimate
from mathnotes.report.model import Figure, Report


def table_file(name: str) -> str:
    return f"{name}.csv"


def data_file(name: str) -> str:
    return f"{name}.data.csv"


def wide_file(file: str) -> str:
    return file.removesuffix(".svg") + ".wide.svg"


def frame_files(name: str, figure: Figure) -> list[str]:
    """The file of each frame. The starting frame has the plain name."""
    labels = enumerate(figure.frames, 1)
    return [f"{name}.svg" if label == figure.start else f"{name}.{i:02}.svg" for i, label in labels]


def png_file(name: str) -> str:
    return f"{name}.png"


def files(report: Report) -> Iterator[tuple[str, bytes]]:
    """Each table as CSV, and the files of each figure."""
    for name, table in report.tables.items():
        yield table_file(name), table.csv()
    for name, figure in report.figures.items():
        yield from figure_files(name, figure)


def figure_files(name: str, figure: Figure) -> Iterator[tuple[str, bytes]]:
    """SVG, PNG and, where its data is known, CSV."""
    if figure.data:
        yield data_file(name), figure.data.csv()
    yield png_file(name), base64.b64decode(figure.frames[figure.start].png)
    for file, picture in zip(frame_files(name, figure), figure.frames.values(), strict=True):
        yield file, picture.svg.encode()
        if picture.wide:
            yield wide_file(file), picture.wide.encode()


def summary(report: Report, seed: int) -> dict[str, Any]:
    """The numbers without the pictures. An Estimate becomes `{"mean": …, "se": …}`, and a NaN null."""
    tables = {
        name: {"columns": list(t.columns), "rows": t.rows, "caption": t.caption, "settings": t.settings}
        for name, t in report.tables.items()
    }
    return _json({"seed": seed, "settings": report.settings, "values": report.values, "tables": tables})


def _json(item: Any) -> Any:
    if isinstance(item, Estimate):
        item = {"mean": item.mean, "se": item.se}
    if isinstance(item, dict):
        return {key: _json(value) for key, value in item.items()}
    if isinstance(item, list):
        return list(map(_json, item))
    return None if isinstance(item, float) and not math.isfinite(item) else item
