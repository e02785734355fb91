"""The characters of the small web fonts. A page whose formulas use others loads the whole math font."""

COMMON = [*range(0x20, 0x100), *range(0x391, 0x3F6), *range(0x2010, 0x2065), *range(0x2190, 0x21D5), 0x2212]
MATH = {
    *COMMON,
    *range(0x2000, 0x200B),  # spaces
    *range(0x2070, 0x207C),  # raised digits
    *range(0x2C6, 0x2DE),  # accents
    *range(0x300, 0x333),
    *range(0x20D6, 0x20D8),
    *range(0x2102, 0x2135),  # letters such as ℝ and ℓ
    *range(0x2200, 0x22A6),  # operators
    *range(0x22C0, 0x22C6),
    *range(0x22EE, 0x22F2),
    *range(0x2308, 0x230C),  # brackets and braces
    *range(0x23DC, 0x23E0),
    *range(0x27E8, 0x27EA),
    *range(0x27F5, 0x27FD),
    *range(0x1D400, 0x1D468),  # bold and italic
    *range(0x1D49C, 0x1D4B6),  # script capitals
    *range(0x1D538, 0x1D552),  # blackboard capitals
    *range(0x1D6E2, 0x1D71C),  # italic Greek
}
