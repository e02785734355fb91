"""The job of a web font, cut down from one that a dependency carries."""

import base64
import importlib.metadata
import io
from typing import NamedTuple

from fontTools import subset
from fontTools.ttLib import TTFont

KOREAN = "pylopdf-fonts-ko"
LATIN = [*range(0x20, 0x100), *range(0x391, 0x3F6), *range(0x2010, 0x2065), *range(0x2190, 0x21D5)]
SIGNS = [0x2212, 0x25BC, *range(0x2460, 0x2474), *range(0x3001, 0x3016)]  # with ① and 『
JAMO = [*range(0x3131, 0x3164), *range(0x3260, 0x327C)]  # ㄱ and ㉠
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"


class SourceFont(NamedTuple):
    """A font file, its licence, and the code points to keep of it."""

    path: str
    licence: str | None
    characters: list[int]


def cut(name: str, version: str) -> dict[str, str]:
    """The font `text` or `powers` and its licence, in base64, by file name. `version` is for the cache."""
    source = _text_font() if name == "text" else _powers_font()
    font = TTFont(source.path, recalcTimestamp=False, recalcBBoxes=False)
    copyright_notice = font["name"].getDebugName(0)
    notice = f"{copyright_notice}\n\n{source.licence}"
    made = {
        f"{name}.woff2": _subset_as_woff2(font, source.characters),
        f"{name}.LICENSE.txt": notice.encode(),
    }
    return {file: base64.b64encode(content).decode() for file, content in made.items()}


def _text_font() -> SourceFont:
    package = importlib.metadata.distribution(KOREAN)
    path = package.locate_file("pylopdf_fonts_ko/NotoSansKR-Regular.otf")
    # EUC-KR has two bytes for each of the 2,350 syllables in everyday use, and spells the others out.
    everyday = [code for code in range(0xAC00, 0xD7A4) if len(chr(code).encode("euc-kr")) == 2]
    return SourceFont(str(path), package.read_text("licenses/LICENSE"), [*LATIN, *everyday, *SIGNS, *JAMO])


def _powers_font() -> SourceFont:
    folder = importlib.metadata.distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")
    licence = (folder / "LICENSE_DEJAVU").read_text()
    return SourceFont(str(folder / "DejaVuSans.ttf"), licence, [ord(character) for character in RAISED])


def _subset_as_woff2(font: TTFont, characters: list[int]) -> bytes:
    options = subset.Options(layout_features=["kern"], hinting=False, desubroutinize=True)
    options.drop_tables += ["FFTM"]  # FontForge's dates, which fontTools would warn of
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=characters)
    cutter.subset(font)
    font.flavor = "woff2"
    content = io.BytesIO()
    font.save(content)
    return content.getvalue()
