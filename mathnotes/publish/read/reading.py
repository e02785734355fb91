"""Makes a Document of a file's bytes."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from markdown_it.token import Token

from mathnotes.problem import Problem
from mathnotes.publish import syntax
from mathnotes.publish.read import notebooks, outline
from mathnotes.publish.read.cells import mark_cells
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.front_matter import CONTROL, FrontMatter, split
from mathnotes.publish.read.source import Source, decode
from mathnotes.publish.syntax.lines import line_of
from mathnotes.publish.tex import macros as tex_macros

if TYPE_CHECKING:
    from nbformat import NotebookNode


def read(source: Source, content: bytes, macros: Mapping[str, str], markdown: str | None = None) -> Document:
    """`macros` are the site's. `markdown` is what a hook has made of the text, if any has changed it."""
    document = Document(source, FrontMatter({}, {}, {}))
    try:
        code_cells = _load(document, content)
    except Problem as problem:
        document.problems.append(problem)
        return document
    if markdown is not None:
        document.text = markdown
    for wrong in document.front.wrong.values():
        document.problems.append(Problem(source.file, wrong.line, wrong.message))

    _refuse_control_characters(document)
    document.tokens = syntax.parse(CONTROL.sub(" ", document.text))
    if document.is_foreign:
        _refuse_claims(document)
    elif source.kind == "labs":
        mark_cells(document, code_cells)

    document.title = _parse_field(document, "title") or _first_heading(document.tokens)
    document.summary = _parse_field(document, "summary")
    own_macros = document.meta.get("macros", {})
    document.macros = tex_macros.table({**macros, **own_macros})
    outline.number(document)
    document.cited = _cited_keys(document)
    return document


def _load(document: Document, content: bytes) -> list["NotebookNode"]:
    """Give the document its front matter and its text. Returns its code cells, which only a lab has."""
    source = document.source
    text = decode(content, source.file)
    is_lab = source.kind == "labs"
    if is_lab and source.path.suffix not in (".md", ".markdown"):
        return notebooks.read_notebook(text, document)
    document.front, document.text = split(text)
    if is_lab:
        return notebooks.read_markdown(document)
    return []


def _refuse_control_characters(document: Document) -> None:
    for found in CONTROL.finditer(document.text):
        line = document.text.count("\n", 0, found.start()) + 1
        code = f"U+{ord(found[0]):04X}"
        message = f"this line has the control character {code}, perhaps a \\b or \\f of TeX; retype it"
        document.problems.append(document.problem(line, message))


def _refuse_claims(document: Document) -> None:
    message = "a page with `parser: mkdocs` cannot check a claim; remove one of the two"
    for token in syntax.walk(document.tokens):
        if token.type == "claim":
            document.problems.append(document.problem(line_of(token), message))


def _parse_field(document: Document, name: str) -> list[Token]:
    """The inline tokens of a field of the front matter."""
    text = str(document.meta.get(name, "")).strip()
    if not text:
        return []
    tokens = syntax.parse(text, inline=True)[0].children or []
    line = document.field_line(name)
    for token in syntax.walk(tokens):
        token.map = [line - 1, line]
    return tokens


def _first_heading(tokens: list[Token]) -> list[Token]:
    """The inline tokens of the first heading of level 1."""
    for at, token in enumerate(tokens):
        if token.type == "heading_open" and token.tag == "h1":
            return tokens[at + 1].children or []
    return []


def _cited_keys(document: Document) -> list[str]:
    """Each key once, in the order in which they are first cited."""
    tokens = syntax.walk([*document.title, *document.summary, *document.tokens])
    keys = [token.content for token in tokens if token.type == "cited"]
    return list(dict.fromkeys(keys))
