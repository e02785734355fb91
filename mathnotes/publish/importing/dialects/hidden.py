"""Recognises the cells and blocks that MyST, Quarto and R Markdown leave off a web page."""

import itertools
import re
from collections.abc import Sequence

OPTION_LINE = re.compile(r"\s*(?::[\w-]+:|(?:#|//|--)\s?\||$)")
HIDING_TAG = re.compile(r"\btags:.*\bremove[-_](?:cell|input)\b", re.DOTALL)
HIDING_OPTION = re.compile(r"\b(?:echo|include)\s*[:=]\s*(?:false|F)\b", re.IGNORECASE)
CONDITIONAL = re.compile(r"(?<![\w-])content-(?P<kind>hidden|visible)(?![\w-])")
FORMAT = re.compile(r"""(?P<word>when|unless)-format=["']?(?P<name>[\w:-]+)""")


def is_hidden(info: str, body: Sequence[str]) -> bool:
    """`info` follows the opening fence, and `body` begins with the options."""
    options = "\n".join([info, *_option_lines(body)])
    return bool(HIDING_TAG.search(options) or HIDING_OPTION.search(options)) or has_hiding_class(info)


def has_hiding_class(attributes: str) -> bool:
    """A condition that is not about the format cannot be judged here, so its content is kept off the page."""
    conditional = CONDITIONAL.search(attributes)
    if not conditional:
        return False
    if re.search(r"(?:when|unless)-(?!format)", attributes):
        return True
    applies = all(_holds_on_the_web(condition) for condition in FORMAT.finditer(attributes))
    if conditional["kind"] == "hidden":
        return applies
    return not applies


def _holds_on_the_web(condition: re.Match[str]) -> bool:
    is_web = condition["name"].startswith("html")
    if condition["word"] == "when":
        return is_web
    return not is_web


def _option_lines(body: Sequence[str]) -> list[str]:
    lines = [line.strip() for line in body]
    if lines[:1] == ["---"] and "---" in lines[1:]:
        return lines[1 : lines.index("---", 1)]
    return list(itertools.takewhile(OPTION_LINE.match, lines))
