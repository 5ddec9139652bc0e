"""What the classes and packages of publishers do to numbering, as the LaTeX that would do the same."""

import re

_USUAL = ("lemma", "proposition", "corollary", "definition", "conjecture")


def _theorems(*others: str, shared: bool = True, by_section: bool = False) -> str:
    own = "[section]" * by_section
    before, after = ("[theorem]", "") if shared else ("", own)
    declared = (rf"\newtheorem{{{name}}}{before}{{{name.title()}}}{after}" for name in others)
    return rf"\newtheorem{{theorem}}{{Theorem}}{own}" + "".join(declared)


def predefined(style: str, options: str) -> str:
    """Empty if the style is not known."""
    if style in ("llncs", "svjour3", "svproc"):
        others = (*_USUAL, "remark", "example", "case", "exercise", "note", "problem", "property", "question")
        numbered = _theorems(*others, shared="envcountsame" in options, by_section="envcountsect" in options)
        return numbered + r"\newtheorem*{claim}{Claim}"
    if re.fullmatch(r"jmlr|jmlr2e|jmlrutils|(?:colt|alt|l4dc|midl|clear)\d*", style):
        return _theorems(*_USUAL, "remark", "axiom") + r"\newtheorem{example}{Example}"
    if style == "acmart":
        return _theorems(*_USUAL, "example", by_section=True)
    if re.fullmatch(r"siam(?:art|ltex|online)\d*", style):
        return _theorems(*_USUAL[:4], by_section=True)
    if style.startswith("lipics"):
        more = ("remark", "example", "exercise", "note", "claim", "observation")
        return _theorems(*_USUAL, *more, by_section="numberwithinsect" in options)
    if style in ("book", "report", "scrbook", "scrreprt", "memoir"):
        return r"\numberwithin{section}{chapter}"
    return r"\renewcommand{\thesection}{\Roman{section}}" if style == "IEEEtran" else ""
