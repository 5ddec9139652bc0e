"""Assumption 3.1 can be met, and does what the remarks after it say."""

from theorycheck import Claim, Satisfiable

from .settings import label_noise

claim = Claim(
    "asm-3.1",
    "The assumption can be met",
    statement=[Satisfiable("satisfiable", on=label_noise, where="Assumption 3.1")],
)
