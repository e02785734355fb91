"""Text as it is copied from a rendered page, turned back into Markdown. Every word and number is kept."""

import enum
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mathnotes.publish.importing import escaping, headings, run_line
from mathnotes.publish.importing.account import Account

LINKS = "연결"  # the heading over the titles of related notes
GAP = "그림 자리"  # stands where a figure was, until one of the script's takes its place

PERMALINK = re.compile(r"(?<=[^\s#])(?<!\b[A-Z])\s?[#¶]$")
FIGURE = re.compile(r"\$(?P<words>[^$\\^{}]*[가-힣][^$\\^{}]*)\$")
BULLET = re.compile(r"[-*•·▪◦]\s+|(?: {4}|\t)\s*")  # Firefox indents an item, in place of its bullet.
ITEM_NUMBER = re.compile(r"\s*(?P<number>\d{1,3})[.)]\s+(?!\d+\.\s)")
TABBED_ITEM = re.compile(r"\s*(\d+[.)]|[•·-])\t[^\t]*$")
WHOLE_SENTENCE = re.compile(r"[.?!)”]$")
STARTS_CODE = re.compile(
    r"(?:def|class|for|while|if|with) [^가-힣#]*:\s*(#.*)?$|(?:from \w\S* )?import [A-Za-z_]"
)
OPEN_FORMULA = re.compile(r"(\\\\|[-+=,{(])$")
MAX_FORMULA = 100  # lines
FENCES = {"```": "```", "$$": "$$", "\\[": "\\]"}  # what closes each


class Kind(enum.Enum):
    BLANK = enum.auto()
    TEXT = enum.auto()
    ROW = enum.auto()
    FORMULA = enum.auto()
    FIGURE = enum.auto()
    CODE = enum.auto()
    FENCED = enum.auto()  # already Markdown
    RUN_LINE = enum.auto()
    HEADING = enum.auto()


class Line(NamedTuple):
    kind: Kind
    text: str
    level: int = 0  # of a heading


def title(text: str) -> str:
    return PERMALINK.sub("", text.strip().partition("\n")[0].removeprefix("# ").strip())


def to_markdown(text: str, notes: Mapping[str, str], account: Account) -> str:
    """`notes` gives the path to each other note by its title."""
    parts = [f"# {escaping.prose(title(text), {})}"]
    is_under_links = False
    for kind, group in itertools.groupby(_lines(text.strip().partition("\n")[2]), lambda line: line.kind):
        lines = list(group)
        texts = [line.text for line in lines]
        if kind is Kind.TEXT and is_under_links:
            parts.append(_links(texts, notes, account))
        elif kind is Kind.TEXT:
            parts += _paragraphs(texts, notes)
        elif kind is Kind.HEADING:
            parts += [f"{'#' * line.level} {escaping.prose(line.text, {})}" for line in lines]
        else:
            parts += _other_blocks(kind, texts)
        if kind is not Kind.BLANK:
            is_under_links = kind is Kind.HEADING and texts[-1].split()[-1] == LINKS
    return "\n\n".join(parts) + "\n"


def _other_blocks(kind: Kind, texts: Sequence[str]) -> list[str]:
    if kind is Kind.ROW:
        return [_table(texts)]
    if kind is Kind.FORMULA:
        return _formulas(texts)
    if kind is Kind.FIGURE:
        return [f"*{GAP}: {escaping.prose(text.strip('$ '), {})}*" for text in texts]
    if kind is Kind.CODE:
        return ["\n".join(["```python", *texts, "```"])]
    if kind is Kind.FENCED:
        return ["\n".join(texts)]
    if kind is Kind.RUN_LINE:
        return [f"실행: `{text}`" for text in texts]
    return []


# What each line is.


def _lines(text: str) -> list[Line]:
    lines: list[Line] = []
    texts = [each.rstrip(" \xa0") for each in text.split("\n")]
    start = 0
    while start < len(texts):
        taken = _fenced(texts, start) or _code(texts, start) or _environment(texts, start)
        lines += taken or _one_line(texts, start)
        start += len(taken) or 1

    is_text = [line.kind is Kind.TEXT for line in lines]
    bare = [PERMALINK.sub("", line.text) for line in lines]
    for index, level in headings.levels(bare, is_text).items():
        lines[index] = Line(Kind.HEADING, bare[index], level)
    return lines


def _fenced(texts: Sequence[str], start: int) -> list[Line]:
    opener = "```" if texts[start].startswith("```") else texts[start]
    if opener not in FENCES:
        return []
    for end in range(start + 1, len(texts)):
        if texts[end] == FENCES[opener]:
            return [Line(Kind.FENCED, text) for text in texts[start : end + 1]]
    return []


def _code(texts: Sequence[str], start: int) -> list[Line]:
    """Python runs to a sentence, or to a blank line that no indented one follows."""
    if not STARTS_CODE.match(texts[start]):
        return []
    code = []
    for index in range(start, len(texts)):
        text = texts[index]
        outside_strings = re.sub(r"""#.*|"[^"]*"|'[^']*'""", "", text)
        is_sentence = not text[:1].isspace() and re.search("[가-힣]", outside_strings)
        indented_line_follows = "".join(texts[index + 1 : index + 2])[:1].isspace()
        if is_sentence or not (text.strip() or indented_line_follows):
            break
        code.append(Line(Kind.CODE, text))
    return code


def _environment(texts: Sequence[str], start: int) -> list[Line]:
    """A formula whose `\\begin` and `\\end` are on different lines."""
    if "\\begin" not in texts[start] or "$" in texts[start]:
        return []
    block = []
    depth = 0
    for text in itertools.takewhile(str.strip, texts[start : start + MAX_FORMULA]):
        block.append(text)
        depth += text.count("\\begin") - text.count("\\end")
        if not depth:
            break
    if depth or not _is_formula(" ".join(block)):
        return []
    return [Line(Kind.FORMULA, text) for text in block]


def _one_line(texts: Sequence[str], index: int) -> list[Line]:
    """A run line is parted from the sentence that follows it."""
    text = texts[index]
    if not text.strip():
        return [Line(Kind.BLANK, "")]
    found = run_line.find(text)
    if found and found.start == 0:
        sentence = text[found.end :].strip()
        rest = [Line(Kind.TEXT, sentence)] if sentence else []
        return [Line(Kind.RUN_LINE, found.command), *rest]

    neighbours = [*texts[max(index - 1, 0) : index], *texts[index + 1 : index + 2]]
    if _has_cells(text) and any(map(_has_cells, neighbours)):
        return [Line(Kind.ROW, text)]
    if FIGURE.fullmatch(text.strip()):
        return [Line(Kind.FIGURE, text)]
    if _is_formula(text) and not text[0].isspace():
        return [Line(Kind.FORMULA, text)]
    return [Line(Kind.TEXT, text)]


def _has_cells(text: str) -> bool:
    return "\t" in text and bool(text.strip()) and not TABBED_ITEM.match(text)


def _is_formula(text: str) -> bool:
    """TeX without dollars: no words stand outside its braces."""
    outside = re.sub(r"\\[A-Za-z]+", " ", text)
    while re.search(r"\{[^{}]*\}", outside):
        outside = re.sub(r"\{[^{}]*\}", " ", outside)
    if re.search(r"[가-힣$`#]|[A-Za-z]{4,}|://|\\[(\[]|(?<!\\)%", outside):
        return False
    has_index = re.search(r"[\w)}][_^][{\w]", text)
    has_equation = re.search(r"[\w)}]\s*=\s*[-\w\\(]", text)
    return escaping.has_command(text) or bool(has_index or has_equation)


# Each kind of block as Markdown.


def _links(texts: Sequence[str], notes: Mapping[str, str], account: Account) -> str:
    names: list[str] = []
    for text in texts:
        names += filter(None, map(str.strip, re.split("[·•]", _without_bullet(text))))
    missing = [name for name in names if name not in notes]
    if missing:
        account.left.append(
            f"no note is called {', '.join(missing)} yet; each becomes a link when its note comes"
        )
    parts = []
    for name in names:
        if name in notes:
            parts.append(escaping.link(name, notes[name]))
        elif re.fullmatch(r"\w[\w ()-]{0,40}", name):
            parts.append(f"[[{name}]]")
        else:
            parts.append(escaping.paragraph(name, notes))
    return " · ".join(parts)


def _paragraphs(texts: Sequence[str], notes: Mapping[str, str]) -> Iterator[str]:
    """Chromium drops the bullets of a list, and leaves a whole sentence or more on each line."""
    is_bare_list = len(texts) > 1 and all(WHOLE_SENTENCE.search(text) for text in texts)
    for marker, group in itertools.groupby(texts, _marker):
        lines = list(group)
        if marker == "number":
            yield from _numbered_list(lines, notes)
        elif marker == "bullet" or (is_bare_list and len(lines) == len(texts)):
            yield "\n".join(f"- {_tidy(_without_bullet(text), notes)}" for text in lines)
        else:
            yield "\n".join(_tidy(text, notes) for text in lines)


def _marker(text: str) -> str:
    if ITEM_NUMBER.match(text):
        return "number"
    if BULLET.match(text):
        return "bullet"
    return ""


def _numbered_list(texts: Sequence[str], notes: Mapping[str, str]) -> list[str]:
    """Markdown numbers a list by itself, so items that skip a number stay paragraphs."""
    items = [found for found in map(ITEM_NUMBER.match, texts) if found]
    first = int(items[0]["number"])
    if [item["number"] for item in items] != [str(first + step) for step in range(len(items))]:
        return [_tidy(text, notes) for text in texts]
    lines = [f"{item['number']}. {_tidy(item.string[item.end() :], notes)}" for item in items]
    return ["\n".join(lines)]


def _without_bullet(text: str) -> str:
    found = BULLET.match(text)
    if not found:
        return text
    return text[found.end() :]


def _tidy(text: str, notes: Mapping[str, str]) -> str:
    return escaping.paragraph(" ".join(text.split()), notes)


def _formulas(texts: Sequence[str]) -> list[str]:
    is_one = any(OPEN_FORMULA.search(text) or text.count("\\begin") != text.count("\\end") for text in texts)
    if is_one:
        texts = ["\n".join(texts)]
    return [f"$$\n{text.strip()}\n$$" for text in texts]


def _table(texts: Sequence[str]) -> str:
    rows = []
    for text in texts:
        rows.append([escaping.cell(cell.strip()) for cell in text.split("\t")])
    width = max(map(len, rows))
    heading, *body = rows
    heading = [""] * (width - len(heading)) + heading  # An empty corner is not always copied.
    lines = []
    for row in heading, ["---"] * width, *body:
        cells = row + [""] * (width - len(row))
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)
