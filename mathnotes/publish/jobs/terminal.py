"""Printed text as a terminal would leave it."""

import re
import unicodedata


def as_displayed(text: str) -> str:
    """Without colours, overwritten progress lines, or the memory addresses that differ from run to run."""
    text = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", text.replace("\r\n", "\n"))
    text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    return unicodedata.normalize("NFC", re.sub(r" at 0x[0-9a-fA-F]+(?=>)", "", text))
