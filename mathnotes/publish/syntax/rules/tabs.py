"""Material's content tabs: `=== "Label"`, with the content indented under it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from mathnotes.publish.syntax.boxes import parse_indented
from mathnotes.publish.syntax.lines import INTERRUPTS, inline_token, text_of

# The flag ! starts a new set of tabs, and + selects the tab.
START = re.compile(r'===(?P<flags>[!+]{0,2}) +"(?P<label>.*)" *')


class Tab(NamedTuple):
    line: int
    label: str
    is_selected: bool


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("fence", "tabs", tab_set, INTERRUPTS)
    md.add_render_rule("tabs_markup", draw)


def draw(renderer: RendererHTML, tokens: Sequence[Token], at: int, *_: object) -> str:
    return tokens[at].content


def tab_set(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not START.fullmatch(text_of(state, start)) or state.is_code_block(start):
        return False
    if silent:
        return True
    set_number = state.env.get("tab_sets", 0) + 1
    state.env["tab_sets"] = set_number

    # The labels come before the contents, but are known only once the contents have been parsed.
    header_at = len(state.tokens)
    tabs = _push_contents(state, start, end)
    state.tokens[header_at:header_at] = _header(tabs, set_number)
    state.tokens.append(_markup("</div></div>"))
    return True


def _push_contents(state: StateBlock, start: int, end: int) -> list[Tab]:
    """Parse the content of each tab in the set, and return the tabs."""
    tabs: list[Tab] = []
    line = start
    while line < end and state.sCount[line] == state.sCount[start]:
        found = START.fullmatch(text_of(state, line))
        if not found:
            break
        if tabs and "!" in found["flags"]:
            break
        tabs.append(Tab(line, found["label"], is_selected="+" in found["flags"]))
        state.tokens.append(_markup('<div class="tabbed-block">'))
        parse_indented(state, line, end)
        state.tokens.append(_markup("</div>"))
        line = state.line
    return tabs


def _header(tabs: list[Tab], set_number: int) -> list[Token]:
    """The tokens before the contents: a radio button and a label for each tab."""
    name = f"__tabbed_{set_number}"
    opener = f'<div class="tabbed-set tabbed-alternate" data-tabs="{set_number}:{len(tabs)}">'
    tokens = [_markup(opener + _radio_buttons(tabs, name)), _markup('<div class="tabbed-labels">')]
    for index, tab in enumerate(tabs):
        tokens.append(_markup(f'<label for="{name}_{index}">'))
        tokens.append(inline_token(tab.label, tab.line))
        tokens.append(_markup("</label>"))
    tokens.append(_markup('</div><div class="tabbed-content">'))
    return tokens


def _radio_buttons(tabs: list[Tab], name: str) -> str:
    selected = _selected(tabs)
    buttons = []
    for index, tab in enumerate(tabs):
        checked = " checked" if tab is selected else ""
        buttons.append(f'<input id="{name}_{index}" name="{name}" type="radio"{checked}>')
    return "".join(buttons)


def _selected(tabs: list[Tab]) -> Tab:
    for tab in tabs:
        if tab.is_selected:
            return tab
    return tabs[0]


def _markup(html: str) -> Token:
    return Token("tabs_markup", "", 0, content=html)
