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
HEXADECIMAL = re.compile("#?[0-9A-Fa-f]{6}|#[0-9A-Fa-f]{3}")
THREE_NUMBERS = re.compile(r"\d*\.?\d+(,\d*\.?\d+){2}")
SCALES = {"rgb": 255, "RGB": 1}  # what turns a channel of each model into a byte


def colour(model: str, typed: str) -> str:
    """`model` is what stood in square brackets, such as rgb."""
    if typed in DVIPS:
        return f"#{DVIPS[typed]}"
    if HEXADECIMAL.fullmatch(typed):
        return "#" + typed.removeprefix("#")
    if model == "gray":
        model = "rgb"
        typed = f"{typed},{typed},{typed}"
    if model in SCALES and THREE_NUMBERS.fullmatch(typed):
        return _from_channels(typed, SCALES[model])
    if not re.fullmatch("[A-Za-z]+", typed):
        raise Mistake(f"{typed!r} is not a colour; write a name or #3366AA")
    if typed.lower() == "black":
        return "currentcolor"  # Black could not be read in the dark theme.
    return typed.lower()


def _from_channels(typed: str, scale: int) -> str:
    hexadecimal = "#"
    for channel in typed.split(","):
        byte = min(round(float(channel) * scale), 255)
        hexadecimal += f"{byte:02x}"
    return hexadecimal
