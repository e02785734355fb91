"""Makes a Document of a file's bytes."""

import re
from collections.abc import Mapping

from markdown_it.token import Token

from mathnotes.problem import Problem
from mathnotes.publish import syntax
from mathnotes.publish.read import notebooks, outline
from mathnotes.publish.read.document import Document
from mathnotes.publish.read.source import CONTROL, FrontMatter, Source, decode, split
from mathnotes.publish.tex import macros as tex_macros


def read(source: Source, content: bytes, macros: Mapping[str, str], markdown: str | None = None) -> Document:
    """`macros` are the site's. `markdown` is what a hook has made of the text, if any has changed it."""
    document = Document(source, FrontMatter({}, {}, {}))
    try:
        text = decode(content, source.file)
        if source.path.suffix in (".md", ".markdown") or source.kind != "labs":
            document.front, document.text = split(text)
            cells = notebooks.of_markdown(text, document) if source.kind == "labs" else None
        else:
            cells = notebooks.of_notebook(text, document)
    except Problem as problem:
        document.problems.append(problem)
        return document
    if markdown is not None:
        document.text = markdown
    document.problems += [Problem(source.file, *wrong) for wrong in document.front.wrong.values()]
    document.tokens = syntax.parse(CONTROL.sub(lambda found: _refuse(document, found), document.text))
    if document.is_foreign:
        claims = (token for token in syntax.walk(document.tokens) if token.type == "claim" and token.map)
        message = "a page with `parser: mkdocs` cannot check a claim; remove one of the two"
        document.problems += [document.problem(token.map[1], message) for token in claims]  # type: ignore[index]
    elif cells is not None:
        notebooks.mark_cells(document, cells)
    document.title = _field(document, "title") or _first_heading(document.tokens)
    document.summary = _field(document, "summary")
    document.macros = tex_macros.table({**macros, **document.meta.get("macros", {})})
    outline.number(document)
    everything = syntax.walk([*document.title, *document.summary, *document.tokens])
    document.cited = list(dict.fromkeys(token.content for token in everything if token.type == "cited"))
    return document


def _refuse(document: Document, found: re.Match[str]) -> str:
    message = (
        f"this line has the control character U+{ord(found[0]):04X}, perhaps a \\b or \\f of TeX; retype it"
    )
    document.problems.append(document.problem(found.string.count("\n", 0, found.start()) + 1, message))
    return " "


def _field(document: Document, name: str) -> list[Token]:
    """The inline tokens of a field of the front matter."""
    if not (text := str(document.meta.get(name, "")).strip()):
        return []
    tokens = syntax.parse(text, inline=True)[0].children or []
    for token in syntax.walk(tokens):
        token.map = [document.front.lines.get(name, 1) - 1, document.front.lines.get(name, 1)]
    return tokens


def _first_heading(tokens: list[Token]) -> list[Token]:
    at = next(
        (i for i, token in enumerate(tokens) if token.type == "heading_open" and token.tag == "h1"), None
    )
    return [] if at is None else tokens[at + 1].children or []
