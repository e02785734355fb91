"""Material's content tabs: `=== "Label"`, with the content indented under it."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from mathnotes.publish.syntax.boxes import indented
from mathnotes.publish.syntax.lines import INTERRUPTS, text_of

START = re.compile(r'===([!+]{0,2}) +"(.*)" *')


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("fence", "tabs", tabs, INTERRUPTS)
    md.add_render_rule("tabs_markup", lambda self, tokens, at, *_: tokens[at].content)


def tabs(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not START.fullmatch(text_of(state, start)) or state.is_code_block(start):
        return False
    if silent:
        return True
    number = state.env["tab_sets"] = state.env.get("tab_sets", 0) + 1
    at, labels, line = len(state.tokens), [], start  # type: int, list[tuple[int, re.Match[str]]], int
    while (
        line < end
        and state.sCount[line] == state.sCount[start]
        and (found := START.fullmatch(text_of(state, line)))
    ):
        if labels and "!" in found[1]:  # begins a new set
            break
        labels.append((line, found))
        state.tokens.append(_markup('<div class="tabbed-block">'))
        indented(state, line, end)
        state.tokens.append(_markup("</div>"))
        line = state.line
    chosen = next((i for i, (_, found) in enumerate(labels) if "+" in found[1]), 0)
    name = f"__tabbed_{number}"
    radios = (
        f'<input id="{name}_{i}" name="{name}" type="radio"{" checked" if i == chosen else ""}>'
        for i in range(len(labels))
    )
    head = [
        _markup(
            f'<div class="tabbed-set tabbed-alternate" data-tabs="{number}:{len(labels)}">{"".join(radios)}'
        )
    ]
    head.append(_markup('<div class="tabbed-labels">'))
    for i, (line, found) in enumerate(labels):
        label = Token("inline", "", 0, map=[line, line + 1], content=found[2], children=[])
        head += [_markup(f'<label for="{name}_{i}">'), label, _markup("</label>")]
    state.tokens[at:at] = [*head, _markup('</div><div class="tabbed-content">')]
    state.tokens.append(_markup("</div></div>"))
    return True


def _markup(html: str) -> Token:
    return Token("tabs_markup", "", 0, content=html)
