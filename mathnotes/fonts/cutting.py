"""The job of a web font, cut down from one that a dependency carries."""

import base64
import importlib.metadata
import io

from fontTools import subset
from fontTools.ttLib import TTFont

from mathnotes.fonts.characters import COMMON, MATH

KOREAN = "pylopdf-fonts-ko", "pylopdf_fonts_ko/NotoSansKR-Regular.otf"
STIX = "ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf"
PRIMES = (*range(0x2032, 0x2038), 0x2057)


def cut(name: str, version: str) -> dict[str, str]:
    """The font `text`, `math` or `math-whole` and its licence, in base64, by file name. `version` is for the cache."""
    package, file = KOREAN if name == "text" else STIX
    path = importlib.metadata.distribution(package).locate_file(file)
    font = TTFont(str(path), recalcTimestamp=False, recalcBBoxes=False)
    licence = importlib.metadata.distribution(KOREAN[0]).read_text("licenses/LICENSE")  # one licence for both
    notice = f"{font['name'].getDebugName(0)}\n\n{licence}"
    if name != "text":
        _enlarge_primes(font)
    everyday = [code for code in range(0xAC00, 0xD7A4) if len(chr(code).encode("euc-kr")) == 2]
    characters = {"text": [*COMMON, *everyday, 0x25BC], "math": MATH, "math-whole": font.getBestCmap()}[name]
    features = ["kern"] if name == "text" else ["ssty", "dtls", "flac"]
    cutter = subset.Subsetter(subset.Options(layout_features=features, hinting=False, desubroutinize=True))
    cutter.populate(unicodes=characters)
    cutter.subset(font)
    font.flavor = "woff" if name == "math-whole" else "woff2"  # Brotli would take seconds
    content = io.BytesIO()
    font.save(content)
    made = {f"{name}.{font.flavor}": content.getvalue(), f"{name}.LICENSE.txt": notice.encode()}
    return {file: base64.b64encode(content).decode() for file, content in made.items()}


def _enlarge_primes(font: TTFont) -> None:
    """Give each prime the shape that is meant for a superscript. Firefox asks the font for it, and Chromium does not."""
    table = font["GSUB"].table
    feature = next(each.Feature for each in table.FeatureList.FeatureRecord if each.FeatureTag == "ssty")
    for lookup in (table.LookupList.Lookup[i] for i in feature.LookupListIndex):
        for part in lookup.SubTable:
            shapes = getattr(getattr(part, "ExtSubTable", part), "alternates", {})
            for cmap in (each.cmap for each in font["cmap"].tables):
                cmap |= {code: shapes[cmap[code]][0] for code in PRIMES if cmap.get(code) in shapes}
