"""Takes the paths of the author's machine out of a result."""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from mathnotes.exhibits.picture import Picture
from mathnotes.problem import Mistake
from mathnotes.publish.jobs import workspace
from mathnotes.publish.jobs.job import current
from mathnotes.publish.jobs.paths import within
from mathnotes.report.model import Report, encode

SVG_COMMENT = re.compile("<!-- (.*?) -->")


class Scrubber:
    """A path in the project is given from the project's root, and one in the home folder from `~`."""

    def __init__(self) -> None:
        self.names = _replacements()
        longest_first = sorted(self.names, key=len, reverse=True)
        any_path = "|".join(map(re.escape, longest_first))
        starts_a_path = r"(?:(?<=file://)|(?<![A-Za-z0-9_.+/-]))"
        ends_a_name = r"(?![A-Za-z0-9_-])"
        self.pattern = re.compile(f"{starts_a_path}({any_path}){ends_a_name}")

    def scrub(self, item: object) -> object:
        """`item` as data for JSON, with the paths in all its strings replaced."""
        if isinstance(item, str):
            return self.pattern.sub(lambda found: self.names[found[1]], item)
        if item is None or isinstance(item, int | float):
            return item
        if isinstance(item, list | tuple):
            return [self.scrub(each) for each in item]
        if isinstance(item, dict):
            return self._dict(item)
        if isinstance(item, Picture):
            return self._picture(item)
        fields = self._dict(encode(item))
        if isinstance(item, Report):
            fields["sources"] = item.sources  # Code is shown as it was typed.
        return fields

    def _dict(self, items: Mapping[str, object]) -> dict[object, object]:
        return {self.scrub(key): self.scrub(value) for key, value in items.items()}

    def _picture(self, picture: Picture) -> dict[str, object]:
        """Its text is outlines by now, but matplotlib puts each piece of text beside them as a comment."""
        for text in SVG_COMMENT.findall(picture.svg):
            if self.pattern.search(text):
                raise Mistake(
                    f"a figure shows a path of this machine, in {self.scrub(text)!r}; show only its name"
                )
        return encode(picture) | {"alt": self.scrub(picture.alt)}


def _replacements() -> dict[str, str]:
    """What is shown in place of each folder of this machine."""
    order = current()
    home = os.path.expanduser("~")
    above_project = [str(folder) for folder in Path(order.root).parents]
    names = {}
    for path in [sys.prefix, sys.base_prefix, *above_project]:
        # A folder such as /usr or /tmp says nothing of the machine, and would match much else.
        if path.count(os.sep) > 1 and not within(path, home):
            names[path] = "…"
    if home != os.sep:
        names[home] = "~"
    if order.root != os.sep:
        names[order.root] = "."

    names |= {workspace.counterpart(path): name for path, name in names.items()}
    names[workspace.top()] = ""
    names[order.scratch] = "…"
    # A path that is printed by `repr` has its backslashes doubled.
    names |= {repr(path)[1:-1]: name for path, name in names.items()}
    return names
