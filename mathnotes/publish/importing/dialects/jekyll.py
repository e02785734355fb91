"""Jekyll: the tags and variables of Liquid, and kramdown's additions to Markdown."""

import re

from mathnotes.publish.importing.dialects.conversion import Conversion, fenced, under_title
from mathnotes.publish.importing.dialects.masking import ANY_MARK, END_SIGN, FORMULA
from mathnotes.publish.syntax.rules.attributes import ATTRIBUTE_LIST

RAW_TAG = re.compile(r"\{%-?\s*(?:end)?raw\s*-?%\}")
RAW = re.compile(r"\{%-?\s*raw\s*-?%\}(?P<text>.*?)\{%-?\s*endraw\s*-?%\}", re.DOTALL)
HIGHLIGHT = re.compile(
    r"""
    \{%-? \s* highlight \s+ (?P<language> [\w+#-]+ ) [^%]* %\} \n?
    (?P<code> (?> \{%-?\s*raw\s*-?%\} .*? \{%-?\s*endraw\s*-?%\} | . )*? )  # A raw part cannot end it.
    \s* \{%-? \s* endhighlight \s* -?%\}
    """,
    re.DOTALL | re.VERBOSE,
)
RAW_OR_HIGHLIGHT = re.compile(f"{RAW.pattern}|{HIGHLIGHT.pattern}", re.DOTALL | re.VERBOSE)
NEVER_DRAWN = re.compile(r"\{%-?\s*(?:comment\b[^%]*?|if\s+(?:false|nil)|unless\s+true)\s*-?%\}")
BLOCKS_WITH_BRANCHES = ("if", "unless", "case", "for")
TAG = re.compile(r"\{%-?\s*(?P<name>\w+)\s*(?P<argument>.*?)\s*-?%\}", re.DOTALL)
SITE_ROOT = re.compile(r"(?:\{\{-?\s*site\.(?:baseurl|url|github\.url)\s*-?\}\}/?)+")
FILTERED_PATH = re.compile(
    r"""
    \{\{ -? \s* ["'] /? (?P<path> [^"'{}]* ) ["']
    (?: \s* \| \s* (?: relative_url | absolute_url | prepend: \s* site\.\w+ ) )+
    \s* -? \}\}
    """,
    re.VERBOSE,
)
VARIABLE = re.compile(r"\{\{-?\s*(?P<name>(?:site|page|include|post)\.[\w.]+)[^{}]*\}\}")

CONTENTS = re.compile(r"^(?:[-*+]|1\.) [^\n]*\n[ \t]*\{:\s*toc\s*\}", re.MULTILINE)
ATTRIBUTES = re.compile(r"(?:\{:(?::\w|:?/|\s*[a-z.#])[^{}\n]*\})+")
TAKES_NO_LIST = re.compile(r"\s*(?:$|#|\||<|---)")  # the line above an attribute list
TAKES_LIST = re.compile(rf"[)\]*_{END_SIGN}]$")  # the text before an attribute list
ESCAPED_DELIMITERS = re.compile(
    r"\\\\\((?P<inline>[^\n]+?)\\\\\)|(?<!\S)\\\\\[(?P<display>.+?)\\\\\]", re.DOTALL
)
ESCAPE = re.compile(r"\\([\\_*|{}\[\]])")
BOLD = re.compile(r"\*\*(?P<text>[^\s*](?:[^*\n]*[^\s*])?)\*\*")
SIGN_AGAINST_LETTER = re.compile(r"[A-Za-z0-9]\*\*[^\w\s*]|[^\w\s*]\*\*[A-Za-z0-9]")


def before_markdown(text: str, conversion: Conversion) -> str:
    """Liquid runs before the Markdown is read, so these tags count in code and formulas too."""

    def converted(found: re.Match[str]) -> str:
        if found["language"]:
            return _fenced(found)
        covered = conversion.mask.cover(found["text"])
        return conversion.mask.uncover(_without_liquid(covered))

    if conversion.variables is None:
        return text
    return RAW_OR_HIGHLIGHT.sub(converted, text)


def convert(text: str, conversion: Conversion) -> str:
    text = _liquid(text, conversion)
    text = CONTENTS.sub(lambda found: conversion.silent_comment(found[0]), text)
    text = ATTRIBUTES.sub(lambda found: _attributes(found, conversion), text)
    if conversion.variables is None:
        return text
    text = ESCAPED_DELIMITERS.sub(lambda found: _with_dollars(found, conversion), text)
    _list_escapes_in_formulas(text, conversion)
    text = BOLD.sub(_bold, text)
    return under_title(text, conversion.variables.get("page.title", ""))


def _bold(found: re.Match[str]) -> str:
    """In `A**+**B` kramdown sees bold, and CommonMark sees four stars."""
    with_neighbours = found.string[max(found.start() - 1, 0) : found.end() + 1]
    if SIGN_AGAINST_LETTER.search(with_neighbours):
        return f"<strong>{found['text']}</strong>"
    return found[0]


def _fenced(found: re.Match[str]) -> str:
    code = RAW_TAG.sub("", found["code"]).strip("\n")
    return fenced(found["language"], code)


def _without_liquid(text: str) -> str:
    """Text that was raw, with its braces escaped."""
    return re.sub(r"\{(?=[{%])|(?<=\{)\{", "&#123;", text)


def _liquid(text: str, conversion: Conversion) -> str:
    def tag(found: re.Match[str]) -> str:
        path = found["argument"].strip("\"'/")
        if found["name"] == "link":
            return f"/{path}"
        if found["name"] == "post_url":
            return f"/_posts/{path}"
        return conversion.comment(found[0])

    def variable(found: re.Match[str]) -> str:
        value = (conversion.variables or {}).get(found["name"])
        if value is None or "|" in found[0]:
            return conversion.comment(found[0])
        return value

    def raw_or_code(found: re.Match[str]) -> str:
        if found["language"]:
            return conversion.mask.hide(_fenced(found))
        return _without_liquid(found["text"])

    text = RAW_OR_HIGHLIGHT.sub(raw_or_code, text)
    text = RAW_TAG.sub("", text)
    text = _without_undrawn(text, conversion)
    text = TAG.sub(tag, text)
    text = FILTERED_PATH.sub(r"/\g<path>", text)
    text = SITE_ROOT.sub("/", text).replace("(//_posts/", "(/_posts/")
    return VARIABLE.sub(variable, text)


def _without_undrawn(text: str, conversion: Conversion) -> str:
    """Each `comment` block, and each branch that is never taken, becomes a comment of ours."""
    opening = NEVER_DRAWN.search(text)
    while opening:
        end = _end_of_branch(text, opening.start())
        comment = conversion.keep_hidden(text[opening.start() : end])
        text = text[: opening.start()] + comment + text[end:]
        opening = NEVER_DRAWN.search(text, opening.start())
    return text


def _end_of_branch(text: str, start: int) -> int:
    """The place after the tag that ends what begins at `start`, or else the end of the text."""
    nest: list[str] = []
    for tag in TAG.finditer(text, start):
        name = tag["name"]
        is_in_comment = nest[-1:] == ["comment"]
        if name == "comment" or (name in BLOCKS_WITH_BRANCHES and not is_in_comment):
            nest.append(name)
        elif name == f"end{nest[-1]}":
            nest.pop()
        elif name in ("else", "elsif") and len(nest) == 1 and not is_in_comment:
            return tag.end()
        if not nest:
            return tag.end()
    return len(text)


def _attributes(found: re.Match[str], conversion: Conversion) -> str:
    merged = found[0].replace("}{:", " ")
    if _has_owner(found) and ATTRIBUTE_LIST.fullmatch(merged):
        return merged
    return conversion.comment(found[0])


def _has_owner(found: re.Match[str]) -> bool:
    """We take one list, after a link, an image or emphasis, at the end of a heading, or under a paragraph."""
    line_start = found.string.rfind("\n", 0, found.start()) + 1
    before = found.string[line_start : found.start()]
    if before.strip(" \t>"):
        return before.startswith("#") or TAKES_LIST.search(before) is not None

    above_start = found.string.rfind("\n", 0, max(line_start - 1, 0)) + 1
    above = found.string[above_start:line_start]
    if TAKES_NO_LIST.match(above) or ANY_MARK.fullmatch(above.strip()):
        return False
    below = found.string[found.end() : found.end() + 2]
    return not below.strip()


def _with_dollars(found: re.Match[str], conversion: Conversion) -> str:
    """kramdown turns `\\\\(` into the `\\(` that MathJax looks for, and takes a backslash from each escape inside."""
    dollars = "$" if found["inline"] else "$$"
    tex = conversion.mask.uncover(found["inline"] or found["display"])
    tex = ESCAPE.sub(r"\1", tex).strip()
    return conversion.mask.hide(dollars + tex + dollars)


def _list_escapes_in_formulas(text: str, conversion: Conversion) -> None:
    for mark in re.findall(FORMULA, text):
        formula = conversion.mask.uncover(mark)
        if re.match(r"\$[^$].*?(\\[|_*]|\\\\[{}])", formula):
            conversion.leave(f"kramdown took a backslash out of {formula[:60]}; here it is read as TeX")
