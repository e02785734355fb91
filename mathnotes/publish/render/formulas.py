"""A formula with its values and references filled in."""

import contextlib
import re
from collections.abc import Callable
from typing import NamedTuple

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes.exhibits.numbers import show
from mathnotes.numerals import POWER
from mathnotes.problem import Mistake
from mathnotes.publish.korean.breaks import Piece
from mathnotes.publish.read.outline import bad_tex
from mathnotes.publish.render.values import Scope, Value, split_format
from mathnotes.publish.syntax.rules.dollars import reading
from mathnotes.publish.tex.dialect import LINK
from mathnotes.publish.tex.formula import typeset
from mathnotes.publish.tex.macros import Macros, expand
from mathnotes.publish.tex.tokens import source

VALUE = re.compile(r"\\val\{([^{}]*)\}")
VALUE_AT_END = re.compile(VALUE.pattern + "$")
LABEL = re.compile(r"\\label\{([^{}]*)\}")
BETWEEN_DOLLARS = re.compile(r"\$([^$]+)\$")
REFERENCE = re.compile(r"\\(?P<eq>eq)?ref *\{(?P<label>[^{}]*)\}")
# After one of these, a number with a minus sign or a ± needs no brackets.
START_OF_TERM = re.compile(
    r"""
    (?: ^
      | [=<>({\[,;:&|]
      | \\ (?: approx | sim | simeq | [lg]eq? | neq? | to | in | equiv | [Rr]ightarrow )  # a relation
      | \\ (?: q?quad | \\ | [,; ] )                                                      # a space or a new row
      | \\begin\{\w+\}
    )
    \s* $
    """,
    re.VERBOSE,
)
LOOK_BEHIND = 40  # characters before a value that are searched for START_OF_TERM
FACTOR = re.compile(r"\s*(?:[A-Za-z(/]|\\(?:times|cdot))")  # what multiplies or divides the number before it
LONG = 24  # characters from which an inline formula may break, as it may be wider than a phone
MAX_SIDE = 20  # of a matrix


class Referent(NamedTuple):
    """What a `\\ref` leads to."""

    address: str
    number: str


Refer = Callable[[str], Referent]
"""Looks up a label."""


def formula(token: Token, scope: Scope, refer: Refer) -> Piece:
    tex = token.meta["tex"]
    is_display = token.meta["display"]
    slip = token.meta.get("slip")
    if slip:
        raise Mistake(f"in a formula, {{{{ {slip} }}}} would print its name; write \\val{{{slip}}}")
    if not tex:  # It only defined macros.
        return Piece("other")
    lone_reference = REFERENCE.fullmatch(tex)
    if lone_reference:
        address, number = _referent(lone_reference, refer)
        return Piece("value", Markup('<a href="{}">{}</a>').format(address, number), number)

    filled = _with_references(with_values(tex, scope), refer)
    try:
        drawn = typeset(filled, display=is_display)
    except Mistake as mistake:
        raise Mistake(bad_tex(token.content, mistake)) from None

    if is_display:
        anchors = Markup("").join(Markup('<span id="{}"></span>').format(name) for name in LABEL.findall(tex))
        return Piece("other", f'<span class="formula scroll">{anchors}{drawn.html}</span>', " ")
    html = drawn.html
    if len(drawn.plain) > LONG:
        html = f'<span class="long">{html}</span>'
    role = "value" if VALUE_AT_END.search(tex) else "word"  # The next particle must agree with a value.
    return Piece(role, html, drawn.plain)


def among_words(text: str, macros: Macros) -> Markup:
    """Text that a program or a bibliography gave. What is plainly a formula is set as one, and the rest stays text."""
    parts = []
    position = 0
    for found in BETWEEN_DOLLARS.finditer(text):
        tex = found[1]
        if reading(tex, text[found.end() :]) != "formula":
            continue
        with contextlib.suppress(Mistake):
            expanded = source(expand(tex, dict(macros)))
            drawn = typeset(expanded, display=False)
            parts.append(text[position : found.start()])
            parts.append(Markup(drawn.html))
            position = found.end()
    parts.append(text[position:])
    return Markup("").join(parts)


def with_values(tex: str, scope: Scope) -> str:
    """The TeX with a number or a matrix in place of each `\\val`."""
    return VALUE.sub(lambda found: _value(found, scope), tex)


def _with_references(tex: str, refer: Refer) -> str:
    def link(found: re.Match[str]) -> str:
        address, number = _referent(found, refer)
        encoded = address.encode().hex()  # so that TeX finds nothing special in it
        return f"{LINK}{{{encoded}}}{{{number}}}"

    return REFERENCE.sub(link, tex)


def _referent(reference: re.Match[str], refer: Refer) -> Referent:
    """`\\eqref` puts the number in brackets, and `\\ref` does not."""
    referent = refer(reference["label"].strip())
    if reference["eq"]:
        return referent._replace(number=f"({referent.number})")
    return referent


def _value(found: re.Match[str], scope: Scope) -> str:
    expression, _ = split_format(found[1])
    value, spec = scope.formatted(found[1])
    if isinstance(value, list):
        return _matrix(expression, value, spec)

    number = _number(expression, value, spec)
    before = found.string[: found.start()]
    after = found.string[found.end() :]
    if _needs_brackets(number, before, after):
        number = f"({number})"
    return f"{{{number}}}"


def _needs_brackets(number: str, before: str, after: str) -> bool:
    """Whether the number would be misread between these two pieces of TeX."""
    has_error = "±" in number
    has_sign = number.startswith("-") or has_error
    has_power = "\\times" in number

    is_base = after.lstrip().startswith(("^", "!", "'"))
    if is_base and (has_sign or has_power):  # (-2)^2
        return True
    is_script = before.rstrip().endswith(("^", "_"))
    if has_sign and not is_script and not START_OF_TERM.search(before[-LOOK_BEHIND:]):  # x + (-2)
        return True
    if has_power and before.rstrip().endswith("/"):  # x / (2 × 10^3)
        return True
    return has_error and FACTOR.match(after) is not None  # (2 ± 1) x


def _number(expression: str, value: Value, spec: str) -> str:
    if isinstance(value, str):
        raise Mistake(
            f"\\val{{{expression}}} is text, not a number; write {{{{ {expression} }}}} outside the formula"
        )
    text = POWER.sub(_with_power, show(value, spec))
    return text.replace(",", "{,}").replace("%", r"\%")


def _with_power(found: re.Match[str]) -> str:
    digits = found[1]
    power = int(found[2])
    if power == 0:
        return digits
    return f"{digits}\\times10^{{{power}}}"


def _matrix(expression: str, items: list[Value], spec: str) -> str:
    """A list of lists is a matrix, and a list of numbers is a column."""
    rows = []
    for item in items:
        if isinstance(item, list):
            rows.append(item)
        else:
            rows.append([item])
    if not rows or len(rows) > MAX_SIDE or any(len(row) > MAX_SIDE for row in rows):
        raise Mistake(f"{expression} must have from 1 to {MAX_SIDE} rows and columns to be shown whole")

    lines = []
    for row in rows:
        lines.append("&".join(_number(expression, item, spec) for item in row))
    body = "\\\\".join(lines)
    return f"\\begin{{pmatrix*}}[r]{body}\\end{{pmatrix*}}"
