"""`$…$`, and GitHub's `` $`…`$ ``. Money stays money, and what could be either is refused."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from mathnotes.publish.syntax.lines import take

BACKTICKED = re.compile(r"\$`([^`]+)`\$")
SIMPLE = re.compile(r"((?:\\.|[^$\\]){1,2000})\$", re.DOTALL)
CODE = re.compile(r"(?<![`\\])(`+)(?!`).*?(?<!`)\1(?!`)", re.DOTALL)
AMOUNT = re.compile(r"\s?\d[\d.,]*")
TEX = re.compile(r"\\[A-Za-z]|[_^{]")
OPERATOR = re.compile(r"[=+*/<>|×·≤≥]")
PROSE = re.compile(r"[가-힣]|\b[A-Za-z]{2,} +[A-Za-z]{2,}\b|[\d,.] +(?:and|or|to|for|per)\b")
OPENS = re.compile(r"[ \t]*(?:[A-Za-zα-ωΑ-Ω\\{|]|[(\[][A-Za-z\\]|-?[\d.]+ ?(?:[\^_\\{]|=))[ -#%-_a-~]*")

UNCLOSED = "this $ opens no formula; close it with another $, or write \\$ for a dollar"
EITHER = "this could be a formula or dollars; write \\$ for a dollar, or put the formula's words in \\text{…}"


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("backticks", "dollars", dollars)


def dollars(state: StateInline, silent: bool) -> bool:
    src, start = state.src, state.pos
    if src[start] != "$" or src.startswith("$$", start):
        return False
    if found := BACKTICKED.match(src, start, state.posMax):
        return take(state, silent, "math", found.end(), found[1])
    if src[start - 1 : start].isdigit() and not re.match(r"[A-Za-z\\^_({]", src[start + 1 : start + 2]):
        return False  # 5$
    body = _body(src, start + 1, state.posMax)
    if not body or _ends_in_code(src, start + 1, body, state.posMax):
        opened = OPENS.match(src, start + 1, state.posMax)
        return opened is not None and take(state, silent, "mistake", opened.end(), UNCLOSED)
    end = start + len(body) + 2
    match reading(body, src[end : end + 2]):
        case "formula":
            return take(state, silent, "math", end, body)
        case "either":
            return take(state, silent, "mistake", end, EITHER)
        case "unclosed":
            return take(state, silent, "mistake", end - 1, UNCLOSED)
    return False


def _body(src: str, start: int, end: int) -> str:
    """Up to the closing dollar. One inside \\text{…} belongs to a formula within the formula."""
    body = ""
    while found := SIMPLE.match(src, start + len(body), end):
        body += found[1]
        bare = re.sub(r"\\[\\{}]", "", body)
        if bare.count("{") <= bare.count("}") or not re.search(r"\\(text|[mh]box)", body) or len(body) > 2000:
            return body
        body += "$"
    return body.partition("$")[0]


def _ends_in_code(src: str, start: int, body: str, limit: int) -> bool:
    """Whether the closing dollar lies in a code span. Backticks between braces are TeX's quotation marks."""
    if "`" not in body:
        return False
    end = start + len(body)
    masked = re.sub(r"\{[^{}]*\}", lambda found: found[0].replace("`", "'"), body) + src[end:limit]
    return any(code.start() < len(body) < code.end() for code in CODE.finditer(masked))


def reading(body: str, after: str) -> str:
    """What the text between two dollars is: "formula", "money", "either" or "unclosed"."""
    prose = bool(PROSE.search(re.sub(r"\{[^{}]*\}|\\[A-Za-z]+", "", body)))
    texy, amount = bool(TEX.search(body)), AMOUNT.match(body)
    tight = not (body[0].isspace() or body[-1].isspace())
    # Whether the second dollar starts a formula of its own.
    opens_next = body[-1] in " \t\n(" and bool(re.match(r"[A-Za-z\\]", after))
    if amount and not texy:
        if after[:1].isdigit() or (opens_next and (prose or not OPERATOR.search(body))):
            return "money"
        if prose and not OPERATOR.search(body):
            return "money" if re.match(r" ?\d", after) else "either"
        return "formula" if tight or not prose else "either"
    if not tight and not re.search(r"[A-Za-z0-9\\α-ωΑ-Ω]", body) and (prose or not body.strip()):
        return "money"  # the sign itself is being talked of
    if opens_next and prose:
        return "money" if amount else "unclosed"
    if opens_next and body.strip().isupper() and len(body) > 3:
        return "either"  # $HOME $PATH
    return "formula" if tight or texy or OPERATOR.search(body) or not prose else "either"
