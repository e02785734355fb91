"""Printed text as a terminal would leave it."""

import re
import unicodedata

ANSI_ESCAPE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
MEMORY_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+(?=>)")  # as in <object at 0x7f3a>


def as_displayed(text: str) -> str:
    """Without colours, overwritten progress lines, or the memory addresses that differ from run to run."""
    text = text.replace("\r\n", "\n")
    text = ANSI_ESCAPE.sub("", text)
    text = "\n".join(_last_written(line) for line in text.split("\n"))
    text = MEMORY_ADDRESS.sub("", text)
    return unicodedata.normalize("NFC", text)


def _last_written(line: str) -> str:
    """A carriage return starts the line again, as a progress bar does."""
    return line.rstrip("\r").split("\r")[-1]
