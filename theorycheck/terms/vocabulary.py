"""The letters, accents and signs of the language, as both reading and printing spell them."""

from sympy.core.relational import Relational

_SMALL = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega"
)
GREEK = frozenset(f"{_SMALL} {_SMALL.title()}".split())
_LIKE_LATIN = "Alpha Beta Epsilon Zeta Eta Iota Kappa Mu Nu Rho Tau Chi"
"""LaTeX has no command for these."""
_COMMANDS = GREEK.difference(_LIKE_LATIN.split()) | {"varepsilon", "varphi"}

ACCENTS = {"bar": r"\bar", "hat": r"\hat", "tilde": r"\tilde", "under": r"\underline"}
"""By the part of a name that stands for each, as in `rho_bar`."""

SIGNS = {"=": "=", "!=": r"\neq", "<": "<", "<=": r"\leq", ">": ">", ">=": r"\geq"}
"""Each relation in plain text, with its LaTeX."""


def sign_of(relation: Relational) -> str:
    return str(relation.rel_op).replace("==", "=")


def letter(word: str) -> str | None:
    """In LaTeX, if the word names one letter."""
    word = "epsilon" if word == "eps" else word
    return rf"\{word}" if word in _COMMANDS else word if len(word) == 1 else None
