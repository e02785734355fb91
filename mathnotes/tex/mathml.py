"""A formula as MathML.

math-core does the mathematics. What it lacks (tables, text, sizes, boxes) is made here as a *leaf*: a
piece of finished MathML, for which math-core is given a marker.
"""

import functools
import html
import re
import unicodedata
from collections import deque

import math_core

from mathnotes.report.problem import Mistake
from mathnotes.tex import tables
from mathnotes.tex.macros import BUILT_IN, DEFINING
from mathnotes.tex.tokens import Group, Node, optional, skip_spaces, source, take, tokenize, tree

SIZES = {"tiny": 50, "sixptsize": 60, "scriptsize": 70, "footnotesize": 80, "small": 90, "normalsize": 100}
SIZES |= {"large": 120, "Large": 144, "LARGE": 173, "huge": 207, "Huge": 249}
TEXT = dict.fromkeys(("text", "textrm", "textnormal", "textmd", "textup", "mbox", "hbox"), "")
TEXT |= {"textbf": "font-weight:bold;", "textit": "font-style:italic;", "emph": "font-style:italic;"}
TEXT |= {
    "textsf": "font-family:sans-serif;",
    "texttt": "font-family:monospace;",
    "textsc": "font-variant:small-caps;",
}
BOXES = {  # commands of one argument, and the class that draws each
    **{
        name: name
        for name in ("boxed", "cancel", "bcancel", "xcancel", "sout", "circled", "overline", "underline")
    },
    **dict.fromkeys(("reflectbox", "mathreflectbox"), "reflected"),
    **{f"{prefix}{side}lap": f"lap {side}" for prefix in ("", "math") for side in "lrc"},
}
FONT = re.compile(r"\\(math(rm|bf|it|sf|tt|bb|cal|scr|frak)|boldsymbol|bm)")
SPACES = ("hspace", "kern", "hskip", "mkern", "mskip", "mspace")
ACCENTS = dict(
    zip(
        "'`^\"~=.uvHrc",
        "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0306\u030c\u030b\u030a\u0327",
        strict=True,
    )
)
OWN = {
    *SIZES,
    *TEXT,
    *BOXES,
    *SPACES,
    "begin",
    "end",
    "left",
    "right",
    "tag",
    "label",
    "val",
    "colorbox",
    "smash",
}
ANGLES = {"<": "\\langle ", ">": "\\rangle ", "\\mid": "|"}
MARKER = re.compile("<mtext>\ue000(\\d+)</mtext>")

_converter = math_core.LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


@functools.lru_cache(maxsize=2**15)
def typeset(tex: str, display: bool) -> str:
    """`tex` has had its macros expanded and its lines numbered."""
    opening = '<math display="block">' if display else "<math>"
    return f"{opening}{_Formula(display).inner(tree(tokenize(tex)))}</math>"


@functools.cache
def is_known(token: str) -> bool:
    """Whether a character, or a word such as \\sum, means something in a formula."""
    try:
        _convert(token, False)
    except Mistake as error:
        ours = token[1:] in OWN or token in BUILT_IN or token in DEFINING
        return ours or not re.search("Unknown command|Unicode", str(error))
    return True


class _Formula:
    def __init__(self, display: bool) -> None:
        self.display = display
        self.fonts: list[str] = []  # the commands whose argument is being read
        self.leaves: list[str] = []

    def inner(self, nodes: list[Node]) -> str:
        tex = self._tex(nodes)
        for font in reversed(self.fonts):
            tex = f"{font}{{{tex}}}"
        mathml = _convert(tex, self.display)
        # A root sign has a least size, and would hang below the line round a low letter. Only this tilde stretches.
        mathml = mathml.replace("<msqrt>", '<msqrt><mspace height="0.78em"></mspace>')
        mathml = mathml.replace('stretchy="true">~<', 'stretchy="true">\u0303<')
        return MARKER.sub(lambda found: self.leaves[int(found[1])], mathml)

    def _leaf(self, mathml: str) -> str:
        self.leaves.append(mathml)
        return f"{{\\text{{\ue000{len(self.leaves) - 1}}}}}"

    def _wrapped(self, attributes: str, nodes: list[Node]) -> str:
        return self._leaf(f"<mrow {attributes}>{self.inner(nodes)}</mrow>")

    def _tex(self, nodes: list[Node]) -> str:
        """TeX that math-core reads as the author meant it."""
        if "\\\\" in nodes or "\\tag" in nodes or "&" in nodes:
            return self._group(Group("aligned" if "&" in nodes else "gathered", nodes))
        stream = deque(nodes)
        parts: list[str] = []
        while stream:
            node = stream.popleft()
            if node in ("\\limits", "\\nolimits") and parts:
                self._limits(node, parts, stream)
            elif node != " ":
                parts.append(self._group(node) if isinstance(node, Group) else self._token(node, stream))
        return "".join(parts)

    def _group(self, group: Group) -> str:
        if group.kind == "{":
            return f"{{{self._tex(group.nodes)}}}"
        if group.kind == "left":
            left, right = (ANGLES.get(fence, fence) for fence in group.fences)
            return f"\\left{left} {self._tex(group.nodes)}\\right{right} "
        leaf = self._leaf(tables.table(group, self.inner, self._text))
        fences = tables.FENCES.get(group.kind.rstrip("*"), "").split()
        return f"{{\\left{fences[0]}{leaf}\\right{fences[1]}}}" if fences else leaf

    def _token(self, token: str, stream: deque[Node]) -> str:
        if not token.isascii():
            return self._character(token[-1], stream)
        if token[0] == "\\":
            return self._command(token[1:], stream) or f"{token} "
        return token

    def _character(self, character: str, stream: deque[Node]) -> str:
        if _is_wide(character):  # Korean words keep their spaces
            words: list[Node] = [character]
            while stream and (
                _is_wide(stream[0]) or (stream[0] == " " and len(stream) > 1 and _is_wide(stream[1]))
            ):
                words.append(stream.popleft())
            return self._leaf(self._text(words))
        if is_known(character) and character != "\ue000":
            return character
        is_operator = unicodedata.category(character) == "Sm"
        leaf = self._leaf(f"<mtext>{html.escape(character)}</mtext>")
        return f"\\mathrel{leaf}" if is_operator else leaf

    def _command(self, name: str, stream: deque[Node]) -> str | None:
        """None for a command that math-core can have as it is."""
        if name in TEXT:
            return self._leaf(self._text(take(stream), TEXT[name]))
        if name in ("c", "u", "v", "r", "H", "'", "`", '"', "^", "~", "=", "."):  # accents of text
            return self._leaf(self._text([f"\\{name}", Group("{", take(stream))]))
        if name in BOXES:
            box = f'<mrow class="{BOXES[name]}">{self.inner(take(stream))}</mrow>'
            return self._leaf(f'<mpadded width="0">{box}</mpadded>' if name.endswith("lap") else box)
        if name in SIZES:
            rest = [stream.popleft() for _ in range(len(stream))]
            return self._wrapped(f'style="font-size:{SIZES[name]}%"', rest)
        if name in SPACES:
            return self._leaf(f'<mspace style="margin-left:{_length(stream)}"></mspace>')
        if FONT.fullmatch(f"\\{name}"):
            return self._in_font(name, stream)
        if re.fullmatch("[Bb]igg?[lrm]?", name):
            fence = source(take(stream))
            return " " if fence == "." else f"\\{name}{ANGLES.get(fence, fence)} "
        return self._rare_command(name, stream)

    def _rare_command(self, name: str, stream: deque[Node]) -> str | None:
        match name:
            case "color" | "textcolor":
                style = f'style="color:{_colour(stream)}"'
                scope = (
                    take(stream) if name == "textcolor" else [stream.popleft() for _ in range(len(stream))]
                )
                return self._coloured(style, scope)
            case "colorbox" | "fcolorbox":
                frame = f"border:0.05em solid {_colour(stream)};" if name == "fcolorbox" else ""
                style = f"{frame}background:{_colour(stream)};color:#1f2328;padding:0.2em"
                return self._leaf(f'<mrow style="{style}">{self._text(take(stream))}</mrow>')
            case "smash" | "bbox":
                optional(stream)
                return f"{{{self._tex(take(stream))}}}"
            case "rule":
                optional(stream)
                width, height = (tables.length(source(take(stream))) for _ in range(2))
                return self._leaf(
                    f'<mspace width="{width}" height="{height}" style="background:currentcolor"></mspace>'
                )
            case "raisebox":
                style = f"position:relative;bottom:{tables.length(source(take(stream)))}"
                return self._leaf(f'<mrow style="{style}">{self._text(take(stream))}</mrow>')
            case "operatorname":
                star, nodes = "*" * (optional(stream, "*") is not None), take(stream)
                if _stands_alone(tex := f"\\operatorname{star}{{{source(nodes)}}}"):
                    return tex
                upright = self._tex(["\\mathrm", Group("{", nodes)])
                stream.extendleft(["\\limits"] if star and self.display else [])
                return f"\\mathop{{{upright}}}"
            case "unicode" | "char":
                return self._leaf(f"<mtext>{html.escape(_by_code(name, stream))}</mtext>")
            case "verb":
                if (mark := take(stream)[0]) not in stream:
                    raise Mistake("\\verb is never closed")
                return self._leaf(
                    f"<mtext><code>{html.escape(source(iter(stream.popleft, mark)))}</code></mtext>"
                )
            case (
                "underbrace" | "overbrace"
            ):  # as a mere base, or Firefox sets its label as an accent, at full size
                base = f"{{\\{name}{{{self._tex(take(stream))}}}\\hspace{{0em}}}}"
                stream.appendleft("\\limits")
                return base
            case "mathop":
                base = f"\\mathop{{{self._tex(take(stream))}}}"
                if self.display and stream and stream[0] in ("_", "^"):
                    stream.appendleft("\\limits")
                return base
            case "link":  # what a reference inside a formula has become
                address = html.escape(bytes.fromhex(source(take(stream))).decode())
                return self._leaf(
                    f'<mtext><a href="{address}">{html.escape(source(take(stream)))}</a></mtext>'
                )
            case "ignore" | "label":
                take(stream)
                return " "
        return " " if name in ("notag", "nonumber") else None

    def _coloured(self, style: str, nodes: list[Node]) -> str:
        """Between empty groups, an operator at either end keeps its space."""
        edge = [Group("{", [])] * (source(nodes).strip(" {}") in tuple("+-=<>"))
        return self._wrapped(style, [*edge, *nodes, *edge])

    def _in_font(self, name: str, stream: deque[Node]) -> str:
        nodes = take(stream)
        if isinstance(nodes[0] if nodes else None, str) and len(nodes) == 1 and FONT.fullmatch(str(nodes[0])):
            nodes = [nodes[0], Group("{", take(stream))]
        if name in ("boldsymbol", "bm") and nodes[:1] in (["\\mathrm"], ["\\rm"]):
            name, nodes = "mathbf", nodes[1:]
        if len(nodes) == 1 and str(nodes[0]).startswith("\\") and not _stands_alone(str(nodes[0])):
            stream.appendleft(nodes[0])  # as in \mathbf\hat x
            return f"\\{name} "
        self.fonts.append(f"\\{name}")
        tex = self._tex(nodes)
        return f"{self.fonts.pop()}{{{tex}}}"

    def _limits(self, token: Node, parts: list[str], stream: deque[Node]) -> None:
        """math-core takes \\limits after its own large operators alone."""
        if _stands_alone(f"{parts[-1]}{token}_a") and "mathop" not in parts[-1]:
            parts.append(f"{token} ")
            return
        while token == "\\limits":
            skip_spaces(stream)
            if not stream or stream[0] not in ("_", "^"):
                break
            command = "\\underset" if stream.popleft() == "_" else "\\overset"
            kind = "" if parts[-1].startswith("{") else "\\mathop"
            parts[-1] = f"{kind}{{{command}{{{self._tex(take(stream))}}}{{{parts[-1]}}}}}"

    def _text(self, nodes: list[Node], style: str = "") -> str:
        """Text mode, which may hold formulas between dollars."""
        stream, pieces, words, inner = deque(nodes), [], "", ""
        while stream:
            node, inner = stream.popleft(), ""
            name = node[1:] if isinstance(node, str) and node[0] == "\\" else ""
            if node in ("$", "\\(") and (closer := "$" if node == "$" else "\\)") in stream:
                inner = self.inner(list(iter(stream.popleft, closer)))
            elif isinstance(node, Group) or name in TEXT:
                inner = self._text(
                    node.nodes if isinstance(node, Group) else take(stream), style + TEXT.get(name, "")
                )
            elif name in SIZES or name in ("bf", "it"):
                css = f"font-size:{SIZES[name]}%;" if name in SIZES else TEXT[f"text{name}"]
                inner = self._text([stream.popleft() for _ in range(len(stream))], style + css)
            elif name in ("color", "textcolor"):
                css = f"color:{_colour(stream)};"
                scope = (
                    take(stream) if name == "textcolor" else [stream.popleft() for _ in range(len(stream))]
                )
                inner = self._text(scope, style + css)
            elif name in BOXES:
                inner = f'<mrow class="{BOXES[name]}">{self._text(take(stream), style)}</mrow>'
            elif name in ACCENTS and stream:
                words += source(take(stream)) + ACCENTS[name]
            elif name.isalpha():
                arguments = [stream.popleft() for _ in range(_groups_ahead(stream))]
                is_symbol = not arguments and _stands_alone(symbol := f"\\text{{{node}}}")
                inner = _convert(symbol, False) if is_symbol else self.inner([node, *arguments])
            else:
                words += " " if node in ("~", "\\ ", "\\,", "\\;", "\\:", "\\\\") else name or node
            if inner or not stream:
                text = html.escape(unicodedata.normalize("NFC", words)).replace(" ", "\xa0")
                opening = f'<mtext style="{style}">' if style else "<mtext>"
                pieces += [f"{opening}{text}</mtext>"] * bool(words) + [inner] * bool(inner)
                words = ""
        return (
            pieces[0]
            if len(pieces) == 1 and pieces[0].startswith("<mtext") and not inner
            else f"<mrow>{''.join(pieces)}</mrow>"
        )


def _convert(tex: str, display: bool) -> str:
    """What math-core puts inside the math element."""
    try:
        mathml = _converter.convert_with_local_state(tex, displaystyle=display)
    except math_core.LatexError as error:
        raise Mistake(str(error).partition(": ")[2].rstrip(".")) from None
    return mathml.partition(">")[2].removesuffix("</math>")


@functools.lru_cache(maxsize=1024)
def _stands_alone(tex: str) -> bool:
    try:
        return bool(_convert(tex, False))
    except Mistake:
        return False


def _by_code(command: str, stream: deque[Node]) -> str:
    typed = source(take(stream))
    while command == "char" and stream and str(stream[0]) in "0123456789ABCDEF":
        typed += str(stream.popleft())
    try:
        code = int(typed[1:], 16) if typed[0] in 'x"' else int(typed)
        return chr(code) if chr(code).isprintable() else "\ufffd"
    except (ValueError, IndexError, OverflowError):
        raise Mistake(f"{typed!r} is not the code of a character") from None


def _groups_ahead(stream: deque[Node]) -> int:
    return next((i for i, node in enumerate(stream) if not isinstance(node, Group)), len(stream))


def _is_wide(node: Node) -> bool:
    return (
        isinstance(node, str)
        and len(node) == 1
        and node.isalpha()
        and unicodedata.east_asian_width(node) == "W"
    )


def _length(stream: deque[Node]) -> str:
    optional(stream, "*")
    if stream and isinstance(stream[0], Group):
        return tables.length(source(take(stream)))
    typed = ""
    while stream and len(typed) < 20 and not tables.LENGTH.fullmatch(typed):
        typed += source([stream.popleft()])
    return tables.length(typed)


def _colour(stream: deque[Node]) -> str:
    model, typed = source(optional(stream) or "").strip(), source(take(stream)).replace(" ", "")
    if re.fullmatch(r"#?([0-9A-Fa-f]{3}){1,2}", typed) and (typed[0] == "#" or len(typed) == 6):
        return f"#{typed.removeprefix('#')}"
    if model in ("rgb", "RGB", "gray") and re.fullmatch(r"\d*\.?\d+(,\d*\.?\d+){0,2}", typed):
        channels = [round(float(part) * (1 if model == "RGB" else 255)) for part in typed.split(",")]
        return "rgb({},{},{})".format(*(channels * 3))
    if not (typed.isascii() and typed.isalpha()):
        raise Mistake(f"{typed!r} is not a colour; write a name or #3366AA")
    if _stands_alone(f"\\color{{{typed}}}a") and typed != typed.lower():  # one of dvips's names
        return re.findall("#[0-9A-F]{6}", _convert(f"\\color{{{typed}}}a", False))[0]
    return "currentcolor" if typed == "black" else typed.lower()
