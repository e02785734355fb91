"""A Report as files and as JSON for other programs."""

import base64
import math
from collections.abc import Iterator

from mathnotes.estimate import Estimate
from mathnotes.exhibits.outputs import Animation
from mathnotes.report.model import Figure, Report


def table_file(name: str) -> str:
    return f"{name}.csv"


def data_file(name: str) -> str:
    return f"{name}.data.csv"


def wide_file(file: str) -> str:
    return file.removesuffix(".svg") + ".wide.svg"


def frame_files(name: str, figure: Figure) -> list[str]:
    """The file of each frame. The starting frame has the plain name."""
    names = []
    for number, label in enumerate(figure.frames, 1):
        if label == figure.start:
            names.append(f"{name}.svg")
        else:
            names.append(f"{name}.{number:02}.svg")
    return names


def animation_files(name: str, animation: Animation) -> list[str]:
    return [f"{name}.{number:03}.webp" for number in range(1, len(animation.frames) + 1)]


def animation_contents(name: str, animation: Animation) -> Iterator[tuple[str, bytes]]:
    for file, frame in zip(animation_files(name, animation), animation.frames, strict=True):
        yield file, base64.b64decode(frame)


def png_file(name: str) -> str:
    return f"{name}.png"


def files(report: Report) -> Iterator[tuple[str, bytes]]:
    """Each table as CSV, and the files of each figure."""
    for name, table in report.tables.items():
        yield table_file(name), table.csv()
    for name, figure in report.figures.items():
        yield from figure_files(name, figure)


def figure_files(name: str, figure: Figure) -> Iterator[tuple[str, bytes]]:
    """SVG, PNG and, where its data is known, CSV. An animation adds its frames."""
    if figure.animation:
        yield from animation_contents(name, figure.animation)
    if figure.data:
        yield data_file(name), figure.data.csv()
    starting_frame = figure.frames[figure.start]
    yield png_file(name), base64.b64decode(starting_frame.png)
    for file, picture in zip(frame_files(name, figure), figure.frames.values(), strict=True):
        yield file, picture.svg.encode()
        if picture.wide:
            yield wide_file(file), picture.wide.encode()


def summary(report: Report, seed: int) -> dict[str, object]:
    """The numbers without the pictures. An Estimate becomes `{"mean": …, "se": …}`, and a NaN null."""
    tables = {}
    for name, table in report.tables.items():
        tables[name] = {
            "columns": list(table.columns),
            "rows": table.rows,
            "caption": table.caption,
            "settings": table.settings,
        }
    return {
        "seed": seed,
        "settings": _for_json(report.settings),
        "values": _for_json(report.values),
        "tables": _for_json(tables),
    }


def _for_json(item: object) -> object:
    if isinstance(item, Estimate):
        return {"mean": _for_json(item.mean), "se": _for_json(item.se)}
    if isinstance(item, dict):
        return {key: _for_json(value) for key, value in item.items()}
    if isinstance(item, list):
        return [_for_json(each) for each in item]
    if isinstance(item, float) and not math.isfinite(item):
        return None
    return item
