"""Jekyll: the tags and variables of Liquid, and kramdown's additions to Markdown."""

import re

from mathnotes.publish.importing.dialects.conversion import Conversion, under_title
from mathnotes.publish.importing.dialects.masking import ANY_MARK, FORMULA
from mathnotes.publish.syntax.rules.attributes import ATTRIBUTE_LIST

RAW_TAG = re.compile(r"\{%-?\s*(?:end)?raw\s*-?%\}")
RAW = re.compile(r"\{%-?\s*raw\s*-?%\}(?P<text>.*?)\{%-?\s*endraw\s*-?%\}", re.DOTALL)
HIGHLIGHT = re.compile(
    r"\{%-?\s*highlight\s+(?P<language>[\w+#-]+)[^%]*%\}\n?(?P<code>.*?)\s*\{%-?\s*endhighlight\s*-?%\}",
    re.DOTALL,
)
COMMENT = re.compile(r"\{%-?\s*comment\s*-?%\}(?P<text>.*?)\{%-?\s*endcomment\s*-?%\}", re.DOTALL)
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
ESCAPED_DELIMITERS = re.compile(
    r"\\\\\((?P<inline>[^\n]+?)\\\\\)|(?<!\S)\\\\\[(?P<display>.+?)\\\\\]", re.DOTALL
)
ESCAPE = re.compile(r"\\([\\_*|{}\[\]])")
BOLD = re.compile(r"\*\*(?P<text>[^\s*](?:[^*\n]*[^\s*])?)\*\*")
SIGN_AGAINST_LETTER = re.compile(r"[A-Za-z0-9]\*\*[^\w\s*]|[^\w\s*]\*\*[A-Za-z0-9]")


def before_markdown(text: str, conversion: Conversion) -> str:
    """Liquid runs before the Markdown is read, so these tags count in code and formulas too."""
    if conversion.variables is None:
        return text
    parts = RAW.split(text)
    parts[::2] = [HIGHLIGHT.sub(_fenced, part) for part in parts[::2]]
    for at in range(1, len(parts), 2):
        covered = conversion.mask.cover(parts[at])
        parts[at] = conversion.mask.uncover(_without_liquid(covered))
    return HIGHLIGHT.sub(_fenced, "".join(parts))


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
    fence = "````" if "```" in found["code"] else "```"
    return f"{fence}{found['language']}\n{found['code']}\n{fence}"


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

    text = HIGHLIGHT.sub(lambda found: conversion.mask.hide(_fenced(found)), text)
    text = RAW.sub(lambda found: _without_liquid(found["text"]), text)
    text = RAW_TAG.sub("", text)
    text = COMMENT.sub(lambda found: conversion.silent_comment(found["text"].strip()), text)
    text = TAG.sub(tag, text)
    text = FILTERED_PATH.sub(r"/\g<path>", text)
    text = SITE_ROOT.sub("/", text).replace("(//_posts/", "(/_posts/")
    return VARIABLE.sub(variable, text)


def _attributes(found: re.Match[str], conversion: Conversion) -> str:
    """We take one list, after a link, an image or emphasis, at the end of a heading, or under a paragraph."""
    merged = found[0].replace("}{:", " ")
    line_start = found.string.rfind("\n", 0, found.start()) + 1
    before = found.string[line_start : found.start()]
    if before.strip(" \t>"):
        has_owner = before.startswith("#") or re.search(r"[)\]*_\ufdd3]$", before) is not None
    else:
        above_start = found.string.rfind("\n", 0, max(line_start - 1, 0)) + 1
        above = found.string[above_start:line_start]
        below = found.string[found.end() : found.end() + 2]
        has_owner = not TAKES_NO_LIST.match(above) and not ANY_MARK.fullmatch(above.strip())
        has_owner = has_owner and not below.strip()
    if has_owner and ATTRIBUTE_LIST.fullmatch(merged):
        return merged
    return conversion.comment(found[0])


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
