"""Macros that stand in for commands of MathJax and LaTeX which KaTeX lacks, or must not be given."""

from mathnotes.publish.tex.tokens import pairs

RELATIONS = pairs("""
    VDash=⊫ Yleft=⤙ Yright=⤚ arceq=≘ botdoteq=⩦ dashcolon=∹ Dashcolon=−∷ colondash=∶− Colondash=∷− Simcolon=∼∷
    dotsminusdots=∺ eqdef=≝ fcmp=⨾ kernelcontraction=∻ lightning=↯ measeq=≞ nequiv=≢ ngtrless=≹ ngtrsim=≵
    nlessgt=≸ nlesssim=≴ nsubset=⊄ nsupset=⊅ questeq=≟ stareq=≛ veeeq=≚ wedgeq=≙ mapsfrom=↤
""")
OPERATORS = pairs("""
    awint=⨑ bigcupdot=⨃ bigdoublevee=⨈ bigdoublewedge=⨇ bigsqcap=⨅ bigtimes=⨉ cirfnint=⨐ fint=⨏ intBar=⨎
    intbar=⨍ intclockwise=∱ ointctrclockwise=∳ sumint=⨋ varointclockwise=∲
""")
SYMBOLS = pairs("""
    ascnode=☊ rupee=₹ textyen=¥ iddots=⋰ lAngle=⟪ rAngle=⟫ llangle=⦉ rrangle=⦊ llparenthesis=⦇ rrparenthesis=⦈
    L=Ł l=ł *=*
""")
SAME_AS = pairs("""
    cr=\\ newline=\\ hdots=ldots mathds=mathbb mathbbm=mathbb symbf=mathbf url=texttt mbox=text hbox=text
    textsc=text mspace=hspace overparen=overgroup underparen=undergroup slashed=cancel
    vertoverlay=cancel circled=textcircled
""")
NO_EFFECT = "noexpand expandafter protect global - / hfill hfil centering noindent displaybreak"
ONLY_ITS_ARGUMENT = "ensuremath lefteqn cramped shoveleft shoveright"
ONLY_ITS_SECOND_ARGUMENT = "htmlClass htmlId htmlStyle htmlData class cssId style href TextOrMath"

STAND_INS = {
    **{name: rf"\mathrel{{{sign}}}" for name, sign in RELATIONS.items()},
    **{name: rf"\mathop{{\Large {sign}}}" for name, sign in OPERATORS.items()},
    **SYMBOLS,
    **{name: "\\" + other for name, other in SAME_AS.items()},
    **dict.fromkeys(NO_EFFECT.split(), ""),
    **dict.fromkeys(ONLY_ITS_ARGUMENT.split(), "{#1}"),
    **dict.fromkeys(ONLY_ITS_SECOND_ARGUMENT.split(), "{#2}"),
    **dict.fromkeys(("require", "vspace", "message", "leftroot", "uproot"), r"\ignore{#1}"),
    **{name: rf"\operatorname{{{name}}}" for name in ("erf", "erfc")},
    **{name: rf"\begin{{{name}}}#1\end{{{name}}}" for name in ("matrix", "pmatrix", "cases")},
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "displaylines": r"\begin{gathered}#1\end{gathered}",
    "eqalign": r"\begin{aligned}#1\end{aligned}",
    "iiiint": r"\iint\!\!\!\iint",
    "idotsint": r"\int\cdots\int",
    "cancelto": r"\cancel{#2}^{#1}",
    "sideset": r"{}#1\!#3\nolimits#2",
    "prescript": r"{}^{#1}_{#2}{#3}",
    "textsuperscript": r"{}^{\text{#1}}",
    "textsubscript": r"{}_{\text{#1}}",
    "intertext": r"\rlap{#1}\notag\\",
}
