"""A formula with its values and references filled in."""

import contextlib
import re
from collections.abc import Callable
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes.exhibits.numbers import show
from mathnotes.numerals import POWER
from mathnotes.problem import Mistake
from mathnotes.publish.korean.breaks import Piece
from mathnotes.publish.read.outline import bad_tex
from mathnotes.publish.render.values import Scope, parse, split_format
from mathnotes.publish.syntax.rules.dollars import reading
from mathnotes.publish.tex.dialect import LINK
from mathnotes.publish.tex.formula import typeset
from mathnotes.publish.tex.macros import Macros, expand
from mathnotes.publish.tex.tokens import source

VALUE = re.compile(r"\\val\{([^{}]*)\}")
LABEL = re.compile(r"\\label\{([^{}]*)\}")
BETWEEN_DOLLARS = re.compile(r"\$([^$]+)\$")
REFERENCE = re.compile(r"\\(eq)?ref *\{([^{}]*)\}")
# After one of these a minus sign, or a ±, needs no brackets.
OPEN = re.compile(
    r"(?:^|[=<>({\[,;:&|]|\\(?:approx|sim|simeq|[lg]eq?|neq?|to|in|equiv|q?quad|\\|[,; ]|[Rr]ightarrow)|\\begin\{\w+\})\s*$"
)
LONG = 24  # characters from which an inline formula may break, as it may be wider than a phone
MAX_SIDE = 20  # of a matrix

Refer = Callable[[str], tuple[str, str]]
"""The address and the number of a label."""


def formula(token: Token, scope: Scope, refer: Refer) -> Piece:
    tex, display = token.meta["tex"], token.meta["display"]
    if slip := token.meta.get("slip"):
        raise Mistake(f"in a formula, {{{{ {slip} }}}} would print its name; write \\val{{{slip}}}")
    if not tex:  # it only defined macros
        return Piece("other")
    if alone := REFERENCE.fullmatch(tex):
        address, number = _reference(alone, refer)
        return Piece("value", Markup('<a href="{}">{}</a>').format(address, number), number)
    filled = REFERENCE.sub(lambda found: _link(*_reference(found, refer)), with_values(tex, scope))
    try:
        drawn = typeset(filled, display)
    except Mistake as mistake:
        raise Mistake(bad_tex(token.content, mistake)) from None
    if display:
        anchors = Markup("").join(Markup('<span id="{}"></span>').format(name) for name in LABEL.findall(tex))
        return Piece("other", f'<span class="formula scroll">{anchors}{drawn.html}</span>', " ")
    html = f'<span class="long">{drawn.html}</span>' if len(drawn.plain) > LONG else drawn.html
    return Piece("value" if re.search(VALUE.pattern + "$", tex) else "word", html, drawn.plain)


def among_words(text: str, macros: Macros) -> Markup:
    """Text that a program or a bibliography gave. What is plainly a formula is set as one, and the rest stays text."""
    parts = []
    done = 0
    for found in BETWEEN_DOLLARS.finditer(text):
        if reading(found[1], text[found.end() :]) != "formula":
            continue
        with contextlib.suppress(Mistake):
            drawn = typeset(source(expand(found[1], dict(macros))), False)
            parts += [text[done : found.start()], Markup(drawn.html)]
            done = found.end()
    return Markup("").join([*parts, text[done:]])


def with_values(tex: str, scope: Scope) -> str:
    return VALUE.sub(lambda found: _value(found, scope), tex)


def _reference(found: re.Match[str], refer: Refer) -> tuple[str, str]:
    address, number = refer(found[2].strip())
    return address, f"({number})" if found[1] else number


def _link(address: str, text: str) -> str:
    return f"{LINK}{{{address.encode().hex()}}}{{{text}}}"


def _value(found: re.Match[str], scope: Scope) -> str:
    expression, spec = split_format(found[1])
    value = scope.evaluate(parse(expression)).value
    if isinstance(value, list):
        return _matrix(expression, value, spec)
    tex, before, after = (
        _number(expression, value, spec),
        found.string[: found.start()],
        found.string[found.end() :],
    )
    raised = after.lstrip()[:1] in ("^", "!", "'")
    signed, compound = tex[0] == "-" or "±" in tex, "\\times" in tex
    in_script = before.rstrip()[-1:] in ("^", "_")
    follows = (signed and not (in_script or OPEN.search(before[-40:]))) or (
        compound and before.rstrip()[-1:] == "/"
    )
    multiplied = "±" in tex and re.match(r"\s*(?:[A-Za-z(/]|\\(?:times|cdot))", after)
    return f"{{({tex})}}" if (raised and (signed or compound)) or follows or multiplied else f"{{{tex}}}"


def _number(expression: str, value: Any, spec: str) -> str:
    if isinstance(value, str):
        raise Mistake(
            f"\\val{{{expression}}} is text, not a number; write {{{{ {expression} }}}} outside the formula"
        )
    text = POWER.sub(_with_power, show(value, spec))
    return text.replace(",", "{,}").replace("%", r"\%")


def _with_power(found: re.Match[str]) -> str:
    digits, power = found[1], int(found[2])
    if power == 0:
        return digits
    return f"{digits}\\times10^{{{power}}}"


def _matrix(expression: str, value: list[Any], spec: str) -> str:
    """A list of numbers is a column."""
    rows = [row if isinstance(row, list) else [row] for row in value]
    if not rows or max(len(rows), *map(len, rows)) > MAX_SIDE:
        raise Mistake(f"{expression} must have from 1 to {MAX_SIDE} rows and columns to be shown whole")
    body = "\\\\".join("&".join(_number(expression, item, spec) for item in row) for row in rows)
    return f"\\begin{{pmatrix*}}[r]{body}\\end{{pmatrix*}}"
