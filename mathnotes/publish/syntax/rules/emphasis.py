"""Emphasis next to Hangul: `**95%**가` and `_기울기_는`. CommonMark would read the particle as part of a word."""

from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis, strikethrough

from mathnotes.publish.korean.syllables import is_syllable

Rule = Callable[[StateInline, bool], bool]


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.at("emphasis", _next_to_hangul(emphasis.tokenize))
    md.inline.ruler.at("strikethrough", _next_to_hangul(strikethrough.tokenize))
    md.add_render_rule("s_open", lambda *_: "<del>")
    md.add_render_rule("s_close", lambda *_: "</del>")


def _next_to_hangul(rule: Rule) -> Rule:
    """Wrap a rule so that its delimiters may also close before Hangul, and open after it."""

    def wrapped(state: StateInline, silent: bool) -> bool:
        start = state.pos
        first_new = len(state.delimiters)
        if not rule(state, silent):
            return False

        before = state.src[start - 1 : start].strip()
        after = state.src[state.pos : state.pos + 1].strip()
        for delimiter in state.delimiters[first_new:]:
            if before and is_syllable(after):
                delimiter.close = True
            # An underscore inside a word, as in 파일_이름_목록, opens nothing.
            if after and is_syllable(before) and state.src[start] != "_":
                delimiter.open = True
        return True

    return wrapped
