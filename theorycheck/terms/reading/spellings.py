"""The words and signs that the reader knows. A LaTeX command is listed with its backslash."""

import re
from typing import get_args

from theorycheck.terms import vocabulary
from theorycheck.terms.asymptotic import Kind
from theorycheck.terms.unevaluated import MEANINGS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in table.items() for spelling in spellings.split()}


SHAPES = {"epsilon": "ϵε", "theta": "θϑ", "phi": "ϕφ", "rho": "ρϱ", "kappa": "κϰ"}
"""Letters with a second shape, such as \\varepsilon."""

LETTERS = vocabulary.GREEK | {f"var{x}" for x in SHAPES} | {"ell", "eps"}
"""Words that name one letter."""

FUNCTIONS = frozenset(MEANINGS)
LOGARITHMS = _words("log ln log2 log10")

CONSTANTS = {"e": "e is Euler's number", "pi": "pi is 3.14159..."}
"""Each with the note that says how it was read."""


def is_function(word: str) -> bool:
    """In any letter case, as in ReLU and Max; but Ln is more likely L times n, and Exp an expectation."""
    return word in FUNCTIONS or (len(word) > 2 and word.lower() in FUNCTIONS - {"exp"})


def stem_of(name: str) -> str:
    return re.split("[_'^]", name)[0]


UNSUPPORTED_FUNCTIONS = _words(
    "sin cos tan cot sec csc arcsin arccos arctan atan arctanh atanh floor ceil sign sgn lg "
    "sup inf lim det poly polylog binom factorial mod"
)

OPERATOR_WORDS = _words("tr pr var cov std dim ker deg gcd lcm arg kl tv vol vec")
"""Short words that are more often an operator than a product of letters."""

LABELS = _words("new old opt ref avg best true init prev next train test max min")
"""Words that, as a superscript, are part of a name."""

FUNCTION_LETTERS = _words("f g h F G H P E O o Omega Theta omega ell phi Phi psi Psi sigma Gamma zeta theta")
"""Letters that so often name a function that `f(x + 1)` is not taken for a product."""

ORDERS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
ORDER_SIGNS: dict[str, Kind] = {"≲": "O", "≳": "Omega", "≍": "Theta"}

SYNONYMS = _spellings(
    {
        "<=": r"≤ ⩽ ≦ \le \leq \leqslant \leqq",
        ">=": r"≥ ⩾ ≧ \ge \geq \geqslant \geqq",
        "<": r"\lt",
        ">": r"\gt",
        "=": r"== := ≔ ≡ \coloneqq \triangleq \equiv",
        "!=": r"≠ \ne \neq",
        "≲": r"\lesssim <~",
        "≳": r"\gtrsim >~",
        "≍": r"\asymp",
        "∈": r"\in",
        "∀": r"\forall",
        ":": r"\colon",
        "∧": r"&& \land \wedge",
        "-": "− – ‐ ‑ ‒",
        "*": r"· ⋅ ∙ × ∗ ⋆ \cdot \times \ast \star",
        "/": r"÷ ∕ ⁄ \div",
        "^": "** ˆ",
        "'": r"′ ’ \prime",
        "~": "˜",
        "|": r"∣ \vert",
        "‖": r"∥ \| \Vert \lVert \rVert",
        "∞": r"\infty",
        "[": r"\lbrack",
        "]": r"\rbrack",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac",
        r"\tilde": r"\widetilde \Tilde \~",
        r"\hat": r"\widehat",
        r"\bar": r"\overline",
        r"\mathrm": r"\text \textrm \textnormal \textit \mathit \mathsf \texttt \mathtt \mbox",
        r"\mathbf": r"\boldsymbol \bm \bf \textbf \vec",
    }
)

KEYWORDS = _spellings({"∈": "in", "∧": "and", "∞": "inf infinity oo"})
"""Words that are signs, except in a subscript: d_in is a name."""

RELATIONS = frozenset([*vocabulary.SIGNS, *ORDER_SIGNS])
BRACKETS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\lvert": r"\rvert"}
ACCENTS = {command: word for word, command in vocabulary.ACCENTS.items()} | {r"\dot": "dot"}
FONTS = (r"\mathrm", r"\operatorname", r"\mathbf", r"\mathcal")

LAYOUT = _words(
    r"$ \( \) \[ \] & \, \; \: \! \> \displaystyle \textstyle \rm \allowbreak \thinspace \enspace "
    r"\big \Big \bigg \Bigg \bigl \Bigl \biggl \Biggl \bigr \Bigr \biggr \Biggr \quad \qquad"
)
"""What changes only the look of a formula."""

ADVICE = _spellings(
    {
        "is not precise enough; write an inequality, or x = Theta(y)": r"≈ ≃ ∼ ~ \approx \sim \simeq",
        "has several meanings; write x = o(y) or x = O(y)": r"≪ ≫ << >> \ll \gg",
        "is not a relation; write <= or >=, and put hypotheses after --given": "=< =>",
        "is not read; put the hypotheses after --given": r"⇒ ⟹ → \Rightarrow \implies \to",
        "is not supported; state each sign on its own": r"± ∓ \pm \mp",
        "is not supported; give the whole term a name": r"∑ ∏ ∫ ⟨ ⌊ ⌈ ! \sum \prod \int \langle \lfloor "
        r"\lceil \nabla \partial \binom",
        "is not supported; write a fraction or a decimal": "%",
        "is not supported; take one case at a time, or write max(a, b)": r"or ∨ \lor \vee",
        "is not read; give only the formula, and put its conditions after --given": r"∃ \exists "
        "for all any let if iff is then where when with not",
        "is not supported; variables are real already, and a probability or a mean needs a name": r"\mathbb "
        r"\mathds \Pr",
        "breaks a line; a command has one backslash, and 'and' joins statements": "\\\\",
        "is read only as the end of an interval, as in x in [0, inf)": "∞",
        "is not read here; give each hypothesis its own --given, or join statements with 'and'": ";",
        "is not read here; only a name takes a subscript, and a positive part is relu(x)": "_",
        "is not supported; variables are real numbers, so give the inner product a name": r"\top \intercal ⊤",
        "may be an expectation, which needs a name; write exp for the exponential": r"Exp EXP \Exp \EXP",
        "is read only around a reference, as in \\overset{(a)}{=}": r"\overset \underset \stackrel",
        "is not read; write \\frac{a}{b}": r"\over",
    }
)
"""Why a sign or word is refused."""
