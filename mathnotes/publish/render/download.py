"""A lab for Jupyter: not yet run, with its values filled in, its images attached and its links leading to the site."""

import base64
import json
import mimetypes
import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote, unquote, urljoin

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes.publish.korean.breaks import Piece, as_plain
from mathnotes.publish.read.document import Cell
from mathnotes.publish.render import addresses, citing, formulas, recipe
from mathnotes.publish.render.prose import Prose
from mathnotes.publish.syntax.lines import line_of

LEFT_OUT = {"remove-cell", "remove-input"}  # Code that the page leaves out is not in the download either.
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def notebook(prose: Prose) -> bytes:
    """For a page that was drawn without a problem."""
    document, editor = prose.document, _Editor(prose)
    cells = [_markdown(f"이 노트북을 돌리는 법:\n\n{recipe.markdown(prose.world.settings())}", {})]
    start, answered = 0, False
    for token in [*document.tokens, Token("cell", "", 0, map=[len(editor.lines)] * 2)]:
        if token.type != "cell":
            editor.block(token)
        elif token.map:
            text = "\n".join(editor.lines[start : token.map[0]]).replace("\0\n", "").replace("\0", "")
            if text.strip():
                cells.append(_markdown(text.strip(), editor.attachments))
            start = token.map[1]
            if "number" in token.meta:
                cell = document.cells[token.meta["number"]]
                if not LEFT_OUT & set(cell.tags):
                    cells.append(_code(cell, answered))
                    answered = "exercise" in cell.tags
    if sources := _sources(prose):
        cells.append(_markdown(sources, {}))
    numbered = [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells, 1)]
    whole = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": KERNEL}, "cells": numbered}
    return json.dumps(whole, ensure_ascii=False, indent=1).encode()


def _sources(prose: Prose) -> str:
    references = citing.references(prose.world.cited_on(prose.source.uri))
    references.sort(key=lambda reference: reference.work.identity)
    entries = [f"- {each.work.entry(each.year, Markup.escape)}\n" for each in references]
    return f"## {citing.TITLE}\n\n{''.join(entries)}" if entries else ""


def _markdown(text: str, attachments: dict[str, Any]) -> dict[str, Any]:
    used = {name: image for name, image in attachments.items() if f"attachment:{name}" in text}
    return {
        "cell_type": "markdown",
        "metadata": {},
        "source": text,
        **({"attachments": used} if used else {}),
    }


def _code(cell: Cell, follows_exercise: bool) -> dict[str, Any]:
    """The solution of an exercise is only shown, so that running every cell tests the reader's own answer."""
    if "solution" in cell.tags and follows_exercise:
        return _markdown(
            f"<details><summary>풀이</summary>\n\n````python\n{cell.code}\n````\n\n</details>", {}
        )
    hidden = (
        {"jupyter": {"source_hidden": True}} if {"solution", "check", "hide-input"} & {*cell.tags} else {}
    )
    metadata = {"tags": list(dict.fromkeys(cell.tags)), **hidden} if cell.tags else {}
    return {
        "cell_type": "code",
        "metadata": metadata,
        "source": cell.code,
        "execution_count": None,
        "outputs": [],
    }


class _Editor:
    """Respells the source where its tokens say that Jupyter would not understand it. A NUL marks a line that went."""

    def __init__(self, prose: Prose) -> None:
        self.prose, self.lines = prose, prose.document.text.split("\n")
        self.attachments: dict[str, Any] = {}

    def block(self, token: Token) -> None:
        if not token.map:
            return
        first, end = token.map
        if typed := token.meta.get("attributes"):
            self._replace(first, end, [(typed, "")])
        if (
            token.type == "box_open" and token.markup
        ):  # Jupyter has no admonitions, so one becomes a quotation
            title = re.sub(
                r'^\s*\S+ *([\w -]*?) *(?:"(.*)")? *$', lambda found: found[2] or found[1], self.lines[first]
            )
            body = (
                re.sub("^(    |\t)?", "> ", line) if line.strip() else ">"
                for line in self.lines[first + 1 : end]
            )
            self.lines[first:end] = [f"> **{title}**\n>", *body]
            self.lines[end - 1] = self.lines[end - 1].removesuffix(">")
        if token.type == "inline":
            self._replace(first, end, list(self._edits(token.children or [])))

    def _replace(self, first: int, end: int, edits: Sequence[tuple[str, str]]) -> None:
        text, at = "\n".join(self.lines[first:end]), 0
        for pattern, new in edits:
            loose = re.escape(pattern).replace("\\\n", "\n[ \t>]*").replace("\1", r"[^\n]*?")
            if found := re.compile(loose).search(text, at):
                new += "\0\n" * (found[0].count("\n") - new.count("\n"))
                text, at = text[: found.start()] + new + text[found.end() :], found.start() + len(new)
        pieces = text.split("\n")
        self.lines[first:end] = [*pieces[: end - first - 1], "\n".join(pieces[end - first - 1 :])]

    def _edits(self, tokens: Sequence[Token]) -> Iterator[tuple[str, str]]:
        """What was typed, with \\1 for any text, and what Jupyter gets."""
        opened = cited_from = 0
        for at, token in enumerate(tokens):
            if token.type in ("claim", "comment", "attributes", "code_inline"):
                yield (token.content, token.content) if token.type == "code_inline" else (token.markup, "")
            elif token.type == "value":
                after = re.match(
                    "[가-힣]*",
                    tokens[at + 1].content if tokens[at + 1 :] and tokens[at + 1].type == "text" else "",
                )
                particle = after[0] if after else ""
                yield (
                    token.markup + particle,
                    as_plain([*self.prose.pieces([token]), Piece("text", "", particle)]),
                )
            elif token.type == "math" and (
                token.meta["tex"] != token.content.strip() or "\\val" in token.content
            ):
                tex, dollars = (
                    formulas.with_values(token.meta["tex"], self.prose.scope),
                    "$" * (1 + token.meta["display"]),
                )
                yield token.markup, f"{dollars}{tex}{dollars}" if tex else ""
            elif token.type == "image":
                alt = as_plain(self.prose.pieces(token.children or []))
                yield token.markup or "![\1](\1)", f"![{alt}]({self._address(token, 'src')})"
            elif token.type == "cited" and token.info == "narrative":
                yield token.markup, as_plain(self.prose.pieces([token]))
            elif token.type == "citation_open":
                cited_from = at
            elif token.type == "citation_close":
                yield tokens[cited_from].markup, as_plain(self.prose.pieces(tokens[cited_from:at])) + ")"
            elif token.type == "link_open":
                opened = at
            elif (
                token.type == "link_close"
                and (address := self._address(tokens[opened], "href")) != tokens[opened].attrs["href"]
            ):
                text = as_plain(self.prose.pieces(tokens[opened : at + 1]))
                yield (
                    tokens[opened].markup
                    or f"[{tokens[opened + 1].content[:1] if tokens[opened + 1].type == 'text' else ''}\1](\1)",
                    f"[{text}]({address})" if address else text,
                )

    def _address(self, token: Token, attribute: str) -> str:
        prose, typed = self.prose, str(token.attrs[attribute])
        if token.info == "wiki":
            target = addresses.wiki(typed, line_of(token), prose.source, prose.world)
        else:
            target = addresses.resolve(typed, line_of(token), prose.source, prose.world, fetched=False)
        if attribute == "src" and target.uri:
            name = f"{len(self.attachments) + 1}.{target.uri.rpartition('.')[2]}"
            content = base64.b64encode(prose.world.content(target.uri)).decode()
            self.attachments[name] = {mimetypes.guess_type(unquote(name))[0] or "image/png": content}
            return f"attachment:{name}"
        site_url = prose.world.settings().site_url
        return (
            typed
            if not target.link
            else site_url and urljoin(site_url + quote(prose.source.url), target.href)
        )
