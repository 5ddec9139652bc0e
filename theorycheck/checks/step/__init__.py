"""`Inequality`, `Identity` and `Asymptotic`: steps that a solver decides."""
