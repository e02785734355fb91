"""`$…$`, and GitHub's `` $`…`$ ``. Money stays money, and what could be either is refused."""

import re
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from mathnotes.publish.syntax.lines import refuse, take

Reading = Literal["formula", "money", "either", "unclosed"]

MAX_LENGTH = 2000  # characters of a formula
BACKTICKED = re.compile(r"\$`(?P<tex>[^`]+)`\$")
UP_TO_DOLLAR = re.compile(rf"(?P<text> (?: \\. | [^$\\] ){{1,{MAX_LENGTH}}} ) \$", re.DOTALL | re.VERBOSE)
CODE_SPAN = re.compile(
    r"""
    (?<![`\\]) (?P<ticks> `+ ) (?!`)
    .*?
    (?<!`) (?P=ticks) (?!`)
    """,
    re.DOTALL | re.VERBOSE,
)
BRACED = re.compile(r"\{[^{}]*\}")
BRACED_OR_COMMAND = re.compile(r"\{[^{}]*\}|\\[A-Za-z]+")
ESCAPED_BRACE_OR_BACKSLASH = re.compile(r"\\[\\{}]")
TEXT_COMMAND = re.compile(r"\\(text|[mh]box)")

# These are the clues by which a formula is told from money.
AMOUNT = re.compile(r"\s?\d[\d.,]*")
NEXT_AMOUNT = re.compile(r" ?\d")
SIGN_OF_TEX = re.compile(r"\\[A-Za-z]|[_^{]")
OPERATOR = re.compile(r"[=+*/<>|×·≤≥]")
OPERAND = re.compile(r"[A-Za-z0-9\\α-ωΑ-Ω]")
LETTER_OR_COMMAND = re.compile(r"[A-Za-z\\]")
FORMULA_AFTER_DIGIT = re.compile(r"[A-Za-z\\^_({]")  # as in 10$^3$
PROSE = re.compile(
    r"""
      [가-힣]
    | \b [A-Za-z]{2,} [ ]+ [A-Za-z]{2,} \b            # two words
    | [\d,.] [ ]+ (?: and | or | to | for | per ) \b  # as in $5 to $10
    """,
    re.VERBOSE,
)
START_OF_FORMULA = re.compile(
    r"""
    [ \t]*
    (?:
        [A-Za-zα-ωΑ-Ω\\{|]
      | [(\[] [A-Za-z\\]                   # a bracket before a letter or a command
      | -? [\d.]+ [ ]? (?: [\^_\\{] | = )  # a number before a sign of TeX
    )
    [ -#%-_a-~]*                           # It runs on through ASCII, up to a dollar or a backtick.
    """,
    re.VERBOSE,
)

UNCLOSED = "this $ opens no formula; close it with another $, or write \\$ for a dollar"
EITHER = "this could be a formula or dollars; write \\$ for a dollar, or put the formula's words in \\text{…}"


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("backticks", "dollars", dollars)


def dollars(state: StateInline, silent: bool) -> bool:
    src = state.src
    start = state.pos
    if src[start] != "$" or src.startswith("$$", start):
        return False
    backticked = BACKTICKED.match(src, start, state.posMax)
    if backticked:
        return take(state, silent, "math", backticked.end(), backticked["tex"])

    body_start = start + 1
    follows_digit = src[start - 1 : start].isdigit()
    if follows_digit and not FORMULA_AFTER_DIGIT.match(src, body_start):
        return False  # This is money, as in 5$.

    body = _body(src, body_start, state.posMax)
    if not body or _ends_in_code(src, body_start, body, state.posMax):
        formula = START_OF_FORMULA.match(src, body_start, state.posMax)
        if not formula:
            return False
        return refuse(state, silent, formula.end(), UNCLOSED)

    closing_dollar = body_start + len(body)
    end = closing_dollar + 1
    match reading(body, src[end : end + 2]):
        case "formula":
            return take(state, silent, "math", end, body)
        case "either":
            return refuse(state, silent, end, EITHER)
        case "unclosed":
            return refuse(state, silent, closing_dollar, UNCLOSED)
        case "money":
            return False


def _body(src: str, start: int, limit: int) -> str:
    """The text up to the closing dollar. A dollar inside \\text{…} belongs to a formula within the formula."""
    body = ""
    while True:
        found = UP_TO_DOLLAR.match(src, start + len(body), limit)
        if not found:
            before_first_dollar, _, _ = body.partition("$")
            return before_first_dollar
        body += found["text"]
        if len(body) > MAX_LENGTH or not _is_inside_text(body):
            return body
        body += "$"


def _is_inside_text(tex: str) -> bool:
    """Whether a formula that starts like this has a command such as \\text, and a brace that is still open."""
    unescaped = ESCAPED_BRACE_OR_BACKSLASH.sub("", tex)
    has_open_brace = unescaped.count("{") > unescaped.count("}")
    return has_open_brace and TEXT_COMMAND.search(tex) is not None


def _ends_in_code(src: str, start: int, body: str, limit: int) -> bool:
    """Whether the closing dollar lies in a code span. Backticks between braces are TeX's quotation marks."""
    if "`" not in body:
        return False
    masked_body = BRACED.sub(lambda braced: braced[0].replace("`", "'"), body)
    rest = src[start + len(body) : limit]
    code_spans = CODE_SPAN.finditer(masked_body + rest)
    return any(span.start() < len(body) < span.end() for span in code_spans)


def reading(body: str, after: str) -> Reading:
    """What the `body` between two dollars is. `after` is the text that follows the second dollar."""
    has_tex = SIGN_OF_TEX.search(body) is not None
    is_amount = AMOUNT.match(body) is not None
    if is_amount and not has_tex:
        return _reading_of_amount(body, after)

    has_prose = _has_prose(body)
    is_padded = _is_padded(body)
    if is_padded and not OPERAND.search(body) and (has_prose or body.isspace()):
        return "money"  # The text is about the dollar sign itself.
    if _opens_another_formula(body, after):
        if has_prose and is_amount:
            return "money"
        if has_prose:
            return "unclosed"
        if body.strip().isupper() and len(body) > 3:
            return "either"  # These may be variables of a shell, as in $HOME $PATH.
    if is_padded and has_prose and not has_tex and not OPERATOR.search(body):
        return "either"
    return "formula"


def _reading_of_amount(body: str, after: str) -> Reading:
    """The reading of a body that starts with a number and has no sign of TeX."""
    has_prose = _has_prose(body)
    has_operator = OPERATOR.search(body) is not None
    if after[:1].isdigit():
        return "money"
    if _opens_another_formula(body, after) and (has_prose or not has_operator):
        return "money"
    if not has_prose:
        return "formula"
    if not has_operator and NEXT_AMOUNT.match(after):
        return "money"
    if has_operator and not _is_padded(body):
        return "formula"
    return "either"


def _has_prose(body: str) -> bool:
    """Whether there are words outside its braces and commands."""
    return PROSE.search(BRACED_OR_COMMAND.sub("", body)) is not None


def _is_padded(body: str) -> bool:
    return body[0].isspace() or body[-1].isspace()


def _opens_another_formula(body: str, after: str) -> bool:
    """Whether the second dollar looks like the start of a formula of its own."""
    return body[-1] in " \t\n(" and LETTER_OR_COMMAND.match(after) is not None
