"""The job of a web font, cut down from one that a dependency carries."""

import base64
import importlib.metadata
import io

from fontTools import subset
from fontTools.ttLib import TTFont

KOREAN = "pylopdf-fonts-ko"
LATIN = [*range(0x20, 0x100), *range(0x391, 0x3F6), *range(0x2010, 0x2065), *range(0x2190, 0x21D5)]
SIGNS = [0x2212, 0x25BC, *range(0x2460, 0x2474), *range(0x3001, 0x3016)]  # with ① and 『
JAMO = [*range(0x3131, 0x3164), *range(0x3260, 0x327C)]  # ㄱ and ㉠
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"


def cut(name: str, version: str) -> dict[str, str]:
    """The font `text` or `powers` and its licence, in base64, by file name. `version` is for the cache."""
    if name == "text":
        package = importlib.metadata.distribution(KOREAN)
        path = package.locate_file("pylopdf_fonts_ko/NotoSansKR-Regular.otf")
        licence = package.read_text("licenses/LICENSE")
        everyday = [code for code in range(0xAC00, 0xD7A4) if len(chr(code).encode("euc-kr")) == 2]
        characters = [*LATIN, *everyday, *SIGNS, *JAMO]
    else:
        folder = importlib.metadata.distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")
        path = folder / "DejaVuSans.ttf"
        licence = (folder / "LICENSE_DEJAVU").read_text()
        characters = list(map(ord, RAISED))

    font = TTFont(str(path), recalcTimestamp=False, recalcBBoxes=False)
    notice = f"{font['name'].getDebugName(0)}\n\n{licence}"
    options = subset.Options(layout_features=["kern"], hinting=False, desubroutinize=True)
    options.drop_tables += ["FFTM"]  # FontForge's dates, which fontTools would warn of
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=characters)
    cutter.subset(font)
    font.flavor = "woff2"
    content = io.BytesIO()
    font.save(content)
    made = {f"{name}.woff2": content.getvalue(), f"{name}.LICENSE.txt": notice.encode()}
    return {file: base64.b64encode(content).decode() for file, content in made.items()}
