"""A colour of xcolor's, as KaTeX takes it."""

import re

from mathnotes.problem import Mistake
from mathnotes.publish.tex.tokens import pairs

# The names of dvips that CSS does not have.
DVIPS = pairs("""
    Apricot=FFB882 Bittersweet=D04C17 BlueGreen=14BCBC BrickRed=C43119 BurntOrange=FF8E27
    CarnationPink=FC81BC Cerulean=00ADE7 Dandelion=FFB94C Emerald=00B1A0 JungleGreen=00B19D Mahogany=B4321E
    Melon=FF9D7B Mulberry=A83E9E NavyBlue=086FBD OliveGreen=3F7E31 Peach=FF9358 Periwinkle=6A7ABF
    PineGreen=058D74 ProcessBlue=00BBF2 RawSienna=9E3C0E RedOrange=FF5C31 RedViolet=A82C72 Rhodamine=FC58AA
    RoyalPurple=48399E RubineRed=FD3088 Sepia=5D1601 TealBlue=11B8B8 VioletRed=FC5AAB WildStrawberry=FF3769
    YellowOrange=FF9F2B
""")


def colour(model: str, typed: str) -> str:
    """`model` is what stood in square brackets, such as rgb."""
    if typed in DVIPS:
        return f"#{DVIPS[typed]}"
    if re.fullmatch("#?[0-9A-Fa-f]{6}|#[0-9A-Fa-f]{3}", typed):
        return "#" + typed.removeprefix("#")
    if model == "gray":
        model, typed = "rgb", ",".join([typed] * 3)
    if model in ("rgb", "RGB") and re.fullmatch(r"\d*\.?\d+(,\d*\.?\d+){2}", typed):
        scale = 1 if model == "RGB" else 255
        channels = [min(round(float(part) * scale), 255) for part in typed.split(",")]
        return "#" + bytes(channels).hex()
    if not re.fullmatch("[A-Za-z]+", typed):
        raise Mistake(f"{typed!r} is not a colour; write a name or #3366AA")
    if typed.lower() == "black":
        return "currentcolor"  # so that it can be read in the dark theme
    return typed.lower()
