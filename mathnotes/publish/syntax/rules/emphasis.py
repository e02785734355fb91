"""Emphasis next to Hangul: `**95%**가` and `_기울기_는`. CommonMark would read the particle as part of a word."""

from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis, strikethrough

Rule = Callable[[StateInline, bool], bool]


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.at("emphasis", _next_to_hangul(emphasis.tokenize))
    md.inline.ruler.at("strikethrough", _next_to_hangul(strikethrough.tokenize))
    md.add_render_rule("s_open", lambda *_: "<del>")
    md.add_render_rule("s_close", lambda *_: "</del>")


def _next_to_hangul(rule: Rule) -> Rule:
    def wrapped(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        before, after = state.src[start - 1 : start].strip(), state.src[state.pos : state.pos + 1].strip()
        for delimiter in state.delimiters[count:]:
            delimiter.close |= bool(before) and "가" <= after <= "힣"
            # An underscore inside a word, as in 파일_이름_목록, opens nothing.
            delimiter.open |= bool(after) and "가" <= before <= "힣" and state.src[start] != "_"
        return True

    return wrapped
