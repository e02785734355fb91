"""Numbers a page's equations, figures, tables and theorems, and gives them and its headings their anchors."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from markdown_it.token import Token

from mathnotes.problem import Mistake
from mathnotes.publish import syntax
from mathnotes.publish.read.document import Document, Label
from mathnotes.publish.syntax.lines import line_of
from mathnotes.publish.tex import macros, numbering, tokens
from mathnotes.publish.tex.formula import typeset
from mathnotes.publish.tex.katex import UNKNOWN

EXHIBITS = {"figure": "그림", "table": "표"}
VALUE_AS_IN_PROSE = re.compile(
    r"\{\{ +([A-Za-z][^{}\\]*?) *\}\}|(?<![\^_}A-Za-z])\{\{([A-Za-z]\w+[^{}\\]*)\}\}(?![_^}])"
)


def number(document: Document) -> None:
    equations, counts = itertools.count(1), Counter[str]()
    for token in syntax.walk([*document.tokens, *document.title, *document.summary]):
        if token.type == "math" and "tex" not in token.meta:
            for name, number in prepare(token, document.macros, equations):
                _add(document, name, Label("식", number), token)
    taken = ids(document.tokens)
    for at, token in enumerate(document.tokens):
        if token.type == "heading_open":
            give_anchor(token, name := slug(spoken(document.tokens[at + 1].children or [])), taken)
            document.anchors.setdefault(name, str(token.attrs["id"]))
        elif token.type == "exhibit_open" or (token.type == "box_open" and token.info):
            word = EXHIBITS.get(token.info, token.info)
            counts[word] += 1
            shown = (
                _typed_number(document.tokens[at + 2], word, counts)
                if token.type == "box_open"
                else counts[word]
            )
            token.meta["label"] = label = Label(word, str(shown))
            name = re.sub(r"^notes\W.*[.\]]\.?", "", token.content) or label.number
            give_anchor(token, f"{token.info if token.info in EXHIBITS else word}-{name}", taken)
            _add(document, str(token.attrs["id"]), label, token)


def prepare(token: Token, known: macros.Macros, equations: Iterator[int]) -> list[tuple[str, str]]:
    """Give a formula its `tex`, with macros expanded and lines tagged, or make it a mistake. Returns its labels."""
    labels: list[tuple[str, str]] = []
    try:
        if slip := VALUE_AS_IN_PROSE.search(token.content):
            token.meta["slip"] = slip[1] or slip[2]
        nodes = tokens.tree(macros.expand(token.content, known))
        nodes = numbering.number(nodes, equations, labels)
        token.meta |= {
            "tex": tokens.source(nodes).strip(),
            "display": token.meta.get("display") or numbering.is_display(nodes),
        }
    except Mistake as mistake:
        token.type, token.content = "mistake", bad_tex(token.content, mistake)
    return labels


def bad_tex(tex: str, mistake: Mistake) -> str:
    short = " ".join(tex.split())
    if len(short) > 80:
        short = f"{short[:80]} …"
    hint = "; correct it, or define it under `macros`" if str(mistake).startswith(UNKNOWN) else ""
    return f"bad LaTeX in `{short}`: {mistake}{hint}"


def slug(text: str) -> str:
    """As MkDocs makes an anchor of a heading, with Korean kept."""
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", text).strip().lower())


def spoken(children: Sequence[Token]) -> str:
    """Inline tokens as plain text, without their values."""
    parts = []
    for token in children:
        if token.type == "math":
            try:
                parts.append(typeset(token.meta["tex"], False).plain)
            except Mistake:
                continue  # reported where the page is drawn
        elif token.type in ("text", "code_inline"):
            parts.append(token.content)
        elif token.type == "cited":
            parts.append(token.markup)
    return "".join(parts)


def ids(found: Sequence[Token]) -> set[str]:
    return {str(token.attrs["id"]) for token in syntax.walk(found) if "id" in token.attrs}


def give_anchor(token: Token, name: str, taken: set[str]) -> None:
    if "id" not in token.attrs:
        names = (f"{name}_{i}" if i else name for i in itertools.count())
        token.attrs["id"] = free = next(each for each in names if each and each not in taken)
        taken.add(free)


def _add(document: Document, name: str, label: Label, token: Token) -> None:
    if name in document.labels:
        document.problems.append(
            document.problem(line_of(token), f"the label {name!r} is used twice; rename one")
        )
    document.labels[name] = label


def _typed_number(title: Token, word: str, counts: Counter[str]) -> str:
    """A title such as `정리 2 (He)` keeps its own number, and the count goes on from it."""
    first = title.children[0] if title.children and title.children[0].type == "text" else None
    if not first or not (
        found := re.match(
            rf"(?:{word}|Theorem|Definition|Lemma|Algorithm|Exercise|예제|연습 ?문제)\s*(\d+(?:\.\d+)*)?(?:[.:]?\s+|[.:]?$)",
            first.content,
        )
    ):
        return str(counts[word])
    first.content = first.content[found.end() :]
    counts[word] = int(found[1]) if (found[1] or "").isdigit() else counts[word]
    return found[1] or str(counts[word])
