"""Korean in any matplotlib figure, whatever font its code names."""

import functools
import logging
from typing import Any, NoReturn

import pylopdf_fonts_ko
from matplotlib import _mathtext, _text_helpers, font_manager

from mathnotes.problem import Mistake

KOREAN = "mathnotes sans"


@functools.cache
def use_korean() -> None:
    """Let plain matplotlib draw Hangul from now on, in formulas too. The site's builds do this themselves."""
    path = str(pylopdf_fonts_ko.sans_path())
    manager: Any = font_manager.fontManager
    manager.ttflist.append(font_manager.FontEntry(fname=path, name=KOREAN, weight=400, size="scalable"))
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # of fonts that are not here
    find = manager._find_fonts_by_props
    fallbacks = [manager.findfont(font_manager.FontProperties(family=[n])) for n in (KOREAN, "DejaVu Sans")]

    def with_fallbacks(*arguments: Any, **options: Any) -> list[Any]:
        return list(dict.fromkeys([*find(*arguments, **options), *fallbacks]))

    manager._find_fonts_by_props = with_fallbacks
    for fonts in _mathtext.UnicodeFonts, _mathtext.BakomaFonts:
        fonts._get_glyph = _with_hangul(fonts._get_glyph, path)  # type: ignore[method-assign]


def _with_hangul(get_glyph: Any, path: str) -> Any:
    def in_formula(fonts: Any, name: str, kind: str, symbol: str) -> Any:
        if (
            len(symbol) == 1
            and symbol >= "\u3000"
            and font_manager.get_font(path).get_char_index(ord(symbol))
        ):
            return font_manager.get_font(path), ord(symbol), False
        glyph = get_glyph(fonts, name, kind, symbol)
        if glyph[1] == ord("¤") and symbol != "¤" and len(symbol) == 1:  # matplotlib's stand-in
            _text_helpers.warn_on_missing_glyph(ord(symbol), "for formulas")
        return glyph

    return in_formula


def refuse_missing_glyphs() -> None:
    """An empty box is an error from now on, even for code that silences warnings."""

    def refuse(codepoint: int, *_: Any) -> NoReturn:
        glyph = f"{chr(codepoint)!r} (U+{codepoint:04X})"
        raise Mistake(f"the figure's fonts have no glyph for {glyph}; use another character")

    _text_helpers.warn_on_missing_glyph = refuse  # type: ignore[assignment]
