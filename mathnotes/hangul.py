"""Korean in any matplotlib figure, whatever font its code names.

matplotlib has no public hook for this, so a few of its private functions are wrapped.
"""

import functools
import logging
from collections.abc import Callable, Sequence
from typing import NoReturn

import pylopdf_fonts_ko
from matplotlib import _mathtext, _text_helpers, font_manager
from matplotlib.ft2font import FT2Font

from mathnotes.problem import Mistake

KOREAN = "mathnotes sans"
FIRST_CJK = "\u3000"
MISSING_GLYPH = "¤"  # In a formula, matplotlib draws this for a character that it lacks.

Glyph = tuple[FT2Font, int, bool]  # The font, the character's code, and whether it is slanted.
GlyphLookup = Callable[..., Glyph]


@functools.cache
def use_korean() -> None:
    """Let plain matplotlib draw Hangul from now on, in formulas too. The site's builds do this themselves."""
    path = str(pylopdf_fonts_ko.sans_path())
    entry = font_manager.FontEntry(fname=path, name=KOREAN, weight=400, size="scalable")
    font_manager.fontManager.ttflist.append(entry)
    # With the fallbacks in place, warnings about fonts that are not installed are only noise.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    _add_fallback_fonts()
    for fonts in _mathtext.UnicodeFonts, _mathtext.BakomaFonts:
        fonts._get_glyph = _with_hangul(fonts._get_glyph, path)  # type: ignore[method-assign]


def _add_fallback_fonts() -> None:
    """Make every search for fonts end with the Korean font and matplotlib's own."""
    manager = font_manager.fontManager
    find_fonts: Callable[..., Sequence[str]] = manager._find_fonts_by_props
    fallbacks = []
    for family in KOREAN, "DejaVu Sans":
        fallbacks.append(manager.findfont(font_manager.FontProperties(family=[family])))

    def with_fallbacks(*arguments: object, **options: object) -> list[str]:
        paths = [*find_fonts(*arguments, **options), *fallbacks]
        return list(dict.fromkeys(paths))

    manager._find_fonts_by_props = with_fallbacks  # type: ignore[method-assign, assignment]


def _with_hangul(get_glyph: GlyphLookup, path: str) -> GlyphLookup:
    """Wrap the lookup of a formula's glyphs, so that Korean ones come from the font at `path`."""

    def in_formula(fonts: object, name: str, kind: str, symbol: str) -> Glyph:
        is_character = len(symbol) == 1  # Anything longer is a command, such as \alpha.
        if is_character and symbol >= FIRST_CJK:
            korean = font_manager.get_font(path)
            if korean.get_char_index(ord(symbol)):
                return korean, ord(symbol), False
        glyph = get_glyph(fonts, name, kind, symbol)
        _, code, _ = glyph
        if is_character and code == ord(MISSING_GLYPH) and symbol != MISSING_GLYPH:
            _text_helpers.warn_on_missing_glyph(ord(symbol), "for formulas")
        return glyph

    return in_formula


def refuse_missing_glyphs() -> None:
    """From now on, raise Mistake where matplotlib would draw an empty box, even if warnings are silenced."""

    def refuse(codepoint: int, *_: object) -> NoReturn:
        glyph = f"{chr(codepoint)!r} (U+{codepoint:04X})"
        raise Mistake(f"the figure's fonts have no glyph for {glyph}; use another character")

    _text_helpers.warn_on_missing_glyph = refuse  # type: ignore[assignment]
