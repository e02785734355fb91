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

EQUATION_WORD = "식"
EXHIBIT_WORDS = {"figure": "그림", "table": "표"}
MAX_QUOTED = 80  # characters of a formula that a message shows

# A value that is typed as in prose, where a formula needs \val{…}.
VALUE_AS_IN_PROSE = re.compile(
    r"""
      \{\{ [ ]+ (?P<spaced> [A-Za-z] [^{}\\]*? ) [ ]* \}\}
    | (?<![\^_}A-Za-z])                                   # Without a space it must be no argument,
      \{\{ (?P<tight> [A-Za-z] \w+ [^{}\\]* ) \}\}
      (?![_^}])                                           # nor the base of a script.
    """,
    re.VERBOSE,
)
OTHER_NOTE = re.compile(r"^notes\W.*[.\]]\.?")  # what stands before the name of another note's exhibit


def number(document: Document) -> None:
    """Fill in the document's `labels` and `anchors`, and give its tokens their numbers and ids."""
    _number_equations(document)
    counts = Counter[str]()  # by the word before the number
    taken = ids(document.tokens)
    for at, token in enumerate(document.tokens):
        if token.type == "heading_open":
            name = slug(spoken(document.tokens[at + 1].children or []))
            give_anchor(token, name, taken)
            document.anchors.setdefault(name, str(token.attrs["id"]))
        elif token.type == "exhibit_open":
            label = _next_label(EXHIBIT_WORDS[token.info], counts)
            name = _exhibit_name(token.content) or label.number
            give_anchor(token, f"{token.info}-{name}", taken)
            _label_block(document, token, label)
        elif token.type == "box_open" and token.info:
            label = _theorem_label(token.info, document.tokens[at + 2], counts)
            give_anchor(token, f"{label.word}-{label.number}", taken)
            _label_block(document, token, label)


def _exhibit_name(typed: str) -> str:
    """A heading or a file's name is typed in quotes, and is made an anchor as a heading is."""
    name = OTHER_NOTE.sub("", typed)
    if name.startswith(("'", '"')):
        return slug(name)
    return name


def _number_equations(document: Document) -> None:
    equations = itertools.count(1)
    for token in syntax.walk([*document.tokens, *document.title, *document.summary]):
        # A title that is the first heading is met twice, and has its `tex` the second time.
        if token.type == "math" and "tex" not in token.meta:
            for label in prepare(token, document.macros, equations):
                _add_label(document, label.name, Label(EQUATION_WORD, label.number), token)


def prepare(token: Token, known: macros.Macros, equations: Iterator[int]) -> list[numbering.EquationLabel]:
    """Give a formula its `tex`, with macros expanded and lines tagged, or make it a mistake. Returns its labels."""
    slip = VALUE_AS_IN_PROSE.search(token.content)
    if slip:
        token.meta["slip"] = slip["spaced"] or slip["tight"]

    tagger = numbering.Tagger(equations)
    try:
        nodes = tokens.tree(macros.expand(token.content, known))
        nodes = tagger.tag(nodes)
    except Mistake as mistake:
        token.type = "mistake"
        token.content = bad_tex(token.content, mistake)
    else:
        token.meta["tex"] = tokens.source(nodes).strip()
        token.meta["display"] = token.meta.get("display") or numbering.is_display(nodes)
    return tagger.labels


def bad_tex(tex: str, mistake: Mistake) -> str:
    """The message for a formula that cannot be typeset."""
    quoted = " ".join(tex.split())
    if len(quoted) > MAX_QUOTED:
        quoted = f"{quoted[:MAX_QUOTED]} …"
    message = f"bad LaTeX in `{quoted}`: {mistake}"
    if str(mistake).startswith(UNKNOWN):
        message += "; correct it, or define it under `macros`"
    return message


def slug(text: str) -> str:
    """The anchor that MkDocs would make of a heading, but with Korean kept."""
    words = re.sub(r"[^\w\s-]", "", text).strip().lower()
    return re.sub(r"[-\s]+", "-", words)


def spoken(children: Sequence[Token]) -> str:
    """Inline tokens as plain text, without their values."""
    parts = []
    for token in children:
        if token.type == "math":
            try:
                parts.append(typeset(token.meta["tex"], display=False).plain)
            except Mistake:
                continue  # It is reported when the page is drawn.
        elif token.type in ("text", "code_inline"):
            parts.append(token.content)
        elif token.type == "cited":
            parts.append(token.markup)
    return "".join(parts)


def ids(found: Sequence[Token]) -> set[str]:
    """The ids of these tokens and of those inside them."""
    return {str(token.attrs["id"]) for token in syntax.walk(found) if "id" in token.attrs}


def give_anchor(token: Token, name: str, taken: set[str]) -> None:
    """Unless it has an id, give the token the first of name, name_1, name_2 and so on that is not `taken`."""
    if "id" in token.attrs:
        return
    anchor = name
    suffix = 0
    while not anchor or anchor in taken:
        suffix += 1
        anchor = f"{name}_{suffix}"
    token.attrs["id"] = anchor
    taken.add(anchor)


def _next_label(word: str, counts: Counter[str]) -> Label:
    counts[word] += 1
    return Label(word, str(counts[word]))


def _theorem_label(word: str, title: Token, counts: Counter[str]) -> Label:
    """A title such as `정리 2 (He)` keeps its own number, and the count goes on from it."""
    label = _next_label(word, counts)
    if not title.children or title.children[0].type != "text":
        return label
    text = title.children[0]
    found = _typed_label_pattern(word).match(text.content)
    if not found:
        return label

    text.content = text.content[found.end() :]  # The label is drawn in its place.
    typed = found["number"]
    if not typed:
        return label
    if typed.isdigit():
        counts[word] = int(typed)
    return Label(word, typed)


def _typed_label_pattern(word: str) -> re.Pattern[str]:
    return re.compile(
        rf"""
        (?: {word} | Theorem | Definition | Lemma | Algorithm | Exercise | 예제 | 연습[ ]?문제 )
        \s* (?P<number> \d+ (?: \.\d+ )* )?
        (?: [.:]? \s+ | [.:]? $ )
        """,
        re.VERBOSE,
    )


def _label_block(document: Document, token: Token, label: Label) -> None:
    token.meta["label"] = label
    _add_label(document, str(token.attrs["id"]), label, token)


def _add_label(document: Document, name: str, label: Label, token: Token) -> None:
    if name in document.labels:
        problem = document.problem(line_of(token), f"the label {name!r} is used twice; rename one")
        document.problems.append(problem)
    document.labels[name] = label
