"""Takes the paths of the author's machine out of a result."""

import os
import re
import sys
from pathlib import Path
from typing import Any

from mathnotes.exhibits.picture import Picture
from mathnotes.problem import Mistake
from mathnotes.publish.jobs import workspace
from mathnotes.publish.jobs.job import current
from mathnotes.publish.jobs.paths import within
from mathnotes.report.model import Report, encode


class Scrubber:
    """A path in the project is given from the project's root, and one in the home folder from `~`."""

    def __init__(self) -> None:
        order, home = current(), os.path.expanduser("~")
        above = [str(folder) for folder in Path(order.root).parents]
        others = [sys.prefix, sys.base_prefix, *above]
        # A folder such as /usr or /tmp says nothing of the machine, and would match much else.
        names = {path: "…" for path in others if path.count(os.sep) > 1 and not within(path, home)}
        names |= {path: name for path, name in ((home, "~"), (order.root, ".")) if path != os.sep}
        self.names = names | {workspace.counterpart(path): name for path, name in names.items()}
        self.names[workspace.top()] = ""
        self.names[order.scratch] = "…"
        self.names |= {repr(path)[1:-1]: name for path, name in self.names.items()}
        longest_first = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True)))
        self.pattern = re.compile(
            rf"(?:(?<=file://)|(?<![A-Za-z0-9_.+/-]))({longest_first})(?![A-Za-z0-9_-])"
        )

    def scrub(self, item: Any) -> Any:
        """`item` as data for JSON."""
        if isinstance(item, str):
            return self.pattern.sub(lambda found: self.names[found[1]], item)
        if item is None or isinstance(item, int | float):
            return item
        if isinstance(item, list | tuple):
            return [self.scrub(each) for each in item]
        if isinstance(item, dict):
            return {self.scrub(key): self.scrub(value) for key, value in item.items()}
        if isinstance(item, Picture):
            return self._picture(item)
        fields = self.scrub(encode(item))
        if isinstance(item, Report):
            fields["sources"] = item.sources  # Code is shown as it was typed.
        return fields

    def _picture(self, picture: Picture) -> dict[str, Any]:
        """Its text is outlines by now, but matplotlib puts each piece of text beside them as a comment."""
        for text in re.findall("<!-- (.*?) -->", picture.svg):
            if self.pattern.search(text):
                raise Mistake(
                    f"a figure shows a path of this machine, in {self.scrub(text)!r}; show only its name"
                )
        return encode(picture) | {"alt": self.scrub(picture.alt)}
