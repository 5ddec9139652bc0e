"""The types of formulas. All are sympy objects, so a claim is written in plain sympy."""

from typing import TypeAlias

import sympy
from sympy.logic.boolalg import Boolean

Quantity: TypeAlias = sympy.Expr
"""It has a value."""

Relation: TypeAlias = Boolean
"""It is true or false."""

Formula: TypeAlias = sympy.Basic
"""Either of the two."""

Amount: TypeAlias = Quantity | int
"""A quantity as a user may write it."""
