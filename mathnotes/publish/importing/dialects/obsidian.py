"""Obsidian. Most of its Markdown is ours already, but a page here cannot show another note inside itself."""

import re

from mathnotes.publish.importing.dialects.conversion import H1, Conversion, under_title
from mathnotes.publish.syntax.rules.links import IMAGE_FILE, WIKILINK


def convert(text: str, conversion: Conversion) -> str:
    def as_link(found: re.Match[str]) -> str:
        target = found["target"].strip().removesuffix("\\")  # In a table, the bar after it is escaped.
        if not found["embed"] or IMAGE_FILE.fullmatch(target):
            return found[0]
        conversion.leave(f"{found[0]} cannot be shown in place, and became a link")
        return found[0].removeprefix("!")

    # Obsidian's title is the file's name. A note with one heading of the first level has it for a title.
    if WIKILINK.search(text) and len(H1.findall(text)) > 1:
        text = under_title(text, conversion.file_stem)
    return WIKILINK.sub(as_link, text)
